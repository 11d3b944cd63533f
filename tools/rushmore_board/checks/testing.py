"""`make test`: builds the boards, and runs pytest over every tests/ folder."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from .. import paths
from ..common.errors import ToolError
from ..common.steps import CORES, environment
from ..common.variant import Variant
from ..runner import launch

NO_TESTS_COLLECTED = 5
CONTROLS = (Variant(mode="unauthenticated"), Variant(mode="rehash"), Variant(profile="mutant"))
# A file's tests share a board, and so a worker.
SIDE_BY_SIDE = (f"--numprocesses={min(CORES, 2)}", "--dist=loadfile")


def folders() -> list[Path]:
    """The quick host tests, and then those that boot the board."""
    found = [*paths.ROOT.glob("*/tests"), *paths.ROOT.glob("*/*/tests")]
    ours = [folder for folder in found if not folder.is_relative_to(paths.OUT)]
    return [*sorted(ours), paths.ROOT / "tests"]


def run(only: str, *, long: bool) -> int:
    """Runs the quick tests or the long ones that match `only`, and returns the exit status."""
    done = launch.prepare(Variant())
    report = paths.OUT / "test" / ("long.xml" if long else "results.xml")
    report.unlink(missing_ok=True)
    command = [sys.executable, "-P", "-m", "pytest", "-m", "long" if long else "not long"]
    command += [f"--junitxml={report}", "--continue-on-collection-errors", *_selection(only)]
    if not (only or long):
        # Or one worker's build would starve the other's board.
        for variant in CONTROLS:
            launch.prepare(variant)
        command += SIDE_BY_SIDE
    variables = environment() | {"RUSHMORE_QEMU": str(done.emulator)}
    variables["PYTHONPATH"] = os.environ["PYTHONPATH"]
    variables.pop("RUSHMORE_DEPLOYMENT", None)
    status = subprocess.call(command, cwd=paths.ROOT, env=variables)
    if status == NO_TESTS_COLLECTED and only:
        raise ToolError(f"no test matches ONLY={only}; give a folder, or part of a test's name")
    if report.exists():
        print(summary(report))
    return 0 if status == NO_TESTS_COLLECTED and long else status


def _selection(only: str) -> list[str]:
    if only and (paths.ROOT / only.partition("::")[0]).exists():
        return [only]
    everything = [str(folder.relative_to(paths.ROOT)) for folder in folders()]
    return ["-k", only, *everything] if only else everything


def summary(report: Path) -> str:
    """A test that could not be collected or set up counts as failed."""
    outcomes = [{part.tag for part in case} for case in ElementTree.parse(report).iter("testcase")]
    failed = sum(bool(tags & {"failure", "error"}) for tags in outcomes)
    passed = sum(not tags & {"failure", "error", "skipped"} for tags in outcomes)
    return f"{passed} passed, {failed} failed"
