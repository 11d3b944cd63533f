"""Tells a file's type by its content."""

import re
from pathlib import Path

from rushmore.errors import RushmoreError
from rushmore.sources.source import decoding
from rushmore.sources.stream import is_compressed, open_stream

DICOM, NIFTI, PICTURE = "DICOM", "NIfTI", "picture"

_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|BM|RIFF....WEBP|GIF8", re.DOTALL)
# With no preamble, a data set begins with one of the first elements of group 2 or 8.
_BARE_DICOM = re.compile(rb"[\x02\x08]\0[\0-\x20]\0|\0\x08\0[\0-\x20][A-Z]{2}")
_OTHERS = {
    rb"RMSC": "is already sealed; give the original image",
    rb"PK\x03\x04|.{257}ustar": "is an archive; unpack it, and give the file or folder inside",
    rb"%PDF": "is a PDF; export the page as PNG",
    rb"....ftyp": "is HEIF, AVIF or a video; export it as JPEG, PNG or GIF",
}


def kind_of(path: Path) -> str:
    """DICOM, NIFTI or PICTURE. Any other file is refused."""
    if path.exists() and not path.is_file():
        raise RushmoreError("is not an ordinary file; save the image to a file first")
    start = _start(path)
    if is_dicom(start):
        return DICOM
    if is_nifti(start):
        return NIFTI
    if _PICTURE.match(start) and not is_compressed(path):
        return PICTURE
    if (header := sibling(path, ".img", ".hdr")) and is_nifti(_start(header)):
        return NIFTI
    raise RushmoreError(_why_not(start))


def is_dicom(start: bytes) -> bool:
    """Whether a file that starts so is DICOM, with or without its preamble."""
    return start[128:132] == b"DICM" or bool(_BARE_DICOM.match(start))


def is_nifti(start: bytes) -> bool:
    """Whether a file that starts so is NIfTI-1 or NIfTI-2."""
    return start[344:348] in (b"n+1\0", b"ni1\0") or start[4:8] in (b"n+2\0", b"ni2\0")


def sibling(path: Path, suffix: str, other: str) -> Path | None:
    """The other half of a pair of files, either of which may be compressed."""
    match = re.fullmatch(rf"(.*){re.escape(suffix)}(\.gz|\.bz2)?", path.name, re.IGNORECASE)
    if not match:
        return None
    names = (match[1] + s + end for s in (other, other.upper()) for end in ("", ".gz", ".bz2"))
    return next((path.with_name(name) for name in names if path.with_name(name).is_file()), None)


def _start(path: Path) -> bytes:
    with decoding(), open_stream(path) as stream:
        return stream.read(348)


def _why_not(start: bytes) -> str:
    if not start:
        return "is empty; export or copy it again"
    for pattern, cause in _OTHERS.items():
        if re.match(pattern, start, re.DOTALL):
            return cause
    return "is not PNG, JPEG, TIFF, BMP, WebP, GIF, DICOM or NIfTI; convert it to one of those"
