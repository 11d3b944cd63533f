"""The root filesystem, written as the cpio archive that Linux unpacks at boot."""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from .. import paths
from ..common.errors import BoardError
from . import card

FOLDERS = [
    "bin",
    "data",
    "dev",
    "etc",
    "etc/init.d",
    "mnt",
    "proc",
    "root",
    "sbin",
    "sys",
    "tmp",
    "usr",
    "usr/bin",
    "usr/share",
    "usr/share/darkroom",
    "usr/share/modules",
]
CONSOLE_DEVICE = (5, 1)

# Linux holds the archive and its unpacked copy at once.
MAX_PUT_BYTES = 256 << 20


class Archive:
    """The `newc` format. Everything belongs to root and dates from 1970."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def add(
        self, name: str, mode: int, content: bytes = b"", device: tuple[int, int] = (0, 0)
    ) -> None:
        """Adds one entry, owned by root and with no date."""
        encoded = os.fsencode(name) + b"\0"
        fields = (0, mode, 0, 0, 1, 0, len(content), 0, 0, *device, len(encoded), 0)
        self._write(b"070701" + b"".join(b"%08x" % field for field in fields) + encoded)
        self._write(content)

    def add_program(self, name: str, source: Path) -> None:
        """Adds a file that anyone may run."""
        self.add(name, stat.S_IFREG | 0o755, source.read_bytes())

    def add_paths(self, folder: str, sources: Iterable[Path]) -> None:
        """Adds files, links and whole folders of the host's under `folder`."""
        for name, path, mode in entries(sources):
            if stat.S_ISLNK(mode):
                self.add(f"{folder}/{name}", mode, os.fsencode(path.readlink()))
            else:
                self.add(f"{folder}/{name}", mode, path.read_bytes() if stat.S_ISREG(mode) else b"")

    def finish(self) -> None:
        """Ends the archive."""
        self.add("TRAILER!!!", 0)

    def _write(self, data: bytes) -> None:
        self._file.write(data)
        self._file.write(bytes(-len(data) % 4))


def add_system(archive: Archive, busybox: Path, programs: Iterable[Path], libraries: Path) -> None:
    """Adds what every board has: its folders, init, BusyBox, our programs and its /usr/lib."""
    for folder in FOLDERS:
        archive.add(folder, stat.S_IFDIR | 0o755)
    archive.add("dev/console", stat.S_IFCHR | 0o600, device=CONSOLE_DEVICE)
    archive.add("etc/passwd", stat.S_IFREG | 0o644, b"root:x:0:0::/root:/bin/sh\n")
    archive.add("etc/group", stat.S_IFREG | 0o644, b"root:x:0:\n")
    archive.add_program("init", paths.ROOT / "board/rootfs/init")
    archive.add_program("bin/busybox", busybox)
    archive.add_paths("usr", [libraries])
    archive.add("lib", stat.S_IFLNK | 0o777, b"usr/lib")
    for program in programs:
        archive.add_program(place_of(program), program)
    add_boot_step(archive, "15-modules.sh")


def place_of(program: Path) -> str:
    """Init loads the modules of one folder, and Darkroom's daemon those of another."""
    if program.suffix != ".rmm":
        return f"usr/bin/{program.name}"
    is_darkrooms = program.name.startswith(("darkroom.", "tf-"))
    return f"usr/share/{'darkroom' if is_darkrooms else 'modules'}/{program.name}"


def add_boot_step(archive: Archive, name: str) -> None:
    """Adds one script of board/rootfs/init.d."""
    script = (paths.ROOT / "board/rootfs/init.d" / name).read_bytes()
    archive.add(f"etc/init.d/{name}", stat.S_IFREG | 0o644, script)


def add_card(archive: Archive) -> None:
    """Names the card, and has the board read any revocation list that is on it."""
    archive.add("etc/card", stat.S_IFLNK | 0o777, card.DEVICE.encode())
    add_boot_step(archive, "10-revocations.sh")


def add_agent(archive: Archive, agent: Path, first_requests: bytes) -> None:
    """Adds the runner's agent, and the requests that it starts with."""
    archive.add_program("sbin/board-agent", agent)
    archive.add("etc/first-requests", stat.S_IFREG | 0o600, first_requests)
    add_boot_step(archive, "40-agent.sh")


def entries(sources: Iterable[Path]) -> list[tuple[str, Path, int]]:
    """The name on the board, the path and the mode of everything in some files and folders."""
    found: dict[str, tuple[Path, int]] = {}
    size = 0
    for source in sources:
        if not source.exists():
            raise BoardError(f"cannot put {source}: there is no such file or folder")
        for name, path, status in _walk(Path(os.path.abspath(source)).name, source.resolve()):
            if found.get(name, (path,))[0] != path:
                raise BoardError(f"both {found[name][0]} and {path} would be {name}; rename one")
            found[name] = (path, status.st_mode)
            if (size := size + status.st_size) > MAX_PUT_BYTES:
                limit = f"the board takes at most {MAX_PUT_BYTES >> 20} MiB"
                raise BoardError(f"cannot put {source}: {limit}; put less")
    return [(name, path, mode) for name, (path, mode) in found.items()]


def _walk(name: str, path: Path) -> Iterator[tuple[str, Path, os.stat_result]]:
    status = path.lstat()
    if stat.S_IFMT(status.st_mode) not in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK):
        raise BoardError(f"cannot put {path}: it is not a file, a folder or a link")
    yield name, path, status
    if stat.S_ISDIR(status.st_mode):
        for child in sorted(path.iterdir()):
            yield from _walk(f"{name}/{child.name}", child)
