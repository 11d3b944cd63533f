"""Touches on the panel, through its emulated touch controller."""

import math
import time
from dataclasses import dataclass
from pathlib import Path

from rushmore import abi

from ..common.errors import BoardError
from .control import Control
from .job import Job

INPUT_RANGE = 0x8000
FINGERS = 5
# A person's pace. The secure world drops a touch that lands just after the panel has changed.
REACTION_SECONDS = abi.SETTLE_MS / 1000 + 0.05
FRAME_SECONDS = 0.03

PANEL = (abi.PANEL_WIDTH, abi.PANEL_HEIGHT)
SYNTAX = "tap X Y, down X Y, move X Y, up, finger N, dismiss, sleep SECONDS or wait TEXT"


class Pointer:
    """Coordinates are the panel's pixels, and fingers are numbered from 0."""

    def __init__(self, qmp: Control) -> None:
        self._qmp = qmp
        self._down: set[int] = set()

    def move(self, x: int, y: int, finger: int = 0) -> None:
        """Moves to a point, without pressing or releasing."""
        self._send(*_position(finger, x, y))

    def down(self, x: int, y: int, finger: int = 0, *, at_once: bool = False) -> None:
        """Presses at a point. The first finger takes as long as a person, unless `at_once`."""
        if not self._down and not at_once:
            time.sleep(REACTION_SECONDS)
        self._down.add(finger)
        self._send(*_position(finger, x, y), _event("begin", finger))

    def up(self, finger: int = 0) -> None:
        """Releases."""
        self._down.discard(finger)
        self._send(_event("end", finger))

    def tap(self, x: int, y: int, finger: int = 0) -> None:
        """Presses and releases at a point."""
        self.down(x, y, finger)
        self.up(finger)

    def dismiss(self, seconds: float = 1.5 * abi.DISMISS_MS / 1000) -> None:
        """Holds three fingers on the panel, which clears the overlay."""
        for finger in range(abi.FINGERS + 1):
            self.down(560 + 80 * finger, 400, finger)
        time.sleep(seconds)
        for finger in range(abi.FINGERS + 1):
            self.up(finger)

    def _send(self, *events: dict[str, object]) -> None:
        self._qmp.call("input-send-event", events=events)
        time.sleep(FRAME_SECONDS)


def _event(kind: str, finger: int, axis: str = "x", value: int = 0) -> dict[str, object]:
    data = {"type": kind, "slot": finger, "tracking-id": finger, "axis": axis, "value": value}
    return {"type": "mtt", "data": data}


def _position(finger: int, x: int, y: int) -> list[dict[str, object]]:
    """The middle of the pixel, so that scaling back gives that pixel."""
    return [
        _event("data", finger, axis, int((at + 0.5) * INPUT_RANGE / size))
        for axis, at, size in zip("xy", (x, y), PANEL, strict=True)
    ]


@dataclass(frozen=True)
class Action:
    """One line of a script of touches."""

    verb: str
    point: tuple[int, ...] = ()
    seconds: float = 0
    text: str = ""
    finger: int = 0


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
        case ["up" | "dismiss" as verb]:
            return Action(verb)
        case ["finger", number] if 0 <= int(number) < FINGERS:
            return Action("finger", finger=int(number))
        case ["sleep", seconds] if 0 <= float(seconds) < math.inf:
            return Action("sleep", seconds=float(seconds))
        case ["wait", _, *_]:
            return Action("wait", text=line.removeprefix("wait").strip())
    raise ValueError(line)


def play(actions: list[Action], pointer: Pointer, job: Job) -> None:
    """A second `wait` for the same text waits until it is printed a second time."""
    waited, finger = [], 0
    for action in actions:
        if action.verb == "wait":
            waited.append(action.text)
            job.wait_for(action.text, None, waited.count(action.text))
        elif action.verb == "sleep":
            time.sleep(action.seconds)
        elif action.verb == "finger":
            finger = action.finger
        elif action.verb == "dismiss":
            pointer.dismiss()
        else:
            getattr(pointer, action.verb)(*action.point, finger)
