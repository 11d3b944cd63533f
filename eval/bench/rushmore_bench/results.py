"""What a run measured, and results.json."""

import dataclasses
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

FORMAT_VERSION = 1

Cell: TypeAlias = str | int | float | None


@dataclass(frozen=True)
class Check:
    """A figure that has a bound."""

    key: str
    work: str
    measured: int
    baseline: int | None
    """If there is one, the figure is the ratio to it."""
    at_most: float

    @property
    def figure(self) -> float:
        """What the bound applies to: the ratio, or with no baseline the measure itself."""
        return self.measured if self.baseline is None else self.measured / self.baseline

    @property
    def missed(self) -> bool:
        """Whether the figure is over its bound."""
        return self.figure > self.at_most


@dataclass(frozen=True)
class Plot:
    """Bars for some of a table's columns. Its first `label_columns` name each row."""

    series: Sequence[str]
    unit: str
    label_columns: int = 1
    shares: bool = False
    """One bar a row, divided among the series, in place of one bar for each."""


@dataclass(frozen=True)
class Table:
    """Figures that have no bound."""

    title: str
    note: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    plot: Plot | None = None


@dataclass
class Results:
    """All that one run found."""

    setting: dict[str, str]
    """What was measured, and with what."""
    ratio_keys: Sequence[str]
    checks: list[Check] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)
    """Why each part that did not finish failed."""

    def add(self, finding: Check | Table) -> None:
        """Files a check or a table."""
        if isinstance(finding, Check):
            self.checks.append(finding)
        else:
            self.tables.append(finding)

    @property
    def missed(self) -> list[str]:
        """The keys of the checks that are over their bounds."""
        return [check.key for check in self.checks if check.missed]

    @property
    def passed(self) -> bool:
        """Whether every part ran and every bound was met."""
        return not self.missed and not self.errors

    @property
    def verdict(self) -> str:
        """One line that says what was met, missed or not measured."""
        met = len(self.checks) - len(self.missed)
        text = f"{met} of {len(self.checks)} bounds met."
        if self.missed:
            text += f" MISSED: {', '.join(self.missed)}."
        if self.errors:
            text += f" FAILED to measure: {', '.join(self.errors)}."
        return text

    def bounds(self) -> Table:
        """The checks, as a table."""
        rows: list[list[Cell]] = [
            [
                *(check.work, check.key, check.measured, check.baseline),
                None if check.baseline is None else check.figure,
                f"{check.at_most:,}",
                "MISSED" if check.missed else "met",
            ]
            for check in self.checks
        ]
        columns = ["Work", "Key", "Measured", "Baseline", "Ratio", "At most", "Bound"]
        return Table("Bounds", "Guest instructions, unless the row says otherwise.", columns, rows)

    def all_tables(self) -> list[Table]:
        """The table of bounds, if there are any, and then the others."""
        return [self.bounds(), *self.tables] if self.checks else self.tables

    def to_json(self) -> str:
        """The text of results.json."""
        document = {
            "version": FORMAT_VERSION,
            "setting": self.setting,
            "passed": self.passed,
            "ratios": {c.key: c.figure for c in self.checks if c.key in self.ratio_keys},
            "missed": self.missed,
            "errors": self.errors,
            "checks": [dataclasses.asdict(check) for check in self.checks],
            "tables": [
                {"title": t.title, "note": t.note, "columns": t.columns, "rows": t.rows}
                for t in self.tables
            ],
        }
        return json.dumps(document, indent=1, allow_nan=False) + "\n"


def shown(cell: Cell) -> str:
    """A count in full, and any other number to about four digits."""
    if isinstance(cell, float):
        return f"{cell:,.{3 if cell < 10 else 2 if cell < 100 else 1}f}"
    return f"{cell:,}" if isinstance(cell, int) else cell or ""


def is_numeric(table: Table, column: int) -> bool:
    """Whether a column holds only figures, and so is aligned to the right."""
    return all(re.fullmatch(r"[\d,./ ]*", shown(row[column])) for row in table.rows)
