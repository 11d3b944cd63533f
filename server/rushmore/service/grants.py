"""Who is granted what. A grant's holder is a device, or a group of them, written @NAME."""

from http import HTTPStatus

from rushmore.errors import RushmoreError
from rushmore.names import check_device_name, pack_app_name
from rushmore.service import audit, fields, wire
from rushmore.service.database import Database, Row, Transaction
from rushmore.service.errors import Refused
from rushmore.service.fields import Json

DEFAULT_TTL = 300
GROUP = "@"
_ONE = "item = ? AND app = ? AND device = ?"


def find(db: Transaction, item: str, app: str, holder: str) -> Row | None:
    """That grant's row, if there is one."""
    return db.execute(f"SELECT * FROM permissions WHERE {_ONE}", (item, app, holder)).fetchone()


def give(
    db: Transaction,
    item: str,
    app: str,
    holder: str,
    ttl: int | None,
    build: bytes | None = None,
    allow_unshielded: bool | None = None,
) -> Json:
    """Returns the terms. Granting again must not loosen a term that it does not name."""
    check_holder(db, holder)
    old = find(db, item, app, holder) or {}
    ttl, build = ttl or old.get("ttl", DEFAULT_TTL), build or old.get("measurement")
    allow = bool(old.get("allow_unshielded")) if allow_unshielded is None else allow_unshielded
    terms: Json = {"ttl": ttl, "measurement": build and build.hex(), "allow_unshielded": allow}
    row: Json = {"item": item, "app": app, "device": holder, **terms}
    number = audit.record(db, "granted", **row | {"measurement": terms["measurement"] or "any"})
    db.put("permissions", "item, app, device", **row | {"measurement": build}, granted=number)
    return terms


def take_back(db: Transaction, column: str, value: str, cause: str) -> list[dict[str, str]]:
    """Withdraws every grant of one item, or of one holder, and returns who had them."""
    found = db.execute(
        f"SELECT item, app, device FROM permissions WHERE {column} = ? ORDER BY 3, 2, 1", (value,)
    )
    db.execute(f"DELETE FROM permissions WHERE {column} = ?", (value,))
    for grant in found:
        audit.record(db, "withdrawn", **grant, cause=cause)
    return [{"app": grant["app"], "device": grant["device"]} for grant in found]


def holders(db: Transaction, key: bytes) -> dict[str, Row]:
    """Each name that a device may be granted under, its own before its groups', with its row."""
    found = db.execute(
        "SELECT devices.name, certificate, members.name AS team FROM devices"
        " LEFT JOIN members ON device = devices.name WHERE key = ? ORDER BY 1, 3",
        (key,),
    )
    own = {row["name"]: row for row in found}
    return own | {GROUP + row["team"]: row for row in found if row["team"]}


def check_holder(db: Transaction, holder: str) -> None:
    """Refuses a group that is not there, and a device that is unknown or revoked."""
    if holder.startswith(GROUP):
        if not db.execute("SELECT 1 FROM device_groups WHERE name = ?", (holder[1:],)):
            raise Refused(f"there is no group {holder[1:]}", HTTPStatus.NOT_FOUND)
    elif not (row := db.execute("SELECT key FROM devices WHERE name = ?", (holder,)).fetchone()):
        raise Refused(f"no device is enrolled as {holder}", HTTPStatus.NOT_FOUND)
    elif db.execute("SELECT 1 FROM revoked_devices WHERE key = ?", (row["key"],)):
        raise Refused(
            f"{holder} is revoked; first run `rushmore revoke --device {holder} --undo`",
            HTTPStatus.CONFLICT,
        )


def recipient(given: Json) -> tuple[str, str]:
    """The fields `app` and `device`."""
    app, holder = (fields.field(given, name, str) for name in ("app", "device"))
    pack_app_name(app)
    check_device_name(holder.removeprefix(GROUP))
    return app, holder


def ttl_in(given: Json) -> int | None:
    """The field `ttl`, if it is there."""
    ttl = fields.optional(given, "ttl", int)
    if ttl is not None and not 1 <= ttl <= wire.MAX_TTL:
        raise RushmoreError(f"a grant lasts from 1 to {wire.MAX_TTL:,} seconds, not {ttl:,}")
    return ttl


def withdraw(database: Database, given: Json) -> Json:
    """The operation."""
    app, holder = recipient(given)
    item = wire.check_item_id(fields.field(given, "item", str))
    with database.transaction() as db:
        if not db.execute(f"DELETE FROM permissions WHERE {_ONE}", (item, app, holder)).rowcount:
            raise Refused(f"{item} is not granted to {app} on {holder}", HTTPStatus.NOT_FOUND)
        audit.record(db, "withdrawn", device=holder, app=app, item=item)
    return {}
