"""Encrypts what the database must not hold in the clear, under a key in a file beside it.

A PIN is encrypted and not hashed, since a hash of one can be reversed by trying them all.
"""

import os
from http import HTTPStatus

from nacl.exceptions import CryptoError
from nacl.secret import Aead

from rushmore import files, keyfile
from rushmore.service.database import Database
from rushmore.service.errors import Refused

KEY_FILE = "challenges.key"


class Vault:
    """XChaCha20-Poly1305. The words say what a value is and whose, so rows cannot be swapped."""

    def __init__(self, database: Database) -> None:
        path = database.path.with_name(KEY_FILE)
        if not path.exists():
            files.create(path, keyfile.format_secret(os.urandom(Aead.KEY_SIZE)), 0o600)
        self._box = Aead(keyfile.read_secret(path))

    def encrypt(self, value: bytes, *words: str) -> bytes:
        """The value under a fresh nonce, bound to the words."""
        return bytes(self._box.encrypt(value, "\0".join(words).encode()))

    def decrypt(self, ciphertext: bytes, *words: str) -> bytes:
        """The value, if the key and the words are those that it was encrypted with."""
        try:
            return self._box.decrypt(ciphertext, "\0".join(words).encode())
        except CryptoError:
            raise Refused(
                f"the service's database does not match its {KEY_FILE}; restore both, or enrol"
                " the user again",
                HTTPStatus.INTERNAL_SERVER_ERROR,
            ) from None
