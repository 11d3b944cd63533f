"""The results as text, for the terminal and for docs/performance.md."""

import re
from collections.abc import Iterable

from .results import Results, Table, is_numeric, shown


def document(results: Results) -> str:
    """The whole report."""
    setting = "".join(f"- {name}: {_text(value)}\n" for name, value in results.setting.items())
    sections = ["# Rushmore's benchmark\n", f"{results.verdict}\n", setting]
    return "\n".join(sections + [section(table) for table in results.all_tables()])


def section(table: Table) -> str:
    """One table, under its title and its note."""
    rule = "".join("|--:" if is_numeric(table, i) else "|---" for i in range(len(table.columns)))
    lines = [f"## {table.title}", "", table.note, "", _row(table.columns), f"{rule}|"]
    return "\n".join(lines + [_row(map(shown, row)) for row in table.rows]) + "\n"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _text(text: str) -> str:
    return re.sub(r"[\\|<&*`\[]", r"\\\g<0>", re.sub(r"[\x00-\x1f\x7f]", " ", text))
