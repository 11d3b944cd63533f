"""Reads a pad, a grid or labels from a screenshot, as a user would: by how they look."""

import functools
from collections.abc import Mapping
from importlib import resources

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from rushmore import abi

from . import pictures

Box = tuple[int, int, int, int]
Point = tuple[int, int]


def _cells(left: int, top: int, rows: int, size: Point, pitch: Point) -> list[Box]:
    corners = [(left + x * pitch[0], top + y * pitch[1]) for y in range(rows) for x in range(3)]
    return [(x, y, x + size[0], y + size[1]) for x, y in corners]


KEYS = _cells(660, 168, 4, (144, 132), (144, 132))
DELETE_KEY, ENTER_KEY = KEYS[9], KEYS[11]
TILES = _cells(580, 168, 3, (160, 160), (184, 184))
CONFIRM_BUTTON = (176, 440, 532, 496)
FACES_VIEW = (0, 64, abi.PANEL_WIDTH, 728)

_NAME_PAPER = (0x3F, 0xE0, 0xC5)
_LINE_HEIGHT = 32
_THUMBNAIL = (16, 24)
# The mean difference, of 255, beyond which two thumbnails show different things.
_ALIKE = 25


def middle(box: Box) -> Point:
    """The centre of a box."""
    return (box[0] + box[2]) // 2, (box[1] + box[3]) // 2


def digits(panel: Image.Image) -> dict[str, Box]:
    """The key that shows each digit. Digits that cannot be seen are left out."""
    keys = [key for key in KEYS if key not in (DELETE_KEY, ENTER_KEY)]
    return _recognise({key: _ink(panel.crop(key)) for key in keys}, _digit_samples())


def tiles(panel: Image.Image) -> dict[str, Box]:
    """The same, for the pictures."""
    return _recognise({tile: panel.crop(tile) for tile in TILES}, _picture_samples())


def _recognise(
    cells: Mapping[Box, Image.Image], samples: Mapping[str, Image.Image]
) -> dict[str, Box]:
    found = {}
    for box, cell in cells.items():
        difference, name = min((_difference(cell, look), name) for name, look in samples.items())
        if difference < _ALIKE:
            found[name] = box
    return found


def _difference(*images: Image.Image) -> float:
    a, b = (np.asarray(image.resize(_THUMBNAIL), float) for image in images)
    return float(np.abs(a - b).mean())


def _ink(image: Image.Image) -> Image.Image:
    bright = image.convert("L").point(lambda level: 255 * (level > 140))
    return bright.crop(bright.getbbox())


@functools.cache
def _digit_samples() -> dict[str, Image.Image]:
    font = ImageFont.truetype(str(resources.files("font_roboto") / "files/Roboto-Regular.ttf"), 100)
    samples = {digit: Image.new("L", (120, 120)) for digit in "0123456789"}
    for digit, image in samples.items():
        ImageDraw.Draw(image).text((10, 0), digit, 255, font)
    return {digit: _ink(image) for digit, image in samples.items()}


@functools.cache
def _picture_samples() -> dict[str, Image.Image]:
    return {name: pictures.draw(name) for name in pictures.NAMES}


def labels(panel: Image.Image) -> list[Point]:
    """The top left corners of the labels with a name, from left to right."""
    left, top, _, _ = FACES_VIEW
    paper = np.asarray((np.asarray(panel.crop(FACES_VIEW)) == _NAME_PAPER).all(axis=2))
    # A corner has a whole line's height of paper under it, and none on its left.
    tall = np.lib.stride_tricks.sliding_window_view(paper, _LINE_HEIGHT, axis=0).all(axis=2)
    starts = np.argwhere(tall & ~np.roll(paper[: 1 - _LINE_HEIGHT], 1, axis=1))
    return sorted((left + int(x), top + int(y)) for y, x in starts)
