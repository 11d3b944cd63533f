"""Pages of what the service holds, for the command line and the console."""

import re
import time
from datetime import UTC, datetime
from typing import NamedTuple

from rushmore.service import audit, fields, updates
from rushmore.service.database import Database, Row
from rushmore.service.fields import Json
from rushmore.service.pacs.keys import PacsKeys

LONGEST_PAGE = 1000


class _List(NamedTuple):
    query: str
    searched: str
    order: str


LISTS = {
    "devices": _List(
        "SELECT name, devices.key, revoked_devices.key IS NOT NULL AS revoked, seen, report,"
        f" ({updates.WANTED}) AS wanted FROM devices"
        " LEFT JOIN revoked_devices ON devices.key = revoked_devices.key"
        " LEFT JOIN contacts ON devices.key = contacts.key",
        "name",
        "name",
    ),
    "groups": _List(
        "SELECT device_groups.name, device FROM device_groups"
        " LEFT JOIN members ON members.name = device_groups.name",
        "device_groups.name device",
        "1, 2",
    ),
    "items": _List(
        "SELECT id, (SELECT count(*) FROM permissions WHERE item = id) AS grants, expires"
        " FROM items",
        "id",
        "id",
    ),
    "grants": _List(
        "SELECT item, app, device, ttl, measurement, allow_unshielded FROM permissions",
        "item app device",
        "item, app, device",
    ),
    "studies": _List(
        "SELECT item, sender, instances, arrived, state, note FROM studies",
        "item sender state",
        "newest DESC",
    ),
    "confirmations": _List(
        "SELECT device, text, answer, expires, nonce FROM prompts",
        "device text answer",
        "asked DESC",
    ),
    "log": _List(
        "SELECT number, time, actor, event, device, app, item, detail FROM audit",
        "time actor event device app item",
        "number DESC",
    ),
    "tokens": _List("SELECT name, role, expires, revoked FROM tokens", "name role", "1, 3"),
    "people": _List("SELECT name, role FROM people", "name role", "name"),
    "senders": _List(
        "SELECT name, address, port, called, dicomweb IS NOT NULL AS dicomweb, keep, plain"
        " FROM senders",
        "name address",
        "name",
    ),
    "rules": _List(
        "SELECT name, sender, modality, ward, app, device, ttl FROM rules",
        "name sender modality ward device",
        "name",
    ),
}


def page(kind: str, database: Database, given: Json) -> Json:
    """The rows that have the text `search` in them, and whether there are `more`."""
    (query, searched, order), values = LISTS[kind], list[object]()
    offset = fields.number(given, "offset", 0, 1 << 40) or 0
    limit = fields.number(given, "limit", 1, LONGEST_PAGE) or LONGEST_PAGE
    if search := fields.words(given, "search"):
        if kind == "studies" and re.fullmatch(r"\d+(\.\d+)+", search):
            search = PacsKeys.of(database).item_of(search)
        tests = [f"lower({column}) LIKE lower(?) ESCAPE '!'" for column in searched.split()]
        query += f" WHERE {' OR '.join(tests)}"
        values += ["%" + re.sub("[!%_]", r"!\g<0>", search) + "%"] * len(tests)
    with database.reading() as db:
        rows = db.execute(
            f"{query} ORDER BY {order} LIMIT ? OFFSET ?", [*values, limit + 1, offset]
        )
    return {"rows": [_shown(database, row) for row in rows[:limit]], "more": len(rows) > limit}


def _shown(database: Database, row: Row) -> Json:
    if row.get("note"):
        row["note"] = PacsKeys.of(database).vault.decrypt(row["note"], "note", row["item"]).decode()
    if row.get("answer") == "waiting" and row["expires"] <= time.time():
        row["answer"] = "timed out"
    for name, value in row.items():
        if isinstance(value, bytes):
            row[name] = value.hex()
        elif isinstance(value, float):
            row[name] = audit.timestamp(datetime.fromtimestamp(value, UTC))
        elif name in ("revoked", "allow_unshielded", "dicomweb", "plain"):
            row[name] = bool(value)
    return row
