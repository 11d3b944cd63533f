"""Files to and from a running board, over its Ethernet: the serial port is too slow for them."""

import contextlib
import io
import os
import shlex
import shutil
import socket
import tarfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath

from ..bootfiles import initramfs
from ..common.errors import BoardError
from .job import DEFAULT_TIMEOUT, Job
from .wiring import listen

HOST = "10.0.2.2"
POLL_SECONDS = 0.2

Start = Callable[[str], Job]


def send(start: Start, command: str, data: bytes) -> None:
    """Runs a command with the data as its standard input."""
    with _connected(start, command) as connection:
        connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)


def receive(start: Start, command: str) -> bytes:
    """Runs a command and returns its standard output."""
    with _connected(start, command) as connection, connection.makefile("rb") as stream:
        return stream.read()


@contextlib.contextmanager
def _connected(start: Start, command: str) -> Iterator[socket.socket]:
    with listen(0) as listener:
        # nc hands the socket to the command as all of its standard streams.
        inner = shlex.quote(f"exec 2>&3; {command}")
        job = start(f"nc {HOST} {listener.getsockname()[1]} -e sh -c {inner} 3>&2")
        connection = _accept(listener, job)
    with connection:
        connection.settimeout(DEFAULT_TIMEOUT)
        try:
            yield connection
        except OSError as error:
            _finish(job, POLL_SECONDS * 10)
            raise BoardError(f"the connection to the board broke: {error}") from None
        _finish(job, DEFAULT_TIMEOUT)


def _accept(listener: socket.socket, job: Job) -> socket.socket:
    listener.settimeout(POLL_SECONDS)
    for _ in range(int(DEFAULT_TIMEOUT / POLL_SECONDS)):
        over = job.ended or job.emulator.failure
        with contextlib.suppress(TimeoutError):
            return listener.accept()[0]
        if over:
            break
    _finish(job, 0)
    raise BoardError("the board did not connect to the host")


def _finish(job: Job, timeout: float) -> None:
    if job.wait(timeout).status != 0:
        raise BoardError(f"cannot copy: {job.output.strip()}")


def pack(sources: Iterable[Path]) -> bytes:
    """A tar archive of those files and folders, owned by root."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT) as tar:
        for name, path, _ in initramfs.entries(sources):
            tar.add(path, name, recursive=False, filter=_owned_by_root)
    return packed.getvalue()


def _owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = "root"
    return member


def unpack(packed: bytes, folder: Path) -> None:
    """The board is not trusted: nothing is written outside the folder, even through a link."""
    folder.mkdir(parents=True, exist_ok=True)
    folder = folder.resolve()
    with tarfile.open(fileobj=io.BytesIO(packed), mode="r:") as tar:
        for member in tar:
            name = PurePosixPath(member.name)
            path = folder / name
            if not name.parts:
                continue
            if ".." in name.parts or not path.parent.resolve().is_relative_to(folder):
                raise BoardError(f"the board sent {member.name}, which is outside {folder}")
            _extract(tar, member, path)


def _extract(tar: tarfile.TarFile, member: tarfile.TarInfo, path: Path) -> None:
    if path.is_symlink() or path.is_file():
        path.unlink()
    if member.isdir():
        path.mkdir(exist_ok=True)
        path.chmod(member.mode & 0o777 | 0o700)
    elif member.issym():
        os.symlink(member.linkname, path)
    elif content := tar.extractfile(member):
        with path.open("wb") as file:
            shutil.copyfileobj(content, file)
        path.chmod(member.mode & 0o777)
