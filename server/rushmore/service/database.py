"""The service's database, on SQLite or PostgreSQL. Any number of processes may have it open.

Writers take turns on both, so the two behave alike, and the audit log has one order.
"""

import itertools
import os
import re
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from rushmore.errors import RushmoreError
from rushmore.service import migrations
from rushmore.service.errors import Refused, disk_full

_BUSY_SECONDS = 60
_WRITERS_LOCK = int.from_bytes(b"Rushmore")
_POSTGRES_DISK_FULL = "53100"

Row = dict[str, Any]
# An extension's own tables. Each step is a list of statements, and never changes once released.
Schema = Sequence[Sequence[str]]


class Rows(list[Row]):
    """What a statement gave, and how many rows it changed."""

    rowcount = 0

    def fetchone(self) -> Row | None:
        """The first, if there is one."""
        return self[0] if self else None


class Transaction:
    """Runs statements that both databases understand, with `?` for each value."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection

    def execute(self, statement: str, values: Sequence[object] = ()) -> Rows:
        """True and False are stored as 1 and 0."""
        bound = {f"v{n}": int(v) if isinstance(v, bool) else v for n, v in enumerate(values)}
        result = self.connection.execute(_text(statement), bound)
        rows = Rows(map(dict, result.mappings()) if result.returns_rows else ())
        rows.rowcount = result.rowcount
        return rows

    def put(self, table: str, key: str, /, **row: object) -> None:
        """Inserts a row, or updates the one that has the same values in the `key` columns."""
        updates = ", ".join(f"{name} = excluded.{name}" for name in row)
        self.execute(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({places(list(row))})"
            f" ON CONFLICT ({key}) DO UPDATE SET {updates}",
            list(row.values()),
        )


def places(values: Sequence[object]) -> str:
    """A `?` for each."""
    return ", ".join("?" * len(values))


@lru_cache(512)
def _text(statement: str) -> sa.TextClause:
    numbers = itertools.count()
    return sa.text(re.sub(r"\?", lambda _: f":v{next(numbers)}", statement))


class Database:
    """A pool of connections. `folder` is the service's, where the keys are."""

    def __init__(self, place: Path | str, folder: Path) -> None:
        """`place` is a SQLite file, or the URL of a PostgreSQL database."""
        self.folder = folder
        self.is_shared = isinstance(place, str)
        self._engine = _postgres(place) if isinstance(place, str) else _sqlite(place)
        self._name = str(self._engine.url.set(query={}) if self.is_shared else place)
        self._turn = threading.Lock()

    def close(self) -> None:
        """Closes the connections."""
        self._engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """On disk when the block ends, or undone if it raises. Blocks do not nest."""
        lock = f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"
        with self._turn, self._begin(lock if self.is_shared else "BEGIN IMMEDIATE") as db:
            yield db

    def reading(self) -> AbstractContextManager[Transaction]:
        """One unchanging view, which holds up no writer."""
        snapshot = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
        return self._begin(snapshot if self.is_shared else "BEGIN")

    def at_once(self, statement: str, values: Sequence[object] = ()) -> Rows:
        """One statement that needs no turn among the writers."""
        with self._failures(), self._engine.connect() as connection:
            alone = connection.execution_options(isolation_level="AUTOCOMMIT")
            return Transaction(alone).execute(statement, values)

    def upgrade(self) -> None:
        """Makes the service's tables, or brings those of an earlier release up to date."""
        with self.transaction() as db:
            migrations.upgrade(db.connection, self._name)

    def migrate(self, part: str, schema: Schema) -> None:
        """An extension's version is the number of its steps that have run."""
        if not schema:
            return
        with self.transaction() as db:
            row = db.execute("SELECT version FROM versions WHERE part = ?", (part,)).fetchone()
            version = row["version"] if row else 0
            if version > len(schema):
                raise migrations.too_new(self._name, part, version)
            for number, step in enumerate(schema[version:], version + 1):
                for statement in step:
                    db.connection.exec_driver_sql(statement)
                db.put("versions", "part", part=part, version=number)

    @contextmanager
    def _begin(self, first: str) -> Iterator[Transaction]:
        with self._failures(), self._engine.begin() as connection:
            connection.exec_driver_sql(first)
            yield Transaction(connection)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        """Only the operator is told where the database is."""
        try:
            yield
        except (sa.exc.IntegrityError, sa.exc.ProgrammingError, sa.exc.DataError):
            raise
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            cause = getattr(error, "orig", error)
            code = getattr(cause, "sqlite_errorcode", None) or getattr(cause, "sqlstate", None)
            if code in (sqlite3.SQLITE_FULL, _POSTGRES_DISK_FULL):
                raise disk_full() from None
            is_damaged = code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)
            advice = "; restore it from a backup" * is_damaged
            raise Unavailable(f"{self._name}: {str(cause).splitlines()[0]}{advice}") from None


class Unavailable(Refused):
    """The database did not answer. Over HTTP its message goes to the log, not to the caller."""

    def __init__(self, message: str) -> None:
        super().__init__(message, HTTPStatus.SERVICE_UNAVAILABLE)


def _sqlite(path: Path) -> sa.Engine:
    # Closing any descriptor of a file drops the process's locks on it, so open only a new one.
    if not path.exists():
        os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    def make_durable(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgres(url: str) -> sa.Engine:
    try:
        parsed = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        parsed = None
    if not parsed or parsed.drivername not in ("postgresql", "postgres"):
        raise RushmoreError("give the database as postgresql://USER@HOST/NAME")
    settings = {
        "synchronous_commit": "on",
        "lock_timeout": f"{_BUSY_SECONDS}s",
        # A worker that has frozen must not keep its turn.
        "idle_in_transaction_session_timeout": f"{_BUSY_SECONDS}s",
    }
    options = " ".join(f"-c{name}={value}" for name, value in settings.items())
    return sa.create_engine(
        parsed.set(drivername="postgresql+psycopg"),
        connect_args={"options": options, "connect_timeout": 10},
        pool_size=10,
        pool_pre_ping=True,
        hide_parameters=True,
    )
