"""How every object is signed: Ed25519 over its SHA-256 (trust/include/trust/signed.h)."""

from hashlib import sha256
from typing import Protocol

from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

from rushmore import abi

SIZE = abi.Grant.SIZE - abi.Grant.OFFSETS["signature"]


class Signature(Protocol):
    """What a signer returns."""

    @property
    def signature(self) -> bytes:
        """The 64 bytes."""


class Signer(Protocol):
    """An Ed25519 key: PyNaCl's SigningKey, or one in a token."""

    @property
    def verify_key(self) -> VerifyKey:
        """Its public half."""

    def sign(self, message: bytes) -> Signature:
        """Signs the message itself."""


def append(body: bytes, key: Signer) -> bytes:
    """The body, and then its signature."""
    return body + key.sign(sha256(body).digest()).signature


def digest(signed: bytes) -> bytes:
    """The SHA-256 of all that comes before the signature."""
    return sha256(signed[:-SIZE]).digest()


def is_valid(signed: bytes, public_key: bytes) -> bool:
    """Whether the signature at the end is that key's."""
    try:
        VerifyKey(public_key).verify(digest(signed), signed[-SIZE:])
    except BadSignatureError:
        return False
    return True
