"""Overlay planes (PS3.3 C.9): one-bit graphics that a scanner lays over its image."""

import numpy as np

from rushmore.content.pixels import Pixels
from rushmore.sources.dicom.attributes import Attributes, Unreadable
from rushmore.sources.dicom.pixel_data import Stored

_GROUPS = range(0x6000, 0x6020, 2)
_ROWS, _COLUMNS, _FRAMES, _TYPE, _ORIGIN, _FIRST_FRAME = 0x10, 0x11, 0x15, 0x40, 0x50, 0x51
_BIT_POSITION, _DATA = 0x102, 0x3000


def drawn(stored: Stored, attributes: Attributes, frame: int) -> Pixels | None:
    """The pixels that any plane marks. A region is outlined, since filling it would hide it."""
    marked = None
    for group in _GROUPS:
        stated = group << 16 | _ROWS in attributes or group << 16 | _DATA in attributes
        if not stated or group == attributes.number("ShutterOverlayGroup"):
            continue
        try:
            bits = plane(group, stored, attributes, frame)
        except Unreadable as fault:
            attributes.ignore(fault, f"the overlay in group {group:04X} is not drawn")
            continue
        if attributes.term(group << 16 | _TYPE) == "R":
            bits = _outline(bits)
        marked = bits if marked is None else marked | bits
    return marked


def plane(group: int, stored: Stored, attributes: Attributes, frame: int) -> Pixels:
    """One group's bits for one frame, placed on the image."""
    base, shape = group << 16, stored.words.shape[:2]
    octets = attributes.octets(base | _DATA)
    if not octets.size:
        return _embedded(base, stored, attributes)
    rows, columns = (int(attributes.required(base | key, 1)[0]) for key in (_ROWS, _COLUMNS))
    [count] = attributes.exact(base | _FRAMES, 1) or [0]
    [first] = attributes.exact(base | _FIRST_FRAME, 1) or [0]
    # A plane that names no frame belongs to them all.
    index = frame + 1 - int(first or 1) if count or first else 0
    placed = np.zeros(shape, bool)
    if not 0 <= index < (count or 1):
        return placed
    size = rows * columns
    start, skipped = divmod(index * size, 8)
    if min(rows, columns) < 1 or (index + 1) * size > 8 * len(octets):
        raise Unreadable(base | _DATA)
    bits = np.unpackbits(octets[start:], count=skipped + size, bitorder="little")[skipped:]
    top, left = (int(at) - 1 for at in attributes.exact(base | _ORIGIN, 2) or (1, 1))
    inside = bits.reshape(rows, columns)[max(-top, 0) :, max(-left, 0) :]
    room = placed[max(top, 0) :, max(left, 0) :]
    height, width = map(min, inside.shape, room.shape)
    room[:height, :width] = inside[:height, :width]
    return placed


def _embedded(base: int, stored: Stored, attributes: Attributes) -> Pixels:
    """Older files keep a plane in a bit of each word that the value does not use."""
    words, form = stored
    bit = int((attributes.exact(base | _BIT_POSITION, 1) or [-1])[0])
    spare = 0 <= bit < form.shift or form.shift + form.bits <= bit < 8 * words.itemsize
    if not spare or words.ndim != 2 or words.dtype.kind != "u":
        raise Unreadable(base | _DATA)
    return np.asarray(words >> bit & 1, bool)


def _outline(region: Pixels) -> Pixels:
    around = np.pad(region, 1)
    inner = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    return np.asarray(region & ~inner)
