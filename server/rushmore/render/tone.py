"""Maps measured values to the unsigned codes and the one window that sealed content has."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rushmore.content.pixels import Pixels, Window
from rushmore.errors import RushmoreError
from rushmore.sources.parallel import map_frames
from rushmore.sources.source import Frame, Source, Span

_TOP_CODE = 0xFFFF
# When the values must be squeezed, outliers give way so that the window keeps 1,024 codes.
_MAX_WINDOWS_KEPT = 64
# Near either end of float64 a window's width, or its inverse, overflows. Scaling by a power of two
# first loses nothing.
_WIDEST, _RESCALE = 1e290, 2.0**200


@dataclass(frozen=True)
class View:
    """The values that span black to white in every frame, and where they came from."""

    span: Span | None
    chosen: bool = False
    # The span is of a curve's output, and says nothing of the values themselves.
    curved: bool = False

    def values(self, frame: Frame) -> Pixels:
        """A frame with a window of its own is shifted and stretched to look right in the span."""
        if self.chosen:
            return frame.pixels
        values = frame.curve(frame.pixels) if frame.curve else frame.pixels
        own = frame.window
        if own is None and self.curved:
            own = data_window(*value_range(visible(values, frame)), _TOP_CODE)
        if self.span is None or own is None or own == self.span:
            return values
        stretch = (self.span[1] - self.span[0]) / (own[1] - own[0])
        return (values.astype(np.float64) - own[0]) * stretch + self.span[0]


@dataclass(frozen=True)
class Tone:
    """code = (value * scale - origin) * gain, counted down from `top` if inverted."""

    shown: Span
    view: View
    origin: float
    gain: float
    top: int
    inverted: bool
    dtype: np.dtype[Any]
    scale: float = 1

    @property
    def window(self) -> Window:
        """The codes that are shown as black and as white."""
        low, high = sorted(int(code) for code in self._encode(np.array(self.shown)))
        return low, high

    @property
    def keeps_values(self) -> bool:
        """Whether each code is the value that it stands for."""
        return (self.origin, self.gain, self.scale, self.inverted) == (0, 1, 1, False)

    def codes(self, frame: Frame) -> Pixels:
        """One frame's values, as codes."""
        return self._encode(self.view.values(frame))

    def _encode(self, values: Pixels) -> Pixels:
        # In place, because this is most of the work of sealing a scan.
        scaled = values.astype(np.float64)
        with np.errstate(over="ignore"):  # Infinity is clipped like any other outlier.
            if self.scale != 1:
                scaled *= self.scale
            scaled -= self.origin
            scaled *= self.gain
        if self.inverted:
            np.subtract(self.top, scaled, out=scaled)
        # Unlike clip, fmax also turns NaN into black.
        np.minimum(np.fmax(scaled, 0, out=scaled), self.top, out=scaled)
        return np.asarray(np.rint(scaled, out=scaled), self.dtype)

    def describe(self) -> str:
        """A sentence that says which values are black and white."""
        if self.view.curved:
            return "Values are shown through the file's own curve; --window replaces it."
        low, high = self.shown
        ends = (
            "White is {:g} and black is {:g}"
            if self.inverted
            else "Black is {:g} and white is {:g}"
        )
        return ends.format(low, high) + "."


class _Sample(NamedTuple):
    view: View
    low: float
    high: float
    is_whole: bool
    is_narrow: bool


def _sample(view: View, _: int, frame: Frame) -> _Sample:
    if view.span is None and frame.window:
        view = View(frame.window, curved=frame.curve is not None)
    values = visible(view.values(frame), frame)
    return _Sample(view, *value_range(values), is_whole(values), values.itemsize == 1)


def _samples(source: Source, view: View) -> list[_Sample]:
    """All under one view, which is that of the first frame to have a window."""
    if source.count > 1:
        view = _sample(view, 0, next(source.frames(range(1)))).view
    samples = list(
        map_frames(source, range(source.count), partial(_sample, view), "Measuring values")
    )
    later = next((sample.view for sample in samples if sample.view != samples[0].view), None)
    return _samples(source, later) if later else samples


def survey(source: Source, chosen: Span | None) -> Tone:
    """The window is the chosen one, else the file's, else the range of all the frames."""
    samples = _samples(source, View(chosen, chosen is not None))
    view, inverted = samples[0].view, source.inverted
    low, high = min(each.low for each in samples), max(each.high for each in samples)
    whole, narrow = all(each.is_whole for each in samples), all(each.is_narrow for each in samples)
    shown = view.span or data_window(low, high, 0xFF if narrow else _TOP_CODE)
    width = shown[1] - shown[0]
    scale = 1 / _RESCALE if width >= _WIDEST else _RESCALE if width <= 1 / _WIDEST else 1
    window = (shown[0] * scale, shown[1] * scale)
    if not 0 < window[1] - window[0] < math.inf:
        raise RushmoreError("has a range of values too wide or too narrow to show; give --window")
    low, high = min(low * scale, window[0]), max(high * scale, window[1])
    origin, gain, top = (_exact if whole and scale == 1 else _squeezed)(low, high, window)
    dtype = np.dtype("u1" if narrow and top <= 0xFF else "u2")
    return Tone(shown, view, origin, gain, top, inverted, dtype, scale)


def visible(values: Pixels, frame: Frame) -> Pixels:
    """Padding, and whatever else is covered, has no say in the window."""
    if frame.cover:
        values = values[~frame.cover.where]
    return values[np.isfinite(values)] if values.dtype.kind == "f" else values


def is_whole(values: Pixels) -> bool:
    """Whether none has a fraction."""
    return values.dtype.kind != "f" or bool((values == np.rint(values)).all())


def value_range(values: Pixels) -> Span:
    """The lowest and the highest. With no values, the lowest is above the highest."""
    return (float(values.min()), float(values.max())) if values.size else (math.inf, -math.inf)


def data_window(low: float, high: float, white: int) -> Span:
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
