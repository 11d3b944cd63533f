"""Turns one frame's measured values into 16-bit codes, from which they can be had again."""

import math
from typing import NamedTuple

import numpy as np

from rushmore.content.pixels import Pixels
from rushmore.render import tone
from rushmore.sources.source import Frame, Span

TOP = 0xFFFF

# Values further than this many windows away are given up, so that the window keeps 64 codes.
_REACH = 500
# Spare codes between whole values make an enlarged picture smooth, even in a narrow window.
_USUAL_GAIN, _FEWEST_CODES = 4, 512
_HALF_WHITE = 128


class Coded(NamedTuple):
    """value = code * slope + intercept. If `top` is not 0, it and 0 stand for no value."""

    codes: Pixels
    slope: float
    intercept: float
    top: int
    span: Span
    """The lowest and the highest value."""


def encode(frame: Frame, window: Span | None, *, inverted: bool) -> Coded:
    """Whole numbers that span at most 65,535 are kept exactly, and others to 16 bits."""
    shown = tone.visible(frame.pixels, frame)
    span = tone.value_range(shown)
    low, high = span if shown.size else (0, 0)
    is_exact = tone.is_whole(shown) and high - low <= TOP
    if window and not is_exact:
        reach = _REACH * (window[1] - window[0])
        low, high = np.clip((low, high), window[0] - reach, window[1] + reach).tolist()
    has_gaps = shown.size < frame.pixels.size or (low, high) != span
    slope, intercept, top = _scale(low, high, window, is_exact=is_exact, has_gaps=has_gaps)

    codes = frame.pixels.astype(np.float64)
    with np.errstate(over="ignore", invalid="ignore"):
        codes /= slope
        codes -= intercept / slope
        if has_gaps:
            codes[frame.pixels < low], codes[frame.pixels > high] = 0, top
            codes[np.isnan(frame.pixels)] = top * inverted
    codes = np.rint(codes, out=codes).clip(0, top, out=codes).astype("<u2")
    _cover(codes, frame, top, inverted)
    return Coded(codes, slope, intercept, top * has_gaps, span)


def _scale(
    low: float, high: float, window: Span | None, *, is_exact: bool, has_gaps: bool
) -> tuple[float, float, int]:
    """With gaps, their codes lie beyond the values, and beyond most windows."""
    if not is_exact or high - low > TOP - 2 * has_gaps:
        spare = TOP // 8 * has_gaps
        slope = max(
            high / (TOP - 2 * spare) - low / (TOP - 2 * spare), math.ulp(low), math.ulp(high)
        )
        return slope, low - spare * slope, TOP
    span = round(high - low)
    beyond = max(low - window[0], window[1] - high, 0) if window else 0
    spare = min(math.ceil(min(beyond, TOP)) + span // 4 + 1, (TOP - span) // 2) * has_gaps
    top, gain = max(span + 2 * spare, 1), 1
    while 2 * gain * top <= TOP and (gain < _USUAL_GAIN or gain * top < _FEWEST_CODES):
        gain *= 2
    return 1 / gain, low - spare, top * gain


def through_curve(frame: Frame, *, inverted: bool) -> tuple[Pixels, Span | None]:
    """Codes that span what the file's curve shows, and the straight window most like it."""
    assert frame.curve and frame.window
    low, high = frame.window
    share = np.nan_to_num((frame.curve(frame.pixels) - np.float32(low)) / np.float32(high - low))
    codes = np.rint(share.clip(0, 1) * TOP).astype("<u2")
    graded = tone.value_range(frame.pixels[(share > 0.02) & (share < 0.98)])
    _cover(codes, frame, TOP, inverted)
    return codes, graded if graded[0] < graded[1] else None


def _cover(codes: Pixels, frame: Frame, top: int, inverted: bool) -> None:
    """A grey shutter becomes black or white, so that nothing takes it for a value."""
    if cover := frame.cover:
        is_white = cover.colours[cover.where][:, 0] >= _HALF_WHITE
        codes[cover.where] = np.where(is_white != inverted, top, 0)
