"""Works rushmore-view as a person does. It prints nothing, so all is read off the panel."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from ..builder import fonts
from ..runner.board import Board
from . import person
from .reading import Box, Point

BUTTONS = (
    *("Scroll", "Pan", "Window", "Presets", "Ruler", "Angle", "Region", "Clear", "Fit"),
    *("Actual", "Rotate", "Flip", "Invert", "Reset", "Cine", "Compare", "Link"),
)
# Left, top, right and bottom.
PANES = (144, 64, 1280, 736)
WORKLIST_BUTTON = (72, 32)

_CONTRAST = 60
_MARGIN = 2


def _ink(text: str, font_name: str) -> np.typing.NDArray[np.uint8]:
    """As apps/ui/text.c sets it: each letter alone, at a whole pixel."""
    font, pen, picture = fonts.load(font_name), 10, Image.new("L", (1400, 80))
    for character in text:
        ImageDraw.Draw(picture).text((pen, 50), character, 255, font, anchor="ls")
        pen += round(font.getlength(character))
    left, top, right, bottom = picture.getbbox() or (0, 0, 0, 0)
    return np.asarray(picture.crop((left - _MARGIN, top, right + _MARGIN, bottom)))


def find_text(
    panel: Image.Image, text: str, font: str = "font_small", within: Box | None = None
) -> Point | None:
    """The middle of that text, where it is light on dark with nothing touching it."""
    left, top, *_ = within or (0, 0)
    light, ink = np.asarray(panel.crop(within)).max(axis=2), _ink(text, font)
    height, width = ink.shape
    rows, columns = np.indices((light.shape[0] - height + 1, light.shape[1] - width + 1)).reshape(
        2, -1
    )
    for wanted, is_light in ((ink > 200, True), (ink == 0, False)):
        for y, x in np.argwhere(wanted):
            seen = light[rows + y, columns + x]
            fits = seen > 2 * _CONTRAST if is_light else seen < 1.5 * _CONTRAST
            rows, columns = rows[fits], columns[fits]
    return (
        (left + int(columns[0]) + width // 2, top + int(rows[0]) + height // 2)
        if len(rows)
        else None
    )


@dataclass(frozen=True)
class Clinician:
    """Someone at a board on which the viewer is up."""

    board: Board

    def read(self, text: str, font: str = "font_small", within: Box | None = None) -> Point:
        """Waits until the panel says that, and returns where."""
        place = person.watch(
            self.board, lambda panel: find_text(panel, text, font, within), repr(text)
        )
        assert place
        return place

    def press(self, *names: str) -> None:
        """Each is a button of the toolbar."""
        for name in names:
            index = BUTTONS.index(name)
            groups = sum(index >= BUTTONS.index(first) for first in ("Ruler", "Fit", "Cine"))
            self.board.pointer.tap(41 + 73 * index + 10 * groups, 768)

    def choose_preset(self, name: str) -> None:
        """From the menu of windows."""
        self.press("Presets")
        self.board.pointer.tap(*self.read(name, "font_strong"))

    def choose_series(self, place: int) -> None:
        """By its place in the strip, from 0."""
        self.board.pointer.tap(72, 120 + 134 * place)

    def drag(self, start: Point, *path: Point) -> None:
        """With one finger."""
        self.board.pointer.down(*start)
        for point in path:
            self.board.pointer.move(*point)
        self.board.pointer.up()

    def pinch(self, start: tuple[Point, Point], end: tuple[Point, Point]) -> None:
        """With two."""
        for finger, point in enumerate(start):
            self.board.pointer.down(*point, finger)
        for finger, point in enumerate(end):
            self.board.pointer.move(*point, finger)
        for finger in range(2):
            self.board.pointer.up(finger)
