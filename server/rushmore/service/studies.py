"""What the service does with an item's study: chooses it, serves its stripes, and lists it."""

import re
import time
from enum import StrEnum
from functools import lru_cache
from http import HTTPStatus
from typing import BinaryIO

from rushmore import abi
from rushmore.content.file import Content, contents_of
from rushmore.content.header import MAX_SIDE, Cipher, Format, Header
from rushmore.content.stripes import FrameCipher
from rushmore.errors import RushmoreError
from rushmore.names import VIEWERS
from rushmore.service import audit, grants, items
from rushmore.service.database import Database, Transaction, Unavailable, places
from rushmore.service.errors import Refused
from rushmore.service.items import Request, Sealed
from rushmore.service.store import IS_KEPT, Store

# Every page has this size, so that Linux learns nothing of how long the names are.
_WORKLIST_SIZE = 384 << 10


class Part(StrEnum):
    """What a device asks for. Linux can change that, and gains nothing that the app is denied."""

    FRAMES = "frames"
    STUDY = "study"
    CAPTIONED = "captioned"
    RESCALED = "rescaled"
    WORKLIST = "worklist"


class _Reader:
    """A study's plain bytes."""

    def __init__(self, store: Store, file: BinaryIO, study: Content) -> None:
        cipher = FrameCipher(study.header, store.key_of(study))
        self._stripe = lru_cache(1)(lambda n: cipher.open(n, study.sealed_frames(file, n)))
        self.head = abi.StudyHead.unpack(self._stripe(0))

    def label(self, label: abi.StudyLabel) -> bytes:
        size = min(label.width * label.height + label.text_size, _WORKLIST_SIZE)
        first, skipped = divmod(label.offset, abi.STRIPE_SIZE)
        stripes = range(first, -(-(label.offset + size) // abi.STRIPE_SIZE))
        return b"".join(map(self._stripe, stripes))[skipped : skipped + size]


def _readable_study(contents: list[Content], app: str) -> Content | None:
    may_read = app in VIEWERS or contents[0].header.readable
    return contents[-1] if may_read and contents[-1].header.is_study else None


def choose(store: Store, file: BinaryIO, part: Part, app: str) -> Content:
    """The study, if it is wanted and the app may read it, and otherwise the first content."""
    contents = contents_of(file)
    study = _readable_study(contents, app) if part is not Part.FRAMES else None
    if study and part is not Part.STUDY:
        head = _Reader(store, file, study).head
        if not any(head.caption) and not (
            part is Part.RESCALED and head.flags & abi.STUDY_RESCALED
        ):
            study = None
    return study or contents[0]


def stripes(database: Database, store: Store, message: bytes) -> bytes:
    """Sealed stripes, for whoever knows the study's digest, which only a release tells."""
    asked = abi.StripesRequest.unpack(message)
    if not 1 <= asked.count <= abi.STUDY_MAX_RUN:
        raise RushmoreError(f"ask for 1 to {abi.STUDY_MAX_RUN} stripes")
    with database.reading() as db:
        # One sealed file may have been published under several ids.
        rows = db.execute("SELECT DISTINCT item FROM releases WHERE content = ?", (asked.content,))
    for row in rows:
        try:
            with database.reading() as db:
                file = store.open(db, row["item"])
        except Unavailable:
            raise
        except (Refused, FileNotFoundError):
            continue
        with file:
            study = contents_of(file)[-1]
            if study.header.is_study and study.header.digest == asked.content:
                return study.sealed_frames(file, asked.first, asked.count)
    raise Refused("no such study; it may have been replaced", HTTPStatus.NOT_FOUND)


def record_viewing(database: Database, request: Request, said: abi.Statement) -> bytes:
    """The app paints a study itself, so it is the app that says so, under the device's key."""
    who = {"device": request.device, "app": request.app, "item": request.item}
    with database.transaction() as db:
        audit.record(db, "viewed", **who, grant=request.grant.hex(), statement=said.pack().hex())
    return b"\1"


def worklist(db: Transaction, store: Store, key: bytes, request: Request) -> Sealed:
    """One page of the items that this build of the app is granted, the latest grant first."""
    if not (page := re.fullmatch(r"worklist/(\d{1,6})", request.item)):
        raise RushmoreError("a page of the worklist is named worklist/NUMBER")
    names = list(grants.holders(db, key))
    granted = db.execute(
        f"SELECT item FROM permissions JOIN items ON item = id WHERE device IN ({places(names)})"
        f" AND app = ? AND (measurement IS NULL OR measurement = ?) AND {IS_KEPT}"
        " GROUP BY item ORDER BY max(granted) DESC",
        (*names, request.app, request.measurement, time.time()),
    )
    rows, labels = [], bytearray()
    for row in granted[int(page[1]) * abi.WORKLIST_ROWS :][: abi.WORKLIST_ROWS]:
        item = row["item"]
        rows.append(abi.WorklistRow(item=item.encode()))
        with store.open(db, item) as file:
            if study := _readable_study(contents_of(file), request.app):
                _describe(rows[-1], _Reader(store, file, study), labels)
    head = abi.Worklist(
        magic=abi.WORKLIST_MAGIC,
        version=abi.WORKLIST_VERSION,
        total=len(granted),
        count=len(rows),
        rows=b"".join(row.pack() for row in rows),
    )
    shape = (MAX_SIDE, _WORKLIST_SIZE // MAX_SIDE)
    header = Header(Cipher.CHACHA20_POLY1305, Format.DATA, *shape, readable=True)
    return items.seal(header, [(head.pack() + labels).ljust(_WORKLIST_SIZE, b"\0")])


def _describe(row: abi.WorklistRow, study: _Reader, labels: bytearray) -> None:
    subject = abi.StudySubject.unpack(study.head.subject)
    for name in ("name", "id", "description"):
        label = abi.StudyLabel.unpack(getattr(subject, name))
        ink, label.offset = study.label(label), abi.Worklist.SIZE + len(labels)
        labels += ink
        setattr(subject, name, label.pack())
    row.subject, row.series_count = subject.pack(), study.head.series_count
