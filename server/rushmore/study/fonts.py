"""Finds a font for each letter: ours if it has it, and otherwise one of this machine's."""

import functools
import shutil
import subprocess
import unicodedata
from dataclasses import dataclass

from PIL import ImageFont, features

from rushmore import font

JOINERS = "\u200c\u200d"


@dataclass(frozen=True)
class Face:
    """A font's file, and its characters. Ours lists none."""

    path: str
    index: int = 0
    ranges: tuple[range, ...] = ()

    def has(self, character: str) -> bool:
        """Whether it has a glyph for it."""
        if not self.ranges:
            return font.has(character)
        return character in JOINERS or any(ord(character) in run for run in self.ranges)

    def at_size(self, size: int) -> ImageFont.FreeTypeFont:
        """It shapes text, and orders it by its direction."""
        return _loaded(self.path, self.index, size)


OURS = Face(str(font.PATH))


def is_backward(character: str) -> bool:
    """Whether it is written from right to left."""
    return unicodedata.bidirectional(character) in ("R", "AL")


def face_for(character: str, text: str) -> Face | None:
    """Of those that have the character, the one that has most of the text."""
    if OURS.has(character):
        return OURS
    # Other scripts join or reorder their letters, which Pillow does only with FriBiDi.
    if not features.check("raqm") and unicodedata.east_asian_width(character) not in "WFH":
        return None
    faces = (face for face in _installed() if face.has(character))
    return max(faces, key=lambda face: sum(map(face.has, text)), default=None)


@functools.lru_cache(64)
def _loaded(path: str, index: int, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, index)


@functools.cache
def _installed() -> list[Face]:
    """All are listed, since a question about some letters would show a name's to other users."""
    if not shutil.which("fc-list"):
        return []
    fields = "%{style[0]}\t%{file}\t%{index}\t%{charset}\n"
    command = ["fc-list", "--format", fields, ":scalable=true:color=false"]
    listing = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    rows = [line.split("\t") for line in listing.splitlines()]
    rows.sort(key=lambda row: (row[0] not in ("Regular", "Book"), "Sans" not in row[1], row))
    return [
        Face(path, int(index), tuple(map(_range, charset.split())))
        for _, path, index, charset in rows
        if charset
    ]


def _range(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first, 16), int(last or first, 16) + 1)
