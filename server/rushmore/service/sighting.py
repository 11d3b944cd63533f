"""Whether the view in a receipt showed anything.

The secure world cannot say: Linux chooses the window and reads the receipt, and would so learn
the pixels. The service has the item, and tells only its log.
"""

import os
from typing import BinaryIO

import numpy as np

from rushmore import abi
from rushmore.content import pixels
from rushmore.content.file import PREAMBLE_SIZE
from rushmore.content.header import HEADER_SIZE, Format, Header
from rushmore.content.pixels import Pixels
from rushmore.content.stripes import FrameCipher
from rushmore.service.receipt import Receipt, View

MOST_FRAMES_TRIED = 9


def event(receipt: Receipt, levels: int | None) -> str:
    """What the audit log calls a receipt, given the result of `count_levels`."""
    if levels is None:
        return "unchecked" if receipt.longest.window_high else "shown"
    return "shown" if levels > 1 else "blank"


def count_levels(receipt: Receipt, item: BinaryIO, key: bytes) -> int | None:
    """The most levels that a channel has in a shown frame, under the receipt's longest view.

    None if the receipt has no view, or the file is not its content or not a plain picture.
    """
    header = Header.unpack(os.pread(item.fileno(), HEADER_SIZE, 0))
    is_plain = header.format not in (Format.PAIRS, Format.DATA, Format.FILE)
    if receipt.version == 1 or header.digest != receipt.content or not is_plain:
        return None
    cipher, size, most = FrameCipher(header, key), header.sealed_frame_size, 0
    for number in _shown_frames(receipt) & set(range(header.frame_count)):
        plain = cipher.open(number, os.pread(item.fileno(), size, PREAMBLE_SIZE + number * size))
        stored = pixels.decode(plain, header.format, header.width, header.height)
        shown = _toned(_part_on_panel(stored, receipt.longest), header, receipt.longest)
        for channel in shown.reshape(-1, shown.shape[2]).T:
            most = max(most, int(np.count_nonzero(np.bincount(channel, minlength=256))))
    return most


def _shown_frames(receipt: Receipt) -> set[int]:
    """Some that are known to have been on the panel, since a series often ends in black."""
    low, high = receipt.lowest_frame, receipt.highest_frame
    count = MOST_FRAMES_TRIED if receipt.frames == high - low + 1 else 2
    return {receipt.longest.frame, *(round(float(n)) for n in np.linspace(low, high, count))}


def _part_on_panel(stored: Pixels, view: View) -> Pixels:
    turned = np.rot90(
        np.fliplr(stored) if view.flags & abi.VIEW_MIRROR else stored, -view.quarter_turns
    )
    zoom = max(view.zoom, 1)
    rows, columns = (
        slice(max(-start, 0) // zoom, max(-((start - side) // zoom), 0))
        for start, side in ((view.y, abi.PANEL_HEIGHT), (view.x, abi.PANEL_WIDTH))
    )
    return turned[rows, columns]


def _toned(stored: Pixels, header: Header, view: View) -> Pixels:
    """Of (height, width, channels). Inverting changes no count."""
    if header.format in (Format.GREY8, Format.GREY16):
        values, window = stored[..., None], header.window
    else:
        values, window = pixels.on_panel(stored, header.format, header.window), (0, 255)
        if view.flags & abi.VIEW_GREY:
            weights = np.array([[77], [150], [29]], np.int32)
            values = (values.astype(np.int32) @ weights + 128) // 256
    if view.window_high > view.window_low:
        window = (view.window_low, view.window_high)
    return pixels.levels(values, window)
