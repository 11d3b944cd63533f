"""Seals and opens items and requests, as abi/include/rushmore/darkroom.h defines them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b, sha256
from struct import pack

import numpy as np
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from nacl.public import PublicKey, SealedBox
from nacl.secret import Aead

from rushmore import abi
from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError

_HISTORY_NONCE = pack("<III", 0, 0, 1)
_SEALED_HISTORY = abi.DARKROOM_HISTORY_SIZE + abi.TAG_SIZE
CHANGED = "the result was changed or cut short on its way; try again, and distrust that Linux"


def check_size(width: int, height: int) -> None:
    """Refuses a picture that Darkroom does not take."""
    fits = min(width, height) >= 1 and max(width, height) <= abi.DARKROOM_MAX_SIDE
    if not fits or width * height > abi.DARKROOM_MAX_PIXELS:
        raise RushmoreError(
            f"is {width}x{height}, and Darkroom takes up to 24 megapixels"
            f" and {abi.DARKROOM_MAX_SIDE:,} a side; shrink it first"
        )


def digest_of(pixels: Pixels) -> bytes:
    """Of its rows."""
    return sha256(np.ascontiguousarray(pixels).data).digest()


@dataclass(frozen=True)
class Item:
    """An item's header, and the key that the client drew for its upload."""

    header: abi.DarkroomHeader
    key: bytes

    @classmethod
    def new(cls, width: int, height: int, box_key: bytes) -> "Item":
        """For an upload to the module that has that key."""
        check_size(width, height)
        key = os.urandom(32)
        header = abi.DarkroomHeader(
            magic=abi.DARKROOM_ITEM_MAGIC,
            version=abi.DARKROOM_VERSION,
            width=width,
            height=height,
            salt=os.urandom(32),
            key=SealedBox(PublicKey(box_key)).encrypt(key),
        )
        return cls(header, key)

    @property
    def id(self) -> bytes:
        """What the device knows it by."""
        return sha256(self.header.pack()).digest()

    @property
    def size(self) -> int:
        """Of the whole of it."""
        tiles = sum(1 for _ in self._tiles())
        pixels = 3 * self.header.width * self.header.height
        return self.header.SIZE + pixels + tiles * abi.TAG_SIZE + _SEALED_HISTORY

    @property
    def history_offset(self) -> int:
        """It is the last part."""
        return self.size - _SEALED_HISTORY

    def seal(self, pixels: Pixels) -> bytes:
        """The whole upload."""
        cipher = self._cipher()
        history = abi.DarkroomHistory(
            magic=abi.DARKROOM_HISTORY_MAGIC,
            version=abi.DARKROOM_VERSION,
            width=self.header.width,
            height=self.header.height,
            upload=self.id,
            pixels=digest_of(pixels),
            item=self.id,
        ).pack()
        tiles = (cipher.encrypt(n, pixels[part].tobytes(), None) for n, part in self._tiles())
        last = cipher.encrypt(_HISTORY_NONCE, history.ljust(abi.DARKROOM_HISTORY_SIZE, b"\0"), None)
        return b"".join([self.header.pack(), *tiles, last])

    def open_pixels(self, sealed: bytes) -> Pixels:
        """From the whole item."""
        pixels = np.empty((self.header.height, self.header.width, 3), np.uint8)
        cipher, at = self._cipher(), self.header.SIZE
        for nonce, part in self._tiles():
            tile = pixels[part]
            end = at + tile.size + abi.TAG_SIZE
            tile[:] = np.frombuffer(_open(cipher, nonce, sealed[at:end]), np.uint8).reshape(
                tile.shape
            )
            at = end
        return pixels

    def open_history(self, sealed: bytes) -> bytes:
        """From the item's last part."""
        return _open(self._cipher(), _HISTORY_NONCE, sealed)

    def seal_request(self, request: bytes) -> bytes:
        """Linux sees neither the chain nor its length."""
        return bytes(Aead(self._keys()[32:]).encrypt(request))

    def _keys(self) -> bytes:
        return blake2b(self.header.pack(), key=self.key).digest()

    def _cipher(self) -> ChaCha20Poly1305:
        return ChaCha20Poly1305(self._keys()[:32])

    def _tiles(self) -> Iterator[tuple[bytes, tuple[slice, slice]]]:
        side = abi.DARKROOM_TILE
        for row, y in enumerate(range(0, self.header.height, side)):
            for column, x in enumerate(range(0, self.header.width, side)):
                yield pack("<III", column, row, 0), np.s_[y : y + side, x : x + side]


def _open(cipher: ChaCha20Poly1305, nonce: bytes, sealed: bytes) -> bytes:
    try:
        return cipher.decrypt(nonce, sealed, None)
    except InvalidTag:
        raise RushmoreError(CHANGED) from None
