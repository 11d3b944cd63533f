"""Between arrays and a format's bytes, and from those to what the panel shows.

Colour is uint8 of (height, width, 3). Grey is uint8 or uint16 of (height, width).
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rushmore.content.header import Cipher, Format

Pixels: TypeAlias = NDArray[Any]
Window: TypeAlias = tuple[int, int]

_RGB565_DROPPED = np.array([3, 2, 3], np.uint16)
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])


def levels(grey: Pixels, window: Window) -> Pixels:
    """Applies a window with the secure world's arithmetic."""
    low, high = window
    span = high - low
    clamped = np.clip(grey.astype(np.int32), low, high)
    return np.asarray(((clamped - low) * 255 + span // 2) // span, np.uint8)


def natural_format(cipher: Cipher, colour: bool, dtype: np.dtype[Any]) -> Format:
    """The format that loses least."""
    if cipher is Cipher.VISUAL:
        return Format.PAIRS
    if colour:
        return Format.RGB888
    return Format.GREY8 if dtype == np.uint8 else Format.GREY16


def header_window(form: Format, dtype: np.dtype[Any], window: Window) -> Window:
    """The window that goes with what `encode` makes of such pixels."""
    if form is Format.GREY16:
        return window if dtype == np.uint16 else (window[0] * 257, window[1] * 257)
    if form is Format.GREY8:
        return window if dtype == np.uint8 else (0, 255)
    return (0, 0)


def encode(pixels: Pixels, window: Window, form: Format, *, dither: bool = False) -> bytes:
    """The plain bytes of one frame in that format."""
    if form in (Format.GREY8, Format.GREY16):
        return _encode_grey(_luma(pixels), window, form).tobytes()
    shown = levels(pixels, window) if pixels.ndim == 2 else pixels
    if form is Format.PAIRS:
        return _encode_pairs(_luma(shown), dither).tobytes()
    rgb = _rgb(shown)
    return (_encode_rgb565(rgb, dither) if form is Format.RGB565 else rgb).tobytes()


def decode(plain: bytes, form: Format, width: int, height: int) -> Pixels:
    """The stored values. RGB565 stays packed, and pairs are one row of bits for two."""
    if form is Format.PAIRS:
        rows = np.frombuffer(plain, np.uint8).reshape(height // 2, -1)
        return np.unpackbits(rows, axis=1, count=width, bitorder="little")
    wide = form in (Format.RGB565, Format.GREY16)
    shape = (height, width, *([3] if form is Format.RGB888 else []))
    return np.frombuffer(plain, "<u2" if wide else np.uint8).reshape(shape)


def on_panel(stored: Pixels, form: Format, window: Window) -> Pixels:
    """RGB. A light pair, which is one white and one black pixel at random, is drawn grey."""
    if form is Format.RGB565:
        fields = np.stack([stored >> 11, stored >> 5 & 0x3F, stored & 0x1F], axis=-1)
        top = fields << _RGB565_DROPPED
        return np.asarray(top | top >> (8 - _RGB565_DROPPED), np.uint8)
    if form is Format.PAIRS:
        return _rgb(np.where(stored, 0, 128).astype(np.uint8).repeat(2, axis=0))
    return stored if form is Format.RGB888 else _rgb(levels(stored, window))


def _rgb(shown: Pixels) -> Pixels:
    return shown if shown.ndim == 3 else np.stack([shown] * 3, axis=-1)


def _luma(pixels: Pixels) -> Pixels:
    if pixels.ndim == 2:
        return pixels
    return np.asarray(np.rint(pixels @ np.array([0.299, 0.587, 0.114], np.float32)), np.uint8)


def _encode_grey(grey: Pixels, window: Window, form: Format) -> Pixels:
    if form is Format.GREY8:
        return grey if grey.dtype == np.uint8 else levels(grey, window)
    return np.asarray(grey.astype(np.uint16) * (257 if grey.dtype == np.uint8 else 1), "<u2")


def _thresholds(shape: tuple[int, ...]) -> Pixels:
    """An ordered dither, between 0 and 1. Unlike error diffusion it does not crawl in a film."""
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    return np.asarray((_BAYER[rows % 4, columns % 4] + 0.5) / 16, np.float32)


def _encode_rgb565(rgb: Pixels, dither: bool) -> Pixels:
    if dither:
        scale = np.array([31, 63, 31], np.float32) / 255
        fields = (rgb * scale + _thresholds(rgb.shape)[..., None]).astype(np.uint16)
    else:
        fields = rgb >> _RGB565_DROPPED
    return np.asarray(fields[..., 0] << 11 | fields[..., 1] << 5 | fields[..., 2], "<u2")


def _encode_pairs(grey: Pixels, dither: bool) -> Pixels:
    brightness = (grey[0::2].astype(np.float32) + grey[1::2]) / 510
    black = brightness < (_thresholds(brightness.shape) if dither else 0.5)
    return np.packbits(black, axis=1, bitorder="little")
