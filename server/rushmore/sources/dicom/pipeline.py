"""From a frame's stored values to what the standard says to show (PS3.3 C.11, PS3.4 N.2).

The last linear step is not taken here. It becomes the sealed window, so that a viewer can move it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from pydicom import uid

from rushmore.content.pixels import Pixels
from rushmore.sources.dicom import colour, overlays, shutter, tables
from rushmore.sources.dicom.attributes import Attributes, Unreadable
from rushmore.sources.dicom.encoding import GREY, Encoding
from rushmore.sources.dicom.pixel_data import Stored
from rushmore.sources.source import Cover, Frame, Span

_BLACK, _WHITE = 0, 255
_X_RAY_CINE = (uid.XRayAngiographicImageStorage, uid.XRayRadiofluoroscopicImageStorage)


class Voi(NamedTuple):
    """The values of interest: `window` spans black to white, after `curve` if there is one."""

    window: Span | None = None
    curve: Callable[[Pixels], Pixels] | None = None


def interpret(stored: Stored, attributes: Attributes, frame: int) -> Frame:
    """Runs the stages in the standard's order. Colour has only the last two."""
    encoding = stored.encoding
    values = encoding.values(stored.words)
    cover = Cover(values.shape[:2])
    if encoding.photometric in GREY:
        shown, span = _modality(values, encoding, attributes)
        cover.paint(_padding(values, encoding, attributes), _BLACK)
        voi = _presentation(_voi(attributes, span), attributes, span)
        if supplement := colour.supplement(values, encoding, attributes):
            cover.paint(*supplement)
    else:
        shown, voi = colour.rgb(values, encoding, attributes), Voi()
    cover.paint(shutter.hidden(stored, attributes, frame), shutter.level(attributes))
    cover.paint(overlays.drawn(stored, attributes, frame), _WHITE)
    return Frame(shown, window=voi.window, curve=voi.curve, cover=cover or None)


def is_inverted(encoding: Encoding, attributes: Attributes) -> bool:
    """Where a file has both of these, they are two statements of one inversion."""
    if encoding.photometric not in GREY:
        return False
    shape = attributes.term("PresentationLUTShape")
    if (encoding.photometric, shape) in (("MONOCHROME1", "IDENTITY"), ("MONOCHROME2", "INVERSE")):
        attributes.warn(f"{encoding.photometric} contradicts {shape}; low values are shown white")
    elif shape not in ("", "IDENTITY", "INVERSE"):
        attributes.warn("PresentationLUTShape is neither IDENTITY nor INVERSE, so it is ignored")
    return encoding.photometric == "MONOCHROME1" or shape == "INVERSE"


def may_have_curve(attributes: Attributes) -> bool:
    """Whether the file shows its values through more than a straight window."""
    has_table = "VOILUTSequence" in attributes or "PresentationLUTSequence" in attributes
    return has_table or attributes.term("VOILUTFunction") == "SIGMOID"


def _modality(values: Pixels, encoding: Encoding, attributes: Attributes) -> tuple[Pixels, Span]:
    """C.11.1: measured values, such as Hounsfield units, and the span that they could have.

    Nothing can stand in for this stage, so a file whose table or rescale is unreadable is refused.
    """
    if _is_ready_to_show(attributes):
        return values, encoding.span
    stated = attributes.nearest("ModalityLUTSequence", "RescaleSlope", "RescaleIntercept")
    if table := tables.table_in(stated, "ModalityLUTSequence", encoding.span):
        return table.look_up(values), (0, max((1 << table.stated_bits) - 1, table.entries.max()))
    [slope] = stated.exact("RescaleSlope", 1) or [1]
    [intercept] = stated.exact("RescaleIntercept", 1) or [0]
    if slope == 0:
        attributes.warn("RescaleSlope is 0, so 1 is used")
        slope = 1
    if (slope, intercept) == (1, 0):
        return values, encoding.span
    low, high = sorted(end * slope + intercept for end in encoding.span)
    if slope % 1 == intercept % 1 == 0 and max(-low, high, abs(slope), abs(intercept)) < 1 << 30:
        return values.astype(np.int32) * int(slope) + int(intercept), (low, high)
    return values * np.float64(slope) + intercept, (low, high)


