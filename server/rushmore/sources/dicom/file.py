"""One DICOM file: its attributes and its decoded frames."""

import math
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import pydicom
from pydicom import filereader, uid
from pydicom.dataset import Dataset, FileDataset
from pydicom.encaps import generate_frames
from pydicom.multival import MultiValue
from pydicom.pixels.utils import get_expected_length, iter_pixels, pixel_array

from rushmore.content.header import MAX_FRAMES
from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError
from rushmore.sources import stream
from rushmore.sources.dicom import codestream
from rushmore.sources.source import check_size

# For the rare encodings that can only be read whole.
MAX_EXPANDED_SIZE = 1 << 30

_ITEM_HEADER_SIZE = 8
_CODESTREAM_SYNTAXES = {
    *uid.JPEGTransferSyntaxes,
    *uid.JPEGLSTransferSyntaxes,
    *uid.JPEG2000TransferSyntaxes,
}
_FUNCTIONAL_GROUPS = (
    "FrameContentSequence",
    "FrameVOILUTSequence",
    "PixelMeasuresSequence",
    "PixelValueTransformationSequence",
    "PlaneOrientationSequence",
    "PlanePositionSequence",
)
_BY_ENCODING: dict[tuple[bool | None, bool | None], uid.UID] = {
    (True, True): uid.ImplicitVRLittleEndian,
    (False, True): uid.ExplicitVRLittleEndian,
    (False, False): uid.ExplicitVRBigEndian,
}


def numbers(attributes: Dataset, keyword: str) -> list[float]:
    """An optional attribute's values; none if it is absent, empty or not numbers."""
    try:
        value = attributes.get(keyword)
        values = [float(v) for v in (value if isinstance(value, MultiValue | list) else [value])]
    except (TypeError, ValueError):
        return []
    return values if all(map(math.isfinite, values)) else []


def number(attributes: Dataset, keyword: str, default: float = 0) -> float:
    return (numbers(attributes, keyword) or [default])[0]


class DicomFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        size = stream.expanded_size(path, MAX_EXPANDED_SIZE)
        with stream.open_stream(path) as file:
            self._deflated = _check_deflated(file)
            file.seek(0)
            self.header = _read(file, stop_before_pixels=not self._deflated)
            self._pixel_offset = file.tell()
        self._pixel_bytes = len(self.header.get("PixelData") or b"") or size - self._pixel_offset
        self.has_pixels = self._pixel_bytes > 0
        self._codestreams_checked = False

    @property
    def should_have_pixels(self) -> bool:
        classes = (
            self.header.get("SOPClassUID"),
            self.header.file_meta.get("MediaStorageSOPClassUID"),
        )
        is_image = any("Image Storage" in uid.UID(str(stated or "")).name for stated in classes)
        return is_image or not self.header

    def check(self) -> None:
        if not self.has_pixels:
            raise RushmoreError(self._why_no_pixels())
        for keyword in ("Rows", "Columns", "BitsAllocated", "PhotometricInterpretation"):
            if not self.header.get(keyword):
                raise RushmoreError(f"is damaged: it has pixels but no {keyword}; export it again")
        check_size(self.header.Columns, self.header.Rows)
        if not 1 <= self.frame_count <= MAX_FRAMES:
            raise RushmoreError(f"claims {self.frame_count:,} frames; the limit is {MAX_FRAMES:,}")
        if self.header.file_meta.TransferSyntaxUID in uid.MPEGTransferSyntaxes:
            raise RushmoreError("holds MPEG or HEVC video; export it as uncompressed frames")
        if self._pixel_bytes < self._least_pixel_bytes():
            raise RushmoreError("is truncated: part of its pixel data is missing; copy it again")

    def _least_pixel_bytes(self) -> int:
        if self.header.file_meta.TransferSyntaxUID in uid.UncompressedTransferSyntaxes:
            return get_expected_length(self.header)
        return self.frame_count * _ITEM_HEADER_SIZE

    def _why_no_pixels(self) -> str:
        if "DirectoryRecordSequence" in self.header:
            return "is a DICOMDIR index, with no image; give the folder that holds it"
        if self.should_have_pixels:
            return "is truncated or stripped: it has no pixel data; copy or export it again"
        return "is DICOM with no image in it, such as a report, a plan or a waveform; give an image"

    @property
    def frame_count(self) -> int:
        return int(self.header.get("NumberOfFrames") or 1)

    def attributes(self, frame: int) -> Dataset:
        """The header, overlaid with what an enhanced file says of one frame."""
        shared = self.header.get("SharedFunctionalGroupsSequence") or []
        own = self.header.get("PerFrameFunctionalGroupsSequence") or []
        if not shared and not own:
            return self.header
        merged = Dataset(dict(self.header.items()))
        merged.file_meta = self.header.file_meta
        for groups in [*shared[:1], *own[frame : frame + 1]]:
            for keyword in _FUNCTIONAL_GROUPS:
                for item in (groups.get(keyword) or [])[:1]:
                    for element in item:
                        merged.add(element)
        return merged

    def decode(self, frames: Sequence[int]) -> Iterator[Pixels]:
        """Stored values, but for YBR, which pydicom turns into RGB."""
        with stream.open_stream(self.path) as file:
            if self.header.file_meta.TransferSyntaxUID in _CODESTREAM_SYNTAXES:
                self._check_codestreams(file)
                file.seek(0)
            if self._can_stream():
                # Compressed frames with no table of offsets are quick to reach only in order.
                whole = list(frames) == list(range(self.frame_count))
                yield from iter_pixels(file, indices=None if whole else frames)
            else:
                dataset = self.header if self._deflated else _read(file, stop_before_pixels=False)
                yield from (pixel_array(dataset, index=frame) for frame in frames)

    def _check_codestreams(self, file: BinaryIO) -> None:
        if self._codestreams_checked:
            return
        file.seek(self._pixel_offset)
        has_vr = file.read(8)[4:6].isalpha()
        file.read(4 if has_vr else 0)
        for frame in generate_frames(file, number_of_frames=self.frame_count):
            codestream.check(frame, self.header.Columns, self.header.Rows)
        self._codestreams_checked = True

    def _can_stream(self) -> bool:
        """pydicom needs a well-formed file of whole little-endian bytes, and seeks in it."""
        return (
            self.frame_count > 1
            and not self._deflated
            and not stream.is_compressed(self.path)
            and self.header.preamble is not None
            and self.header.BitsAllocated > 1
            and self.header.file_meta.TransferSyntaxUID != uid.ExplicitVRBigEndian
        )


def _read(file: BinaryIO, *, stop_before_pixels: bool) -> FileDataset:
    dataset = pydicom.dcmread(file, force=True, stop_before_pixels=stop_before_pixels)
    if not dataset.file_meta.get("TransferSyntaxUID"):
        dataset.file_meta.TransferSyntaxUID = _BY_ENCODING[dataset.original_encoding]
    return dataset


def _check_deflated(file: BinaryIO) -> bool:
    """pydicom inflates such a file whole, so its size is measured first."""
    filereader.read_preamble(file, force=True)
    meta = filereader.read_dataset(file, False, True, stop_when=lambda tag, *_: tag.group != 2)
    if meta.get("TransferSyntaxUID") != uid.DeflatedExplicitVRLittleEndian:
        return False
    inflater, size = zlib.decompressobj(-zlib.MAX_WBITS), 0
    while not inflater.eof and (chunk := file.read(16384)):
        size += len(inflater.decompress(chunk))
        if size > MAX_EXPANDED_SIZE:
            raise RushmoreError(
                f"inflates to over {MAX_EXPANDED_SIZE >> 20:,} MiB; export it uncompressed"
            )
    return True
