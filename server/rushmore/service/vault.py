"""Encrypts what the database must not hold in the clear, under a key in the service's folder."""

from http import HTTPStatus
from pathlib import Path

from nacl.exceptions import CryptoError
from nacl.secret import Aead

from rushmore import keyfile
from rushmore.service.errors import Refused
from rushmore.service.folder import make_secret


class Vault:
    """XChaCha20-Poly1305. The words say what a value is and whose, so rows cannot be swapped."""

    def __init__(self, key: bytes, key_name: str, remedy: str = "send it again") -> None:
        self._box, self._key_name, self._remedy = Aead(key), key_name, remedy

    @classmethod
    def under(cls, path: Path, remedy: str) -> "Vault":
        """Under the key in that file, which is made on first use."""
        make_secret(path)
        return cls(keyfile.read_secret(path), path.name, remedy)

    def encrypt(self, value: bytes, *words: str) -> bytes:
        """The value under a fresh nonce, bound to the words."""
        return bytes(self._box.encrypt(value, "\0".join(words).encode()))

    def decrypt(self, ciphertext: bytes, *words: str) -> bytes:
        """The value, if the key and the words are those that it was encrypted with."""
        try:
            return self._box.decrypt(ciphertext, "\0".join(words).encode())
        except CryptoError:
            raise Refused(
                f"the service's database does not match its {self._key_name}; restore both, or"
                f" {self._remedy}",
                HTTPStatus.INTERNAL_SERVER_ERROR,
            ) from None
