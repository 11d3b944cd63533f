"""A picture's levels and tiles."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from rushmore import abi
from rushmore.content.pixels import Pixels

_TILE = abi.STUDY_TILE


def whole_stripes(size: int) -> int:
    """That many bytes, rounded up."""
    return size + -size % abi.STRIPE_SIZE


def _padded(size: int) -> int:
    return whole_stripes(size) if size >= abi.STUDY_ALIGNED else size


@dataclass(frozen=True)
class Pyramid:
    """The layout for pictures of one size and kind."""

    width: int
    height: int
    aspect: float
    is_colour: bool

    @property
    def level_count(self) -> int:
        """A viewer shrinks by at most a half, so these are enough to fit it in a small pane."""
        side = max(self.width / min(self.aspect, 1), self.height * max(self.aspect, 1))
        count = 1
        while side > abi.STUDY_TOP_SIDE << (count - 1):
            count += 1
        return count

    @property
    def size(self) -> int:
        """In bytes."""
        areas = (-(-self.width >> n) * -(-self.height >> n) for n in range(self.level_count))
        sizes = [_padded(area * (3 if self.is_colour else 2)) for area in areas]
        return whole_stripes(sum(sizes)) if sizes[0] >= abi.STUDY_ALIGNED else sum(sizes)

    def pack(self, picture: Pixels) -> bytes:
        """Takes RGB, or codes of uint16."""
        packed = bytearray()
        for level in range(self.level_count):
            picture = _halved(picture) if level else picture
            for tile in _tiles(picture):
                packed += (tile.transpose(2, 0, 1) if self.is_colour else tile).tobytes()
            packed += bytes(_padded(picture.nbytes) - picture.nbytes)
        return bytes(packed.ljust(self.size, b"\0"))


def _tiles(level: Pixels) -> Iterator[Pixels]:
    height, width = level.shape[:2]
    bottom, right = height - height % _TILE, width - width % _TILE
    rows, columns = range(0, bottom, _TILE), range(0, right, _TILE)
    corners = [(y, x) for y in rows for x in columns] + [(y, right) for y in rows]
    for y, x in corners + [(bottom, x) for x in (*columns, right)]:
        yield level[y : y + _TILE, x : x + _TILE]


def _halved(picture: Pixels) -> Pixels:
    """Each pixel is the mean of the four that it covers."""
    if picture.ndim == 3:
        return np.asarray(Image.fromarray(picture).reduce(2))
    even = np.pad(picture, [(0, side % 2) for side in picture.shape], "edge")
    pairs = even[0::2].astype(np.uint32) + even[1::2]
    return np.asarray((pairs[:, 0::2] + pairs[:, 1::2] + 2) >> 2, "<u2")
