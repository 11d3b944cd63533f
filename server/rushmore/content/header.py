"""The header of sealed content, and the sizes that follow from it."""

import os
from dataclasses import dataclass, field
from enum import IntEnum
from hashlib import sha256
from typing import Self

from rushmore import abi
from rushmore.errors import RushmoreError
from rushmore.record import magic

MAGIC = magic(abi.CONTENT_MAGIC)
MAX_SIDE = abi.CONTENT_MAX_SIDE
MAX_FRAME_SIZE = abi.CONTENT_MAX_FRAME_SIZE
MAX_FRAMES = abi.CONTENT_MAX_FRAMES
MAX_FILE_SIZE = abi.CONTENT_MAX_FILE_SIZE
HEADER_SIZE = abi.ContentHeader.SIZE
_DAMAGED = "has a damaged header; copy or seal it again"


class _Choice(IntEnum):
    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")

    @classmethod
    def named(cls, name: str) -> Self:
        """Takes the whole name, or a start that only one has."""
        spelling = name.lower().replace("_", "-").replace("gray", "grey")
        spelling = _ALIASES.get(spelling, spelling)
        matches = [choice for choice in cls if str(choice).startswith(spelling)]
        if len(matches) != 1:
            choices = ", ".join(map(str, cls))
            raise RushmoreError(f"{name!r} is not a {cls.__name__.lower()}; use one of {choices}")
        return matches[0]


_ALIASES = {"aes": "aes-256-gcm", "caam": "aes-256-ccm", "vc": "visual", "rgb24": "rgb888"}


class Cipher(_Choice):
    """What content is sealed with. abi/content.h describes each."""

    CHACHA20_POLY1305 = abi.CipherId.CHACHA20_POLY1305
    AES_256_GCM = abi.CipherId.AES_256_GCM
    AES_256_CCM = abi.CipherId.AES_256_CCM
    VISUAL = abi.CipherId.VISUAL


class Format(_Choice):
    """How a frame's bytes stand for pixels. abi/content.h describes each."""

    RGB565 = abi.Format.RGB565
    RGB888 = abi.Format.RGB888
    GREY8 = abi.Format.GREY8
    GREY16 = abi.Format.GREY16
    PAIRS = abi.Format.PAIRS
    DATA = abi.Format.DATA
    FILE = abi.Format.FILE


GREY_WHITE = {Format.GREY8: 0xFF, Format.GREY16: 0xFFFF}
_PIXEL_SIZE = {Format.RGB565: 2, Format.RGB888: 3, Format.GREY16: 2}


