"""A copy, on the host, of the files that a device has."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from rushmore.errors import RushmoreError

VARIABLE = "RUSHMORE_SYSROOT"
ROOT = PurePosixPath("/")
_MOST_LINKS = 40


@dataclass(frozen=True)
class Sysroot:
    """Its links are followed as the device would follow them, so none leads out of it."""

    folder: Path

    @classmethod
    def of_the_board(cls) -> "Sysroot":
        """The checkout's board/python names it, and `make install` puts it beside the package."""
        return cls(Path(os.environ.get(VARIABLE) or Path(sys.prefix) / "sysroot"))

    def check(self) -> None:
        """Refuses one that is not there."""
        if not self.folder.is_dir():
            raise RushmoreError(
                f"there is no folder {self.folder}; give --sysroot a copy of the device's files"
            )

    def real(self, path: PurePosixPath) -> PurePosixPath | None:
        """The path with no link in it, or None if it leads nowhere."""
        done, rest, links = ROOT, list(path.parts[1:]), 0
        while rest:
            part = rest.pop(0)
            here = done.parent if part == ".." else done / part
            if self.host(here).is_symlink():
                if (links := links + 1) > _MOST_LINKS:
                    return None
                target = done / self.host(here).readlink()
                done, rest = ROOT, [*target.parts[1:], *rest]
            elif self.host(here).exists():
                done = here
            else:
                return None
        return done

    def host(self, real: PurePosixPath) -> Path:
        """Where a path with no link in it is on the host."""
        return self.folder.joinpath(*real.parts[1:])

    def find(self, path: PurePosixPath) -> Path | None:
        """The host's file or folder for any path of the device's."""
        real = self.real(path)
        return self.host(real) if real else None

    def spellings(self, path: PurePosixPath) -> set[PurePosixPath]:
        """The names by which a program may know it, as when /lib is a link to /usr/lib."""
        real = self.real(path)
        names = {path, real or path}
        for name in list(names):
            parts = name.parts[1:]
            other = ROOT.joinpath(*(parts[1:] if parts[:1] == ("usr",) else ("usr", *parts)))
            if self.real(other) == real:
                names.add(other)
        return names
