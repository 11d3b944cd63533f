"""Debian's programs for the host, unpacked in the cache. Installing them would start daemons."""

import os
import tempfile
from pathlib import Path

from .. import paths
from ..common import files
from ..common.steps import output_of
from . import apt


def unpacked(*packages: str) -> Path:
    """The root of a tree with those packages, and what they need that the host lacks."""
    installed = output_of("dpkg-query", "--show", "--showformat=${Package}\n")
    key = files.digest({" ".join(packages): installed})
    root = paths.cache() / "host" / f"{packages[0]}-{key}"
    root.parent.mkdir(parents=True, exist_ok=True)
    with files.locked(root.with_name(f"{packages[0]}.lock"), f"Waiting for {packages[0]}"):
        if not root.exists():
            with tempfile.TemporaryDirectory() as scratch, files.staged(root) as staging:
                for archive in apt.download_with_dependencies(
                    packages, Path(scratch), for_host=True
                ):
                    output_of("dpkg-deb", "--extract", archive, staging)
    return root


def environment(root: Path) -> dict[str, str]:
    """In which a program of that tree finds its libraries."""
    folders = [root / "usr/lib", *root.glob("usr/lib/*-gnu*"), *root.glob("lib/*-gnu*")]
    folders += root.glob("usr/lib/*-gnu*/pulseaudio")
    return os.environ | {"LD_LIBRARY_PATH": os.pathsep.join(map(str, folders))}
