"""Opens a file that may be compressed."""

import bz2
import gzip
from pathlib import Path
from typing import BinaryIO, cast

from rushmore.errors import RushmoreError

_CHUNK = 1 << 20


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        start = file.read(132)
    # A DICOM file's first 128 bytes may be anything.
    return b"" if start[128:] == b"DICM" else start


def is_compressed(path: Path) -> bool:
    """Whether the file is gzip or bzip2, by its content."""
    return _start(path).startswith((b"\x1f\x8b", b"BZh"))


def open_stream(path: Path) -> BinaryIO:
    """The file's bytes, decompressed if need be."""
    if not is_compressed(path):
        return path.open("rb")
    opener = bz2.BZ2File if _start(path).startswith(b"BZh") else gzip.GzipFile
    return cast(BinaryIO, opener(path))


def expanded_size(path: Path, limit: int) -> int:
    """Reads a compressed file to its end, which is the only place where its checksum is."""
    if not is_compressed(path):
        return path.stat().st_size
    size = 0
    with open_stream(path) as stream:
        while chunk := stream.read(_CHUNK):
            size += len(chunk)
            if size > limit:
                raise RushmoreError(f"expands to over {limit >> 20:,} MiB; decompress it first")
    return size
