"""A sealed file: header, grant and frames, and then perhaps the same for a study."""

import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TypeAlias

from rushmore import abi, files
from rushmore.content.grant import GRANT_SIZE, Grant
from rushmore.content.header import HEADER_SIZE, Header
from rushmore.content.stripes import FrameCipher
from rushmore.errors import NoRoom, RushmoreError
from rushmore.names import VIEWERS, pack_app_name
from rushmore.signature import Signer

PREAMBLE_SIZE = abi.ContentPreamble.SIZE

# A header, and its plain frames with their microseconds.
Part: TypeAlias = tuple[Header, Iterable[tuple[bytes, int]]]


@dataclass(frozen=True)
class Recipient:
    """Whom an embedded grant is for, and who signs it."""

    signer: Signer
    device: bytes
    app: str
    expires: int = 0

    def __post_init__(self) -> None:
        pack_app_name(self.app)

    @property
    def is_viewer(self) -> bool:
        """Whether it may have a study of content that is not readable."""
        return self.app in VIEWERS

    @property
    def is_store(self) -> bool:
        """Whether it keeps content for apps that are yet to be chosen."""
        return False

    def check(self, size: int) -> None:
        """Refuses, before any frame is sealed, a file that this recipient would not take."""

    def grant(self, header: Header, key: bytes) -> bytes:
        """The signed grant of this content's key."""
        return Grant(header.digest, self.device, self.app, self.expires).issue(key, self.signer)


def file_size(header: Header) -> int:
    """The bytes in the whole sealed content that has this header."""
    return PREAMBLE_SIZE + header.frame_count * header.sealed_frame_size


def write(
    path: Path, header: Header, frames: Iterable[tuple[bytes, int]], recipient: Recipient | None
) -> bytes:
    """Seals (plain frame, microseconds) pairs under a fresh key, which it returns."""
    return write_parts(path, [(header, frames)], recipient)[0]


def write_parts(path: Path, parts: Sequence[Part], recipient: Recipient | None) -> list[bytes]:
    """Seals each under a key of its own, and returns those."""
    size = sum(file_size(header) for header, _ in parts)
    if recipient:
        recipient.check(size)
    with files.replacing(path) as file:
        if size > shutil.disk_usage(path.resolve().parent).free:
            raise NoRoom(f"{path} needs {size >> 20:,} MiB, and its disk has less free")
        return [_write_part(file, part, recipient) for part in parts]


def _write_part(file: BinaryIO, part: Part, recipient: Recipient | None) -> bytes:
    (header, frames), key, start = part, os.urandom(abi.CONTENT_KEY_SIZE), file.tell()
    cipher = FrameCipher(header, key)
    file.write(header.pack())
    file.write(recipient.grant(header, key) if recipient else bytes(GRANT_SIZE))
    for number, (plain, duration_us) in enumerate(frames):
        file.write(cipher.seal(number, plain, duration_us))
    if file.tell() - start != file_size(header):
        raise RushmoreError(f"the input does not hold the {header.frame_count} frames it names")
    return key


@dataclass(frozen=True)
class Content:
    """What anyone can read of one sealed content, and where in its file it starts."""

    start: int
    header: Header
    issued_grant: bytes | None

    @classmethod
    def read(cls, file: BinaryIO, start: int) -> "Content":
        """It leaves the file's position alone."""
        preamble = os.pread(file.fileno(), PREAMBLE_SIZE, start)
        issued = preamble[HEADER_SIZE:]
        return cls(start, Header.unpack(preamble[:HEADER_SIZE]), issued if any(issued) else None)

    @property
    def end(self) -> int:
        """Where whatever follows it starts."""
        return self.start + file_size(self.header)

    def sealed_frames(self, file: BinaryIO, first: int, count: int = 1) -> bytes:
        """Their sealed stripes. Frames count from 0."""
        size, last = self.header.sealed_frame_size, self.header.frame_count - 1
        if not 0 <= first <= first + count - 1 <= last:
            raise RushmoreError(f"has frames 0 to {last}, not {first + count - 1}")
        return os.pread(file.fileno(), count * size, self.start + PREAMBLE_SIZE + first * size)


def contents_of(file: BinaryIO) -> list[Content]:
    """Its first content, and any study that follows. It refuses a file of the wrong length."""
    found, size = [Content.read(file, 0)], os.fstat(file.fileno()).st_size
    if size >= found[0].end + PREAMBLE_SIZE and not found[0].header.is_study:
        with suppress(RushmoreError):
            second = Content.read(file, found[0].end)
            found += [second] * second.header.is_study
    if size != (expected := found[-1].end):
        raise RushmoreError(
            f"is {'truncated' if size < expected else 'too long'}: it has {size:,} bytes and"
            f" its header calls for {expected:,}; copy or seal it again"
        )
    return found


class SealedFile:
    """A file's first content, or with `study` its study."""

    def __init__(self, path: Path, *, study: bool = False) -> None:
        self.path = path
        with path.open("rb") as file:
            self.contents = contents_of(file)
        self._content = self.contents[-1 if study else 0]
        self.header, self.issued_grant = self._content.header, self._content.issued_grant
        if study and not self.header.is_study:
            raise RushmoreError("holds no study")

    def sealed_frame(self, number: int) -> bytes:
        """One frame's sealed stripes. Frames count from 0."""
        with self.path.open("rb") as file:
            return self._content.sealed_frames(file, number)
