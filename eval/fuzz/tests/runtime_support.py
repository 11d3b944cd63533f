"""What the tests of the runtime's two fuzz targets share."""

import shutil
from pathlib import Path

from rushmore_board import paths
from rushmore_fuzz import coverage, host
from rushmore_fuzz.runtime import RuntimeProgram, sources

RUNTIME = paths.ROOT / "sandbox/runtime"


def fuzz(program: Path, corpus: Path, runs: int, into: Path) -> host.Outcome:
    """The corpus is named for its target."""
    # Or the machine's load would decide which inputs are tried.
    untimed = "-entropic_scale_per_exec_time=0", "-reload=0"
    return host.fuzz(program, corpus.name, corpus, "-seed=1", f"-runs={runs}", *untimed, into=into)


def check_coverage(corpus: Path) -> None:
    """It reaches every file that its target tests, and over 80% of their lines."""
    found = coverage.measure_runtime(corpus)
    assert sorted(found) == [str(path.relative_to(paths.ROOT)) for path in sources(corpus.name)]
    assert [name for name, (reached, _) in found.items() if not reached] == []
    reached, lines = coverage.total(found)
    assert reached > 0.8 * lines


def check_planted(program: Path, corpus: Path, bug: tuple[str, ...], folder: Path) -> None:
    """A bug is a file, its line, that line spoilt, and the rule that must then break."""
    name, line, spoilt, rule = bug
    target, text = corpus.name, (RUNTIME / name).read_text()
    assert text.count(line) == 1
    planted = RuntimeProgram(target, replaced={RUNTIME / name: text.replace(line, spoilt)}).build()
    try:
        finding = fuzz(planted, shutil.copytree(corpus, folder / target), 200_000, folder).finding
        assert finding and finding.parent == folder
        assert rule in host.replay(planted, target, finding).report.splitlines()[0]
        assert not host.replay(program, target, finding).finding
    finally:
        planted.unlink()
