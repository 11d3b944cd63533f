"""Prints rows in columns."""

from collections.abc import Mapping, Sequence


def print_table(rows: Sequence[Mapping[str, object]]) -> None:
    """The first row's names are the headings."""
    table = [[name.upper() for name in rows[0]], *([*map(_cell, row.values())] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else "".join(c if c.isprintable() else " " for c in str(value))
