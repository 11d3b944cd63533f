"""Each operation's roles and fields. An administrator may call all, and alone those not here."""

from typing import NamedTuple

from rushmore.service.access import Caller, Role
from rushmore.service.errors import Refused
from rushmore.service.fields import Json

_PUBLISHER, _AUDITOR = (Role.PUBLISHER,), (Role.AUDITOR,)
_BOTH = _PUBLISHER + _AUDITOR
_TYPES = {
    "integer": "after bytes keep limit offset port seconds timeout ttl",
    "boolean": "allow_unshielded plain replace revoked",
    "array": "add certificates decoys own remove",
}


class Listed(NamedTuple):
    """A field whose name ends in ? may be left out."""

    summary: str
    fields: str = ""
    roles: tuple[Role, ...] = ()

    def schema(self) -> Json:
        """The JSON Schema of its request."""
        kinds = {name: kind for kind, names in _TYPES.items() for name in names.split()}
        properties: Json = {}
        for name in self.fields.replace("?", "").split():
            properties[name] = {"type": kinds.get(name, "string")}
            if kinds.get(name) == "array":
                properties[name]["items"] = {"type": "string"}
        required = [name for name in self.fields.split() if not name.endswith("?")]
        return {"type": "object", "properties": properties, "required": required}


_LISTS = {
    **dict.fromkeys(("devices", "groups", "items", "grants", "studies"), _BOTH),
    **dict.fromkeys(("confirmations", "log", "tokens", "people", "senders", "rules"), _AUDITOR),
}
OPERATIONS = {
    "publish": Listed("Upload a sealed item", "", _PUBLISHER),
    "store": Listed("Take instances by STOW-RS", "", _PUBLISHER),
    "metrics": Listed("Give figures to Prometheus", "", _BOTH),
    "check-publish": Listed("Ask if an item would be taken", "item bytes replace?", _PUBLISHER),
    "delete": Listed("Delete an item and destroy its key", "item", _PUBLISHER),
    "retain": Listed("Say how long an item is kept", "item seconds?", _PUBLISHER),
    "enrol": Listed("Enrol a device that the CA has certified", "certificate replace?", _PUBLISHER),
    "enrol-many": Listed("Enrol several, or else none", "certificates replace?", _PUBLISHER),
    "grant": Listed(
        "Grant an item to a device or a @group",
        "item app device ttl? measurement? allow_unshielded?",
        _PUBLISHER,
    ),
    "withdraw": Listed("Take back a grant", "item app device", _PUBLISHER),
    "revoke-device": Listed("Cut a device off, or let it back", "device key? revoked"),
    "revocations": Listed("Adopt a signed revocation list", "list app?"),
    "keyring": Listed("Adopt a signed keyring", "keyring"),
    "offer-image": Listed("Upload an image for a group"),
    "withdraw-image": Listed("Stop offering a group its image", "name"),
    "group": Listed("Change a group's members", "name add? remove?"),
    "delete-group": Listed("Delete a group and its grants", "name"),
    "create-token": Listed("Make a named token", "name role seconds?"),
    "revoke-token": Listed("Revoke a token", "name"),
    "person": Listed("Give a person a role, or take it away", "name role?"),
    "audit": Listed(
        "Read the log", "after item? study? device? person? event? since? until?", _AUDITOR
    ),
    "checkpoint": Listed("Get a signed checkpoint of the log", "", _AUDITOR),
    "confirm": Listed("Ask for a confirmation", "text device timeout? nonce?", _PUBLISHER),
    "confirmation": Listed("Get a confirmation's answer", "nonce", _BOTH),
    "enrol-pin": Listed("Set a user's PIN", "user pin replace?"),
    "enrol-pictures": Listed("Set a user's pictures", "user own decoys replace?"),
    "unlock-user": Listed("Give a user their tries back", "user"),
    "forget-user": Listed("Delete a user's secrets", "user"),
    "sender": Listed(
        "List a PACS or a scanner", "name address? port? called? dicomweb? keep? plain?"
    ),
    "remove-sender": Listed("Stop taking a sender's studies", "name"),
    "rule": Listed("Grant the studies that match", "name app device ttl? sender? modality? ward?"),
    "remove-rule": Listed("Remove a rule", "name"),
    "pull": Listed("Fetch a study from a sender", "name accession? study?", _PUBLISHER),
    **{
        f"list-{kind}": Listed(f"List the {kind}", "search? offset? limit?", roles)
        for kind, roles in _LISTS.items()
    },
}


def allows(caller: Caller, operation: str) -> bool:
    """Whether the caller's role has it."""
    listed = OPERATIONS.get(operation, Listed(""))
    return caller.role is Role.ADMINISTRATOR or caller.role in listed.roles


def check(caller: Caller, operation: str, given: Json) -> None:
    """Refuses a caller who may not do that."""
    if operation in ("enrol", "enrol-many") and given.get("replace"):
        operation = "enrol --replace"
    if not allows(caller, operation):
        raise Refused(f"{caller.name} has the role {caller.role}, which may not use {operation!a}")
