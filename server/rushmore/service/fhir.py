"""An entry of the audit log as an AuditEvent of FHIR R4."""

import json
from typing import Any

_DICOM = "http://dicom.nema.org/resources/ontology/DCM"
_EXPORT, _ACCESSED = ("110106", "Export"), ("110103", "DICOM Instances Accessed")
_IMPORT, _SIGN_IN = ("110107", "Import"), ("110114", "User Authentication")
_ACTIVITY, _ALERT = ("110100", "Application Activity"), ("110113", "Security Alert")
# Each event's type and action. Any other is a change of who may do what.
_KINDS = {
    **dict.fromkeys(("released", "refused"), (_EXPORT, "R")),
    **dict.fromkeys(("shown", "blank", "unchecked", "viewed"), (_ACCESSED, "R")),
    **dict.fromkeys(("published", "received", "pulled", "unsealed"), (_IMPORT, "C")),
    **dict.fromkeys(("answer", "signed-in", "signed-out"), (_SIGN_IN, "E")),
    **dict.fromkeys(("prompted", "confirmation"), (_ACTIVITY, "E")),
    "deleted": (("110105", "DICOM Study Deleted"), "D"),
}
_SUCCESS, _MINOR_FAILURE = "0", "4"


def audit_event(entry: dict[str, Any]) -> dict[str, Any]:
    """It keeps every field of the entry."""
    (code, display), action = _KINDS.get(entry["event"], (_ALERT, "U"))
    detail = entry["detail"]
    failed = (
        entry["event"] in ("refused", "unsealed") or detail.get("verdict", "accepted") != "accepted"
    )
    agents = [{"who": _reference("actor", entry["actor"] or "unrecorded"), "requestor": True}]
    agents += [
        {"who": _reference(kind, entry[kind]), "requestor": False}
        for kind in ("device", "app")
        if entry[kind]
    ]
    details = [
        {
            "type": name,
            "valueString": value if value and isinstance(value, str) else json.dumps(value),
        }
        for name, value in {**detail, "hash": entry["hash"]}.items()
    ]
    what = _reference("item", entry["item"]) if entry["item"] else {"display": "the service"}
    return {
        "resourceType": "AuditEvent",
        "id": str(entry["number"]),
        "type": {"system": _DICOM, "code": code, "display": display},
        "subtype": [{"system": "urn:rushmore:event", "code": entry["event"]}],
        "action": action,
        "recorded": entry["time"],
        "outcome": _MINOR_FAILURE if failed else _SUCCESS,
        "agent": agents,
        "source": {"observer": {"display": "Rushmore content service"}},
        "entity": [{"what": what, "detail": details}],
    }


def _reference(kind: str, name: str) -> dict[str, Any]:
    return {"identifier": {"system": f"urn:rushmore:{kind}", "value": name}}
