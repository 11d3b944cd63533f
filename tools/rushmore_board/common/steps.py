"""Build steps: one line of progress each, the full output in a log, the cause on failure."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from .. import paths
from . import tether
from .errors import BuildError

CORES = len(os.sched_getaffinity(0))
JOBS = f"-j{CORES}"
PROGRESS_SECONDS = 30
CAUSE = re.compile(r"\b(error|Error|ERROR|FAILED):|\*\*\*|undefined reference")
CAUSE_LINES = 30

# `make demo MODE=x` must not pass its variables or its job server to upstream's makefiles.
CALLERS_VARIABLES = {"MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "PYTHONPATH", "ARCH"}


def say(text: str) -> None:
    """Prints progress on standard error, which leaves standard output to the board."""
    print(text, file=sys.stderr, flush=True)


class Step:
    """A piece of a build, with a log of its own."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.log = paths.LOGS / f"{name}.log"
        self.started = time.monotonic()
        self.log.parent.mkdir(parents=True, exist_ok=True)
        self.log.write_text("")

    def run(self, *command: str | Path, cwd: Path | None = None) -> None:
        """Runs a command into the log. A failure raises with the lines that show its cause."""
        words = [str(word) for word in command]
        with self.log.open("ab", buffering=0) as log:
            log.write(f"$ {shlex.join(words)}\n".encode())
            start = log.tell()
            # A compiler that outlived a killed build would write into the next build's tree.
            process = tether.spawn(words, log, signal.SIGTERM, cwd=cwd, environment=environment())
        if self._wait(process) != 0:
            cause = _cause(self.log.read_bytes()[start:].decode(errors="replace"))
            raise BuildError(f"{self.name} failed:\n{cause}\nThe whole log is {self.log}")

    def _wait(self, process: subprocess.Popen[bytes]) -> int:
        try:
            while True:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    return process.wait(PROGRESS_SECONDS)
                latest = self.log.read_text(errors="replace").splitlines()[-1]
                say(f"  {time.monotonic() - self.started:4.0f} s  {latest.strip()[:68]}")
        finally:
            tether.cut(process)


@contextlib.contextmanager
def step(name: str, doing: str = "Building") -> Iterator[Step]:
    """Announces a step, and says how long it took if that was long."""
    current = Step(name)
    say(f"{doing} {name} (log: {os.path.relpath(current.log)})")
    yield current
    if (seconds := time.monotonic() - current.started) >= PROGRESS_SECONDS:
        say(f"  {seconds:4.0f} s  done")


def environment() -> dict[str, str]:
    """Ours, with the project's Python first on the path: OP-TEE's scripts need its packages."""
    variables = {k: v for k, v in os.environ.items() if k not in CALLERS_VARIABLES}
    variables["PATH"] = f"{Path(sys.executable).parent}:{variables['PATH']}"
    return variables | {"LC_ALL": "C"}


def output_of(*command: str | Path, stdin: bytes = b"", cwd: Path | None = None) -> bytes:
    """Runs a command that is too quick to deserve a log."""
    result = subprocess.run(
        command, input=stdin, capture_output=True, cwd=cwd, env=environment(), check=False
    )
    if result.returncode != 0:
        cause = (result.stderr or result.stdout).decode(errors="replace").strip()
        raise BuildError(f"{Path(command[0]).name} failed: {cause}")
    return result.stdout


def _cause(output: str) -> str:
    """From just before the first error, or else the end."""
    lines = output.splitlines()
    first = next((n for n, line in enumerate(lines) if CAUSE.search(line)), None)
    shown = lines[-CAUSE_LINES:] if first is None else lines[max(first - 3, 0) :][:CAUSE_LINES]
    return "\n".join(f"  {line[:300]}" for line in shown)
