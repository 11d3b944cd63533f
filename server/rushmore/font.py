"""The sealer's font, Roboto, which modules draw their text in too."""

import functools
import unicodedata
from importlib import resources

from PIL import ImageFont

PATH = resources.files("font_roboto") / "files" / "Roboto-Regular.ttf"
MISSING = "\U0010fffd"
"""No font has this, so it is drawn as a box."""
_INVISIBLE = ("Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp")


@functools.cache
def at_size(size: int) -> ImageFont.FreeTypeFont:
    """It draws each character alone, with no shaping."""
    return ImageFont.truetype(str(PATH), size, layout_engine=ImageFont.Layout.BASIC)


def has(character: str) -> bool:
    """Whether the font has a glyph for it."""
    is_text = unicodedata.category(character) not in _INVISIBLE
    return is_text and _shape(character) != _shape(MISSING)


@functools.lru_cache(4096)
def _shape(character: str) -> tuple[float, bytes]:
    return at_size(20).getlength(character), bytes(at_size(20).getmask(character))
