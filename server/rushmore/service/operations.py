"""The operations that every content service has, each from a JSON object to a JSON object."""

import time
from collections.abc import Collection
from dataclasses import asdict
from functools import partial
from http import HTTPStatus

from rushmore import certificates, revocations, roles
from rushmore.errors import RushmoreError
from rushmore.keyring import Role
from rushmore.names import check_device_name
from rushmore.service import (
    access,
    audit,
    checkpoints,
    contacts,
    fields,
    grants,
    groups,
    listing,
    updates,
    wire,
)
from rushmore.service.database import Database
from rushmore.service.errors import Refused
from rushmore.service.fields import Json, field
from rushmore.service.folder import ServiceFolder
from rushmore.service.items import Operation, prefix_of
from rushmore.service.pacs.keys import PacsKeys
from rushmore.service.store import Store, unpublished


class Operations:
    """catalogue.py says who may call each."""

    def __init__(self, folder: ServiceFolder, store: Store, prefixes: Collection[str]) -> None:
        self._folder = folder
        self._deployment = folder.deployment
        self._store = store
        self._prefixes = prefixes

    def table(self) -> dict[str, Operation]:
        """Each operation, by the name in its URL."""
        return {
            "enrol": self._enrol,
            "enrol-many": self._enrol_many,
            "grant": self._grant,
            "withdraw": grants.withdraw,
            "delete": self._delete,
            "retain": _retain,
            "revoke-device": _revoke_device,
            "revocations": self._revocations,
            "keyring": self._keyring,
            "withdraw-image": partial(updates.withdraw, self._folder),
            "group": groups.change,
            "delete-group": groups.delete,
            "person": access.set_person,
            "audit": _audit,
            "checkpoint": self._checkpoint,
            **{f"list-{kind}": partial(listing.page, kind) for kind in listing.LISTS},
            "list-devices": self._list_devices,
        }

    def _enrol(self, database: Database, given: Json) -> Json:
        one = given | {"certificates": [field(given, "certificate", str)]}
        return {"device": self._enrol_many(database, one)["devices"][0]}

    def _enrol_many(self, database: Database, given: Json) -> Json:
        texts = given.get("certificates")
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise RushmoreError("the field `certificates` must be a list of certificates, in PEM")
        pems = [text.encode(errors="replace") for text in texts]
        devices = [certificates.check(self._deployment, pem) for pem in pems]
        with database.transaction() as db:
            for (name, key, *_), pem in zip(devices, pems, strict=True):
                old = db.execute("SELECT * FROM devices WHERE name = ?", (name,)).fetchone()
                if old and old["key"] != key and not fields.flag(given, "replace"):
                    raise Refused(
                        f"the service knows another device as {name}; to give this one its grants,"
                        " run `rushmore enrol --replace` against the service",
                        HTTPStatus.CONFLICT,
                    )
                if not old or old["certificate"] != pem:
                    db.put("devices", "name", name=name, key=key, certificate=pem)
                    audit.record(db, "enrolled", device=name, key=key.hex())
        return {"devices": [device.name for device in devices]}

    def _list_devices(self, database: Database, given: Json) -> Json:
        page = listing.page("devices", database, given)
        return page | {"rows": [contacts.describe(self._deployment, row) for row in page["rows"]]}

    def _grant(self, database: Database, given: Json) -> Json:
        (app, holder), item, ttl = grants.recipient(given), _item(given), grants.ttl_in(given)
        build = None if given.get("measurement") is None else fields.key(given, "measurement")
        allow = fields.optional(given, "allow_unshielded", bool)
        with database.transaction() as db:
            published = db.execute("SELECT 1 FROM items WHERE id = ?", (item,))
            if not published and not prefix_of(item, self._prefixes):
                raise Refused(
                    f"no item is published as {item}; use `rushmore publish`", HTTPStatus.NOT_FOUND
                )
            return grants.give(db, item, app, holder, ttl, build, allow)

    def _delete(self, _: Database, given: Json) -> Json:
        return self._store.delete(_item(given))

    def _revocations(self, database: Database, given: Json) -> Json:
        signed = _signed(given, "list")
        app = fields.words(given, "app") or ""
        old, new = revocations.adopt(self._deployment, signed)
        with database.transaction() as db:
            for name in sorted(old.rules.keys() | new.rules.keys() | {app} - {""}):
                if name == app or old.rules.get(name) != new.rules.get(name):
                    rule = new.rules.get(name)
                    event = "revoked" if rule else "reinstated"
                    audit.record(db, event, app=name, rule=str(rule or "none"), serial=new.serial)
            for digest in sorted(old.contents ^ new.contents):
                event = "revoked" if digest in new.contents else "reinstated"
                audit.record(db, event, content=digest.hex(), serial=new.serial)
        return {"serial": new.serial}

    def _keyring(self, database: Database, given: Json) -> Json:
        new = roles.adopt(self._deployment, _signed(given, "keyring"))
        keys = ", ".join(f"{key.role} {key.generation}" for key in new.keys)
        with database.transaction() as db:
            audit.record(db, "keys-changed", serial=new.serial, keys=keys)
        newest, signer = new.of(Role.SERVICE)[0].public, self._folder.signer()
        return {
            "serial": new.serial,
            "has_key": bool(signer and bytes(signer.verify_key) == newest),
        }

    def _checkpoint(self, database: Database, _: Json) -> Json:
        signed = checkpoints.advance(self._folder, database) or checkpoints.latest(self._folder)
        return {"checkpoint": signed and asdict(signed)}


