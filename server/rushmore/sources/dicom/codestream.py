"""One compressed frame: what its own header says, and its samples."""

import struct
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import imagecodecs
import numpy as np

from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError

SIGNATURE_SIZE = 8

_JP2_SIGNATURE = b"\0\0\0\x0cjP  "
_J2K_START = b"\xff\x4f\xff\x51"
_J2K_CODING_STYLE = 0x52
_JPEG_START, _JPEG_END = b"\xff\xd8\xff", b"\xff\xd9"
_JFIF, _ADOBE, _SCAN, _LS_FRAME = 0xE0, 0xEE, 0xDA, 0xF7
# SOF0 to SOF15, which DHT, JPG and DAC interrupt, and JPEG-LS's SOF55.
_FRAME_MARKERS = {*range(0xC0, 0xD0), _LS_FRAME} - {0xC4, 0xC8, 0xCC}
_LOSSLESS_MARKERS = {0xC3, 0xC7, 0xCB, 0xCF}
_RLE_HEADER_SIZE = 64
_RLE_STARTS = tuple(struct.pack("<II", segments, _RLE_HEADER_SIZE) for segments in range(1, 16))
_FILLER = b"\xa5\x5a\x3c" * 32


class Codec(Enum):
    """The families of JPEG that a frame may be in."""

    JPEG = auto()
    JPEG_LS = auto()
    JPEG_2000 = auto()


@dataclass(frozen=True)
class Claim:
    """What a frame says of itself. Decoders allocate by it, so it is checked first."""

    codec: Codec
    width: int
    height: int
    samples: int
    bits: int
    # The samples are the file's words bit for bit, so the header says which bits count.
    verbatim: bool = False
    signed: bool = False
    # Of the decoded samples, where the frame settles it.
    photometric: str | None = None


def is_start(data: bytes) -> bool:
    """Whether a frame of any kind begins so. The transfer syntax is not trusted for that."""
    return data.startswith((_JPEG_START, _J2K_START, _JP2_SIGNATURE)) or is_rle(data)


def is_rle(data: bytes) -> bool:
    """RLE has no header to speak of, so it has no claim."""
    return data.startswith(_RLE_STARTS)


def claim_of(data: bytes) -> Claim:
    """Takes JPEG, JPEG-LS or JPEG 2000."""
    try:
        return _jpeg_claim(data) if data.startswith(_JPEG_START) else _j2k_claim(_unboxed(data))
    except (struct.error, LookupError, ValueError):
        raise RushmoreError("has a compressed frame with a damaged header; copy it again") from None


def decode(data: bytes, claim: Claim) -> Pixels:
    """Rows of pixels, whose samples lie together however the frame keeps them."""
    if claim.codec is Codec.JPEG_2000:
        return imagecodecs.jpeg2k_decode(_unboxed(data), planar=False)
    # Some makers leave out the last marker, and some pad after it.
    end = data.rfind(_JPEG_END, _jpeg_segments(data)[1])
    body = data if end < 0 else data[:end]
    if claim.codec is Codec.JPEG_LS:
        return imagecodecs.jpegls_decode(body + _JPEG_END)
    samples = _decode_jpeg(body, claim)
    # libjpeg makes up mid-grey for data that is missing. Only a cut frame reads on into filler.
    suspect = end < 0 or samples.flat[-1] == 1 << (claim.bits - 1)
    if suspect and not np.array_equal(samples, _decode_jpeg(body.rstrip(b"\xff") + _FILLER, claim)):
        raise RushmoreError("is truncated: part of a JPEG frame is missing; copy it again")
    return samples


