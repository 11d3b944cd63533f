"""Prints the table, writes it under out/bench/, and fails if a bound is missed."""

import argparse
import sys

from rushmore.errors import RushmoreError
from rushmore_board import files, paths
from rushmore_board.errors import ToolError
from rushmore_board.variant import MODES

from . import display, system
from .display import Row

PARTS = display.PARTS | {"system": system.system}
HEAD = "| Work | Measured | Baseline | Ratio | At most |\n|---|--:|--:|--:|--:|"


def line(row: Row) -> str:
    baseline, ratio = (f"{row.baseline:,}", f"{row.figure:.4f}") if row.baseline else ("", "")
    bound = "" if row.at_most is None else f"{row.at_most:,}{' MISSED' if row.missed else ''}"
    return f"| {row.work} | {row.measured:,} | {baseline} | {ratio} | {bound} |"


def run(parts: list[str], mode: str) -> bool:
    met = True
    print(HEAD)
    for part in parts:
        lines = [HEAD]
        for row in PARTS[part](mode):
            lines.append(line(row))
            print(lines[-1], flush=True)
            met &= not row.missed
        table = "".join(f"{text}\n" for text in lines)
        files.write_if_changed(paths.OUT / f"bench/{mode}-{part}.md", table.encode())
    return met


def main() -> int:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--mode", choices=MODES, default=MODES[0])
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}; use {', '.join(PARTS)}")
    try:
        return 0 if run(arguments.parts or list(PARTS), arguments.mode) else 1
    except (ToolError, RushmoreError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
