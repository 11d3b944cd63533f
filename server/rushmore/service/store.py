"""Published items: a sealed file each, whose key stays wrapped for the store's key.

A file is on disk before its row is, and the row before the upload is acknowledged. So a kill can
leave only a file that no row names, and sweep() removes those.
"""

import fcntl
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any, BinaryIO

from rushmore import files, signature
from rushmore.content import grant
from rushmore.content.file import Content, contents_of
from rushmore.content.stripes import FrameCipher
from rushmore.errors import RushmoreError, about
from rushmore.service import audit, noise
from rushmore.service.database import Database
from rushmore.service.errors import Refused
from rushmore.service.folder import ServiceFolder


class Store:
    """The folder of published items, and their rows in the database."""

    def __init__(self, folder: ServiceFolder, database: Database) -> None:
        self._path = folder.items_path
        self._key = folder.store_key()
        self._signer = folder.deployment.public_key()
        self._database = database

    def admit(self, item: str, size: int, *, replace: bool) -> None:
        """Refuses what is sure to fail, before any time is spent on it."""
        with self._database.transaction() as db:
            _check_vacant(db, item, replace)
        if size > (free := shutil.disk_usage(self._path).free):
            raise Refused(
                f"{item} needs {size >> 20:,} MiB, and the service's disk has {free >> 20:,} free",
                HTTPStatus.INSUFFICIENT_STORAGE,
            )

    @contextmanager
    def receiving(self) -> Iterator[BinaryIO]:
        """A new file, which is lost unless the block gives it to keep()."""
        try:
            with self._locked(fcntl.LOCK_SH):
                path = self._path / f"{os.urandom(16).hex()}.rsm"
                with path.open("x+b") as file:
                    yield file
        finally:
            self.sweep()

    def keep(self, item: str, file: BinaryIO, *, replace: bool) -> dict[str, Any]:
        """Checks every tag, then publishes the file, with no permission for anyone."""
        path = Path(file.name)
        files.sync(file)
        with about(f"the file for {item}"):
            contents = contents_of(file)
            for content in contents:
                self._check(content, file)
        header = contents[0].header
        files.sync_folder(self._path)
        summary: dict[str, Any] = {
            "content": header.digest.hex(),
            "bytes": path.stat().st_size,
            "readable": header.readable,
        }
        with self._database.transaction() as db:
            _check_vacant(db, item, replace)
            withdrawn = _withdraw_all(db, item)
            db.execute("REPLACE INTO items VALUES (?, ?)", (item, path.name))
            audit.record(db, "published", item=item, **summary)
        return summary | {"withdrawn": withdrawn}

    def open(self, db: sqlite3.Connection, item: str) -> BinaryIO:
        """The sealed file."""
        # The caller's transaction keeps a sweep from coming between the row and its file.
        row = db.execute("SELECT file FROM items WHERE id = ?", (item,)).fetchone()
        if not row:
            raise Refused(f"no item is published as {item}", HTTPStatus.NOT_FOUND)
        return (self._path / str(row["file"])).open("rb")

    def key_of(self, content: Content) -> bytes:
        """The key of some content of such a file."""
        return grant.unwrap(content.issued_grant or bytes(grant.GRANT_SIZE), self._key)

    def sweep(self) -> None:
        """Does nothing while any process has an upload under way: the last to end sweeps."""
        with suppress(BlockingIOError), self._locked(fcntl.LOCK_EX | fcntl.LOCK_NB):
            with self._database.transaction() as db:
                kept = {row["file"] for row in db.execute("SELECT file FROM items")}
            for path in self._path.glob("*.rsm"):
                if path.name not in kept:
                    path.unlink()

    def _check(self, content: Content, file: BinaryIO) -> None:
        header, issued = content.header, content.issued_grant
        if issued is None or grant.Grant.unpack(issued).device != noise.public_key(self._key):
            raise RushmoreError(
                "is not sealed for this service, which so cannot read its key; publish the"
                " original, or seal that with --for-service"
            )
        if not signature.is_valid(issued, self._signer):
            raise RushmoreError("has a grant that this deployment did not sign")
        if grant.Grant.unpack(issued).content != header.digest:
            raise RushmoreError("has a grant for other content; seal it again")
        cipher = FrameCipher(header, self.key_of(content))
        for number in range(header.frame_count):
            cipher.open(number, content.sealed_frames(file, number))

    @contextmanager
    def _locked(self, how: int) -> Iterator[None]:
        descriptor = os.open(self._path, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, how)
            yield
        finally:
            os.close(descriptor)


def _check_vacant(db: sqlite3.Connection, item: str, replace: bool) -> None:
    if not replace and db.execute("SELECT 1 FROM items WHERE id = ?", (item,)).fetchone():
        raise Refused(
            f"an item is already published as {item}; choose another --id, or pass --replace,"
            " which withdraws its grants",
            HTTPStatus.CONFLICT,
        )


def _withdraw_all(db: sqlite3.Connection, item: str) -> list[dict[str, str]]:
    """They were given for the old item, and the new one may be readable, or of someone else."""
    rows = db.execute("SELECT app, device FROM permissions WHERE item = ? ORDER BY 2, 1", (item,))
    holders = [dict(row) for row in rows]
    db.execute("DELETE FROM permissions WHERE item = ?", (item,))
    for holder in holders:
        audit.record(db, "withdrawn", item=item, **holder, cause="the item was replaced")
    return holders
