"""The link's payloads, as abi/include/abi/fetch.h defines them."""

import re
import struct
from dataclasses import dataclass

from nacl.signing import SigningKey

from rushmore import signature
from rushmore.errors import RushmoreError
from rushmore.names import pack_app_name, unpack_app_name

PROLOGUE = b"rushmore fetch 1"
KEY_SIZE = 32
TAG_SIZE = 16
ITEM_FIELD_SIZE = 64
MAX_ITEM_SIZE = 16 << 30
MAX_TTL = 30 * 24 * 3600

CERTIFICATE_HEAD = struct.pack("<4sHH", b"RMSV", 1, 0)
ATTESTED = 1

_CLAIMS = struct.Struct("<32s32s32sII")
_TERMS = struct.Struct("<32s32sI4x")

CERTIFICATE_SIZE = len(CERTIFICATE_HEAD) + KEY_SIZE + signature.SIZE
HELLO_SIZE = KEY_SIZE + ITEM_FIELD_SIZE + TAG_SIZE
EVIDENCE_SIZE = KEY_SIZE + TAG_SIZE + _CLAIMS.size + TAG_SIZE
GRANT_SIZE = _TERMS.size + TAG_SIZE


def check_item_id(item: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9._+/-]{1,63}", item):
        raise RushmoreError(f"{item!a} cannot name an item; use 1 to 63 of A-Z a-z 0-9 . _ + - /")
    return item


def pack_item_id(item: str) -> bytes:
    return check_item_id(item).encode().ljust(ITEM_FIELD_SIZE, b"\0")


def unpack_item_id(field: bytes) -> str:
    return check_item_id(field.rstrip(b"\0").decode("latin-1"))


def issue_certificate(service_key: bytes, signer: SigningKey) -> bytes:
    return signature.append(CERTIFICATE_HEAD + service_key, signer)


def certified_key(certificate: bytes, deployment_key: bytes) -> bytes:
    if not (
        len(certificate) == CERTIFICATE_SIZE
        and certificate.startswith(CERTIFICATE_HEAD)
        and signature.is_valid(certificate, deployment_key)
    ):
        raise RushmoreError("the service's certificate is not from this deployment")
    return certificate[len(CERTIFICATE_HEAD) : -signature.SIZE]


@dataclass(frozen=True)
class Claims:
    app: str | None  # None from the unauthenticated firmware
    measurement: bytes
    receipt_key: bytes
    version: int

    def pack(self) -> bytes:
        name, flags = (pack_app_name(self.app), ATTESTED) if self.app else (b"", 0)
        return _CLAIMS.pack(name, self.measurement, self.receipt_key, self.version, flags)

    @classmethod
    def unpack(cls, data: bytes) -> "Claims":
        name, measurement, receipt_key, version, flags = _CLAIMS.unpack(data)
        if flags & ~ATTESTED:
            raise RushmoreError("the evidence has a flag that this service does not know")
        return cls(unpack_app_name(name) if flags else None, measurement, receipt_key, version)


def pack_terms(digest: bytes, key: bytes, lifetime_ms: int) -> bytes:
    return _TERMS.pack(digest, key, lifetime_ms)


def unpack_terms(data: bytes) -> tuple[bytes, bytes, int]:
    return _TERMS.unpack(data)
