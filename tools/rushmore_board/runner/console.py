"""`make run`: a root shell on the board's console, and the panel in a browser."""

import contextlib
import os
import select
import shutil
import sys
import termios
import tty
from collections.abc import Iterator

from ..common.steps import say
from . import launch, viewer
from .board import Board
from .emulator import SHUT_DOWN
from .job import DEFAULT_TIMEOUT, Job
from .options import Options

QUIT_KEY = b"\x1d"
PROMPT = b"/data # "
POLL_SECONDS = 0.02

# The job leads a session, so the port that it opens becomes its controlling terminal.
SHELL = "exec <>/dev/ttymxc1; stty rows {0.lines} cols {0.columns}; echo open; exec sh -i >&0 2>&0"


def run(options: Options, typed: str | None = None) -> int:
    """`typed` is a first command, which the user can then interrupt and recall."""
    with launch.power_on(options) as board, viewer.serve(board.emulator.qmp) as address:
        board.wait_until_up()
        say(f"The panel is at {address}\nType `exit` or Ctrl-] to stop the board.")
        shown = len(board.emulator.logs["console"])
        shell = board.start(SHELL.format(shutil.get_terminal_size())).wait_for("open")
        if typed:
            console = board.emulator.logs["console"]
            board.emulator.wait(lambda: PROMPT in console[shown:], DEFAULT_TIMEOUT, "the prompt")
            board.emulator.send("console", f"{typed}\n".encode())
        with _raw_terminal():
            _relay(board, shell, shown)
    return 0


def _relay(board: Board, shell: Job, shown: int) -> None:
    keyboard = [sys.stdin.fileno()]
    while True:
        over = shell.ended or not board.alive
        typing = select.select(keyboard, [], [], POLL_SECONDS)[0]
        fresh = bytes(board.emulator.logs["console"][shown:])
        shown += len(fresh)
        sys.stdout.buffer.write(fresh)
        sys.stdout.flush()
        if over:
            break
        if typing:
            # Without a keyboard the panel stays up until the user interrupts us.
            if not (keys := os.read(keyboard[0], 256)):
                keyboard = []
            elif QUIT_KEY in keys:
                return
            board.emulator.send("console", keys)
    if board.emulator.failure != SHUT_DOWN:
        shell.wait(0)


@contextlib.contextmanager
def _raw_terminal() -> Iterator[None]:
    if not sys.stdin.isatty():
        yield
        return
    saved = termios.tcgetattr(sys.stdin)
    tty.setraw(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, saved)
        say("")
