"""Keys at rest. A key's file holds it in the clear, or under a passphrase, or names a token."""

import functools
from dataclasses import dataclass
from pathlib import Path

from rushmore import files
from rushmore.errors import about
from rushmore.keystore import passphrase, token
from rushmore.keystore.token import PrivateKey, TokenKey

__all__ = ["PrivateKey", "TokenKey"]

MAX_SIZE = 64 * 1024


@dataclass(frozen=True)
class Protection:
    """How to keep a key. With neither, it is in the clear."""

    passphrase: bool = False
    token: str | None = None
    """The token's PKCS #11 URI."""

    def __bool__(self) -> bool:
        return self.passphrase or bool(self.token)

    def __str__(self) -> str:
        return "in a token" if self.token else "under a passphrase" if self else "unprotected"


def protection_of(path: Path) -> Protection:
    """How that file keeps its key. One that is missing has none."""
    kept = _kept(path) if path.exists() else b""
    return Protection(passphrase.is_locked(kept), token.uri_in(kept))


def read(path: Path) -> bytes:
    """What the file would hold in the clear. A token does not give out a signing key."""
    return _opened(_kept(path), path.name)


def key_in_token(path: Path) -> TokenKey | None:
    """The signing key that the file names, unless it holds its key itself."""
    uri = token.uri_in(_kept(path))
    return token.signing_key(uri) if uri else None


def wrap(
    path: Path, clear: bytes, protection: Protection, key: "PrivateKey | None" = None
) -> bytes:
    """What to write at `path`. A token takes `key`, if that is what `clear` holds."""
    with about(path):
        if protection.token:
            return token.put(protection.token, path.stem, key or clear)
        return passphrase.lock(clear, path.name) if protection else clear


def write(path: Path, kept: bytes) -> None:
    """Replaces a key's file, for its owner alone."""
    with files.replacing(path, 0o600) as file:
        file.write(kept)


def _kept(path: Path) -> bytes:
    return files.read_limited(path, MAX_SIZE, "a key file")


@functools.lru_cache(64)
def _opened(kept: bytes, name: str) -> bytes:
    if uri := token.uri_in(kept):
        return token.data(uri)
    return passphrase.unlock(kept, name) if passphrase.is_locked(kept) else kept
