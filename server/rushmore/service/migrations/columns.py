"""Short ways to write a column, in types that both databases have."""

from typing import Any

import sqlalchemy as sa

Column = sa.Column[Any]
TEXT, BYTES, WHOLE, TIME = sa.Text(), sa.LargeBinary(), sa.BigInteger(), sa.Double[float]()


def key(name: str, kind: sa.types.TypeEngine[Any] = TEXT) -> Column:
    """One of the primary key's."""
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def needed(kind: sa.types.TypeEngine[Any], *names: str, default: str | None = None) -> list[Column]:
    """Those that every row has."""
    return [sa.Column(name, kind, nullable=False, server_default=default) for name in names]


def optional(kind: sa.types.TypeEngine[Any], *names: str) -> list[Column]:
    """Those that may be null."""
    return [sa.Column(name, kind) for name in names]
