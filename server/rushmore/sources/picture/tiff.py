"""Finds a TIFF's pages, and refuses the damage that tifffile would only log and skip."""

import math
import struct
from collections.abc import Iterator
from functools import partial
from typing import Any, BinaryIO

import tifffile
from tifffile import COMPRESSION

from rushmore.content.header import MAX_FRAMES
from rushmore.errors import RushmoreError
from rushmore.sources.picture import colour, orientation, tiff_samples
from rushmore.sources.picture.page import Notes, Page, Raster
from rushmore.sources.source import Kind, check_size

_THUMBNAIL_OR_MASK = 0b101
_X_RESOLUTION, _Y_RESOLUTION, _XMP, _PROFILE = 282, 283, 700, 34675
_PIXEL_TAGS = {256, 257, 258, 259, 262, 266, 273, 277, 278, 279, 284, 292, 317, 320}
_PIXEL_TAGS |= {322, 323, 324, 325, 338, 339, 347, 529, 530, 532}
# A fax's pixels are at most four times as long as they are wide.
_MAX_ASPECT = 16
_NO_RESOLUTION = "Warning: its resolution is damaged, so its pixels are taken to be square."
_LOST_TAG_NOTES = {
    orientation.TAG: orientation.UNREADABLE,
    _X_RESOLUTION: _NO_RESOLUTION,
    _Y_RESOLUTION: _NO_RESOLUTION,
    _PROFILE: colour.UNUSABLE,
}


def pages(file: BinaryIO, notes: Notes) -> list[Page]:
    """Every page but thumbnails and masks, unless it has no other."""
    # For these makers' files, tifffile would take later pages to be like the first.
    tiff = tifffile.TiffFile(file, is_lsm=False, is_scanimage=False, is_ndpi=False)
    found: list[Page] = []
    for directory in _directories(tiff):
        if not directory.subfiletype & _THUMBNAIL_OR_MASK:
            found += _pages(directory, notes)
    return found or _pages(tiff.pages.first, notes)


def _directories(tiff: tifffile.TiffFile) -> Iterator[Any]:
    if not tiff.pages:
        raise RushmoreError("is truncated: it has no first page; copy it again")
    seen: set[int] = set()
    while True:
        directory = tiff.pages.get(len(seen))
        seen.add(directory.offset)
        yield directory
        _, following = _entries(directory)
        if not following:
            return
        if following in seen or following >= tiff.filehandle.size:
            raise RushmoreError(f"is truncated or damaged after page {len(seen)}; copy it again")
        _check_count(len(seen) + 1)


def _check_count(count: int) -> None:
    if count > MAX_FRAMES:
        raise RushmoreError(f"has more than {MAX_FRAMES:,} pages; split it")


def _entries(directory: Any) -> tuple[set[int], int]:
    """Every tag that the directory lists, readable or not, and the next one's offset."""
    layout, file = directory.parent.tiff, directory.parent.filehandle
    file.seek(directory.offset)
    [count] = struct.unpack(layout.tagnoformat, file.read(layout.tagnosize))
    entry = f"{layout.byteorder}H{layout.tagsize - 2}x"
    tags = {tag for [tag] in struct.iter_unpack(entry, file.read(count * layout.tagsize))}
    following = file.read(layout.offsetsize).ljust(layout.offsetsize, b"\0")
    return tags, struct.unpack(layout.offsetformat, following)[0]


def _pages(directory: Any, notes: Notes) -> list[Page]:
    _check_tags(directory, notes)
    _check_data(directory, notes)
    kind, tags = tiff_samples.kind(directory), directory.tags
    xmp = tags.valueof(_XMP)
    xmp = xmp.encode() if isinstance(xmp, str) else xmp if isinstance(xmp, bytes) else None
    turn = orientation.from_tag(tags.valueof(orientation.TAG), xmp, notes)
    size, aspect = (directory.imagewidth, directory.imagelength), _aspect(directory, notes)
    inverted = kind is Kind.MEASURED and tiff_samples.is_white_at_zero(directory)
    lossy = directory.compression in (COMPRESSION.JPEG, COMPRESSION.OJPEG, COMPRESSION.JPEG_LOSSY)
    # Holding each directory would take memory for every page.
    decode = partial(_decode, directory.parent, directory.index, notes)
    return [
        Page(kind, *size, partial(decode, plane), turn, aspect, inverted, lossy)
        for plane in range(_planes(directory))
    ]


