"""Decides a frame's size, and composes it from the picture and its caption."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from rushmore import abi
from rushmore.content.pixels import Pixels, Window
from rushmore.errors import RushmoreError
from rushmore.render.caption import Caption
from rushmore.sources.source import Source, check_size


class Size(NamedTuple):
    """A width and a height, in pixels."""

    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    def holds(self, other: "Size") -> bool:
        """Whether the other fits inside this one."""
        return other.width <= self.width and other.height <= self.height


PANEL = Size(abi.PANEL_WIDTH, abi.PANEL_HEIGHT)


@dataclass(frozen=True)
class Layout:
    """The size at which the picture is drawn, and the caption's band under it."""

    picture: Size
    band: Pixels | None
    even_height: bool

    @property
    def size(self) -> Size:
        """The whole frame's."""
        band_height, band_width = (0, 0) if self.band is None else self.band.shape
        height = self.picture.height + band_height
        return Size(max(self.picture.width, band_width), height + height % 2 * self.even_height)

    def compose(self, pixels: Pixels, window: Window) -> Pixels:
        """One frame: the picture, resized and centred, over the caption."""
        pixels = resize(pixels, self.picture)
        if self.size == self.picture:
            return pixels
        width, height = self.size
        frame = np.zeros((height, width, *pixels.shape[2:]), pixels.dtype)
        left, bottom = (width - self.picture.width) // 2, self.picture.height
        frame[:bottom, left : left + self.picture.width] = pixels
        if self.band is not None:
            ink = self.band[..., None] if pixels.ndim == 3 else _ink(self.band, window, pixels)
            frame[bottom : bottom + len(ink)] = ink
        return frame


def square_size(source: Source) -> Size:
    """Oblong pixels are made square by stretching, which loses nothing."""
    if source.aspect >= 1:
        size = Size(source.width, round(source.height * source.aspect))
    else:
        size = Size(round(source.width / source.aspect), source.height)
    check_size(*size)
    return size


def plan(natural: Size, fit: Size | None, caption: Caption | None, even_height: bool) -> Layout:
    """The layout that shrinks the picture just enough to fit with its caption."""
    if fit and even_height:
        fit = Size(fit.width, fit.height & ~1)
    room = fit or natural
    # A narrower picture may need a taller caption, which leaves it less room again.
    while room.height > 0:
        picture = _shrunk(natural, room)
        band = caption.draw(picture.width, (fit or PANEL).width) if caption else None
        layout = Layout(picture, band, even_height)
        if fit is None or fit.holds(layout.size):
            return layout
        room = Size(room.width, picture.height - (layout.size.height - fit.height))
    raise RushmoreError(f"{fit} leaves no room for the picture; give a larger --fit")


def _shrunk(size: Size, room: Size) -> Size:
    scale = min(1, room.width / size.width, room.height / size.height)
    return Size(max(1, round(size.width * scale)), max(1, round(size.height * scale)))


def resize(pixels: Pixels, size: Size) -> Pixels:
    """Takes colour, or grey of any depth."""
    if pixels.shape[:2] == (size.height, size.width):
        return pixels
    if pixels.ndim == 3:
        return np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.LANCZOS))
    # Lanczos rings, which in a scan would draw edges that are not there.
    grey = Image.fromarray(pixels.astype(np.float32)).resize(size, Image.Resampling.BILINEAR)
    return np.asarray(np.rint(np.asarray(grey)), pixels.dtype)


def _ink(band: Pixels, window: Window, like: Pixels) -> Pixels:
    """Solid ink and paper take the extreme codes, so that no later window hides the caption."""
    low, high = window
    edges = np.rint(low + band * ((high - low) / 255))
    return np.select([band == 0, band == 255], [0, np.iinfo(like.dtype).max], edges)
