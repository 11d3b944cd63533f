"""Reads of bounded size, and writes that happen whole or not at all."""

import fcntl
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rushmore.errors import RushmoreError

_IRREPLACEABLE = (
    *("signer.key", "signer.pub", "ca.key", "ca.crt", "boot.key", "boot.pub"),
    *("dev-boot.key", "dev-boot.pub", "revocations.rmr", "challenges.key"),
    *("link.key", "link.rmsv", "store.key", "admin.token", "service.db", "service.db-wal"),
    *("audit.key", "pacs.key", "tls.pem", "database.url"),
    *("keys.rmk", "apps.key", "content.key", "revocations.key", "service.key"),
)


def read_limited(path: Path, limit: int, what: str) -> bytes:
    """The whole file, or a refusal that names `what` if it is over `limit` bytes."""
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise RushmoreError(f"is larger than {limit:,} bytes, the limit for {what}")
    return data


def check_output(output: Path, source: Path | None = None) -> None:
    """Refuses an output that would destroy its own input or a deployment's key."""
    if not output.exists():
        return
    if source is not None and output.samefile(source):
        raise RushmoreError(f"{output} is the input; give -o another name")
    if output.resolve().name in _IRREPLACEABLE:
        raise RushmoreError(f"{output} is a deployment's key or record; give -o another name")


@contextmanager
def _draft(path: Path, mode: int) -> Iterator[tuple[Path, BinaryIO]]:
    draft = path.with_name(f".rushmore-{os.urandom(6).hex()}.tmp")
    try:
        descriptor = os.open(draft, os.O_RDWR | os.O_CREAT | os.O_EXCL, mode)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    except BaseException:
        # A signal that came while the file was being made is raised as that call returns.
        draft.unlink(missing_ok=True)
        raise
    try:
        with open(descriptor, "r+b") as file:
            yield draft, file
    finally:
        draft.unlink(missing_ok=True)


def sync(file: BinaryIO) -> None:
    """Waits until what was written is on the disk."""
    file.flush()
    os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Waits until the folder's names are on the disk."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """Yields a file that becomes `path` if the block ends well.

    Its mode is `mode`, else that of the file that it replaces, else the usual one.
    """
    if path.exists():
        if not path.is_file():
            raise RushmoreError(f"{path} is not an ordinary file; name a file to write")
        mode = stat.S_IMODE(path.stat().st_mode) if mode is None else mode
    if path.is_symlink():
        path = path.resolve()
    with _draft(path, 0o666 if mode is None else 0o600) as (draft, file):
        yield file
        if mode is not None:
            os.fchmod(file.fileno(), mode)
        sync(file)
        draft.replace(path)
    sync_folder(path.parent)


def create(path: Path, data: bytes, mode: int = 0o666) -> bool:
    """Makes `path` unless it exists. Of several racing callers, one gets True."""
    with _draft(path, mode) as (draft, file):
        file.write(data)
        sync(file)
        try:
            os.link(draft, path)
        except FileExistsError:
            return False
    sync_folder(path.parent)
    return True


@contextmanager
def locked(path: Path, how: int) -> Iterator[None]:
    """Holds flock() on a file or a folder. With LOCK_NB it may raise BlockingIOError."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)
