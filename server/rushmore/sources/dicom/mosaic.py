"""Siemens mosaics, in which one image holds a volume's slices side by side."""

import math
import warnings
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from rushmore.sources.dicom.attributes import Attributes
from rushmore.sources.dicom.pixel_data import Compressed, Native, Stored

_SLICE_COUNT = 0x0019100A


class Mosaic:
    """Gives each slice as a frame."""

    def __init__(self, whole: Native | Compressed, count: int, normal: list[float]) -> None:
        self._whole, self.count, self._normal = whole, count, normal
        self._side = math.isqrt(count - 1) + 1
        width, height = whole.encoding.width // self._side, whole.encoding.height // self._side
        self.encoding = replace(whole.encoding, width=width, height=height)
        self._decoded: Stored | None = None

    def read(self, file: BinaryIO, frame: int) -> Stored:
        """One slice."""
        self._decoded = self._decoded or self._whole.read(file, 0)
        (row, column), form = divmod(frame, self._side), self.encoding
        words = self._decoded.words[row * form.height :, column * form.width :]
        return Stored(words[: form.height, : form.width].copy(), form)

    def position(self, header: Attributes, frame: int) -> tuple[float, ...]:
        """The header's is that of a slice as large as the mosaic, with the first one's centre."""
        corner = header.numbers("ImagePositionPatient", 3)
        axes, sizes = (
            header.numbers("ImageOrientationPatient", 6),
            header.numbers("PixelSpacing", 2),
        )
        gap = header.number("SpacingBetweenSlices") or header.number("SliceThickness")
        # Without the normal, the slices could run either way.
        if not (corner and axes and sizes and gap and self._normal):
            return ()
        across = np.array(axes[:3]) * sizes[1] * self.encoding.width
        down = np.array(axes[3:]) * sizes[0] * self.encoding.height
        inset = (across + down) * (self._side - 1) / 2
        return tuple(map(float, corner + inset + np.array(self._normal) * gap * frame))


def split(whole: Native | Compressed, header: Attributes) -> Native | Compressed | Mosaic:
    """Any other image stays as it is."""
    if "MOSAIC" not in header.term("ImageType").split("\\") or whole.count != 1:
        return whole
    count, normal = _private_header(header)
    if not count:
        octets = header.octets(_SLICE_COUNT)
        count = int(octets.view("<u2")[0]) if octets.size == 2 else 0
    side = math.isqrt(max(count, 1) - 1) + 1
    if count < 1 or whole.encoding.width % side or whole.encoding.height % side:
        header.warn("it is a mosaic that does not say how many slices it has, so it stays whole")
        return whole
    return Mosaic(whole, count, normal)


def _private_header(header: Attributes) -> tuple[int, list[float]]:
    """The count and the normal in Siemens's own header, which anonymisers often remove."""
    with warnings.catch_warnings(action="ignore"):
        from nibabel.nicom import csareader
    try:
        csa = csareader.get_csa_header(header.layers[0])  # type: ignore[no-untyped-call]
        count = int(csareader.get_n_mosaic(csa))  # type: ignore[no-untyped-call]
        normal = csareader.get_slice_normal(csa)  # type: ignore[no-untyped-call]
    # It fails in many ways.
    except Exception:
        return 0, []
    return count, [] if normal is None else list(map(float, normal))
