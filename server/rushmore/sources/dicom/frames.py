"""From a frame's stored values to what the DICOM standard says that they mean."""

from functools import partial

import numpy as np
from pydicom.dataset import Dataset
from pydicom.pixels.processing import apply_color_lut, apply_modality_lut, apply_voi

from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError
from rushmore.sources.dicom.file import number, numbers
from rushmore.sources.source import Frame, Kind, Span

_SPACINGS = ("PixelSpacing", "ImagerPixelSpacing", "NominalScannedPixelSpacing", "PixelAspectRatio")


def kind(attributes: Dataset) -> Kind:
    photometric = attributes.PhotometricInterpretation
    if photometric in ("MONOCHROME1", "MONOCHROME2"):
        return Kind.MEASURED
    if photometric in ("RGB", "PALETTE COLOR", "YBR_FULL", "YBR_FULL_422", "YBR_ICT", "YBR_RCT"):
        return Kind.COLOUR
    raise RushmoreError(f"has the unsupported colour model {photometric!r}; export it as RGB")


def is_inverted(attributes: Dataset) -> bool:
    """Where a file has both of these, they are two statements of one inversion."""
    return bool(
        attributes.PhotometricInterpretation == "MONOCHROME1"
        or attributes.get("PresentationLUTShape") == "INVERSE"
    )


def aspect(attributes: Dataset) -> float:
    for keyword in _SPACINGS:
        match numbers(attributes, keyword):
            case [down, across] if down > 0 and across > 0:
                return down / across
    return 1.0


def interpret(stored: Pixels, attributes: Dataset, index: int) -> Frame:
    duration_us = _duration_us(attributes, index)
    if kind(attributes) is Kind.COLOUR:
        return Frame(_colour(stored, attributes), duration_us)
    values = _modality_values(stored, attributes)
    if table := attributes.get("VOILUTSequence"):
        white = (1 << table[0].LUTDescriptor[2]) - 1
        return Frame(values, duration_us, (0, white), partial(_look_up, attributes))
    centre, width = numbers(attributes, "WindowCenter"), number(attributes, "WindowWidth")
    if not centre or width <= 0:
        return Frame(values, duration_us)
    function = str(attributes.get("VOILUTFunction") or "LINEAR").upper()
    if function == "SIGMOID":
        return Frame(values, duration_us, (0, 1), partial(_sigmoid, centre[0], width))
    return Frame(values, duration_us, _linear_window(centre[0], width, function))


def _modality_values(stored: Pixels, attributes: Dataset) -> Pixels:
    if attributes.get("ModalityLUTSequence"):
        return apply_modality_lut(stored.astype(np.int64), attributes)
    slope = number(attributes, "RescaleSlope") or 1
    intercept = number(attributes, "RescaleIntercept")
    return stored if (slope, intercept) == (1, 0) else stored * np.float64(slope) + intercept


def _linear_window(centre: float, width: float, function: str) -> Span:
    """PS3.3 C.11.2.1.2. LINEAR is defined only from a width of 1, where it is a threshold."""
    low = centre - width / 2
    if function == "LINEAR_EXACT" or width < 1:
        return low, low + width
    return low, low + max(width - 1, 0.5)


def _look_up(attributes: Dataset, values: Pixels) -> Pixels:
    return apply_voi(np.rint(values).astype(np.int64), attributes)


def _sigmoid(centre: float, width: float, values: Pixels) -> Pixels:
    return np.asarray((1 + np.tanh(2 * (values - np.float64(centre)) / width)) / 2)


def _colour(stored: Pixels, attributes: Dataset) -> Pixels:
    if attributes.PhotometricInterpretation == "PALETTE COLOR":
        stored = apply_color_lut(stored, attributes)[..., :3]
        bits = 8 * stored.itemsize
        if bits > 8 and _palette_is_8_bit(attributes):
            bits = 8
    else:
        bits = int(attributes.BitsStored)
    return np.asarray(stored >> max(bits - 8, 0), np.uint8)


def _palette_is_8_bit(attributes: Dataset) -> bool:
    """Some makers put 8-bit entries in 16-bit words."""
    every_index = np.arange(1 << min(int(attributes.BitsStored), 16), dtype=np.uint16)
    return bool(apply_color_lut(every_index, attributes).max() < 256)


def _duration_us(attributes: Dataset, index: int) -> int | None:
    # Each entry of the vector is the time since the frame before.
    steps = attributes.get("FrameTimeVector")
    if steps and not isinstance(steps, float | str):
        milliseconds = float(steps[min(index + 1, len(steps) - 1)])
    else:
        milliseconds = number(attributes, "FrameTime")
    if milliseconds > 0:
        return round(milliseconds * 1000)
    rate = number(attributes, "RecommendedDisplayFrameRate") or number(attributes, "CineRate")
    return round(1e6 / rate) if rate > 0 else None
