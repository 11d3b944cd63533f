"""Which way is up, by the eight codes that TIFF, EXIF and XMP share."""

import re
import struct

from rushmore.content.pixels import Pixels
from rushmore.sources.picture.page import Notes

TAG = 274
UNREADABLE = "Warning: its orientation is damaged, so it is shown as stored, and may be turned."

# Whether rows and columns swap, and then the step through the rows and through the columns.
_MOVES = {
    1: (False, 1, 1),
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}
_BYTE_ORDERS = {b"II": "<", b"MM": ">"}
_INTEGER_TYPES = {1: "B", 3: "H", 4: "I", 6: "b", 8: "h", 9: "i"}
_ENTRY_SIZE = 12


def swaps_sides(code: int) -> bool:
    """Whether the picture's width becomes its height."""
    return _MOVES[code][0]


def upright(pixels: Pixels, code: int) -> Pixels:
    """A view of the stored pixels, as they are meant to be seen."""
    swap, down, across = _MOVES[code]
    return (pixels.swapaxes(0, 1) if swap else pixels)[::down, ::across]


def from_exif(exif: bytes | None, xmp: bytes | None, notes: Notes) -> int:
    """The code in an EXIF block, else the one in XMP, else 1."""
    try:
        tag = _exif_tag(exif.removeprefix(b"Exif\0\0")) if exif else None
    except (KeyError, struct.error):
        notes.add(UNREADABLE)
        return 1
    return from_tag(tag, xmp, notes)


def from_tag(tag: object, xmp: bytes | None, notes: Notes) -> int:
    """The tag's code, else the one in XMP, else 1. Some cameras write 0 for none."""
    if tag is None and (found := re.search(rb"tiff:Orientation(?:=[\"']|>)(\d)", xmp or b"")):
        tag = int(found[1])
    if tag is not None and not (isinstance(tag, int) and 0 <= tag <= len(_MOVES)):
        notes.add(UNREADABLE)
        return 1
    return int(tag or 1)


def _exif_tag(exif: bytes) -> int | None:
    """Looks at no other entry's value, since libraries give up at the first damaged one."""
    order = _BYTE_ORDERS[exif[:2]]
    [directory] = struct.unpack_from(f"{order}I", exif, 4)
    [count] = struct.unpack_from(f"{order}H", exif, directory)
    for entry in range(count):
        place = directory + 2 + entry * _ENTRY_SIZE
        tag, kind, _, value = struct.unpack_from(f"{order}HHI4s", exif, place)
        if tag == TAG:
            return int(struct.unpack_from(order + _INTEGER_TYPES[kind], value)[0])
    return None
