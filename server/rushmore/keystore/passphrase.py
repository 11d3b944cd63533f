"""A key under a passphrase: libsodium's secret box, keyed by Argon2id."""

import base64
import binascii
import functools
import os
import unicodedata

from nacl.exceptions import CryptoError
from nacl.pwhash import argon2id
from nacl.secret import SecretBox

from rushmore.errors import RushmoreError
from rushmore.keystore.asking import ask

VARIABLE = "RUSHMORE_PASSPHRASE"
SHORTEST = 10
_TAG, _VERSION = b"rushmore-locked-key", b"1"
_PASSES, _MEMORY = 3, 256 << 20


def is_locked(kept: bytes) -> bool:
    """Whether a file with this in it is of that kind."""
    return _TAG in kept


def lock(clear: bytes, name: str) -> bytes:
    """The content of such a file."""
    words, salt = ask(VARIABLE, f"a passphrase for {name}", twice=True), os.urandom(16)
    if len(words) < SHORTEST:
        raise RushmoreError(f"needs a passphrase of at least {SHORTEST} characters")
    return b"%s %s\n" % (_TAG, _VERSION) + base64.encodebytes(
        salt + _box(words, salt).encrypt(clear)
    )


def unlock(kept: bytes, name: str) -> bytes:
    """What was locked."""
    version, *lines = kept.partition(_TAG)[2].split() or [b""]
    if version != _VERSION:
        raise RushmoreError("has a version that this rushmore cannot read; upgrade it")
    words = ask(VARIABLE, f"the passphrase of {name}")
    try:
        locked = base64.b64decode(b"".join(lines), validate=True)
        return _box(words, locked[:16]).decrypt(locked[16:])
    except (CryptoError, binascii.Error):
        raise RushmoreError("does not open with that passphrase, or is damaged") from None


@functools.lru_cache(8)
def _box(words: str, salt: bytes) -> SecretBox:
    typed = unicodedata.normalize("NFC", words).encode(errors="surrogateescape")
    return SecretBox(argon2id.kdf(SecretBox.KEY_SIZE, typed, salt, _PASSES, _MEMORY))
