"""The board's own shared libraries, which `sign-app` looks in by default."""

from pathlib import Path

from ..common import files
from ..upstream import debian, sources
from . import guest, headers

PACKAGES = ("libc6", "libgcc-s1", "libstdc++6")
FOLDER = headers.SDK_FOLDER.parent / "sysroot"
LIBRARIES = "usr/lib"
"""All of it that the board has. As in Debian 12, /lib is a link to this."""


def write(folder: Path = FOLDER) -> None:
    """Lays it out, unless it is there already."""
    archives = [sources.fetch(name) for name in PACKAGES]
    stamp, made_of = folder / ".packages", " ".join(map(sources.identity, archives))
    if not stamp.exists() or stamp.read_text() != made_of:
        files.remove(folder)
        debian.unpack(archives, folder)
        for unused in ("etc", "usr/bin", "usr/sbin", "usr/share"):
            files.remove(folder / unused)
        for link in ("bin", "sbin"):
            (folder / link).unlink()
        stamp.write_text(made_of)
    ours = folder / LIBRARIES / "arm-linux-gnueabihf" / guest.SHARED_LIBRARY.name
    files.write_if_changed(ours, guest.SHARED_LIBRARY.read_bytes(), 0o755)
