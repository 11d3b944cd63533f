"""Builds picture files byte by byte, where a library would refuse to write the fault."""

import io
import struct
import zlib
from pathlib import Path

import imagecodecs
import numpy as np
import tifffile
from PIL import Image

ORIENTATION = 274


def encoded(samples: np.ndarray, kind: str, **options) -> bytes:
    file = io.BytesIO()
    Image.fromarray(samples).save(file, kind, **options)
    return file.getvalue()


def written(data: bytes) -> Path:
    Path("picture").write_bytes(data)
    return Path("picture")


def chunk(name: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + name + body + zlib.crc32(name + body).to_bytes(4)


def png(samples: np.ndarray, *chunks: bytes) -> bytes:
    """The chunks go straight after the header."""
    plain = bytes(imagecodecs.png_encode(np.ascontiguousarray(samples)))
    return b"".join([plain[:33], *chunks, plain[33:]])


def segment(marker: int, body: bytes) -> bytes:
    return bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body


def exif(*entries: tuple[int, int, int, int]) -> bytes:
    """Each entry is a tag, a type, a count, and a value or its offset."""
    packed = b"".join(struct.pack("<HHII", *entry) for entry in entries)
    return b"II*\0" + struct.pack("<IH", 8, len(entries)) + packed + bytes(4)


def tiff(samples: np.ndarray, **options) -> bytes:
    file = io.BytesIO()
    tifffile.imwrite(file, samples, **options)
    return file.getvalue()


def with_entry(data: bytes, tag: int, *, kind=None, count=None, value=None) -> bytes:
    """Changes fields of one entry, in the first directory of a little-endian TIFF."""
    with tifffile.TiffFile(io.BytesIO(data)) as file:
        place = file.pages.first.tags[tag].offset
    changed = bytearray(data)
    for layout, offset, new in (("<H", 2, kind), ("<I", 4, count), ("<I", 8, value)):
        if new is not None:
            struct.pack_into(layout, changed, place + offset, new)
    return bytes(changed)
