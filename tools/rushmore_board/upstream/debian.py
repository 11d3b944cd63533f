"""Debian's armhf packages as a root filesystem, for `board/run --debian`.

The packages are unpacked on the host, so their own scripts never run. Of what those would do, only
the links of update-alternatives are made, without which some libraries are not found.
"""

import contextlib
import os
import re
import shlex
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from .. import paths
from ..common import files
from ..common.steps import output_of, say
from . import apt, cache

IMAGE = "root.img"
"""In the folder of root(): an ext2 image of a size that an SD card can have."""
PACKAGES = "packages.txt"
"""Beside it: the name and version of everything in it, one a line."""
TREE = "tree"
"""Beside it: the same files, as a sysroot for `sign-app` and the compiler."""

REVISION = 2
MERGED_INTO_USR = ("bin", "sbin", "lib")
FREE_BYTES = 256 << 20
ROOTS_KEPT = 8


def root(packages: Sequence[str]) -> Path:
    """The cached folder for these packages and all that they depend on, made if need be."""
    names = sorted(set(packages))
    key = files.digest({name: str(REVISION).encode() for name in names})
    product = paths.cache() / "products/debian" / key
    if not product.exists():
        waiting = "Waiting for another root filesystem"
        with files.locked(product.parent.with_name(".debian.lock"), waiting):
            if not product.exists():
                with files.staged(product) as staging:
                    _make(names, staging)
                cache.prune(product.parent, ROOTS_KEPT, cache.IN_USE_SECONDS)
    os.utime(product)
    return product


def _make(names: list[str], product: Path) -> None:
    say(f"Fetching {', '.join(names)} for armhf, with their dependencies")
    with tempfile.TemporaryDirectory(dir=product) as scratch:
        archives = apt.download_with_dependencies(names, Path(scratch) / "apt")
        tree = product / TREE
        unpack(archives, tree)
        _write_image(tree, product / IMAGE)
        listing = b"".join(output_of("dpkg-deb", "--show", archive) for archive in archives)
    (product / PACKAGES).write_bytes(listing)


def unpack(archives: Sequence[Path], tree: Path) -> None:
    """Lays packages out as Debian 12 does, with /bin, /sbin and /lib inside /usr."""
    for name in MERGED_INTO_USR:
        (tree / "usr" / name).mkdir(parents=True)
    # Renamed, since a tar that followed links could follow a package's out of the tree.
    merge = rf"--transform=s,^\./({'|'.join(MERGED_INTO_USR)})(/|$),./usr/\1\2,xS"
    alternatives: list[tuple[int, str, str]] = []
    for archive in archives:
        contents = output_of("dpkg-deb", "--fsys-tarfile", archive)
        output_of("tar", "-x", merge, "--no-same-owner", "-C", tree, stdin=contents)
        alternatives += _alternatives(archive)
    for name in MERGED_INTO_USR:
        (tree / name).symlink_to(f"usr/{name}")
    for _, link, target in sorted(alternatives, reverse=True):
        place = tree / link.lstrip("/")
        is_inside = place.parent.resolve().is_relative_to(tree.resolve())
        if is_inside and place.parent.is_dir() and not os.path.lexists(place):
            place.symlink_to(target)


def _alternatives(archive: Path) -> Iterator[tuple[int, str, str]]:
    """The priority, link and target of each alternative that the package's script spells out."""
    with tempfile.TemporaryDirectory() as control:
        output_of("dpkg-deb", "--control", archive, control)
        postinst = Path(control) / "postinst"
        script = postinst.read_text(errors="replace") if postinst.exists() else ""
    command = r"^\s*update-alternatives\s.*?--install\s([^$`\n]*)$"
    for arguments in re.findall(command, script.replace("\\\n", " "), re.MULTILINE):
        with contextlib.suppress(ValueError):
            link, _, target, priority, *rest = shlex.split(arguments)
            yield int(priority), link, target
            for at, word in enumerate(rest):
                if word == "--slave":
                    link, _, target = rest[at + 1 : at + 4]
                    yield int(priority), link, target


def _write_image(tree: Path, image: Path) -> None:
    used = int(output_of("du", "--summarize", "--block-size=1", tree).split()[0])
    image.touch()
    os.truncate(image, 1 << (used + used // 8 + FREE_BYTES).bit_length())
    output_of("/sbin/mke2fs", "-q", "-t", "ext2", "-b", "4096", "-d", tree, image)