def _retain(database: Database, given: Json) -> Json:
    item, seconds = _item(given), fields.number(given, "seconds", 1, fields.MAX_SECONDS)
    terms = (seconds and time.time() + seconds, item)
    with database.transaction() as db:
        published = db.execute("UPDATE items SET expires = ? WHERE id = ?", terms).rowcount
        if (
            not published
            + db.execute("UPDATE studies SET expires = ? WHERE item = ?", terms).rowcount
        ):
            raise unpublished(item)
        audit.record(db, "retained", item=item, seconds=seconds or "for ever")
    return {}


def _revoke_device(database: Database, given: Json) -> Json:
    device, revoked = check_device_name(field(given, "device", str)), field(given, "revoked", bool)
    keys = [fields.key(given, "key")] if "key" in given else []
    with database.transaction() as db:
        # The service may still know the name by a key that the deployment has since replaced.
        keys += [
            row["key"] for row in db.execute("SELECT * FROM devices WHERE name = ?", (device,))
        ]
        if not keys:
            raise Refused(f"no device is enrolled as {device}", HTTPStatus.NOT_FOUND)
        forget = "DELETE FROM revoked_devices WHERE key = ?"
        if revoked:
            for key in keys:
                db.put("revoked_devices", "key", key=key)
        elif not sum(db.execute(forget, (key,)).rowcount for key in keys):
            raise Refused(f"{device} is not revoked", HTTPStatus.NOT_FOUND)
        audit.record(db, "revoked" if revoked else "reinstated", device=device, key=keys[0].hex())
    return {}


def _audit(database: Database, given: Json) -> Json:
    after = field(given, "after", int)
    if not 0 <= after < 1 << 63:
        raise RushmoreError("the field `after` must be an entry's number, or 0")
    wanted = {name: text for name in audit.FILTERS if (text := fields.words(given, name))}
    if study := fields.words(given, "study"):
        if "item" in wanted:
            raise RushmoreError("give an item or a study, not both")
        wanted["item"] = PacsKeys.of(database).item_of(study)
    with database.reading() as db:
        return {"entries": audit.read(db, after, wanted)}


def _signed(given: Json, name: str) -> bytes:
    try:
        return bytes.fromhex(field(given, name, str))
    except ValueError:
        raise RushmoreError(f"the field `{name}` must be in hex") from None


def _item(given: Json) -> str:
    return wire.check_item_id(field(given, "item", str))