def _file_geometry(size: int) -> tuple[int, int, int]:
    """The width, height and frame count that a file of this size is sealed with."""
    return abi.FILE_WIDTH, abi.FILE_HEIGHT, max(1, -(-size // abi.STRIPE_SIZE))


@dataclass(frozen=True)
class Header:
    """What anyone can know of sealed content. Making one checks it against the limits."""

    cipher: Cipher
    format: Format
    width: int
    height: int
    frame_count: int = 1
    window: tuple[int, int] = (0, 0)
    slice_count: int = 1
    salt: bytes = field(default_factory=lambda: os.urandom(32))
    file_size: int = 0
    readable: bool = False

    @classmethod
    def of_file(cls, cipher: Cipher, size: int, *, readable: bool) -> Self:
        """The header for any file of `size` bytes."""
        return cls(cipher, Format.FILE, *_file_geometry(size), file_size=size, readable=readable)

    @classmethod
    def of_study(cls, cipher: Cipher, size: int) -> Self:
        """The header for a study of `size` bytes."""
        count = max(2, -(-size // abi.STRIPE_SIZE))
        if count > MAX_FRAMES:
            raise RushmoreError(
                f"needs {size >> 30} GiB at full resolution, and the limit for a study is"
                f" {MAX_FRAMES * abi.STRIPE_SIZE >> 30} GiB; use --fit or --series"
            )
        return cls(cipher, Format.DATA, abi.STUDY_WIDTH, abi.STUDY_HEIGHT, count, readable=True)

    @property
    def is_study(self) -> bool:
        """No other data has more than one frame."""
        shape = (self.format, self.width, self.height)
        return shape == (Format.DATA, abi.STUDY_WIDTH, abi.STUDY_HEIGHT) and self.frame_count > 1

    def __post_init__(self) -> None:
        if self.readable and self.cipher is Cipher.VISUAL:
            raise RushmoreError(
                "the cipher `visual` is not authenticated, so no app may read it; leave out"
                " --readable, or use another cipher and format"
            )
        if (self.cipher is Cipher.VISUAL) != (self.format is Format.PAIRS):
            raise RushmoreError("the cipher `visual` and the format `pairs` go only together")
        self._check_file()
        self._check_size()
        if not 1 <= self.frame_count <= MAX_FRAMES:
            raise RushmoreError(f"content has 1 to {MAX_FRAMES:,} frames, not {self.frame_count:,}")
        if self.slice_count < 1 or self.frame_count % self.slice_count:
            raise RushmoreError(f"{self.frame_count} frames are not volumes of {self.slice_count}")
        low, high = self.window
        white = GREY_WHITE.get(self.format)
        if not (0 <= low < high <= white if white else low == high == 0):
            raise RushmoreError(f"{low} to {high} is not a window for {self.format}")

    def _check_file(self) -> None:
        if self.format is not Format.FILE:
            if self.file_size:
                raise RushmoreError(f"only the format `file` has a file size, not `{self.format}`")
            return
        if not 0 <= self.file_size <= MAX_FILE_SIZE:
            raise RushmoreError(
                f"has {self.file_size:,} bytes, and the limit for a sealed file is"
                f" {MAX_FILE_SIZE >> 30} GiB ({MAX_FILE_SIZE:,} bytes); split or compress it"
            )
        geometry = (self.width, self.height, self.frame_count)
        if geometry != _file_geometry(self.file_size) or self.slice_count != 1:
            raise RushmoreError("the format `file` is not for pictures; use `api.seal_any_file`")

    def _check_size(self) -> None:
        sides_fit = 1 <= self.width <= MAX_SIDE and 1 <= self.height <= MAX_SIDE
        if not sides_fit or self.frame_size > MAX_FRAME_SIZE:
            raise RushmoreError(
                f"a {self.width}x{self.height} {self.format} frame is outside the limits of 1 to"
                f" {MAX_SIDE} a side and {MAX_FRAME_SIZE >> 20} MiB; use a smaller --fit"
            )
        if self.format is Format.PAIRS and self.height % 2:
            raise RushmoreError("the format `pairs` needs an even height")

    @property
    def frame_size(self) -> int:
        """The bytes in one plain frame."""
        if self.format is Format.PAIRS:
            return self.height // 2 * ((self.width + 7) // 8)
        return self.width * self.height * _PIXEL_SIZE.get(self.format, 1)

    @property
    def sealed_frame_size(self) -> int:
        """The bytes in one frame with its stripes' labels and tags."""
        stripes = (self.frame_size + abi.STRIPE_SIZE - 1) // abi.STRIPE_SIZE
        return self.frame_size + stripes * abi.STRIPE_OVERHEAD

    @property
    def digest(self) -> bytes:
        """The SHA-256 that names this content in grants, stripes and receipts."""
        return sha256(self.pack()).digest()

    def pack(self) -> bytes:
        """The bytes that start a sealed file."""
        return abi.ContentHeader(
            magic=abi.CONTENT_MAGIC,
            version=abi.CONTENT_VERSION,
            cipher=self.cipher,
            format=self.format,
            width=self.width,
            height=self.height,
            frame_count=self.frame_count,
            window_low=self.window[0],
            window_high=self.window[1],
            slice_count=self.slice_count,
            file_size=self.file_size,
            flags=abi.CONTENT_READABLE if self.readable else 0,
            salt=self.salt,
        ).pack()

    @classmethod
    def unpack(cls, data: bytes) -> "Header":
        """Reads a header, and refuses one that is damaged or of a newer version."""
        if not data.startswith(MAGIC):
            raise RushmoreError("is not sealed content; make some with `rushmore seal`")
        if len(data) != HEADER_SIZE:
            raise RushmoreError(_DAMAGED)
        raw = abi.ContentHeader.unpack(data)
        if raw.version != abi.CONTENT_VERSION:
            raise RushmoreError(f"is sealed content of version {raw.version}; upgrade rushmore")
        if unknown := raw.flags & ~abi.CONTENT_READABLE:
            raise RushmoreError(
                f"has the unknown flags {unknown:#x} in its header; upgrade rushmore, or copy or"
                " seal it again"
            )
        window = (raw.window_low, raw.window_high)
        geometry = (raw.width, raw.height, raw.frame_count, window, raw.slice_count)
        readable = bool(raw.flags & abi.CONTENT_READABLE)
        try:
            cipher, form = Cipher(raw.cipher), Format(raw.format)
            header = cls(cipher, form, *geometry, raw.salt, raw.file_size, readable)
        except (ValueError, RushmoreError) as error:
            raise RushmoreError(_DAMAGED) from error
        if header.pack() != data:
            raise RushmoreError(_DAMAGED)
        return header
