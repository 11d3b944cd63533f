"""Keys as text. People copy these files, so reading forgives what editors and terminals add."""

import re
from pathlib import Path
from typing import NamedTuple

from nacl.signing import SigningKey, VerifyKey

from rushmore import keystore
from rushmore.errors import RushmoreError, about
from rushmore.files import read_limited
from rushmore.signature import Signer

_SIGNER_TAG = "rushmore-signer-key"
_SIGNER_VERSION = "1"
_SECRET_HEAD = ["rushmore-service-secret", "1"]
_RECEIPT_TAG = "receipt-key"
# Identities saved by release 0.1 have a # before their receipt key, which is no comment.
_COMMENT = re.compile(rf"#(?:\s*(?={_RECEIPT_TAG}\b)|.*)", re.IGNORECASE)


class Identity(NamedTuple):
    """What `rushmore-device identity` prints. Only `--full` adds the receipt key."""

    key: bytes
    receipt_key: bytes | None


def parse_key(text: str) -> bytes | None:
    """The 32 bytes that `text` spells in hex, or None."""
    digits = re.sub(r"[\s:]", "", text).lower().removeprefix("0x")
    return bytes.fromhex(digits) if re.fullmatch(r"[0-9a-f]{64}", digits) else None


def format_public(key: bytes) -> bytes:
    """The content of `signer.pub`, or of a device's file."""
    return f"{key.hex()}\n".encode()


def format_signer(seed: bytes) -> bytes:
    """The content of `signer.key`, or of a role's key, in the clear."""
    return f"{_SIGNER_TAG} {_SIGNER_VERSION}\n{seed.hex()}\n".encode()


def format_secret(secret: bytes) -> bytes:
    """The content of one of the service's key files."""
    return f"{' '.join(_SECRET_HEAD)}\n{secret.hex()}\n".encode()


def read_secret(path: Path) -> bytes:
    """One of the service's keys, or its token, which may also stand alone."""
    with about(path):
        words = _words(keystore.read(path))
        secret = parse_key("".join(words[2:] if words[:2] == _SECRET_HEAD else words))
        if secret is None:
            raise RushmoreError("is damaged, or of a newer version; restore it from your backup")
        return secret


def read_identity(path: Path) -> Identity:
    """A public key, and the receipt key that may follow it."""
    with about(path):
        words = _words(read_limited(path, keystore.MAX_SIZE, "a key file"))
        if _SIGNER_TAG in words:
            raise RushmoreError("is a deployment's secret key; give a public key instead")
        first, tag, second = " ".join(words).lower().partition(_RECEIPT_TAG)
        key, receipt_key = parse_key(first), parse_key(second)
        if key is None:
            raise RushmoreError("is not a public key; it should hold 64 hex digits and no more")
        if tag and receipt_key is None:
            raise RushmoreError(f"has a {_RECEIPT_TAG} that is not 64 hex digits; copy it again")
        return Identity(key, receipt_key)


def read_public(path: Path) -> bytes:
    """The deployment's public key, or a device's."""
    return read_identity(path).key


def read_signer(path: Path) -> bytes:
    """The seed of the deployment's signing key."""
    with about(path):
        match _words(keystore.read(path)):
            case [tag, version, *_] if tag == _SIGNER_TAG and version != _SIGNER_VERSION:
                raise RushmoreError("has a version that this rushmore cannot read; upgrade it")
            case [tag, _, *digits] if tag == _SIGNER_TAG and (seed := parse_key("".join(digits))):
                return seed
        raise RushmoreError("is damaged or is not a signer key; restore it from your backup")


class _Signed(NamedTuple):
    signature: bytes


class _TokenSigner:
    def __init__(self, key: keystore.TokenKey) -> None:
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

        if not isinstance(key.public, Ed25519PublicKey):
            raise RushmoreError("names a key that is not for Ed25519")
        self.verify_key, self._key = VerifyKey(key.public.public_bytes_raw()), key

    def sign(self, message: bytes) -> _Signed:
        return _Signed(self._key.sign(message))


def load_signer(path: Path) -> Signer:
    """The root's key or a role's, however it is kept."""
    with about(path):
        if key := keystore.key_in_token(path):
            return _TokenSigner(key)
    return SigningKey(read_signer(path))


def wrap_signer(path: Path, seed: bytes, protection: keystore.Protection) -> bytes:
    """What to write at `path`, to keep that key so."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    key = Ed25519PrivateKey.from_private_bytes(seed)
    return keystore.wrap(path, format_signer(seed), protection, key)


def _words(content: bytes) -> list[str]:
    text = content.decode("utf-8-sig", "replace")
    words = [word for line in text.splitlines() for word in _COMMENT.sub(" ", line).split()]
    if {"\0", "\N{REPLACEMENT CHARACTER}"} & set("".join(words)):
        raise RushmoreError("is not UTF-8 text; open it in an editor, and save it as UTF-8")
    return words
