"""What can be told of a boot.fit without parsing it (abi/include/abi/card.h)."""

import struct

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from rushmore import abi
from rushmore.errors import RushmoreError

MAX_SIZE = abi.CARD_FIT_SIZE
_MAGIC = 0xD00DFEED
_HEADER = struct.Struct(f">II{abi.CARD_FIT_VERSION - 8}xI")


def version_of(start: bytes, size: int) -> int:
    """From the first bytes of an image of that size."""
    magic, length, version = _HEADER.unpack_from(start.ljust(_HEADER.size, b"\0"))
    if magic != _MAGIC or length + abi.CARD_SIGNATURE_SIZE != size:
        raise RushmoreError("is not a whole boot.fit; make one with `make image`")
    return int(version)


def is_signed(image: bytes, public_pem: bytes) -> bool:
    """Whether a U-Boot with that key would boot it."""
    body, signature = image[: -abi.CARD_SIGNATURE_SIZE], image[-abi.CARD_SIGNATURE_SIZE :]
    try:
        key = load_pem_public_key(public_pem)
        if isinstance(key, rsa.RSAPublicKey):
            key.verify(signature, body, padding.PKCS1v15(), hashes.SHA256())
            return True
    except (InvalidSignature, ValueError):
        pass
    return False
