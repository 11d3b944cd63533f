"""Groups of devices."""

from http import HTTPStatus

from rushmore.errors import RushmoreError
from rushmore.names import check_device_name
from rushmore.service import audit, fields, grants
from rushmore.service.database import Database
from rushmore.service.errors import Refused
from rushmore.service.fields import Json


def change(database: Database, given: Json) -> Json:
    """Adds and removes members. Adding makes the group, if it is new."""
    name, added, removed = (
        fields.label(given, "group"),
        _names(given, "add"),
        _names(given, "remove"),
    )
    with database.transaction() as db:
        if added:
            db.put("device_groups", "name", name=name)
        grants.check_holder(db, grants.GROUP + name)
        for device in added:
            grants.check_holder(db, device)
            join = "INSERT INTO members VALUES (?, ?) ON CONFLICT DO NOTHING"
            if db.execute(join, (device, name)).rowcount:
                audit.record(db, "joined", device=device, group=name)
        for device in removed:
            leave = "DELETE FROM members WHERE device = ? AND name = ?"
            if not db.execute(leave, (device, name)).rowcount:
                raise Refused(f"{device} is not in {name}", HTTPStatus.NOT_FOUND)
            audit.record(db, "left", device=device, group=name)
        members = db.execute("SELECT device FROM members WHERE name = ? ORDER BY 1", (name,))
    return {"members": [row["device"] for row in members]}


def delete(database: Database, given: Json) -> Json:
    """Its grants go too, or a later group of that name would have them."""
    name = fields.label(given, "group")
    holder = grants.GROUP + name
    with database.transaction() as db:
        grants.check_holder(db, holder)
        if rule := db.execute("SELECT name FROM rules WHERE device = ?", (holder,)).fetchone():
            raise Refused(
                f"the rule {rule['name']} grants to {name}; remove that first", HTTPStatus.CONFLICT
            )
        withdrawn = grants.take_back(db, "device", holder, "the group was deleted")
        for table in ("members", "updates", "device_groups"):
            db.execute(f"DELETE FROM {table} WHERE name = ?", (name,))
        audit.record(db, "group-deleted", group=name)
    return {"withdrawn": len(withdrawn)}


def _names(given: Json, field: str) -> list[str]:
    names = given.get(field, [])
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise RushmoreError(f"the field `{field}` must be a list of devices' names")
    return [check_device_name(name) for name in names]
