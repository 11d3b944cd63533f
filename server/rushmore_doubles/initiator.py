"""The device's half of the handshake in rushmore.service.noise."""

from rushmore.service.noise import Party, public_key
from rushmore.service.wire import KEY_SIZE


class Initiator(Party):
    """The secure world's side, for a simulated device."""

    def __init__(self, secret: bytes, service_key: bytes) -> None:
        super().__init__(secret, service_key)
        self._service_key = service_key

    def hello(self, payload: bytes) -> bytes:
        """The first message: e, es."""
        ours = self._mix_hash(public_key(self._ephemeral))
        self._agree(self._ephemeral, self._service_key)
        return ours + self._encrypt_and_hash(payload)

    def evidence(self, challenge: bytes, device_key: bytes, payload: bytes) -> bytes:
        """Reads the challenge, and returns the third message: s, se."""
        theirs = self._mix_hash(challenge[:KEY_SIZE])
        self._agree(self._ephemeral, theirs)
        self._decrypt_and_hash(challenge[KEY_SIZE:])
        message = self._encrypt_and_hash(device_key)
        self._agree(self._secret, theirs)
        message += self._encrypt_and_hash(payload)
        self._split()
        return message

    def open_grant(self, grant: bytes) -> bytes:
        """The service's next transport message: the terms, and then a reply."""
        return self._decrypt(grant, b"")

    def seal_message(self, message: bytes) -> bytes:
        """The device's one transport message."""
        return self._device_message(message, is_sealed=False)
