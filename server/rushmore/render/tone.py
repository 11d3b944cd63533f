"""Maps measured values to the unsigned codes and the one window that sealed content has."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rushmore.content.pixels import Pixels, Window
from rushmore.sources.source import Frame, Span

_TOP_CODE = 0xFFFF
# When the values must be squeezed, outliers give way so that the window keeps 1,024 codes.
_MAX_WINDOWS_KEPT = 64


@dataclass(frozen=True)
class Tone:
    """code = (value - origin) * gain, counted down from `top` if inverted."""

    shown: Span
    chosen: bool
    origin: float
    gain: float
    top: int
    inverted: bool
    dtype: np.dtype[Any]

    @property
    def window(self) -> Window:
        low, high = sorted(int(code) for code in self._encode(np.array(self.shown)))
        return low, high

    def codes(self, frame: Frame) -> Pixels:
        return self._encode(_values(frame, self.shown, self.chosen))

    def _encode(self, values: Pixels) -> Pixels:
        scaled = (values.astype(np.float64) - self.origin) * self.gain
        if self.inverted:
            scaled = self.top - scaled
        return np.asarray(np.rint(np.nan_to_num(scaled).clip(0, self.top)), self.dtype)

    def describe(self) -> str:
        low, high = self.shown
        ends = (
            "White is {:g} and black is {:g}"
            if self.inverted
            else "Black is {:g} and white is {:g}"
        )
        return ends.format(low, high) + "."


def survey(frames: Iterable[Frame], chosen: Span | None, inverted: bool) -> Tone:
    """The window is the chosen one, else the file's, else the range of all the frames."""
    shown, low, high, whole, narrow = chosen, math.inf, -math.inf, True, True
    for frame in frames:
        shown = shown or frame.window
        values = _values(frame, shown, chosen is not None)
        narrow = narrow and values.itemsize == 1
        if values.dtype.kind == "f":
            values = values[np.isfinite(values)]
            whole = whole and bool((values == np.rint(values)).all())
        if values.size:
            low, high = min(low, float(values.min())), max(high, float(values.max()))
    shown = shown or _data_window(low, high, 0xFF if narrow else _TOP_CODE)
    low, high = min(low, shown[0]), max(high, shown[1])
    origin, gain, top = _exact(low, high, shown) if whole else _squeezed(low, high, shown)
    dtype = np.dtype("u1" if narrow and top <= 0xFF else "u2")
    return Tone(shown, chosen is not None, origin, gain, top, inverted, dtype)


def _values(frame: Frame, shown: Span | None, chosen: bool) -> Pixels:
    """A frame with a window of its own is shifted and stretched to look right in `shown`."""
    if chosen:
        return frame.pixels
    values = frame.curve(frame.pixels) if frame.curve else frame.pixels
    if shown is None or frame.window is None or frame.window == shown:
        return values
    low, high = frame.window
    return (values.astype(np.float64) - low) * ((shown[1] - shown[0]) / (high - low)) + shown[0]


def _data_window(low: float, high: float, white: int) -> Span:
    """An image of one value has no range, so it is shown against that of its depth."""
    return (low, high) if low < high else (min(low, 0), max(high, white))


def _exact(low: float, high: float, shown: Span) -> tuple[float, float, int]:
    """Whole numbers stay distinct, and unsigned 16-bit ones stay as they are."""
    origin = 0 if low >= 0 and high <= _TOP_CODE else math.floor(low)
    span = math.ceil(high) - origin
    if span > _TOP_CODE:
        return _squeezed(low, high, shown)
    gain = 1
    # Rounding the window's ends must move no pixel by more than about half a level.
    while 2 * gain * span <= _TOP_CODE and not _is_fine_enough(shown, gain):
        gain *= 2
    if round((shown[0] - origin) * gain) + 1 > (shown[1] - origin) * gain:
        return _squeezed(low, high, shown)
    return origin, gain, span * gain


def _is_fine_enough(shown: Span, gain: int) -> bool:
    low, high = shown[0] * gain, shown[1] * gain
    return high - low >= 255 or (low == round(low) and high == round(high))


def _squeezed(low: float, high: float, shown: Span) -> tuple[float, float, int]:
    reach = (shown[1] - shown[0]) * (_MAX_WINDOWS_KEPT - 1) / 2
    low, high = max(low, shown[0] - reach), min(high, shown[1] + reach)
    return low, _TOP_CODE / (high - low), _TOP_CODE
