"""A grant: the content key, wrapped with HPKE for one app on one device, and signed."""

import struct
from dataclasses import dataclass

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from nacl.signing import SigningKey

from rushmore import signature
from rushmore.errors import RushmoreError
from rushmore.names import pack_app_name, unpack_app_name

MAGIC = b"RMGR"
VERSION = 1
GRANT_SIZE = 272

_INFO = struct.Struct("<4sH26s32s32s32s")
_RESERVED = b"\1".ljust(26, b"\0")  # A device takes no other value.
_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)


@dataclass(frozen=True)
class Grant:
    content: bytes
    device: bytes
    app: str

    def issue(self, content_key: bytes, signer: SigningKey) -> bytes:
        app = pack_app_name(self.app)
        info = _INFO.pack(MAGIC, VERSION, _RESERVED, self.content, self.device, app)
        wrapped = _SUITE.encrypt(content_key, X25519PublicKey.from_public_bytes(self.device), info)
        return signature.append(info + wrapped, signer)

    @classmethod
    def unpack(cls, issued: bytes) -> "Grant":
        """Does not check the signature."""
        magic, version, reserved, content, device, app = _INFO.unpack_from(issued)
        if magic != MAGIC or (version == VERSION and reserved != _RESERVED):
            raise RushmoreError("has a damaged grant; copy or seal it again")
        if version != VERSION:
            raise RushmoreError(f"has a grant of version {version}; upgrade rushmore")
        return cls(content, device, unpack_app_name(app))


def unwrap(issued: bytes, device_secret: bytes) -> bytes:
    """Recovers the content key, as the device does."""
    key = X25519PrivateKey.from_private_bytes(device_secret)
    if Grant.unpack(issued).device != key.public_key().public_bytes_raw():
        raise RushmoreError("is sealed for another device; seal it again with --device")
    try:
        return _SUITE.decrypt(issued[_INFO.size : -signature.SIZE], key, issued[: _INFO.size])
    except InvalidTag:
        raise RushmoreError("has a grant that was changed; copy or seal it again") from None
