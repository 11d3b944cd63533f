"""One DICOM file: its attributes and its stored frames."""

import io
import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import pydicom
from pydicom import filereader, uid

from rushmore.errors import RushmoreError
from rushmore.sources import stream
from rushmore.sources.dicom import mosaic, pixel_data
from rushmore.sources.dicom.attributes import Attributes
from rushmore.sources.dicom.pixel_data import Compressed, Native, Stored

# For the rare encodings that can only be read whole.
MAX_EXPANDED_SIZE = 1 << 30


class DicomFile:
    """Making one reads the header and no pixels."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._expanded = _expanded(path)
        with self._open() as file:
            dataset, deflated = _read_header(file)
            header_end = file.tell()
        if deflated and dataset.buffer:
            header_end = dataset.buffer.tell()
            dataset.buffer.seek(0)
            self._expanded = dataset.buffer.read(-1)
        implicit_vr, little_endian = map(bool, dataset.original_encoding)
        self.header = Attributes((dataset, dataset.file_meta), {}, implicit_vr, little_endian)
        with self._open() as file:
            size = file.seek(0, io.SEEK_END)
            file.seek(header_end)
            self._element = pixel_data.find_element(file, little_endian, size)

    @property
    def is_image(self) -> bool:
        """Whether it has pixels, or may have lost them. Only a file that says so is no image."""
        if self._element or "BitsAllocated" in self.header:
            return True
        keywords = "SOPClassUID", "MediaStorageSOPClassUID"
        classes = [uid.UID(self.header.text(keyword)) for keyword in keywords]
        if any("Image Storage" in stated.name for stated in classes):
            return True
        # A maker's own class has no name, but a header that is whole goes on to its series.
        named = any(stated.type == "SOP Class" for stated in classes)
        return not named and "SeriesInstanceUID" not in self.header

    @cached_property
    def pixels(self) -> Native | Compressed | mosaic.Mosaic:
        """The frames' number and form. It refuses a file whose frames are not all there."""
        if self._element is None:
            raise RushmoreError(self._why_no_pixels())
        syntax = self.header.text("TransferSyntaxUID")
        compressed = bool(syntax) and syntax not in uid.UncompressedTransferSyntaxes
        with self._open() as file:
            frames = pixel_data.open_frames(file, self._element, self.header, compressed)
        return mosaic.split(frames, self.header)

    @property
    def is_video(self) -> bool:
        """Whether its pixel data is one stream of MPEG or HEVC."""
        return self.header.text("TransferSyntaxUID") in uid.MPEGTransferSyntaxes

    @property
    def is_pdf(self) -> bool:
        """Whether it wraps a PDF."""
        return self.header.term("MIMETypeOfEncapsulatedDocument") == "APPLICATION/PDF"

    @property
    def is_index(self) -> bool:
        """Whether it is a DICOMDIR."""
        return "DirectoryRecordSequence" in self.header

    def wrapped(self) -> BinaryIO:
        """Its video or its PDF."""
        if self.is_pdf:
            return io.BytesIO(self.header.octets("EncapsulatedDocument").tobytes())
        if self._element is None:
            raise RushmoreError(self._why_no_pixels())
        with self._open() as file:
            return io.BytesIO(pixel_data.read_stream(file, self._element))

    def read(self, frames: Iterable[int]) -> Iterator[Stored]:
        """Those frames, one at a time."""
        with self._open() as file:
            yield from (self.pixels.read(file, frame) for frame in frames)

    def _open(self) -> BinaryIO:
        return self.path.open("rb") if self._expanded is None else io.BytesIO(self._expanded)

    def _why_no_pixels(self) -> str:
        if self.is_image:
            return "is truncated or stripped: it has no pixel data; copy or export it again"
        return "is DICOM with no image in it, such as a report, a plan or a waveform; give an image"


def _expanded(path: Path) -> bytes | None:
    """Frames are read in any order, and each seek back would expand the file again."""
    if not stream.is_compressed(path):
        return None
    size = stream.expanded_size(path, MAX_EXPANDED_SIZE)
    with stream.open_stream(path) as file:
        return file.read(size)


def _read_header(file: BinaryIO) -> tuple[pydicom.FileDataset, bool]:
    """And whether the file is deflated."""
    try:
        deflated = _check_deflated(file)
        file.seek(0)
        return pydicom.dcmread(file, force=True, stop_before_pixels=True), deflated
    except (RushmoreError, MemoryError):
        raise
    # pydicom fails in many ways, and its messages quote the header, which names the patient.
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise RushmoreError("is damaged: its header cannot be read; copy it again") from None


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
