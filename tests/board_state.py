"""What tests ask of a running board."""

import tempfile
import time
from collections import Counter
from collections.abc import Callable

from rushmore_board import Board
from rushmore_board.common import headers


def counters(board: Board) -> Counter[str]:
    """Those of rushmore-status. Subtract an earlier result."""
    lines = board.run("rushmore-status", check=True).text.splitlines()
    return Counter({name: int(value) for name, value, *_ in map(str.split, lines)})


def peek(board: Board, region: str) -> bytes:
    """A region of hal/memory_map.h, read from behind the TZASC."""
    base, size = (getattr(headers, f"{region}_{part}") for part in ("BASE", "SIZE"))
    with tempfile.NamedTemporaryFile() as file:
        board.emulator.qmp.call("pmemsave", val=base, size=size, filename=file.name)
        return file.read()


def eventually(condition: Callable[[], object], seconds: float = 30) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
