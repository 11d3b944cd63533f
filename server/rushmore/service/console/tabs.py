"""What each of the console's pages shows, and what its forms do."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from rushmore.errors import RushmoreError
from rushmore.service import export
from rushmore.service.fields import Json

# The heading of each column, by the list and the field.
TABS = {
    "devices": {
        "name": "Device",
        "key": "Key",
        "version": "Version",
        "update": "Update",
        "build": "Build",
        "part": "Part",
        "revocations": "Revocations",
        "seen": "Last contact",
        "revoked": "Revoked",
    },
    "groups": {"name": "Group", "device": "Device"},
    "items": {"id": "Item", "grants": "Grants", "expires": "Kept until"},
    "studies": {
        "item": "Item",
        "sender": "Sender",
        "instances": "Instances",
        "arrived": "Last arrival",
        "state": "State",
        "note": "Note",
    },
    "grants": {
        "item": "Item",
        "app": "App",
        "device": "Device or @group",
        "ttl": "Seconds",
        "measurement": "Build",
        "allow_unshielded": "Unshielded too",
    },
    "confirmations": {"device": "Device", "text": "Text", "answer": "Answer", "expires": "Until"},
    "log": {
        "number": "No.",
        "time": "Time",
        "actor": "By",
        "event": "Event",
        "device": "Device",
        "app": "App",
        "item": "Item",
        "detail": "Detail",
    },
}
_SHORT_KEY = 16


class Action(NamedTuple):
    """A button. One with a warning asks first."""

    label: str
    operation: str
    tab: str
    done: str
    warning: str = ""


ACTIONS = {
    "revoke": Action("Revoke", "revoke-device", "devices", "The device gets no more grants."),
    "reinstate": Action("Reinstate", "revoke-device", "devices", "The device may fetch again."),
    "grant": Action("Grant", "grant", "grants", "The grant has been given."),
    "withdraw": Action("Withdraw", "withdraw", "grants", "The grant has been withdrawn."),
    "delete": Action(
        "Delete",
        "delete",
        "items",
        "The item has been deleted.",
        "Its key will be destroyed and its grants withdrawn. This cannot be undone.",
    ),
}


def button(tab: str, row: Json) -> tuple[str, dict[str, str]] | None:
    """The action beside a row, and its form's fields."""
    if tab == "devices":
        return "reinstate" if row["revoked"] else "revoke", {"device": row["name"]}
    if tab == "grants":
        return "withdraw", {name: row[name] for name in ("item", "app", "device")}
    return ("delete", {"item": row["id"]}) if tab == "items" else None


def fields_of(action: str, form: Mapping[str, object]) -> Json:
    """The operation's fields, from the action's form."""
    given: Json = {name: str(form.get(name, "")).strip() for name in ("item", "app", "device")}
    if ttl := str(form.get("ttl", "")).strip():
        if not (ttl.isdecimal() and len(ttl) < 20):
            raise RushmoreError("give the time as a whole number of seconds")
        given["ttl"] = int(ttl)
    return given | {"revoked": action == "revoke"}


def cell(name: str, value: object) -> str:
    """The text for one value. The template escapes it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return {"expires": "deleted by hand", "measurement": "any", "seen": "never"}.get(name, "")
    if name in ("key", "measurement"):
        return f"{str(value)[:_SHORT_KEY]}\N{HORIZONTAL ELLIPSIS}"
    if name in ("time", "expires", "arrived", "seen"):
        return f"{str(value)[:19].replace('T', ' ')} UTC"
    if name == "detail":
        try:
            return " ".join(export.detail_words(json.loads(str(value)), ascii_only=False))
        except (ValueError, AttributeError):
            pass
    return str(value)
