"""Nine pictures, of which the user's own come first. apps/examples/twofactor has the same geometry.

A user's decoys never change: if they did, an onlooker would need only see what stays.
"""

import hmac
import secrets
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from rushmore.content import pixels
from rushmore.content.header import Format
from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError, about
from rushmore.render.layout import Size
from rushmore.render.rendering import Options, Rendering
from rushmore.service.challenges.kind import BACKGROUND
from rushmore.sources import open_source

TILES = 9
SIDE = 160
FEWEST_OWN, MOST_OWN = 2, 4

_CORNER = 10
_OVERSAMPLING = 4
_TILE_SIZE = SIDE * SIDE * 3


def tile_of(path: Path) -> bytes:
    """The middle of any picture that can be sealed, with round corners."""
    options = Options(frame=0, fit=Size(1024, 1024), format=Format.RGB888, background=BACKGROUND)
    with about(path), ExitStack() as open_files:
        rendering = Rendering(open_source(path, options.selection, open_files), options)
        [(plain, _)] = rendering.frames()
        picture = Image.fromarray(pixels.decode(plain, Format.RGB888, *rendering.layout.size))
    large = SIDE * _OVERSAMPLING
    mask = Image.new("L", (large, large))
    ImageDraw.Draw(mask).rounded_rectangle(
        (0, 0, large - 1, large - 1), _CORNER * _OVERSAMPLING, 255
    )
    tile = Image.new("RGB", (SIDE, SIDE), BACKGROUND)
    tile.paste(ImageOps.fit(picture, tile.size), mask=mask.reduce(_OVERSAMPLING))
    return tile.tobytes()


def check_counts(own: int, decoys: int) -> None:
    """Refuses numbers of pictures that do not make a grid."""
    if not FEWEST_OWN <= own <= MOST_OWN or own + decoys != TILES:
        raise RushmoreError(
            f"give {FEWEST_OWN} to {MOST_OWN} pictures of the user's own, and decoys to make"
            f" {TILES}; not {own} and {decoys}"
        )


def secret_of(own: list[bytes], decoys: list[bytes]) -> bytes:
    """What is stored for a user: how many tiles are their own, and then all nine."""
    check_counts(len(own), len(decoys))
    tiles = own + decoys
    if any(len(tile) != _TILE_SIZE for tile in tiles):
        raise RushmoreError(f"a tile is {SIDE}x{SIDE} pixels of three bytes")
    if len(set(tiles)) != TILES:
        raise RushmoreError("two of the pictures are the same; give nine different ones")
    return bytes([len(own)]) + b"".join(tiles)


class Grid:
    """The challenge in which a user picks out their own pictures."""

    name = "twofactor"

    def shuffle(self) -> bytes:
        """Which tile goes in each cell."""
        return bytes(secrets.SystemRandom().sample(range(TILES), TILES))

    def render(self, secret: bytes, layout: bytes) -> list[Pixels]:
        """A frame for each cell."""
        tiles = np.frombuffer(secret, np.uint8, offset=1).reshape(TILES, SIDE, SIDE, 3)
        return [tiles[symbol] for symbol in layout]

    def is_right(self, secret: bytes, touched: bytes) -> bool:
        """Whether exactly the user's own tiles were touched, in any order."""
        return hmac.compare_digest(bytes(sorted(touched)), bytes(range(secret[0])))
