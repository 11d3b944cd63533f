"""Nine pictures for the grid, drawn on a square of 100 units."""

import math
from collections.abc import Callable

from PIL import Image, ImageDraw

_UNIT = 8


class Sketch:
    """A picture that is being drawn."""

    def __init__(self, top: str, bottom: str) -> None:
        size = (100 * _UNIT, 100 * _UNIT)
        ends = [Image.new("RGB", size, colour) for colour in (bottom, top)]
        self.image = Image.composite(ends[0], ends[1], Image.linear_gradient("L").resize(size))
        self._draw = ImageDraw.Draw(self.image)

    def oval(self, colour: str, x: float, y: float, across: float, down: float = 0) -> None:
        """Fills an ellipse, given its centre and radii. One radius makes a circle."""
        down = down or across
        self._draw.ellipse(
            [n * _UNIT for n in (x - across, y - down, x + across, y + down)], colour
        )

    def shape(self, colour: str, *points: float) -> None:
        """Fills a polygon, given x and y of each corner."""
        self._draw.polygon([n * _UNIT for n in points], colour)

    def block(self, colour: str, *corners: float, radius: float = 0) -> None:
        """Fills a rectangle, whose corners may be rounded."""
        self._draw.rounded_rectangle([n * _UNIT for n in corners], radius * _UNIT, colour)


def _boat() -> Sketch:
    s = Sketch("#6ec6ff", "#e3f4ff")
    s.oval("#fff3b0", 82, 20, 9)
    s.shape("#ffffff", 52, 14, 52, 62, 82, 62)
    s.shape("#ff7d6b", 48, 26, 48, 62, 24, 62)
    s.shape("#27345c", 18, 66, 84, 66, 72, 80, 30, 80)
    for x in range(0, 110, 20):
        s.oval("#2b8be0", x, 86, 14, 9)
    s.block("#2b8be0", 0, 86, 100, 100)
    return s


def _mountain() -> Sketch:
    s = Sketch("#ff9a76", "#ffe0a3")
    s.oval("#fff6dc", 74, 32, 12)
    s.shape("#8a6bb8", 40, 100, 76, 48, 112, 100)
    s.shape("#4b3f86", -14, 100, 38, 24, 90, 100)
    s.shape("#ffffff", 38, 24, 53, 46, 45, 42, 38, 50, 31, 42, 23, 46)
    return s


def _moon() -> Sketch:
    s = Sketch("#242a6b", "#242a6b")
    s.oval("#ffe9a8", 46, 52, 29)
    s.oval("#242a6b", 60, 43, 25)
    for x, y, r in ((70, 36, 6), (84, 62, 4), (18, 18, 4), (82, 16, 3), (16, 84, 3)):
        turns = [(math.pi * point / 4, r / 3 if point % 2 else r) for point in range(8)]
        star = [(x + far * math.sin(angle), y + far * math.cos(angle)) for angle, far in turns]
        s.shape("#ffffff", *(length for point in star for length in point))
    return s


def _flower() -> Sketch:
    s = Sketch("#ffd9e8", "#ff9fc2")
    s.block("#2e9e6b", 48, 50, 52, 100)
    s.oval("#2e9e6b", 62, 82, 12, 5)
    for petal in range(7):
        angle = 2 * math.pi * petal / 7
        s.oval("#ffffff", 50 + 18 * math.sin(angle), 42 - 18 * math.cos(angle), 10)
    s.oval("#ffb62e", 50, 42, 11)
    return s


def _fish() -> Sketch:
    s = Sketch("#28d0c8", "#0b6d94")
    s.shape("#ff7a2f", 64, 54, 90, 36, 84, 54, 90, 72)
    s.shape("#ff7a2f", 36, 40, 54, 26, 58, 44)
    s.oval("#ffa53d", 44, 54, 29, 18)
    s.oval("#ffffff", 28, 50, 5)
    s.oval("#1b233d", 27, 50, 2.5)
    s.oval("#c9f7f4", 14, 32, 3)
    s.oval("#c9f7f4", 21, 19, 4.5)
    return s


def _house() -> Sketch:
    s = Sketch("#c9ecff", "#f4fbff")
    s.oval("#6fcf7f", 50, 104, 80, 28)
    s.block("#8d3b3b", 62, 22, 70, 42)
    s.block("#ffe7ba", 26, 46, 74, 84)
    s.shape("#e0564f", 16, 50, 50, 18, 84, 50)
    s.block("#5b4a8a", 34, 60, 47, 84, radius=1)
    s.block("#5aa2ff", 55, 59, 67, 71, radius=1)
    return s


def _cactus() -> Sketch:
    s = Sketch("#ffe27a", "#ffb347")
    s.oval("#d9822b", 50, 106, 80, 22)
    s.block("#1f8f63", 42, 16, 58, 94, radius=8)
    for corners in ((22, 36, 33, 64), (22, 54, 48, 65), (67, 28, 78, 54), (52, 44, 78, 55)):
        s.block("#1f8f63", *corners, radius=5)
    return s


def _balloon() -> Sketch:
    s = Sketch("#9d8cff", "#e6d9ff")
    s.block("#ffffff", 66, 70, 96, 79, radius=4)
    s.block("#ffffff", 2, 58, 24, 66, radius=4)
    s.shape("#ff5d73", 28, 52, 72, 52, 55, 73, 45, 73)
    for colour, across in (("#ff5d73", 26), ("#fff3d6", 17), ("#ff5d73", 7)):
        s.oval(colour, 50, 38, across, 26)
    s.block("#6b4226", 44, 77, 56, 87, radius=2)
    return s


def _cat() -> Sketch:
    s = Sketch("#c4f08a", "#58bf7b")
    s.oval("#2b2f45", 50, 102, 26, 28)
    s.oval("#2b2f45", 50, 55, 29, 24)
    for side in (-1, 1):
        s.shape("#2b2f45", 50 + 28 * side, 50, 50 + 26 * side, 18, 50 + 6 * side, 34)
        s.oval("#ffe27a", 50 + 12 * side, 52, 6)
        s.oval("#2b2f45", 50 + 12 * side, 52, 1.8, 5)
    s.shape("#ff9fc2", 46, 62, 54, 62, 50, 67)
    return s


_SKETCHES: dict[str, Callable[[], Sketch]] = {
    draw.__name__.lstrip("_"): draw
    for draw in (_boat, _mountain, _moon, _flower, _fish, _house, _cactus, _balloon, _cat)
}
NAMES = list(_SKETCHES)


def draw(name: str) -> Image.Image:
    """The picture of that name."""
    return _SKETCHES[name]().image.reduce(2)
