"""Touches on the panel, through the emulated USB tablet."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rushmore import abi

from ..common.errors import BoardError
from .control import Control
from .job import Job

TABLET_RANGE = 0x8000

# The tablet merges events that come between two of the board's polls.
SETTLE_SECONDS = 0.05

PANEL = (abi.PANEL_WIDTH, abi.PANEL_HEIGHT)
SYNTAX = "tap X Y, down X Y, move X Y, up, sleep SECONDS or wait TEXT"


class Pointer:
    """Coordinates are the panel's pixels."""

    def __init__(self, qmp: Control, run: Callable[[str], Job]) -> None:
        self._qmp = qmp
        self._run = run
        self._attached = False

    def move(self, x: int, y: int) -> None:
        """Moves to a point, without pressing or releasing."""
        self._send(*_position(x, y))

    def down(self, x: int, y: int) -> None:
        """Presses at a point."""
        self._send(*_position(x, y), _button(down=True))

    def up(self) -> None:
        """Releases."""
        self._send(_button(down=False))

    def tap(self, x: int, y: int) -> None:
        """Presses and releases at a point."""
        self.down(x, y)
        self.up()

    def _send(self, *events: dict[str, object]) -> None:
        if not self._attached:
            self._run("until [ -e /dev/input/event0 ]; do sleep 0.05; done")
            self._attached = True
        self._qmp.call("input-send-event", events=events)
        time.sleep(SETTLE_SECONDS)


def _position(x: int, y: int) -> list[dict[str, object]]:
    """The middle of the pixel, so that either way of scaling back gives that pixel."""
    return [
        {"type": "abs", "data": {"axis": axis, "value": int((at + 0.5) * TABLET_RANGE / size)}}
        for axis, at, size in zip("xy", (x, y), PANEL, strict=True)
    ]


def _button(*, down: bool) -> dict[str, object]:
    return {"type": "btn", "data": {"button": "left", "down": down}}


@dataclass(frozen=True)
class Action:
    """One line of a script of touches."""

    verb: str
    point: tuple[int, ...] = ()
    seconds: float = 0
    text: str = ""


def parse(path: Path) -> list[Action]:
    """Reads a script of touches, and refuses a bad line by its number."""
    actions = []
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                actions.append(_parse_line(line.strip()))
            except ValueError:
                width, height = PANEL
                advice = f"a line is {SYNTAX}, within {width}x{height}"
                raise BoardError(f"{path}:{number}: cannot read {line[:60]!r}; {advice}") from None
    return actions


def _parse_line(line: str) -> Action:
    width, height = PANEL
    match line.replace(",", " ").split():
        case ["tap" | "down" | "move" as verb, x, y] if (
            0 <= int(x) < width and 0 <= int(y) < height
        ):
            return Action(verb, point=(int(x), int(y)))
        case ["up"]:
            return Action("up")
        case ["sleep", seconds] if 0 <= float(seconds) < math.inf:
            return Action("sleep", seconds=float(seconds))
        case ["wait", _, *_]:
            return Action("wait", text=line.removeprefix("wait").strip())
    raise ValueError(line)


def play(actions: list[Action], pointer: Pointer, job: Job) -> None:
    """A second `wait` for the same text waits until it is printed a second time."""
    waited = []
    for action in actions:
        if action.verb == "wait":
            waited.append(action.text)
            job.wait_for(action.text, None, waited.count(action.text))
        elif action.verb == "sleep":
            time.sleep(action.seconds)
        else:
            getattr(pointer, action.verb)(*action.point)
