"""Where the service's database is, and how it moves from one place to another."""

import fcntl
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa

from rushmore import files
from rushmore.errors import RushmoreError
from rushmore.files import locked
from rushmore.service import noise
from rushmore.service.database import Database, Transaction
from rushmore.service.folder import ServiceFolder
from rushmore.service.items import Extension

_NOT_COPIED = ("alembic_version", "transient")
_BATCH = 5000


@contextmanager
def opened(
    folder: ServiceFolder, extensions: Sequence[Extension], place: Path | str | None = None
) -> Iterator[Database]:
    """The service's database, or the one at `place`, with its tables up to date."""
    own_key = noise.public_key(folder.store_key())
    with closing(Database(place or folder.database_place(), folder.path)) as database:
        database.upgrade()
        with database.transaction() as db:
            if not (owner := db.execute("SELECT store_key FROM owner").fetchone()):
                db.execute("INSERT INTO owner VALUES (?)", (own_key,))
            elif owner["store_key"] != own_key:
                raise RushmoreError(
                    f"that database is another service's, or {folder.store_key_path} has been"
                    " replaced; workers must share one service/ folder"
                )
        for extension in extensions:
            database.migrate(extension.name, extension.schema)
        yield database


def move(folder: ServiceFolder, extensions: Sequence[Extension], url: str) -> None:
    """Makes that PostgreSQL database the service's, with every row of the one that it had."""
    old = folder.database_place()
    if old == url:
        return
    try:
        with locked(folder.path, fcntl.LOCK_EX | fcntl.LOCK_NB):
            _move(folder, extensions, url)
    except BlockingIOError:
        raise RushmoreError("the service is running on another database; stop it first") from None


def _move(folder: ServiceFolder, extensions: Sequence[Extension], url: str) -> None:
    with opened(folder, extensions, url) as target:
        is_empty = not target.at_once("SELECT 1 FROM audit LIMIT 1")
        if is_empty and folder.has_database:
            with opened(folder, extensions) as source, source.reading() as rows:
                copy(rows, target)
        elif not is_empty and not folder.database_url_path.exists() and folder.has_database:
            raise RushmoreError(
                f"both {folder.database_path} and that database have records; give an empty one"
            )
    with files.replacing(folder.database_url_path, 0o600) as file:
        file.write(f"{url}\n".encode())
    if folder.database_path.exists():
        folder.database_path.rename(folder.path / "service.db.moved")


def copy(source: Transaction, target: Database) -> None:
    """Every row of every table, all or nothing."""
    with target.transaction() as db:
        # The source's session must outlast the longest table.
        for each in (source, db):
            if each.connection.dialect.name == "postgresql":
                each.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        theirs, ours = sa.MetaData(), sa.MetaData()
        theirs.reflect(source.connection)
        ours.reflect(db.connection)
        for table in theirs.sorted_tables:
            if table.name in _NOT_COPIED:
                continue
            if table.name not in ours.tables:
                raise RushmoreError(
                    f"the database has a table {table.name} that no installed extension makes"
                )
            db.connection.execute(ours.tables[table.name].delete())
            rows = source.connection.execute(table.select().execution_options(yield_per=_BATCH))
            for batch in rows.mappings().partitions():
                db.connection.execute(ours.tables[table.name].insert(), list(map(dict, batch)))
