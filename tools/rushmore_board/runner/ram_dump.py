"""Searches the emulator's dump of the normal world's RAM."""

import errno
import mmap
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..common.memory_map import DRAM, ON_CHIP_RAM


def search(path: Path, needles: Sequence[bytes]) -> dict[bytes, int]:
    """The first physical address of each needle that is found."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as dump:
        extents = list(_extents(file.fileno()))
        offsets = {needle: _find(dump, extents, needle) for needle in needles}
    return {needle: _address(offset) for needle, offset in offsets.items() if offset >= 0}


def _find(dump: mmap.mmap, extents: list[range], needle: bytes) -> int:
    """Skips the file's holes, which are most of it, but not a match that reaches into one."""
    if not any(needle):
        return dump.find(needle, 0)
    for extent in extents:
        offset = dump.find(needle, max(extent.start - len(needle), 0), extent.stop + len(needle))
        if offset >= 0:
            return offset
    return -1


def _extents(descriptor: int) -> Iterator[range]:
    end = 0
    while True:
        try:
            start = os.lseek(descriptor, end, os.SEEK_DATA)
        except OSError as error:
            if error.errno == errno.ENXIO:
                return
            raise
        end = os.lseek(descriptor, start, os.SEEK_HOLE)
        yield range(start, end)


def _address(offset: int) -> int:
    return DRAM[offset] if offset < len(DRAM) else ON_CHIP_RAM[offset - len(DRAM)]
