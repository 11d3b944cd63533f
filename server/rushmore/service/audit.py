"""The audit log. Entries are only ever added, and each is chained to the one before."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

from rushmore.errors import RushmoreError
from rushmore.names import person_name
from rushmore.service import chain
from rushmore.service.database import Database, Transaction

PAGE = 1000
SERVICE = "service"
# A person may be given with the kind that the log puts before their name, or without.
_KINDS = ("", "person:", "token:", "local:", "sender:", "rule:")
FILTERS = {
    "item": "item = ?",
    "device": "device = ?",
    "person": f"actor IN ({', '.join('?' * len(_KINDS))})",
    "event": "event = ?",
    "since": "time >= ?",
    "until": "time < ?",
}

_ACTOR: ContextVar[str | None] = ContextVar("actor", default=None)


@contextmanager
def acting(name: str) -> Iterator[None]:
    """Entries made in the block name this actor. Others name their device."""
    previous = _ACTOR.set(name)
    try:
        yield
    finally:
        _ACTOR.reset(previous)


def timestamp(time: datetime | None = None) -> str:
    """As the log writes a time, by default the present."""
    in_utc = (time or datetime.now(UTC)).astimezone(UTC)
    return in_utc.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def record(
    db: Transaction,
    event: str,
    *,
    device: str = "",
    app: str = "",
    item: str = "",
    **detail: str | int | bool,
) -> int:
    """Part of the caller's transaction, so a change and its entry stand or fall together.

    Give it no secret: the log is made to be exported. It returns the entry's number.
    """
    last = db.execute("SELECT number, hash FROM audit ORDER BY number DESC LIMIT 1").fetchone()
    number: int = last["number"] + 1 if last else 1
    actor = _ACTOR.get() or (f"device:{device}" if device else SERVICE)
    values = (number, timestamp(), event, device, app, item, detail, actor)
    entry = dict(zip(chain.COLUMNS, values, strict=False))
    entry["hash"] = chain.link(last["hash"] if last else chain.START, entry)
    db.execute(
        f"INSERT INTO audit ({', '.join(entry)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        list((entry | {"detail": json.dumps(detail)}).values()),
    )
    return number


def read(db: Transaction, after: int, wanted: Mapping[str, str]) -> list[chain.Entry]:
    """A page of the entries above `after` that pass the FILTERS, oldest first."""
    # From 0 there is no bound, or a row with a number below 1 could hide from a check.
    tests = ["number > ?" if after else "0 = ?", *(FILTERS[name] for name in wanted)]
    values = [value for name, text in wanted.items() for value in _values(name, text)]
    query = f"SELECT * FROM audit WHERE {' AND '.join(tests)} ORDER BY number LIMIT {PAGE}"
    return [chain.entry_of(row) for row in db.execute(query, (after, *values))]


def entries(database: Database, after: int) -> Iterator[chain.Entry]:
    """All those above `after`."""
    while True:
        with database.reading() as db:
            page = read(db, after, {})
        yield from page
        if len(page) < PAGE:
            return
        after = page[-1]["number"]


def _values(name: str, text: str) -> list[str]:
    if name == "person":
        return [kind + (person_name(text) if kind == "person:" else text) for kind in _KINDS]
    return [_time(text) if name in ("since", "until") else text]


def _time(text: str) -> str:
    try:
        time = datetime.fromisoformat(text)
        return timestamp(time if time.tzinfo else time.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        raise RushmoreError(
            f"{text[:40]!a} is not a time such as 2026-03-14 or 2026-03-14T09:30+01:00"
        ) from None
