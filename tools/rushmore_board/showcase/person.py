"""Uses the apps as a person does: by looking at the panel, and touching it."""

import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from PIL import Image

from ..common.errors import BoardError
from ..runner.board import Board
from ..runner.job import DEFAULT_TIMEOUT, Job
from . import reading

_Seen = TypeVar("_Seen")
_GLANCE_SECONDS = 0.1

FMRI_PLAY = (68, 740)
FMRI_NEXT_SLICE = (1216, 400)
FMRI_PICTURE = (480, 388)
FACES_PLAY = (56, 764)
CONFIRM_DECLINE, CONFIRM_APPROVE = (396, 664), (884, 664)


def linux_screen(board: Board) -> Image.Image:
    """What Linux's framebuffer holds, without the overlay."""
    size = board.screenshot().size
    return Image.frombytes("RGB", size, board.read_file("/dev/fb0"), "raw", "BGRX")


def watch(board: Board, look: Callable[[Image.Image], _Seen], what: str) -> _Seen:
    """Returns once `look` finds something true on the panel."""
    deadline = time.monotonic() + DEFAULT_TIMEOUT
    while not (seen := look(board.screenshot())):
        if time.monotonic() > deadline:
            raise BoardError(f"the panel never showed {what}")
        time.sleep(_GLANCE_SECONDS)
    return seen


def touch(board: Board, app: Job, reply: str, *path: reading.Point) -> str:
    """Taps, or drags along the points. Returns the next line with `reply` that the app prints."""
    count = app.text.count(reply) + 1
    board.pointer.down(*path[0])
    for point in path[1:]:
        board.pointer.move(*point)
    board.pointer.up()
    app.wait_for(reply, count=count)
    board.emulator.wait(lambda: app.stdout.endswith(b"\n"), DEFAULT_TIMEOUT, app)
    return [line for line in app.text.splitlines() if reply in line][-1]


def enter(board: Board, app: Job, cells: Iterable[reading.Box]) -> None:
    """Touches each cell in turn, waiting each time for the app to take it."""
    for cell in cells:
        touch(board, app, "entered", reading.middle(cell))
