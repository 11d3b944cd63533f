"""Draws a caption, as a band to go under the picture."""

import unicodedata
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from rushmore import font
from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError

MAX_LENGTH = 500

_SIZE = 18
_MARGIN = 6
# A narrower picture is widened as far as this before its caption wraps.
_COMFORTABLE_WIDTH = 400


class Caption:
    """A text and its font, to be drawn at whatever width the picture has."""

    def __init__(self, text: str, font_path: Path | None) -> None:
        self._text = unicodedata.normalize("NFC", text).strip()
        if not 1 <= len(self._text) <= MAX_LENGTH:
            raise RushmoreError(f"a caption has 1 to {MAX_LENGTH} characters")
        self._font = _load_font(font_path)
        self._check_glyphs()

    def draw(self, picture_width: int, max_width: int) -> Pixels:
        """White on black, at least as wide as the picture."""
        room = min(max(picture_width, _COMFORTABLE_WIDTH), max_width) - 2 * _MARGIN
        lines = [line for text in self._text.splitlines() for line in self._wrap(text, room)]
        line_height = sum(self._font.getmetrics())
        text_width = int(max(map(self._font.getlength, lines))) + 1
        width = max(picture_width, min(text_width + 2 * _MARGIN, max_width))
        band = Image.new("L", (width, len(lines) * line_height + 2 * _MARGIN))
        for row, line in enumerate(lines):
            place = (width // 2, _MARGIN + row * line_height)
            ImageDraw.Draw(band).text(place, line, 255, self._font, anchor="ma")
        return np.asarray(band)

    def _wrap(self, text: str, room: int) -> list[str]:
        lines, rest = [], " ".join(text.split())
        while self._font.getlength(rest) > room:
            fits = next(n for n in range(len(rest)) if self._font.getlength(rest[: n + 1]) > room)
            if not fits:
                raise RushmoreError("there is no room for the caption; give a wider --fit")
            end = space if (space := rest.rfind(" ", 0, fits + 1)) > 0 else fits
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
        return [*lines, rest]

    def _check_glyphs(self) -> None:
        """A name drawn as boxes, or backwards, would label nothing."""
        missing = self._shape("\U0010fffd")
        for character in self._text:
            if not character.isspace() and self._shape(character) == missing:
                raise RushmoreError(
                    f"the caption's font has no {character!r}; name one that has with --font FILE"
                )
            backwards = unicodedata.bidirectional(character) in ("R", "AL")
            if backwards and self._font.layout_engine != ImageFont.Layout.RAQM:
                raise RushmoreError("a right-to-left caption needs FriBiDi; install libfribidi0")

    def _shape(self, character: str) -> bytes:
        canvas = Image.new("L", (3 * _SIZE, 3 * _SIZE))
        text = character.encode(errors="replace").decode()
        ImageDraw.Draw(canvas).text((_SIZE, _SIZE), text, 255, self._font)
        return canvas.tobytes()


def _load_font(path: Path | None) -> ImageFont.FreeTypeFont:
    chosen = path or font.PATH
    with chosen.open("rb") as file:
        try:
            return ImageFont.truetype(file, _SIZE)  # type: ignore[arg-type]
        except OSError:
            raise RushmoreError(f"{path} is not a TrueType or OpenType font") from None
