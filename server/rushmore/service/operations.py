"""The operations that every content service has, each from a JSON object to a JSON object."""

import time
from collections.abc import Collection
from dataclasses import asdict
from functools import partial
from http import HTTPStatus

from rushmore import certificates, revocations
from rushmore.errors import RushmoreError
from rushmore.names import check_device_name
from rushmore.service import access, audit, checkpoints, fields, grants, groups, listing, wire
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
            "grant": self._grant,
            "withdraw": grants.withdraw,
            "delete": self._delete,
            "retain": _retain,
            "revoke-device": _revoke_device,
            "revocations": self._revocations,
            "group": groups.change,
            "delete-group": groups.delete,
            "person": access.set_person,
            "audit": _audit,
            "checkpoint": self._checkpoint,
            **{f"list-{kind}": partial(listing.page, kind) for kind in listing.LISTS},
        }

    def _enrol(self, database: Database, given: Json) -> Json:
        pem = field(given, "certificate", str).encode(errors="replace")
        name, key, _ = certificates.check(self._deployment, pem)
        with database.transaction() as db:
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
        return {"device": name}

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
        try:
            signed = bytes.fromhex(field(given, "list", str))
        except ValueError:
            raise RushmoreError("the field `list` must be in hex") from None
        app = fields.words(given, "app") or ""
        old, new = revocations.adopt(self._deployment, signed)
        with database.transaction() as db:
            for name in sorted(old.rules.keys() | new.rules.keys() | {app} - {""}):
                if name == app or old.rules.get(name) != new.rules.get(name):
                    rule = new.rules.get(name)
                    event = "revoked" if rule else "reinstated"
                    audit.record(db, event, app=name, rule=str(rule or "none"), serial=new.serial)
        return {"serial": new.serial}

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


def _item(given: Json) -> str:
    return wire.check_item_id(field(given, "item", str))
