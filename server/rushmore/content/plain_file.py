"""Cuts any file into the plain frames of the format `file`."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from rushmore.abi import STRIPE_SIZE
from rushmore.errors import RushmoreError

_CHANGED = "changed while it was being read; seal it when nothing is writing to it, or seal a copy"


def open_ordinary(path: Path) -> BinaryIO:
    """The header holds the size and is in every tag, so the size must be known at the start."""
    mode = path.stat().st_mode
    if stat.S_ISDIR(mode):
        raise RushmoreError("is a folder, and the format `file` holds one file; archive it first")
    if not stat.S_ISREG(mode):
        raise RushmoreError("is a pipe or a device, whose size is not known; save it to a file")
    return path.open("rb")


class PlainFile:
    """An open file, which must stay as it is until its last frame has been taken."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.size, self._modified = self._state()

    def frames(self) -> Iterator[tuple[bytes, int]]:
        """Each plain frame, one at a time, with the duration of a still."""
        for start in range(0, max(self.size, 1), STRIPE_SIZE):
            plain = self._file.read(STRIPE_SIZE)
            if len(plain) != min(STRIPE_SIZE, self.size - start):
                raise RushmoreError(_CHANGED)
            yield plain.ljust(STRIPE_SIZE, b"\0"), 0
        if self._state() != (self.size, self._modified):
            raise RushmoreError(_CHANGED)

    def _state(self) -> tuple[int, int]:
        status = os.fstat(self._file.fileno())
        return status.st_size, status.st_mtime_ns
