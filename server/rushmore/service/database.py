"""The service's SQLite file. Several threads and processes may have it open."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rushmore.errors import RushmoreError

_BUSY_SECONDS = 60

# Each step is a list of statements. A released step never changes: add another.
Schema = Sequence[Sequence[str]]


class Database:
    """One connection, which its threads use one transaction at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
        self._connection = sqlite3.connect(
            path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._connection.row_factory = sqlite3.Row
        try:
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
                self._connection.execute(f"PRAGMA {pragma}")
        except sqlite3.DatabaseError as error:
            self.close()
            raise RushmoreError(f"{path}: {error}; restore it from a backup") from None

    def close(self) -> None:
        """Closes the connection."""
        self._connection.close()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """On disk when the block ends, or undone if it raises. Blocks do not nest."""
        with self._lock:
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield self._connection
                self._connection.execute("COMMIT")
            finally:
                if self._connection.in_transaction:
                    self._connection.execute("ROLLBACK")

    def migrate(self, part: str, schema: Schema) -> None:
        """A part's version is the number of its steps that have run."""
        with self.transaction() as db:
            db.execute(
                "CREATE TABLE IF NOT EXISTS versions (part TEXT PRIMARY KEY, version INTEGER)"
            )
            row = db.execute("SELECT version FROM versions WHERE part = ?", (part,)).fetchone()
            version = row[0] if row else 0
            if version > len(schema):
                raise RushmoreError(
                    f"{self.path} has version {version} of the {part} tables, and this rushmore"
                    f" knows {len(schema)}; upgrade it"
                )
            for number, step in enumerate(schema[version:], version + 1):
                for statement in step:
                    db.execute(statement)
                db.execute("REPLACE INTO versions VALUES (?, ?)", (part, number))
