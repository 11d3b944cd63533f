"""Keys as text. People copy these files, so reading forgives what editors and terminals add."""

import codecs
import re
from pathlib import Path

from rushmore.errors import RushmoreError, about
from rushmore.files import read_limited

_SIGNER_TAG = "rushmore-signer-key"
_SIGNER_VERSION = "1"
_SECRET_HEAD = ["rushmore-service-secret", "1"]
_MAX_SIZE = 64 * 1024


def parse_key(text: str) -> bytes | None:
    """The 32 bytes that `text` spells in hex, or None."""
    digits = re.sub(r"[\s:]", "", text).lower().removeprefix("0x")
    return bytes.fromhex(digits) if re.fullmatch(r"[0-9a-f]{64}", digits) else None


def format_public(key: bytes) -> bytes:
    return f"{key.hex()}\n".encode()


def format_signer(seed: bytes) -> bytes:
    return f"{_SIGNER_TAG} {_SIGNER_VERSION}\n{seed.hex()}\n".encode()


def format_secret(secret: bytes) -> bytes:
    return f"{' '.join(_SECRET_HEAD)}\n{secret.hex()}\n".encode()


def read_secret(path: Path) -> bytes:
    """One of the service's keys, or its token, which may also stand alone."""
    with about(path):
        words = _words(path)
        secret = parse_key("".join(words[2:] if words[:2] == _SECRET_HEAD else words))
        if secret is None:
            raise RushmoreError("is damaged, or of a newer version; restore it from your backup")
        return secret


def read_receipt_key(path: Path) -> bytes | None:
    """The second key of `rushmore-device identity --full`, if the file has it."""
    with about(path):
        line = re.search(r"#\s*receipt-key\b(.*)", _text(path), re.IGNORECASE)
        key = parse_key(line[1]) if line else None
        if line and key is None:
            raise RushmoreError("has a receipt-key that is not 64 hex digits on one line")
        return key


def read_public(path: Path) -> bytes:
    with about(path):
        words = _words(path)
        if _SIGNER_TAG in words:
            raise RushmoreError("is a deployment's secret key; give a public key instead")
        key = parse_key("".join(words))
        if key is None:
            raise RushmoreError("is not a public key; it should hold 64 hex digits and no more")
        return key


def read_signer(path: Path) -> bytes:
    with about(path):
        match _words(path):
            case [tag, version, *_] if tag == _SIGNER_TAG and version != _SIGNER_VERSION:
                raise RushmoreError("has a version that this rushmore cannot read; upgrade it")
            case [tag, _, *digits] if tag == _SIGNER_TAG and (seed := parse_key("".join(digits))):
                return seed
        raise RushmoreError("is damaged or is not a signer key; restore it from your backup")


def _text(path: Path) -> str:
    return _decode(read_limited(path, _MAX_SIZE, "a key file"))


def _words(path: Path) -> list[str]:
    return [word for line in _text(path).splitlines() for word in line.partition("#")[0].split()]


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    # Without its NULs, UTF-16 that has no byte order mark reads as ASCII.
    return data.translate(None, b"\0\x1a").decode("utf-8-sig", "replace")