def _decode(tiff: tifffile.TiffFile, index: int, notes: Notes, plane: int) -> Raster:
    directory: Any = tiff.pages.get(index)
    profile = directory.tags.valueof(_PROFILE)
    if profile is not None and not isinstance(profile, bytes):
        notes.add(colour.UNUSABLE)
        profile = None
    return Raster(*tiff_samples.decode(directory, plane, notes), profile)


def _planes(directory: Any) -> int:
    """ImageJ, MetaMorph and tifffile may put a whole stack behind one directory."""
    tiff = directory.parent
    if directory.index or _entries(directory)[1] or not directory.is_final:
        return 1
    if tiff.is_imagej:
        count = int(tiff.imagej_metadata.get("images", 1))
    elif tiff.is_stk or (tiff.is_shaped and '"truncated": true' in directory.description):
        count = tiff.series[0].size // directory.size
    else:
        return 1
    _check_count(count)
    if directory.dataoffsets[0] + count * directory.nbytes > tiff.filehandle.size:
        raise RushmoreError(f"is truncated: it lacks some of its {count:,} images; copy it again")
    return max(count, 1)


def _check_tags(directory: Any, notes: Notes) -> None:
    listed, _ = _entries(directory)
    for tag in sorted(listed):
        if tag in _PIXEL_TAGS and directory.tags.valueof(tag) is None:
            name = tifffile.TIFF.TAGS[tag]
            raise RushmoreError(f"is damaged: its {name} tag cannot be read; export it again")
        if tag in _LOST_TAG_NOTES and directory.tags.valueof(tag) is None:
            notes.add(_LOST_TAG_NOTES[tag])
    check_size(directory.imagewidth, directory.imagelength)
    if directory.is_tiled:
        check_size(directory.tilewidth, directory.tilelength)
    if directory.imagedepth != 1:
        raise RushmoreError("holds a volume in one page; save it with a page for each slice")


def _check_data(directory: Any, notes: Notes) -> None:
    """tifffile would fill a missing strip or tile with zeros."""
    offsets, sizes = directory.dataoffsets, directory.databytecounts
    whole = min(len(offsets), len(sizes)) >= math.prod(directory.chunked)
    for offset, size in zip(offsets, sizes, strict=False):
        if not offset and not size:
            notes.add("Warning: parts of it were never written, and are shown as the value 0.")
        elif directory.compression == COMPRESSION.NONE and len(offsets) == 1:
            # Old programs misstate a lone strip's size, and the picture's own size gives it.
            whole &= offset > 0
        else:
            whole &= 0 < offset < offset + size <= directory.parent.filehandle.size
    if not whole:
        raise RushmoreError(
            f"is truncated or damaged: page {directory.index + 1} lacks pixels; copy it again"
        )


def _aspect(directory: Any, notes: Notes) -> float:
    """Faxes have oblong pixels. Viewers ignore the resolution of the other formats."""
    stated = [directory.tags.valueof(tag) for tag in (_X_RESOLUTION, _Y_RESOLUTION)]
    if None in stated or stated[0] == stated[1]:
        return 1.0
    try:
        across, down = (v[0] / v[1] if isinstance(v, tuple) else float(v) for v in stated)
        if 1 / _MAX_ASPECT <= across / down <= _MAX_ASPECT:
            return across / down
    except (ArithmeticError, IndexError, TypeError, ValueError):
        pass
    notes.add(_NO_RESOLUTION)
    return 1.0