def decode_rle(data: bytes, width: int, height: int, samples: int, bits: int) -> Pixels:
    """PS3.5 G: a run-length coded plane for each byte of each sample, high byte first."""
    count, *offsets = struct.unpack_from("<16I", data)
    if count % samples or count // samples > -(-bits // 8):
        raise RushmoreError(
            f"is damaged: an RLE frame has {count} bytes a pixel, which does not fit its"
            " SamplesPerPixel and BitsAllocated; export it again"
        )
    segments = (data[start:end] for start, end in pairwise([*offsets[:count], len(data)]))
    planes = [imagecodecs.packbits_decode(segment) for segment in segments]
    # A plane may be padded to an even length.
    size = width * height
    if any(not size <= len(plane) <= size + 1 for plane in planes):
        raise RushmoreError(f"is damaged: an RLE frame is not {width}x{height}; copy it again")
    octets = np.stack([np.frombuffer(plane, np.uint8, size) for plane in planes], axis=-1)
    return octets.view(f">u{count // samples}").astype(f"u{count // samples}")


def _decode_jpeg(body: bytes, claim: Claim) -> Pixels:
    # With the same space on both sides, libjpeg converts nothing by its own guess.
    space = "RGB" if claim.samples == 3 else None
    return imagecodecs.jpeg8_decode(body + _JPEG_END, colorspace=space, outcolorspace=space)


def _jpeg_segments(data: bytes) -> tuple[dict[int, bytes], int]:
    """The first segment of each kind, up to the first scan, and where that scan's data begins."""
    segments: dict[int, bytes] = {}
    at = 2
    while _SCAN not in segments:
        at = data.index(0xFF, at)
        if (marker := data[at + 1]) == 0xFF:
            at += 1
            continue
        (length,) = struct.unpack_from(">H", data, at + 2)
        segments.setdefault(marker, data[at + 4 : at + 2 + length])
        at += 2 + length
    return segments, at


def _jpeg_claim(data: bytes) -> Claim:
    segments, _ = _jpeg_segments(data)
    [marker] = _FRAME_MARKERS & segments.keys()
    bits, height, width, samples = struct.unpack_from(">BHHB", segments[marker])
    if marker == _LS_FRAME:
        allowed_error = segments[_SCAN][-3]
        return Claim(Codec.JPEG_LS, width, height, samples, bits, verbatim=not allowed_error)
    if marker in _LOSSLESS_MARKERS:
        return Claim(Codec.JPEG, width, height, samples, bits, verbatim=True)
    colours = _jpeg_colours(segments, segments[marker][6:]) if samples == 3 else None
    return Claim(Codec.JPEG, width, height, samples, bits, photometric=colours)


def _jpeg_colours(segments: dict[int, bytes], components: bytes) -> str | None:
    names, samplings = components[0::3], components[1::3]
    adobe = segments.get(_ADOBE, b"")
    if adobe.startswith(b"Adobe") and (transform := adobe[11:12]):
        return "YBR_FULL" if transform[0] else "RGB"
    if names.upper() == b"RGB":
        return "RGB"
    if segments.get(_JFIF, b"").startswith(b"JFIF") or len(set(samplings)) > 1:
        return "YBR_FULL"
    return None


def _j2k_claim(data: bytes) -> Claim:
    if not data.startswith(_J2K_START):
        raise ValueError
    right, bottom, left, top, samples, depth = struct.unpack_from(">4I16xHB", data, 8)
    subsampled = any(step > 1 for step in data[43 : 42 + 3 * samples : 3])
    at = 2
    while data[at + 1] != _J2K_CODING_STYLE:
        at += 2 + struct.unpack_from(">H", data, at + 2)[0]
    # The decoder turns both of these into RGB.
    colours = "RGB" if samples == 3 and (data[at + 8] or subsampled) else None
    size = right - left, bottom - top, samples, (depth & 0x7F) + 1
    return Claim(Codec.JPEG_2000, *size, signed=depth >= 0x80, photometric=colours)


def _unboxed(data: bytes) -> bytes:
    """DICOM forbids the JP2 file format's boxes around a frame, but some makers keep them."""
    if not data.startswith(_JP2_SIGNATURE):
        return data
    at = 0
    while data[at + 4 : at + 8] != b"jp2c":
        (length,) = struct.unpack_from(">I", data, at)
        if length < 8:
            raise ValueError
        at += length
    return data[at + 8 :]
