"""A grant: the content key, wrapped with HPKE for one app on one device, and signed."""

from dataclasses import dataclass

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from rushmore import abi, signature
from rushmore.errors import RushmoreError
from rushmore.names import pack_app_name, unpack_app_name
from rushmore.signature import Signer

GRANT_SIZE = abi.Grant.SIZE

_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)


@dataclass(frozen=True)
class Grant:
    """Whom a grant is for. `content` is the header's digest, and `device` an X25519 key."""

    content: bytes
    device: bytes
    app: str
    expires: int = 0
    """In seconds since 1970, or 0 for never."""

    def issue(self, content_key: bytes, signer: Signer) -> bytes:
        """Wraps the key for the device, and signs the whole."""
        whom = abi.Grant(
            magic=abi.GRANT_MAGIC,
            version=abi.GRANT_VERSION,
            one=1,
            expires=self.expires,
            content=self.content,
            device=self.device,
            app=pack_app_name(self.app),
        )
        return signature.append(wrap(content_key, whom), signer)

    @classmethod
    def unpack(cls, issued: bytes) -> "Grant":
        """Does not check the signature."""
        raw = abi.Grant.unpack(issued)
        is_ours = raw.version == abi.GRANT_VERSION
        if raw.magic != abi.GRANT_MAGIC or (is_ours and (raw.one != 1 or any(raw.zero))):
            raise RushmoreError("has a damaged grant; copy or seal it again")
        if not is_ours:
            raise RushmoreError(f"has a grant of version {raw.version}; upgrade rushmore")
        return cls(raw.content, raw.device, unpack_app_name(raw.app), raw.expires)


def wrap(key: bytes, whom: abi.Grant) -> bytes:
    """That grant with the key in it, up to its signature."""
    info = whom.pack()[: abi.GRANT_INFO_SIZE]
    return info + _SUITE.encrypt(key, X25519PublicKey.from_public_bytes(whom.device), info)


def unwrap(issued: bytes, device_secret: bytes) -> bytes:
    """Recovers the content key, as the device does."""
    key = X25519PrivateKey.from_private_bytes(device_secret)
    if Grant.unpack(issued).device != key.public_key().public_bytes_raw():
        raise RushmoreError("is sealed for another device; seal it again with --device")
    raw = abi.Grant.unpack(issued)
    try:
        return _SUITE.decrypt(
            raw.encapsulated + raw.wrapped_key, key, issued[: abi.GRANT_INFO_SIZE]
        )
    except InvalidTag:
        raise RushmoreError("has a grant that was changed; copy or seal it again") from None
