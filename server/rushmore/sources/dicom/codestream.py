"""Checks a compressed frame's own header, because decoders allocate whatever it claims."""

import struct

from rushmore.errors import RushmoreError

_JP2_SIGNATURE = b"\0\0\0\x0cjP  "
_J2K_START = b"\xff\x4f\xff\x51"
_JPEG_START = b"\xff\xd8"
# SOF0 to SOF15, which DHT, JPG and DAC interrupt, and JPEG-LS's SOF55.
_JPEG_FRAME_MARKERS = {*range(0xC0, 0xD0), 0xF7} - {0xC4, 0xC8, 0xCC}
_MAX_COMPONENTS = 4


def check(codestream: bytes, width: int, height: int) -> None:
    """Takes JPEG, JPEG-LS or JPEG 2000."""
    try:
        claim = _jpeg(codestream) if codestream.startswith(_JPEG_START) else _j2k(codestream)
    except (struct.error, IndexError, ValueError):
        raise RushmoreError("has a compressed frame with a damaged header; copy it again") from None
    if claim[:2] != (width, height) or claim[2] > _MAX_COMPONENTS:
        raise RushmoreError(
            "is damaged: a compressed frame claims {}x{}x{}".format(*claim)
            + f" in an image of {width}x{height}; export it again"
        )


def _jpeg(data: bytes) -> tuple[int, int, int]:
    at = len(_JPEG_START)
    while (marker := data[at + 1]) not in _JPEG_FRAME_MARKERS:
        at += 1 if marker == 0xFF else 2 + struct.unpack_from(">H", data, at + 2)[0]
    height, width, components = struct.unpack_from(">HHB", data, at + 5)
    return width, height, components


def _j2k(data: bytes) -> tuple[int, int, int]:
    at = _past_boxes(data) if data.startswith(_JP2_SIGNATURE) else 0
    if not data.startswith(_J2K_START, at):
        raise ValueError
    right, bottom, left, top, components = struct.unpack_from(">4I16xH", data, at + 8)
    return right - left, bottom - top, components


def _past_boxes(data: bytes) -> int:
    at = 0
    while data[at + 4 : at + 8] != b"jp2c":
        (length,) = struct.unpack_from(">I", data, at)
        if length < 8:
            raise ValueError
        at += length
    return at + 8
