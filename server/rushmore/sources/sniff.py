"""Tells a file's type by its content."""

import re
from pathlib import Path

from rushmore.errors import RushmoreError
from rushmore.sources.source import decoding
from rushmore.sources.stream import is_compressed, open_stream

DICOM, NIFTI, PICTURE, VIDEO, ZIP = "DICOM", "NIfTI", "picture", "video", "ZIP"
START_SIZE = 348

PDF = re.compile(rb".{0,300}?%PDF-\d", re.DOTALL)

_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|BM|RIFF....WEBP|GIF8", re.DOTALL)
# With no preamble, a data set begins with one of the first elements of group 2 or 8.
_BARE_DICOM = re.compile(rb"[\x02\x08]\0[\0-\x20]\0|\0\x08\0[\0-\x20][A-Z]{2}")
_AVIF_BRANDS = {b"avif", b"avis"}
_HEIF_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"mif1"}
_MOVIE = re.compile(rb"....(ftyp|moov|mdat|wide|free)", re.DOTALL)
_OTHERS = {
    rb"RMSC": "is already sealed; give the original image",
    rb".{257}ustar|7z\xbc\xaf|Rar!": "is an archive; unpack it, and give the file or folder inside",
}


def kind_of(path: Path) -> str:
    """One of the kinds above. Any other file is refused."""
    if path.exists() and not path.is_file():
        raise RushmoreError("is not an ordinary file; save the image to a file first")
    start = _start(path)
    if is_dicom(start):
        return DICOM
    if is_nifti(start):
        return NIFTI
    if not is_compressed(path):
        if start.startswith(b"PK\x03\x04"):
            return ZIP
        if _PICTURE.match(start) or is_avif(start) or is_heif(start) or PDF.match(start):
            return PICTURE
        if _MOVIE.match(start):
            return VIDEO
    if (header := sibling(path, ".img", ".hdr")) and is_nifti(_start(header)):
        return NIFTI
    raise RushmoreError(_why_not(start))


def is_dicom(start: bytes) -> bool:
    """Whether a file that starts so is DICOM, with or without its preamble."""
    return start[128:132] == b"DICM" or bool(_BARE_DICOM.match(start))


def is_nifti(start: bytes) -> bool:
    """Whether a file that starts so is NIfTI-1 or NIfTI-2."""
    return start[344:348] in (b"n+1\0", b"ni1\0") or start[4:8] in (b"n+2\0", b"ni2\0")


def is_avif(start: bytes) -> bool:
    """Whether a file that starts so is AVIF."""
    return bool(_brands(start) & _AVIF_BRANDS)


def is_heif(start: bytes) -> bool:
    """Whether a file that starts so is HEIF, and not AVIF."""
    return bool(_brands(start) & _HEIF_BRANDS) and not is_avif(start)


def _brands(start: bytes) -> set[bytes]:
    end = min(int.from_bytes(start[:4]), len(start)) if start[4:8] == b"ftyp" else 0
    return {start[at : at + 4] for at in range(8, end, 4)}


def sibling(path: Path, suffix: str, other: str) -> Path | None:
    """The other half of a pair of files, either of which may be compressed."""
    match = re.fullmatch(rf"(.*){re.escape(suffix)}(\.gz|\.bz2)?", path.name, re.IGNORECASE)
    if not match:
        return None
    names = (match[1] + s + end for s in (other, other.upper()) for end in ("", ".gz", ".bz2"))
    return next((path.with_name(name) for name in names if path.with_name(name).is_file()), None)


def _start(path: Path) -> bytes:
    with decoding(), open_stream(path) as stream:
        return stream.read(START_SIZE)


def _why_not(start: bytes) -> str:
    if not start:
        return "is empty; export or copy it again"
    for pattern, cause in _OTHERS.items():
        if re.match(pattern, start, re.DOTALL):
            return cause
    return (
        "is not PNG, JPEG, TIFF, BMP, WebP, GIF, HEIC, AVIF, PDF, MP4, DICOM or NIfTI;"
        " convert it to one of those"
    )
