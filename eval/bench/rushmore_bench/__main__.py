"""Measures, writes the report under out/bench/, and fails if a bound is missed."""

import argparse
import contextlib
import os
import tempfile
import time
from pathlib import Path

from rushmore.errors import RushmoreError
from rushmore_board import paths
from rushmore_board.common import cli, files
from rushmore_board.common.errors import ToolError
from rushmore_board.common.steps import say
from rushmore_board.common.variant import Variant
from rushmore_board.runner import launch
from rushmore_board.upstream import sources

from . import markdown, page, parts
from .content import Content
from .lab import Lab
from .results import Results

REPORTS = {
    "results.json": Results.to_json,
    "results.md": markdown.document,
    "index.html": page.document,
}
UPSTREAM = ("qemu", "linux-source-6.12", "optee-os", "openssl", "libssl-dev", "libsodium-dev")


def measure(names: list[str], lab: Lab, results: Results) -> None:
    """A part that fails is recorded, and the rest go on with new boards."""
    for name in names:
        say(f"Measuring {name}")
        started = time.monotonic()
        try:
            for finding in parts.PARTS[name].measure(lab):
                results.add(finding)
        except (ToolError, RushmoreError) as error:
            say(f"error: {error}")
            results.errors[name] = str(error)
            lab.power_off()
        say(f"  {time.monotonic() - started:4.0f} s")


def write(results: Results, folder: Path) -> None:
    """Writes the report in each of its formats."""
    for name, render in REPORTS.items():
        files.write_if_changed(folder / name, render(results).encode(errors="replace"))


def _setting(names: list[str], source: Path | None) -> dict[str, str]:
    return {
        "Date": time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime()),
        "Parts": ", ".join(names),
        "Picture": f"{source.name}, stretched to each size" if source else "noise",
        "Upstream": ", ".join(sources.fetch(name).name for name in UPSTREAM),
    }


def main() -> int:
    """Measures the parts that are named, or all, and returns the exit status."""
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("only", nargs="*", metavar="PART_OR_RATIO")
    parser.add_argument("--input", type=Path, metavar="FILE", help="a picture, in place of noise")
    arguments = parser.parse_args()
    names = parts.select(arguments.only, has_input=bool(arguments.input))
    folder = paths.OUT / "bench"

    with contextlib.ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="rushmore-bench-"))
        try:
            lab = Lab(Content(Path(scratch), arguments.input))
        except RushmoreError as error:
            raise ToolError(str(error)) from None
        stack.callback(lab.power_off)
        launch.prepare(Variant())
        results = Results(_setting(names, arguments.input), list(parts.PART_OF_RATIO))
        measure(names, lab, results)

    write(results, folder)
    print(*map(markdown.section, results.all_tables()), results.verdict, sep="\n", flush=True)
    say(f"The report is in {os.path.relpath(folder)}: {', '.join(REPORTS)}")
    return 0 if results.passed else 1


if __name__ == "__main__":
    cli.exit_with(main)
