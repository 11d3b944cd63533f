"""Takes one instance: encrypts it, puts it on the shelf, and files it under its study."""

import json
import time
from http import HTTPStatus
from typing import TYPE_CHECKING

from rushmore.service import audit, shelf
from rushmore.service.database import Database, Row, Transaction
from rushmore.service.errors import Refused
from rushmore.service.pacs import settings
from rushmore.service.pacs.keys import PacsKeys
from rushmore.service.store import Store

if TYPE_CHECKING:
    from rushmore.service.pacs.header import InstanceHeader

MAX_INSTANCE_SIZE = 2 << 30
MAX_STUDY_SIZE = 7 << 30
MAX_INSTANCES = 20_000
ARRIVING, SEALED, FAILED = "arriving", "sealed", "failed"


def too_large() -> Refused:
    """The refusal for an instance that is over the limit."""
    return Refused(
        f"an instance is over the limit of {MAX_INSTANCE_SIZE >> 30} GiB",
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    )


class Intake:
    """The way in, for C-STORE, STOW-RS and WADO-RS alike."""

    def __init__(self, database: Database, store: Store) -> None:
        self._database = database
        self._shelf = store.shelf

    def take(self, sender: str, header: "InstanceHeader", data: bytes) -> str:
        """Returns the study's item, once the instance and its row are on disk."""
        keys = PacsKeys.of(self._database)
        item = keys.item_of(header.study)
        instance = {
            "item": item,
            "name": keys.pseudonym("instance", header.instance.encode()),
            "digest": keys.pseudonym("content", _without_meta(data)),
            "bytes": len(data),
        }
        patient = {
            name: keys.pseudonym(f"{name} in {item}", value.encode())
            for name, value in header.patient.items()
        }
        with self._shelf.receiving(shelf.INSTANCE) as file:
            file.write(keys.encrypt_instance(data, item))
            instance["file"] = self._shelf.settle(file)
            with self._database.transaction() as db:
                self._file(db, settings.find_sender(db, sender), header, instance, patient)
        return item

    def _file(
        self, db: Transaction, sender: Row, header: "InstanceHeader", instance: Row, patient: Row
    ) -> None:
        item = instance["item"]
        study = db.execute("SELECT * FROM studies WHERE item = ?", (item,)).fetchone()
        study = study or _new_study(db, item, sender, patient)
        study["patient"] = _same_patient(json.loads(study["patient"]), patient)
        match = "INSERT INTO matches VALUES (?, ?, 0) ON CONFLICT DO NOTHING"
        rules = settings.matching_rules(db, sender["name"], header.modality, header.wards)
        has_new_rule = sum(db.execute(match, (item, rule)).rowcount for rule in rules)
        same = "SELECT * FROM instances WHERE item = ? AND name = ?"
        old = db.execute(same, (item, instance["name"])).fetchone()
        is_repeat = old and old["digest"] == instance["digest"]
        if is_repeat and not has_new_rule and study["state"] != FAILED:
            return
        study["instances"] += not old
        study["bytes"] += instance["bytes"] - (old["bytes"] if old else 0)
        if study["instances"] > MAX_INSTANCES or study["bytes"] > MAX_STUDY_SIZE:
            raise Refused(
                f"a study has up to {MAX_INSTANCES:,} instances and {MAX_STUDY_SIZE >> 30} GiB",
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
            )
        if old:
            self._shelf.discard([old["file"]])
        db.put("instances", "item, name", **instance)
        number = audit.record(db, "received", item=item, sender=sender["name"], again=bool(old))
        news = {"newest": number, "arrived": time.time(), "state": ARRIVING}
        db.put("studies", "item", **study | news)


def _new_study(db: Transaction, item: str, sender: Row, patient: Row) -> Row:
    if db.execute("SELECT 1 FROM items WHERE id = ?", (item,)):
        raise Refused(f"{item} was published by hand; delete it first", HTTPStatus.CONFLICT)
    return {
        "item": item,
        "sender": sender["name"],
        "patient": json.dumps(patient),
        "instances": 0,
        "bytes": 0,
        "state": ARRIVING,
        "expires": sender["keep"] and time.time() + sender["keep"],
    }


def _same_patient(known: Row, stated: Row) -> str:
    for name in ("PatientID", *sorted(known.keys() & stated.keys())):
        if known.get(name) != stated.get(name):
            raise Refused(f"an instance's {name} is not that of its study", HTTPStatus.CONFLICT)
    return json.dumps(known | stated)


def _without_meta(data: bytes) -> bytes:
    """Each route writes its own file meta information, whose length is its first element."""
    has_length = data[132:140] == b"\2\0\0\0UL\4\0"
    return (has_length and data[144 + int.from_bytes(data[140:144], "little") :]) or data
