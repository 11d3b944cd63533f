"""A sealed file: header, grant and frames."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from nacl.signing import SigningKey

from rushmore import abi, files
from rushmore.content.grant import GRANT_SIZE, Grant
from rushmore.content.header import HEADER_SIZE, Header
from rushmore.content.stripes import FrameCipher
from rushmore.errors import RushmoreError
from rushmore.names import pack_app_name

PREAMBLE_SIZE = abi.ContentPreamble.SIZE


@dataclass(frozen=True)
class Recipient:
    """Whom a permanent grant is for, and who signs it."""

    signer: SigningKey
    device: bytes
    app: str

    def __post_init__(self) -> None:
        pack_app_name(self.app)

    def check(self, header: Header) -> None:
        """Refuses, before any frame is sealed, what this recipient would not take."""

    def grant(self, header: Header, key: bytes) -> bytes:
        """The signed grant of this content's key."""
        return Grant(header.digest, self.device, self.app).issue(key, self.signer)


def file_size(header: Header) -> int:
    """The bytes in a whole sealed file with this header."""
    return PREAMBLE_SIZE + header.frame_count * header.sealed_frame_size


def write(
    path: Path, header: Header, frames: Iterable[tuple[bytes, int]], recipient: Recipient | None
) -> bytes:
    """Seals (plain frame, microseconds) pairs under a fresh key, which it returns."""
    if recipient:
        recipient.check(header)
    key = os.urandom(abi.CONTENT_KEY_SIZE)
    cipher = FrameCipher(header, key)
    with files.replacing(path) as file:
        if (size := file_size(header)) > shutil.disk_usage(path.resolve().parent).free:
            raise RushmoreError(f"{path} needs {size >> 20:,} MiB, and its disk has less free")
        file.write(header.pack())
        file.write(recipient.grant(header, key) if recipient else bytes(GRANT_SIZE))
        for number, (plain, duration_us) in enumerate(frames):
            file.write(cipher.seal(number, plain, duration_us))
        if file.tell() != size:
            raise RushmoreError(f"the input does not hold the {header.frame_count} frames it names")
    return key


class SealedFile:
    """What anyone can read of a sealed file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            self.header = Header.unpack(file.read(HEADER_SIZE))
            issued = file.read(GRANT_SIZE)
        size, expected = path.stat().st_size, file_size(self.header)
        if size != expected:
            raise RushmoreError(
                f"is {'truncated' if size < expected else 'too long'}: it has {size:,} bytes and"
                f" its header calls for {expected:,}; copy or seal it again"
            )
        self.issued_grant = issued if any(issued) else None

    def sealed_frame(self, number: int) -> bytes:
        """One frame's sealed stripes. Frames count from 0."""
        if not 0 <= number < self.header.frame_count:
            raise RushmoreError(f"has frames 0 to {self.header.frame_count - 1}, not {number}")
        with self.path.open("rb") as file:
            file.seek(PREAMBLE_SIZE + number * self.header.sealed_frame_size)
            return file.read(self.header.sealed_frame_size)
