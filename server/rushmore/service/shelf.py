"""The folder of encrypted files, which the workers share.

A file is on disk before its row is, and the row before anything is acknowledged. A file that may
have no row, because it is new or its row is going, has a mark of the same name in pending/. Only
marked files are ever removed, so a database that is old or wrong costs no file.
"""

import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from rushmore import files
from rushmore.content.file import PREAMBLE_SIZE, contents_of
from rushmore.errors import RushmoreError
from rushmore.files import locked
from rushmore.service.database import Database
from rushmore.service.errors import Refused, disk_full, is_disk_full
from rushmore.service.folder import ServiceFolder

ITEM, INSTANCE = ".rsm", ".instance"
_NAMED = "SELECT 1 FROM items WHERE file = ? UNION ALL SELECT 1 FROM instances WHERE file = ?"


class Shelf:
    """Adds files, and destroys those that no row names."""

    def __init__(self, folder: ServiceFolder, database: Database) -> None:
        self.path = folder.items_path
        self._marks = folder.pending_path
        self._database = database

    @contextmanager
    def receiving(self, suffix: str = ITEM) -> Iterator[BinaryIO]:
        """A new file, which is lost unless the block settles it and gives it a row."""
        try:
            with self.reserving(suffix) as path, path.open("x+b") as file:
                yield file
        finally:
            self.sweep()

    @contextmanager
    def reserving(self, suffix: str) -> Iterator[Path]:
        """A new name, which no sweep touches until the block ends."""
        try:
            while True:
                mark = self._marks / f"{os.urandom(16).hex()}{suffix}"
                with mark.open("xb") as held:
                    fcntl.flock(held, fcntl.LOCK_EX)
                    # A sweep may have come between those two steps.
                    if mark.exists():
                        yield self.path / mark.name
                        return
        except OSError as error:
            if is_disk_full(error):
                raise disk_full() from None
            raise

    def settle(self, file: BinaryIO) -> str:
        """Waits until the file and its name are on disk, and returns the name."""
        files.sync(file)
        files.sync_folder(self.path)
        return Path(file.name).name

    def discard(self, names: Iterable[str]) -> None:
        """Call it in the transaction that removes their rows, and sweep afterwards."""
        for name in names:
            (self._marks / name).touch()
        files.sync_folder(self._marks)

    def sweep(self) -> None:
        """It leaves to a later sweep what it cannot do now, as during a backup."""
        with suppress(BlockingIOError, Refused), locked(self.path, fcntl.LOCK_SH | fcntl.LOCK_NB):
            for mark in list(self._marks.iterdir()):
                with (
                    suppress(BlockingIOError, FileNotFoundError),
                    locked(mark, fcntl.LOCK_EX | fcntl.LOCK_NB),
                ):
                    self._resolve(mark)

    def _resolve(self, mark: Path) -> None:
        # As a writer, so that a transaction which is adding or removing the row has ended.
        with self._database.transaction() as db:
            if db.execute(_NAMED, (mark.name, mark.name)):
                mark.unlink()
                return
        with suppress(FileNotFoundError):
            destroy(self.path / mark.name)
        mark.unlink()


def destroy(path: Path) -> None:
    """Overwrites each wrapped key before the file goes. Either kind of file starts with one."""
    with path.open("r+b") as file:
        starts, size = [0], os.fstat(file.fileno()).st_size
        with suppress(RushmoreError):
            starts = [content.start for content in contents_of(file)]
        # The last first, since the others' headers say where it is.
        for start in reversed(starts):
            os.pwrite(file.fileno(), bytes(min(PREAMBLE_SIZE, size)), start)
        files.sync(file)
    path.unlink()
