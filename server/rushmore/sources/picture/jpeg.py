"""JPEG. The decoder gets only the segments that make the pixels, so no other can stop it."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError
from rushmore.sources.picture import colour, orientation, pillow
from rushmore.sources.picture.page import Notes, Page, Raster
from rushmore.sources.source import Kind

_START, _END = b"\xff\xd8", b"\xff\xd9"
_SCAN, _COMMENT = 0xDA, 0xFE
_APPLICATION = range(0xE0, 0xF0)
_HUFFMAN_FRAMES = (0xC0, 0xC1, 0xC2)
_PROGRESSIVE = 0xC2
# Any marker but a restart, which is part of a scan's data.
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_RESTART = re.compile(rb"\xff[\xd0-\xd7]")
# These two say which colour space the samples are in.
_COLOUR_HINTS = (b"JFIF\0", b"Adobe")
_HINT_SIZE = 12
_EXIF, _XMP, _PROFILE = b"Exif\0\0", b"http://ns.adobe.com/xap/1.0/\0", b"ICC_PROFILE\0"
_FILLER = bytes(range(1, 255))
_LAST_BLOCK = 32
_PADDING = bytes(16)
_TRUNCATED = "is truncated or damaged: part of the picture is missing; copy it again"


class _Segment(NamedTuple):
    marker: int
    body: bytes
    # The coded data after a scan's header.
    coded: bytes

    def __bytes__(self) -> bytes:
        head = bytes([0xFF, self.marker]) + (len(self.body) + 2).to_bytes(2)
        return head + self.body + self.coded


def pages(file: BinaryIO, notes: Notes) -> list[Page]:
    """One page. A camera's further images, after the end marker, are previews and depth maps."""
    segments, ended = _segments(file.read())
    exif, xmp = (next(_labelled(segments, label), None) for label in (_EXIF, _XMP))
    turn = orientation.from_exif(exif, xmp, notes)
    profile = _profile(segments, notes)
    segments = [segment for segment in segments if _makes_pixels(segment)]
    if any(s.marker in _HUFFMAN_FRAMES and s.body.startswith(b"\x0c") for s in segments):
        raise RushmoreError("is a 12-bit JPEG; give the DICOM file, or export it as PNG or TIFF")
    image = pillow.open_image(_file(segments), "JPEG")
    kind = Kind.GREY if image.mode == "L" else Kind.COLOUR

    def decode() -> Raster:
        return Raster(_whole(segments, ended, notes), None, profile)

    return [Page(kind, *image.size, decode, turn, lossy=True)]


def _segments(data: bytes) -> tuple[list[_Segment], bool]:
    """Also says whether the end marker is there."""
    segments = []
    found = _MARKER.search(data)
    while found and found[0] != _END:
        marker, start = found[0][1], found.end()
        end = start + max(2, int.from_bytes(data[start : start + 2]))
        if end > len(data):
            raise RushmoreError(_TRUNCATED)
        found = _MARKER.search(data, end)
        coded = data[end : found.start() if found else None] if marker == _SCAN else b""
        segments.append(_Segment(marker, data[start + 2 : end], coded.rstrip(b"\xff")))
    return segments, found is not None


def _makes_pixels(segment: _Segment) -> bool:
    if segment.marker in _APPLICATION:
        return segment.body.startswith(_COLOUR_HINTS) and len(segment.body) >= _HINT_SIZE
    return segment.marker != _COMMENT


def _labelled(segments: list[_Segment], label: bytes) -> Iterator[bytes]:
    for marker, body, _ in segments:
        if marker in _APPLICATION and body.startswith(label):
            yield body.removeprefix(label)


def _profile(segments: list[_Segment], notes: Notes) -> bytes | None:
    """Each piece begins with its number and the count."""
    pieces = sorted(set(_labelled(segments, _PROFILE)))
    if any(piece[1:2] != bytes([len(pieces) % 256]) for piece in pieces):
        notes.add(colour.UNUSABLE)
        return None
    return b"".join(piece[2:] for piece in pieces)


def _file(segments: list[_Segment], filler: bytes = b"") -> BinaryIO:
    return io.BytesIO(b"".join([_START, *map(bytes, segments), filler, _END]))


def _decode(segments: list[_Segment], filler: bytes = b"") -> Pixels:
    return np.atleast_3d(np.asarray(pillow.open_image(_file(segments, filler), "JPEG")))


def _whole(segments: list[_Segment], ended: bool, notes: Notes) -> Pixels:
    """libjpeg paints missing data grey, in silence. None is missing if more changes nothing."""
    frame = next((segment for segment in segments if segment.marker in _HUFFMAN_FRAMES), None)
    if not ended:
        if not (frame and _has_every_scan(frame, segments)):
            raise RushmoreError(_TRUNCATED)
        segments = [*segments[:-1], _without_padding(segments[-1])]
    samples = _decode(segments)
    # Arithmetic coding leaves out its last zeros, so that more data always changes it.
    if frame is None:
        return samples
    restarts = len(_RESTART.findall(segments[-1].coded))
    changed = samples != _decode(segments, _FILLER + bytes([0xFF, 0xD0 + restarts % 8]) + _FILLER)
    if changed.any():
        if not ended or changed[:-_LAST_BLOCK].any() or changed[:, :-_LAST_BLOCK].any():
            raise RushmoreError(_TRUNCATED)
        # Some encoders forget to write their last few bits.
        notes.add("Warning: its data ends early, so the pixels in one corner may be wrong.")
    return samples


def _without_padding(scan: _Segment) -> _Segment:
    """A copy that was broken off may be filled up with zeros, which would decode."""
    if not scan.coded.endswith(_PADDING):
        return scan
    coded = scan.coded.rstrip(b"\0")
    # In coded data, a zero follows each 0xFF.
    return scan._replace(coded=coded + b"\0" * coded.endswith(b"\xff"))


def _has_every_scan(frame: _Segment, segments: list[_Segment]) -> bool:
    """Whether the scans reach the last bit of all 64 coefficients of every component."""
    missing = {(component, n) for component in frame.body[6::3] for n in range(64)}
    for scan in (segment.body for segment in segments if segment.marker == _SCAN):
        first, last, bits = scan[-3:] if frame.marker == _PROGRESSIVE else (0, 63, 0)
        if bits & 0xF == 0:
            missing -= {(part, n) for part in scan[1:-3:2] for n in range(first, last + 1)}
    return not missing
