"""The audit log. Entries are only ever added."""

import json
import sqlite3
from datetime import UTC, datetime
from typing import Any

COLUMNS = ("number", "time", "event", "device", "app", "item", "detail")


def record(
    db: sqlite3.Connection,
    event: str,
    *,
    device: str = "",
    app: str = "",
    item: str = "",
    **detail: str | int | bool,
) -> None:
    """Part of the caller's transaction, so a change and its entry stand or fall together.

    Give it no secret: the log is made to be exported.
    """
    time = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    db.execute(
        "INSERT INTO audit (time, event, device, app, item, detail) VALUES (?, ?, ?, ?, ?, ?)",
        (time, event, device, app, item, json.dumps(detail)),
    )


def read(db: sqlite3.Connection, after: int, limit: int) -> list[dict[str, Any]]:
    """Up to `limit` entries whose numbers are above `after`, oldest first."""
    rows = db.execute(
        "SELECT * FROM audit WHERE number > ? ORDER BY number LIMIT ?", (after, limit)
    )
    return [{**row, "detail": json.loads(row["detail"])} for row in rows]