def _is_ready_to_show(attributes: Attributes) -> bool:
    """C.8.7.1.1.2: such an angiogram's table leads back to X-ray intensity, for analysis only."""
    cine = attributes.text("SOPClassUID") in _X_RAY_CINE
    cine = cine or attributes.term("Modality") in ("XA", "RF")
    return cine and attributes.term("PixelIntensityRelationship") in ("LOG", "DISP")


def _padding(values: Pixels, encoding: Encoding, attributes: Attributes) -> Pixels | None:
    """C.7.5.1.1.2: the pixels that only fill the image out to a rectangle, by stored value."""
    prefix = {32: "Float", 64: "DoubleFloat"}[encoding.allocated] if encoding.floating else ""
    ends = attributes.numbers(f"{prefix}PixelPaddingValue", 1)
    if not ends:
        return None
    ends += attributes.numbers(f"{prefix}PixelPaddingRangeLimit", 1)
    if not encoding.floating:
        ends = [tables.as_input(end, encoding.span, attributes) for end in ends]
    below, above = values < min(ends), values > max(ends)
    padding = ~(below | above)
    # Padding must lie outside the image's own range. Blanking such a value would speckle tissue.
    if below.any() and above.any() and padding.any():
        attributes.warn("PixelPaddingValue lies among the image's values, so it is shown as one")
        return None
    return np.asarray(padding)


def _voi(attributes: Attributes, span: Span) -> Voi:
    """C.11.2: the first table, else the first window, else nothing."""
    stated = attributes.nearest("VOILUTSequence", "WindowCenter")
    try:
        if table := tables.table_in(stated, "VOILUTSequence", span):
            return Voi((0, table.white(attributes)), table.look_up)
    except Unreadable as fault:
        attributes.ignore(fault)
    try:
        return _window(stated)
    except Unreadable as fault:
        attributes.ignore(fault, "the file's window is not used")
        return Voi()


def _window(attributes: Attributes) -> Voi:
    """C.11.2.1.2 and C.11.2.1.3."""
    # Makers write a centre and a width of 0 for no window.
    if not any(attributes.exact("WindowCenter")[:1] + attributes.exact("WindowWidth")[:1]):
        return Voi()
    centre, width = attributes.required("WindowCenter")[0], attributes.required("WindowWidth")[0]
    low = centre - width / 2
    if width < 1e-30 or width < abs(centre) * 1e-12:
        raise Unreadable("WindowWidth")
    function = attributes.term("VOILUTFunction") or "LINEAR"
    if function == "SIGMOID":
        return Voi((0, 1), lambda x: (1 + np.tanh(2 * (x - np.float64(centre)) / width)) / 2)
    if function not in ("LINEAR", "LINEAR_EXACT"):
        attributes.ignore(Unreadable("VOILUTFunction"), "the window is linear")
    # LINEAR is defined only from a width of 1, where it is a threshold.
    exact = function == "LINEAR_EXACT" or width < 1
    return Voi((low, low + (width if exact else max(width - 1, 0.5))))


def _presentation(voi: Voi, attributes: Attributes, span: Span) -> Voi:
    """C.11.6: a table whose entries span the VOI's output. Inversion is in `is_inverted`."""
    try:
        table = tables.table_in(attributes, "PresentationLUTSequence", (0, 0xFFFF))
    except Unreadable as fault:
        attributes.ignore(fault)
        return voi
    if table is None:
        return voi
    low, high = voi.window or span
    if not 0 < high - low < np.inf:
        attributes.warn("PresentationLUTSequence has no window to span, so it is ignored")
        return voi

    def curve(values: Pixels) -> Pixels:
        fraction = ((voi.curve(values) if voi.curve else values) - np.float64(low)) / (high - low)
        return table.look_up(table.first + fraction * (len(table.entries) - 1))

    return Voi((0, table.white(attributes)), curve)
