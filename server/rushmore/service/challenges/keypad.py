"""A pad of ten digits, in three columns and four rows, laid out as in apps/examples/keypad."""

import functools
import hmac
import re
import secrets
from importlib import resources

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError
from rushmore.service.challenges.kind import BACKGROUND

SHORTEST_PIN, LONGEST_PIN = 4, 12

_DIGITS = b"0123456789"
_DELETE, _ENTER = b"<", b">"
_KEY_WIDTH, _KEY_HEIGHT = 144, 132
_GAP = 6
_OVERSAMPLING = 3
# The text, its size and its colour, and the key's colour.
_LOOKS = {
    _DELETE: ("Delete", 21, "#8fa0c4", "#1b233d"),
    _ENTER: ("OK", 26, "#0b1020", "#3fe0c5"),
}


def secret_of(pin: str) -> bytes:
    """Padded, so that the sealed secret does not show its length."""
    if not re.fullmatch(f"[0-9]{{{SHORTEST_PIN},{LONGEST_PIN}}}", pin):
        raise RushmoreError(f"a PIN is {SHORTEST_PIN} to {LONGEST_PIN} digits, and nothing else")
    return pin.encode().ljust(LONGEST_PIN)


class Keypad:
    """The challenge in which a user types a PIN on shuffled keys."""

    name = "keypad"

    def shuffle(self) -> bytes:
        """Which symbol goes on each key. Delete and Enter keep their places."""
        digits = bytes(secrets.SystemRandom().sample(_DIGITS, len(_DIGITS)))
        return digits[:9] + _DELETE + digits[9:] + _ENTER

    def render(self, secret: bytes, layout: bytes) -> list[Pixels]:
        """The whole pad, as one frame."""
        keys = [_key(bytes([symbol])) for symbol in layout]
        return [np.vstack([np.hstack(keys[first : first + 3]) for first in range(0, len(keys), 3)])]

    def is_right(self, secret: bytes, touched: bytes) -> bool:
        """Whether the digits that were touched are the PIN."""
        return hmac.compare_digest(secret, touched.ljust(LONGEST_PIN))


@functools.cache
def _key(symbol: bytes) -> Pixels:
    text, size, ink, face = _LOOKS.get(symbol, (symbol.decode(), 52, "#e8eefc", "#252f4e"))
    width, height, gap = (n * _OVERSAMPLING for n in (_KEY_WIDTH, _KEY_HEIGHT, _GAP))
    weight = "Regular" if symbol.isdigit() else "Medium"
    path = resources.files("font_roboto") / "files" / f"Roboto-{weight}.ttf"
    font = ImageFont.truetype(str(path), size * _OVERSAMPLING)
    image = Image.new("RGB", (width, height), BACKGROUND)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((gap, gap, width - gap - 1, height - gap - 1), 3 * gap, face)
    baseline = (height - font.getbbox("H", anchor="ls")[1]) / 2
    draw.text((width / 2, baseline), text, ink, font, anchor="ms")
    return np.asarray(image.reduce(_OVERSAMPLING))
