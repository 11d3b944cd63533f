"""`make attacks`: prints each result as it comes, and writes them all as TAP."""

import argparse
import os

from rushmore_board import paths
from rushmore_board.common import cli
from rushmore_board.common.errors import ToolError

from . import suite

REPORT = paths.OUT / "attacks.tap"


def main() -> int:
    """Runs the attacks that are named, or all, and returns the exit status."""
    parser = argparse.ArgumentParser(prog="make attacks", description=__doc__)
    parser.add_argument("only", nargs="*", help="a piece of an attack's name")
    only = parser.parse_args().only

    lines = []
    results = []
    for number, result in enumerate(suite.run(only), 1):
        results.append(result)
        entry = [f"{'ok' if result.passed else 'not ok'} {number} {result.text}"]
        if not result.passed:
            entry += [f"# {line}" for line in result.log.splitlines()]
        print(*entry, sep="\n", flush=True)
        lines += entry
    if not results:
        raise ToolError(
            f"no attack has {' or '.join(only)} in its name; docs/threat-model.md lists them"
        )

    REPORT.write_text("\n".join(["TAP version 13", f"1..{len(results)}", *lines, ""]))
    failed = sum(not result.passed for result in results)
    print(f"Wrote {os.path.relpath(REPORT)}\n{len(results) - failed} passed, {failed} failed")
    return bool(failed)


cli.exit_with(main)
