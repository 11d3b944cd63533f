"""Child processes that cannot outlive us, even if we are killed with SIGKILL."""

import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

# A watcher reads a pipe that only we hold open, and signals the process group when it closes.
SCRIPT = '{ read -r _; kill -"$0" 0; } <&0 & exec "$@" </dev/null'


def spawn(
    command: Sequence[str],
    output: IO[bytes] | int,
    ending: signal.Signals,
    *,
    cwd: Path | None = None,
    environment: Mapping[str, str] | None = None,
    descriptors: Sequence[int] = (),
) -> subprocess.Popen[bytes]:
    """Starts a command whose whole process group gets the signal `ending` when we end."""
    return subprocess.Popen(
        ["bash", "-c", SCRIPT, str(ending.value), *command],
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
        cwd=cwd,
        env=environment,
        pass_fds=descriptors,
        start_new_session=True,
    )


def cut(process: subprocess.Popen[bytes]) -> None:
    """Ends the process and all that it started."""
    if process.stdin:
        process.stdin.close()
    process.wait()
