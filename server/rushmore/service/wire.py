"""The link's payloads, as abi/include/abi/fetch.h defines them."""

import functools
import re
from dataclasses import dataclass

from nacl.bindings import crypto_scalarmult_BYTES

from rushmore import abi, signature
from rushmore.errors import RushmoreError
from rushmore.names import unpack_app_name
from rushmore.signature import Signer

KEY_SIZE = crypto_scalarmult_BYTES
MAX_ITEM_SIZE = 16 << 30
MAX_TTL = 30 * 24 * 3600

HELLO_SIZE = abi.FetchHello.SIZE
EVIDENCE_SIZE = abi.FetchEvidence.SIZE
GRANT_SIZE = abi.FetchGrant.SIZE

_LONGEST_ID = abi.ITEM_ID_SIZE - 1


def check_item_id(item: str) -> str:
    """Returns the id, if a device could ask for it."""
    if not re.fullmatch(rf"[A-Za-z0-9._+/-]{{1,{_LONGEST_ID}}}", item):
        raise RushmoreError(
            f"{item!a} cannot name an item; use 1 to {_LONGEST_ID} of A-Z a-z 0-9 . _ + - /"
        )
    return item


def unpack_item_id(field: bytes) -> str:
    """The id in a hello. One that is not allowed is refused."""
    return check_item_id(field.rstrip(b"\0").decode("latin-1"))


def issue_certificate(service_key: bytes, signer: Signer) -> bytes:
    """The deployment's signed word that this key is its content service's."""
    raw = abi.ServerCertificate(magic=abi.SERVER_MAGIC, version=abi.SERVER_VERSION, key=service_key)
    return signature.append(raw.pack_before("signature"), signer)


@functools.lru_cache(4)
def certified_key(certificate: bytes, signer: bytes | None) -> bytes:
    """The key in a certificate. One that was not signed by that key is refused."""
    if signer and len(certificate) == abi.ServerCertificate.SIZE:
        raw = abi.ServerCertificate.unpack(certificate)
        is_known = (raw.magic, raw.version, raw.zero) == (abi.SERVER_MAGIC, abi.SERVER_VERSION, 0)
        if is_known and signature.is_valid(certificate, signer):
            return raw.key
    raise RushmoreError(
        "the service's certificate is not from this deployment, or its key is not in keys.rmk"
    )


@dataclass(frozen=True)
class Claims:
    """What the secure world says of the app that is asking."""

    app: str | None  # None from the unauthenticated firmware
    measurement: bytes
    receipt_key: bytes
    version: int
    shielded: bool
    is_release: bool
    is_closed: bool

    @classmethod
    def unpack(cls, data: bytes) -> "Claims":
        """Reads the evidence's payload, and refuses a flag that it does not know."""
        raw = abi.Claims.unpack(data)
        if raw.flags & ~(
            abi.CLAIM_ATTESTED | abi.CLAIM_SHIELDED | abi.CLAIM_RELEASE | abi.CLAIM_CLOSED
        ):
            raise RushmoreError("the evidence has a flag that this service does not know")
        app = unpack_app_name(raw.app) if raw.flags & abi.CLAIM_ATTESTED else None
        shielded = app is not None and bool(raw.flags & abi.CLAIM_SHIELDED)
        device = (bool(raw.flags & flag) for flag in (abi.CLAIM_RELEASE, abi.CLAIM_CLOSED))
        return cls(app, raw.measurement, raw.receipt_key, raw.app_version, shielded, *device)
