"""What running each of them shares."""

import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ..common.errors import ToolError

LOOPBACK = "127.0.0.1"
_PATIENCE_SECONDS = 120

_Found = TypeVar("_Found")


def free_port() -> int:
    """One that nothing on loopback has now."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until(look: Callable[[], _Found | None], what: str) -> _Found:
    """Returns the first thing that `look` finds."""
    until = time.monotonic() + _PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > until:
            raise ToolError(f"waited {_PATIENCE_SECONDS} s for {what}")
        time.sleep(0.05)
    return found


@contextmanager
def listening(command: list[Any], port: int, log: Path, **options: Any) -> Iterator[None]:
    """Runs a server for the length of a `with` block, which begins when its port is open."""
    with (
        log.open("ab") as file,
        subprocess.Popen(command, stdout=file, stderr=file, **options) as process,
    ):

        def is_up() -> bool:
            if process.poll() is not None:
                raise ToolError(f"{command[0]} has ended:\n{log.read_text()[-2000:]}")
            with socket.socket() as probe:
                return not probe.connect_ex((LOOPBACK, port))

        try:
            wait_until(is_up, f"{command[0]} to listen")
            yield
        finally:
            process.kill()
