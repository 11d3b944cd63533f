"""Seals and opens one frame, stripe by stripe."""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import ciphers
from cryptography.hazmat.primitives.ciphers.aead import AESCCM, AESGCM, ChaCha20Poly1305
from cryptography.hazmat.primitives.ciphers.algorithms import ChaCha20

from rushmore.abi import NONCE_SIZE, SEALED_STRIPE_SIZE, STRIPE_SIZE, TAG_SIZE, StripeLabel
from rushmore.content.header import Cipher, Header
from rushmore.errors import RushmoreError

MAX_DURATION_US = (1 << 32) - 1


class _VisualShare:
    """The bare key stream, in the shape of an AEAD. It authenticates nothing."""

    def __init__(self, key: bytes) -> None:
        self._key = key

    def encrypt(self, nonce: bytes, data: bytes, _associated: bytes) -> bytes:
        return self._xor(nonce, data) + bytes(TAG_SIZE)

    def decrypt(self, nonce: bytes, data: bytes, _associated: bytes) -> bytes:
        return self._xor(nonce, data[:-TAG_SIZE])

    def _xor(self, nonce: bytes, data: bytes) -> bytes:
        stream = ChaCha20(self._key, bytes(4) + nonce)
        return ciphers.Cipher(stream, None).encryptor().update(data)


_CIPHERS: dict[Cipher, type[ChaCha20Poly1305 | AESGCM | AESCCM | _VisualShare]] = {
    Cipher.CHACHA20_POLY1305: ChaCha20Poly1305,
    Cipher.AES_256_GCM: AESGCM,
    Cipher.AES_256_CCM: AESCCM,
    Cipher.VISUAL: _VisualShare,
}


class FrameCipher:
    """The cipher of one piece of content, under its key."""

    def __init__(self, header: Header, key: bytes) -> None:
        self._frame_size = header.frame_size
        self._digest = header.digest
        self._cipher = _CIPHERS[header.cipher](key)

    def seal(self, frame: int, plain: bytes, duration_us: int = 0) -> bytes:
        """Call this once for each frame number, which is part of the nonce."""
        if len(plain) != self._frame_size:
            raise RushmoreError(f"frame {frame} has {len(plain)} bytes, not {self._frame_size}")
        parts = []
        for stripe, start in enumerate(range(0, len(plain), STRIPE_SIZE)):
            label = StripeLabel(frame=frame, stripe=stripe, duration_us=duration_us).pack()
            text = plain[start : start + STRIPE_SIZE]
            parts += [label, self._cipher.encrypt(label[:NONCE_SIZE], text, self._digest + label)]
        return b"".join(parts)

    def open(self, frame: int, sealed: bytes) -> bytes:
        """The plain frame. A stripe that was changed or moved is refused."""
        duration_us = duration_of(sealed)
        step = SEALED_STRIPE_SIZE
        return b"".join(
            self._open_stripe(frame, stripe, duration_us, sealed[start : start + step])
            for stripe, start in enumerate(range(0, len(sealed), step))
        )

    def _open_stripe(self, frame: int, stripe: int, duration_us: int, sealed: bytes) -> bytes:
        where = f"stripe {stripe} of frame {frame}"
        label, text = sealed[: StripeLabel.SIZE], sealed[StripeLabel.SIZE :]
        if label != StripeLabel(frame=frame, stripe=stripe, duration_us=duration_us).pack():
            raise RushmoreError(f"{where} is out of place; copy or seal the file again")
        try:
            return self._cipher.decrypt(label[:NONCE_SIZE], text, self._digest + label)
        except InvalidTag:
            raise RushmoreError(f"{where} was changed; copy or seal the file again") from None


def duration_of(sealed_frame: bytes) -> int:
    """The microseconds in the first stripe's label, which this does not authenticate."""
    return StripeLabel.unpack(sealed_frame).duration_us
