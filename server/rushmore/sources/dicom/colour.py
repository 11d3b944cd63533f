"""Turns colour images, palettes and supplemental palettes into 8-bit RGB."""

import numpy as np

from rushmore.content.pixels import Pixels
from rushmore.sources.dicom import tables
from rushmore.sources.dicom.attributes import Attributes
from rushmore.sources.dicom.encoding import GREY, PALETTE, Encoding

# PS3.3 C.7.6.3.1.2. A row for each of Y, CB and CR.
_YBR_TO_RGB = np.array([[1, 1, 1], [0, -0.344136, 1.772], [1.402, -0.714136, 0]], np.float32)
# Where each of those is zero, and how many of 255 levels it spans.
_FULL = (0, 128, 128), (255, 255, 255)
_PARTIAL = (16, 128, 128), (219, 224, 224)
# YBR_ICT and YBR_RCT are not here: they exist only inside JPEG 2000, whose decoder undoes them.
_YBR_RANGES = {"YBR_FULL": _FULL, "YBR_FULL_422": _FULL, "YBR_PARTIAL_422": _PARTIAL}


def rgb(values: Pixels, encoding: Encoding, attributes: Attributes) -> Pixels:
    """Takes the stored values of any image that is not grey."""
    if encoding.photometric == PALETTE:
        return tables.palette_in(attributes, encoding.span).look_up(values)
    if encoding.photometric in _YBR_RANGES:
        zeros, spans = np.array(_YBR_RANGES[encoding.photometric], np.float32)
        ybr = (values * np.float32(2.0 ** (8 - encoding.bits)) - zeros) * (255 / spans)
        return np.asarray(np.rint(ybr @ _YBR_TO_RGB).clip(0, 255), np.uint8)
    if encoding.bits < 8:
        return np.asarray(np.rint(values * (255 / encoding.span[1])), np.uint8)
    return np.asarray(values >> (encoding.bits - 8), np.uint8)


def has_supplement(encoding: Encoding, attributes: Attributes) -> bool:
    """C.8.16.2.1.1.1: whether a grey image, or one frame of it, shows its top values in colour."""
    if encoding.photometric not in GREY or tables.PALETTE_DESCRIPTOR not in attributes:
        return False
    presentation = attributes.term("PixelPresentation")
    if presentation not in ("COLOR", "MIXED", "MONOCHROME"):
        attributes.warn("the image is grey, and its palette is not a supplemental one to apply")
    return presentation in ("COLOR", "MIXED")


def supplement(
    values: Pixels, encoding: Encoding, attributes: Attributes
) -> tuple[Pixels, Pixels] | None:
    """Which pixels of a grey frame are in colour, and their colours."""
    if not has_supplement(encoding, attributes):
        return None
    palette = tables.palette_in(attributes, encoding.span)
    coloured = values >= palette.first
    return coloured, palette.look_up(values[coloured])
