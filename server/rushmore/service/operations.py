"""The administrator's commands, each from a JSON object to a JSON object."""

from collections.abc import Collection
from http import HTTPStatus
from typing import Any, TypeVar

from rushmore import certificates, keyfile, revocations
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.names import check_device_name, pack_app_name
from rushmore.service import audit, wire
from rushmore.service.database import Database
from rushmore.service.errors import Refused
from rushmore.service.items import Operation, prefix_of

AUDIT_PAGE = 1000
DEFAULT_TTL = 300

Json = dict[str, Any]
_Value = TypeVar("_Value", str, int, bool)


class Operations:
    """The operations that every content service has, whatever its extensions."""

    def __init__(self, deployment: Deployment, prefixes: Collection[str]) -> None:
        self._deployment = deployment
        self._prefixes = prefixes

    def table(self) -> dict[str, Operation]:
        """Each operation, by the name in its URL."""
        return {
            "enrol": self._enrol,
            "grant": self._grant,
            "withdraw": _withdraw,
            "revoke-device": _revoke_device,
            "revocations": self._revocations,
            "audit": _audit,
        }

    def _enrol(self, database: Database, fields: Json) -> Json:
        pem = field(fields, "certificate", str).encode(errors="replace")
        name, key, _ = certificates.check(self._deployment, pem)
        with database.transaction() as db:
            old = db.execute("SELECT * FROM devices WHERE name = ?", (name,)).fetchone()
            if old and old["key"] != key and not flag(fields, "replace"):
                raise Refused(
                    f"the service knows another device as {name}; to give this one its grants,"
                    " run `rushmore enrol --replace` against the service",
                    HTTPStatus.CONFLICT,
                )
            if not old or old["certificate"] != pem:
                db.execute("REPLACE INTO devices VALUES (?, ?, ?)", (name, key, pem))
                audit.record(db, "enrolled", device=name, key=key.hex())
        return {"device": name}

    def _grant(self, database: Database, fields: Json) -> Json:
        item, app, device = _permission(fields)
        ttl = field(fields, "ttl", int) if fields.get("ttl") is not None else None
        if ttl is not None and not 1 <= ttl <= wire.MAX_TTL:
            raise RushmoreError(f"a grant lasts from 1 to {wire.MAX_TTL:,} seconds, not {ttl:,}")
        build = _key(fields, "measurement") if fields.get("measurement") is not None else None
        is_given = fields.get("allow_unshielded") is not None
        allow = field(fields, "allow_unshielded", bool) if is_given else None
        with database.transaction() as db:
            published = db.execute("SELECT 1 FROM items WHERE id = ?", (item,)).fetchone()
            if not published and not prefix_of(item, self._prefixes):
                raise Refused(
                    f"no item is published as {item}; use `rushmore publish`", HTTPStatus.NOT_FOUND
                )
            row = db.execute("SELECT key FROM devices WHERE name = ?", (device,)).fetchone()
            if not row:
                raise Refused(f"no device is enrolled as {device}", HTTPStatus.NOT_FOUND)
            if db.execute("SELECT 1 FROM revoked_devices WHERE key = ?", (row["key"],)).fetchone():
                raise Refused(
                    f"{device} is revoked; first run `rushmore revoke --device {device} --undo`",
                    HTTPStatus.CONFLICT,
                )
            # Granting again must not loosen a term that it does not name.
            old = db.execute(
                "SELECT ttl, measurement, allow_unshielded FROM permissions"
                " WHERE (item, app, device) = (?, ?, ?)",
                (item, app, device),
            ).fetchone()
            old_ttl, old_build, old_allow = old or (DEFAULT_TTL, None, False)
            ttl, build = ttl or old_ttl, build or old_build
            allow = bool(old_allow) if allow is None else allow
            db.execute(
                "REPLACE INTO permissions VALUES (?, ?, ?, ?, ?, ?)",
                (item, app, device, ttl, build, allow),
            )
            terms = {"ttl": ttl, "measurement": build and build.hex(), "allow_unshielded": allow}
            logged: Json = terms | {"measurement": terms["measurement"] or "any"}
            audit.record(db, "granted", device=device, app=app, item=item, **logged)
        return terms

    def _revocations(self, database: Database, fields: Json) -> Json:
        try:
            signed = bytes.fromhex(field(fields, "list", str))
        except ValueError:
            raise RushmoreError("the field `list` must be in hex") from None
        old, new = revocations.adopt(self._deployment, signed)
        app = field(fields, "app", str) if "app" in fields else ""
        with database.transaction() as db:
            for name in sorted(old.rules.keys() | new.rules.keys() | {app} - {""}):
                if name == app or old.rules.get(name) != new.rules.get(name):
                    rule = new.rules.get(name)
                    event = "revoked" if rule else "reinstated"
                    audit.record(db, event, app=name, rule=str(rule or "none"), serial=new.serial)
        return {"serial": new.serial}


def _withdraw(database: Database, fields: Json) -> Json:
    item, app, device = _permission(fields)
    with database.transaction() as db:
        if not db.execute(
            "DELETE FROM permissions WHERE item = ? AND app = ? AND device = ?", (item, app, device)
        ).rowcount:
            raise Refused(f"{item} is not granted to {app} on {device}", HTTPStatus.NOT_FOUND)
        audit.record(db, "withdrawn", device=device, app=app, item=item)
    return {}


def _revoke_device(database: Database, fields: Json) -> Json:
    device, key = check_device_name(field(fields, "device", str)), _key(fields, "key")
    revoked = field(fields, "revoked", bool)
    with database.transaction() as db:
        # The service may still know the name by a key that the deployment has since replaced.
        known = db.execute("SELECT key FROM devices WHERE name = ?", (device,))
        keys = [(each,) for each in {key, *(row["key"] for row in known)}]
        if revoked:
            db.executemany("REPLACE INTO revoked_devices VALUES (?)", keys)
        elif not db.executemany("DELETE FROM revoked_devices WHERE key = ?", keys).rowcount:
            raise Refused(f"{device} is not revoked", HTTPStatus.NOT_FOUND)
        audit.record(db, "revoked" if revoked else "reinstated", device=device, key=key.hex())
    return {}


def _audit(database: Database, fields: Json) -> Json:
    after = field(fields, "after", int)
    if not 0 <= after < 1 << 63:
        raise RushmoreError("the field `after` must be an entry's number, or 0")
    with database.transaction() as db:
        return {"entries": audit.read(db, after, AUDIT_PAGE)}


def _permission(fields: Json) -> tuple[str, str, str]:
    item, app, device = (field(fields, name, str) for name in ("item", "app", "device"))
    pack_app_name(app)
    return wire.check_item_id(item), app, check_device_name(device)


def field(fields: Json, name: str, kind: type[_Value]) -> _Value:
    """A field that must be there, and of that type."""
    value = fields.get(name)
    if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
        raise RushmoreError(f"the field `{name}` is missing, or is not of type {kind.__name__}")
    return value


def flag(fields: Json, name: str) -> bool:
    """A field that is false unless it is given."""
    return name in fields and field(fields, name, bool)


def _key(fields: Json, name: str) -> bytes:
    key = keyfile.parse_key(field(fields, name, str))
    if key is None:
        raise RushmoreError(f"the {name} must be 64 hex digits")
    return key
