"""File operations that leave either the old state or the new one when they are interrupted."""

import contextlib
import fcntl
import hashlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..paths import ROOT

Snapshot = dict[str, bytes]
"""The contents of some files, by relative path."""

NOT_MIRRORED_FOLDERS = {"tests", "__pycache__"}
NOT_MIRRORED_SUFFIXES = {".md", ".py", ".typed", ".orig", ".rej"}


def write_if_changed(path: Path, content: bytes, mode: int = 0o644) -> None:
    """Keeps the time stamp of a file that already has this content, so make leaves it alone."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".new-", delete=False) as new:
        new.write(content)
    os.chmod(new.name, mode)
    os.replace(new.name, path)


def link(path: Path, target: Path) -> None:
    """Makes `path` a symbolic link to `target`, in one step."""
    if path.is_symlink() and path.readlink() == target:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    new = path.with_name(f".new-{os.getpid()}-{threading.get_ident()}")
    new.symlink_to(target)
    new.replace(path)


def remove(folder: Path) -> None:
    """Renames first, so that half a folder is never taken for a whole one."""
    if folder.exists():
        doomed = folder.with_name(f".old-{folder.name}")
        shutil.rmtree(doomed, ignore_errors=True)
        folder.rename(doomed)
        shutil.rmtree(doomed)


@contextlib.contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yields an empty folder that becomes `folder` on success. The caller holds a lock."""
    staging = folder.with_name(f".new-{folder.name}")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        yield staging
        staging.rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


@contextlib.contextmanager
def locked(path: Path, waiting: str = "") -> Iterator[None]:
    """Holds a lock between processes, and prints `waiting` if it must wait for it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if waiting:
                print(waiting, file=sys.stderr, flush=True)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def snapshot(folder: Path, prefix: str = "") -> Snapshot:
    """Reads the files of a folder that an upstream build can use."""
    return {
        prefix + str(path.relative_to(folder)): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and _is_mirrored(path.relative_to(folder))
    }


def mirror(folders: list[str], under: str) -> Snapshot:
    """Reads folders of the checkout, to be placed with their relative paths under a prefix."""
    files: Snapshot = {}
    for folder in folders:
        files |= snapshot(ROOT / folder, f"{under}/{folder}/")
    return files


def _is_mirrored(path: Path) -> bool:
    return not (
        NOT_MIRRORED_FOLDERS.intersection(path.parts)
        or path.suffix in NOT_MIRRORED_SUFFIXES
        or path.name.startswith(".")
        or path.name == "build.mk"
    )


def digest(*parts: Mapping[str, bytes]) -> str:
    """A short name for exactly these contents."""
    listing = [
        [(name, hashlib.sha256(content).hexdigest()) for name, content in sorted(part.items())]
        for part in parts
    ]
    return hashlib.sha256(repr(listing).encode()).hexdigest()[:20]


def sha256(path: Path) -> str:
    """The file's digest, in hex."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
