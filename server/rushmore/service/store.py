"""Published items: a sealed file each, whose key stays wrapped for the store's key."""

import os
import shutil
import time
from http import HTTPStatus
from typing import BinaryIO

from rushmore import signature
from rushmore.content import grant
from rushmore.content.file import Content, contents_of
from rushmore.content.stripes import FrameCipher
from rushmore.errors import RushmoreError, about
from rushmore.keyring import Role
from rushmore.service import audit, grants, noise
from rushmore.service.database import Database, Transaction
from rushmore.service.errors import Refused
from rushmore.service.fields import Json
from rushmore.service.folder import ServiceFolder
from rushmore.service.shelf import Shelf

# True of an item whose retention time has not run out. Its value is the present.
IS_KEPT = "(expires IS NULL OR expires > ?)"


class Store:
    """The published items: their rows in the database, and their files on the shelf."""

    def __init__(self, folder: ServiceFolder, database: Database) -> None:
        self.shelf = Shelf(folder, database)
        self._key = folder.store_key()
        self.public_key = noise.public_key(self._key)
        self._deployment = folder.deployment
        self._database = database

    def admit(self, item: str, size: int, *, replace: bool) -> None:
        """Refuses what is sure to fail, before any time is spent on it."""
        with self._database.reading() as db:
            _check_vacant(db, item, replace)
        if size > (free := shutil.disk_usage(self.shelf.path).free):
            raise Refused(
                f"{item} needs {size >> 20:,} MiB, and the service's disk has {free >> 20:,} free",
                HTTPStatus.INSUFFICIENT_STORAGE,
            )

    def keep(self, item: str, file: BinaryIO, *, replace: bool, seconds: int | None = None) -> Json:
        """Publishes a file from the shelf, with no grant, and to be deleted after `seconds`."""
        signers = [key.public for key in self._deployment.keyring().of(Role.CONTENT)]
        name, summary = self.examine(item, file, signers)
        with self._database.transaction() as db:
            _check_vacant(db, item, replace)
            # They were given for the old item, and the new one may be readable, or of someone else.
            withdrawn = grants.take_back(db, "item", item, "the item was replaced")
            self.put(db, item, name, seconds and time.time() + seconds, summary)
            if seconds:
                audit.record(db, "retained", item=item, seconds=seconds)
        return summary | {"withdrawn": withdrawn}

    def examine(self, item: str, file: BinaryIO, signers: list[bytes]) -> tuple[str, Json]:
        """Checks every tag of a new file. Returns its name, and what the log says of it."""
        name = self.shelf.settle(file)
        with about(f"the file for {item}"):
            contents = contents_of(file)
            for content in contents:
                self._check(content, file, signers)
        header, size = contents[0].header, os.fstat(file.fileno()).st_size
        return name, {"content": header.digest.hex(), "bytes": size, "readable": header.readable}

    def put(
        self, db: Transaction, item: str, name: str, expires: float | None, summary: Json
    ) -> None:
        """Makes an examined file the item's, in place of any other."""
        if old := db.execute("SELECT file FROM items WHERE id = ?", (item,)).fetchone():
            self.shelf.discard([old["file"]])
        db.put("items", "id", id=item, file=name, expires=expires)
        audit.record(db, "published", item=item, **summary)

    def open(self, db: Transaction, item: str) -> BinaryIO:
        """The sealed file. Only a writer's transaction keeps its key from being destroyed."""
        query = f"SELECT file FROM items WHERE id = ? AND {IS_KEPT}"
        if not (row := db.execute(query, (item, time.time())).fetchone()):
            raise unpublished(item)
        return (self.shelf.path / str(row["file"])).open("rb")

    def key_of(self, content: Content) -> bytes:
        """The key of some content of such a file."""
        return grant.unwrap(content.issued_grant or bytes(grant.GRANT_SIZE), self._key)

    def delete(self, item: str) -> Json:
        """Its grants go with it, and so do the instances that it was sealed from."""
        with self._database.transaction() as db:
            names = self._remove(db, item, "it was deleted")
        self.shelf.sweep()
        return {"destroyed": not any((self.shelf.path / name).exists() for name in names)}

    def expire(self) -> None:
        """Deletes some of the items whose retention time has run out."""
        late = "SELECT id FROM items WHERE expires <= ? UNION SELECT item FROM studies"
        late += " WHERE state = 'failed' AND expires <= ? LIMIT 200"
        with self._database.transaction() as db, audit.acting(audit.SERVICE):
            for row in db.execute(late, [time.time()] * 2):
                self._remove(db, row["id"], "its retention time ran out")
        self.shelf.sweep()

    def _remove(self, db: Transaction, item: str, cause: str) -> list[str]:
        rows = db.execute("DELETE FROM items WHERE id = ? RETURNING file", (item,))
        rows += db.execute("DELETE FROM instances WHERE item = ? RETURNING file", (item,))
        if not rows:
            raise unpublished(item)
        for table in ("studies", "matches"):
            db.execute(f"DELETE FROM {table} WHERE item = ?", (item,))
        grants.take_back(db, "item", item, "the item was deleted")
        audit.record(db, "deleted", item=item, cause=cause)
        names = [row["file"] for row in rows]
        self.shelf.discard(names)
        return names

    def _check(self, content: Content, file: BinaryIO, signers: list[bytes]) -> None:
        header, issued = content.header, content.issued_grant
        if issued is None or grant.Grant.unpack(issued).device != self.public_key:
            raise RushmoreError(
                "is not sealed for this service, which so cannot read its key; publish the"
                " original, or seal that with --for-service"
            )
        if not any(signature.is_valid(issued, signer) for signer in signers):
            raise RushmoreError("has a grant that this deployment did not sign")
        if grant.Grant.unpack(issued).content != header.digest:
            raise RushmoreError("has a grant for other content; seal it again")
        cipher = FrameCipher(header, self.key_of(content))
        for number in range(header.frame_count):
            cipher.open(number, content.sealed_frames(file, number))


def unpublished(item: str) -> Refused:
    """The refusal for an id that names nothing."""
    return Refused(f"no item is published as {item}", HTTPStatus.NOT_FOUND)


def _check_vacant(db: Transaction, item: str, replace: bool) -> None:
    if db.execute("SELECT 1 FROM studies WHERE item = ?", (item,)):
        raise Refused(f"{item} came from a PACS; delete it first", HTTPStatus.CONFLICT)
    if not replace and db.execute("SELECT 1 FROM items WHERE id = ?", (item,)).fetchone():
        raise Refused(
            f"an item is already published as {item}; choose another --id, or pass --replace,"
            " which withdraws its grants",
            HTTPStatus.CONFLICT,
        )
