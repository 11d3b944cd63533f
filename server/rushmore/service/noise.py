"""Noise_XK_25519_ChaChaPoly_SHA256 (revision 34) on libsodium, with three transport messages.

An object serves one handshake, its methods run once each and in order, and after one has raised
it must be dropped.
"""

import hmac
import os
from hashlib import sha256

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

from rushmore.abi import FETCH_PROLOGUE, TAG_SIZE
from rushmore.errors import RushmoreError
from rushmore.service.wire import KEY_SIZE

PROTOCOL = b"Noise_XK_25519_ChaChaPoly_SHA256"
SAVED_SIZE = 4 * KEY_SIZE + 1


def public_key(secret: bytes) -> bytes:
    """The X25519 public key of a secret."""
    return sodium.crypto_scalarmult_base(secret)


class Party:
    """Noise's symmetric state, and the keys of one side."""

    def __init__(self, secret: bytes, service_key: bytes) -> None:
        self.hash = self._chain = PROTOCOL
        self._key, self._count = b"", 0
        self._secret = secret
        self._ephemeral = os.urandom(KEY_SIZE)
        self._mix_hash(FETCH_PROLOGUE)
        self._mix_hash(service_key)

    def _mix_hash(self, data: bytes) -> bytes:
        self.hash = sha256(self.hash + data).digest()
        return data

    def _mix_key(self, material: bytes) -> None:
        secret = hmac.digest(self._chain, material, "sha256")
        self._chain = hmac.digest(secret, b"\1", "sha256")
        self._key, self._count = hmac.digest(secret, self._chain + b"\2", "sha256"), 0

    def _agree(self, secret: bytes, peer: bytes) -> None:
        if len(peer) != KEY_SIZE:
            raise RushmoreError("the handshake's message is cut short")
        try:
            self._mix_key(sodium.crypto_scalarmult(secret, peer))
        except CryptoError:
            raise RushmoreError("a key in the handshake is a low-order point") from None

    def _split(self) -> None:
        """The second key, for what the service sends, is MixKey() of nothing."""
        self._mix_key(b"")

    def _device_message(self, data: bytes, *, is_sealed: bool) -> bytes:
        """The device sends one, under the first key, which is the chain's last value."""
        seal = sodium.crypto_aead_chacha20poly1305_ietf_encrypt
        unseal = sodium.crypto_aead_chacha20poly1305_ietf_decrypt
        try:
            return (unseal if is_sealed else seal)(data, b"", bytes(12), self._chain)
        except CryptoError:
            raise RushmoreError("the message was changed, or is for another handshake") from None

    def _nonce(self) -> bytes:
        self._count += 1
        return bytes(4) + (self._count - 1).to_bytes(8, "little")

    def _encrypt(self, plain: bytes, associated: bytes) -> bytes:
        return sodium.crypto_aead_chacha20poly1305_ietf_encrypt(
            plain, associated, self._nonce(), self._key
        )

    def _decrypt(self, ciphertext: bytes, associated: bytes) -> bytes:
        if len(ciphertext) < TAG_SIZE:
            raise RushmoreError("the handshake's message is cut short")
        try:
            return sodium.crypto_aead_chacha20poly1305_ietf_decrypt(
                ciphertext, associated, self._nonce(), self._key
            )
        except CryptoError:
            raise RushmoreError("the message was changed, or is for another handshake") from None

    def _encrypt_and_hash(self, plain: bytes) -> bytes:
        return self._mix_hash(self._encrypt(plain, self.hash))

    def _decrypt_and_hash(self, ciphertext: bytes) -> bytes:
        plain = self._decrypt(ciphertext, self.hash)
        self._mix_hash(ciphertext)
        return plain


class Responder(Party):
    """The content service's side."""

    def __init__(self, secret: bytes) -> None:
        super().__init__(secret, public_key(secret))

    def save(self) -> bytes:
        """Its secret state, less the static key, for whichever worker takes the next step."""
        return self.hash + self._chain + self._key + self._ephemeral + bytes([self._count])

    @classmethod
    def resume(cls, saved: bytes) -> "Responder":
        """Two that are resumed from one state must not both encrypt."""
        party = cls.__new__(cls)
        keys = (saved[start : start + KEY_SIZE] for start in range(0, 4 * KEY_SIZE, KEY_SIZE))
        party.hash, party._chain, party._key, party._ephemeral = keys
        party._count = saved[4 * KEY_SIZE]
        return party

    def answer(self, hello: bytes) -> tuple[bytes, bytes]:
        """Returns the hello's payload, and the challenge."""
        theirs = self._mix_hash(hello[:KEY_SIZE])
        self._agree(self._secret, theirs)
        payload = self._decrypt_and_hash(hello[KEY_SIZE:])
        ours = self._mix_hash(public_key(self._ephemeral))
        self._agree(self._ephemeral, theirs)
        return payload, ours + self._encrypt_and_hash(b"")

    def read_evidence(self, evidence: bytes) -> tuple[bytes, bytes]:
        """Returns the device's key, whose secret it has now proved that it has, and the payload."""
        device = self._decrypt_and_hash(evidence[: KEY_SIZE + TAG_SIZE])
        self._agree(self._ephemeral, device)
        payload = self._decrypt_and_hash(evidence[KEY_SIZE + TAG_SIZE :])
        self._split()
        self._ephemeral = bytes(KEY_SIZE)
        return device, payload

    def encrypt(self, plain: bytes) -> bytes:
        """The service's next transport message: the grant, and then perhaps a reply."""
        return self._encrypt(plain, b"")

    def decrypt_message(self, sealed: bytes) -> bytes:
        """The device's. A failure here changes nothing, so a stranger cannot spoil the link."""
        return self._device_message(sealed, is_sealed=True)
