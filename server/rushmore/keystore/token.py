"""A key in a PKCS #11 token, which its file names by a URI (RFC 7512).

A signing key signs in the token and cannot be read from it. Any other secret is a private data
object there, which the token gives to whoever has its PIN.
"""

import functools
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias
from urllib.parse import quote, unquote

from rushmore.errors import RushmoreError
from rushmore.keystore.asking import ask

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric import ed25519, rsa

VARIABLE = "RUSHMORE_PIN"
PrivateKey: TypeAlias = "ed25519.Ed25519PrivateKey | rsa.RSAPrivateKey"

_HEAD = "rushmore-token-key 1"
_EXAMPLE = "pkcs11:token=NAME?module-path=/usr/lib/softhsm/libsofthsm2.so"
_ED25519 = bytes.fromhex("06032b6570")  # its object identifier, in DER
_POINT = bytes.fromhex("0420")  # an octet string of 32 bytes
_SHA256 = bytes.fromhex("3031300d060960864801650304020105000420")  # as in RFC 8017, 9.2
_ONE_AT_A_TIME = threading.Lock()


class _Place(NamedTuple):
    module: str
    token: str
    label: str


class TokenKey:
    """An Ed25519 or an RSA key that stays in its token."""

    def __init__(self, uri: str) -> None:
        from cryptography.hazmat.primitives.asymmetric import ed25519, rsa
        from pkcs11 import Attribute, KeyType, ObjectClass

        self._place = _parse(uri)
        self.public: ed25519.Ed25519PublicKey | rsa.RSAPublicKey
        with _session(self._place) as session:
            found = session.get_key(ObjectClass.PUBLIC_KEY, label=self._place.label)
            self._is_rsa = found.key_type == KeyType.RSA
            if self._is_rsa:
                exponent, modulus = found[Attribute.PUBLIC_EXPONENT], found[Attribute.MODULUS]
                numbers = rsa.RSAPublicNumbers(int.from_bytes(exponent), int.from_bytes(modulus))
                self.public = numbers.public_key()
            else:
                point = found[Attribute.EC_POINT][-32:]
                self.public = ed25519.Ed25519PublicKey.from_public_bytes(point)

    def sign(self, message: bytes) -> bytes:
        """For RSA the message is a SHA-256, and the padding is that of PKCS #1 v1.5."""
        from pkcs11 import Mechanism, ObjectClass

        with _session(self._place) as session:
            key = session.get_key(ObjectClass.PRIVATE_KEY, label=self._place.label)
            mechanism = Mechanism.RSA_PKCS if self._is_rsa else Mechanism.EDDSA
            return bytes(key.sign(_SHA256 * self._is_rsa + message, mechanism=mechanism))


signing_key = functools.lru_cache(16)(TokenKey)


def uri_in(kept: bytes) -> str | None:
    """The URI in a key's file, if it has one."""
    lines = map(str.strip, kept.decode("utf-8-sig", "replace").splitlines())
    return next((line for line in lines if line.startswith("pkcs11:")), None)


def data(uri: str) -> bytes:
    """The secret that is no signing key."""
    from pkcs11 import Attribute, ObjectClass

    place = _parse(uri)
    with _session(place) as session:
        wanted = {Attribute.CLASS: ObjectClass.DATA, Attribute.LABEL: place.label}
        for found in list(session.get_objects(wanted)):
            return bytes(found[Attribute.VALUE])
    raise RushmoreError(f"names {place.label!r}, and the token has no secret of that name to give")


def put(uri: str, name: str, secret: "PrivateKey | bytes") -> bytes:
    """Stores it under a new label, and returns the content of the file that names it."""
    from pkcs11 import Attribute

    place = _parse(uri)._replace(label=f"rushmore-{name}-{os.urandom(4).hex()}")
    with _session(place) as session:
        for attributes in _objects(secret):
            session.create_object(
                attributes | {Attribute.TOKEN: True, Attribute.LABEL: place.label}
            )
    where = f"token={quote(place.token, '')};object={quote(place.label, '')}"
    return f"{_HEAD}\npkcs11:{where}?module-path={quote(place.module)}\n".encode()


def _objects(secret: "PrivateKey | bytes") -> list[dict[Any, Any]]:
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
    from pkcs11 import Attribute, KeyType, ObjectClass
    from pkcs11.util.rsa import decode_rsa_private_key

    if isinstance(secret, bytes):
        return [
            {Attribute.CLASS: ObjectClass.DATA, Attribute.PRIVATE: True, Attribute.VALUE: secret}
        ]
    if isinstance(secret, rsa.RSAPrivateKey):
        der = secret.private_bytes(Encoding.DER, PrivateFormat.TraditionalOpenSSL, NoEncryption())
        private = decode_rsa_private_key(der)
        shared = (Attribute.KEY_TYPE, Attribute.MODULUS, Attribute.PUBLIC_EXPONENT)
        public = {name: private[name] for name in shared}
    else:
        curve = {Attribute.KEY_TYPE: KeyType.EC_EDWARDS, Attribute.EC_PARAMS: _ED25519}
        private = curve | {Attribute.VALUE: secret.private_bytes_raw()}
        public = curve | {Attribute.EC_POINT: _POINT + secret.public_key().public_bytes_raw()}
    rights = dict.fromkeys((Attribute.PRIVATE, Attribute.SENSITIVE, Attribute.SIGN), True)
    rights |= dict.fromkeys((Attribute.EXTRACTABLE, Attribute.DECRYPT, Attribute.UNWRAP), False)
    return [
        private | rights | {Attribute.CLASS: ObjectClass.PRIVATE_KEY},
        public | {Attribute.CLASS: ObjectClass.PUBLIC_KEY},
    ]


def _parse(uri: str) -> _Place:
    pairs = uri.removeprefix("pkcs11:").replace("?", ";").replace("&", ";").split(";")
    found = {name: unquote(value) for name, _, value in (pair.partition("=") for pair in pairs)}
    if not (uri.startswith("pkcs11:") and found.get("token") and found.get("module-path")):
        raise RushmoreError(f"needs a URI with a token and a module, such as {_EXAMPLE}")
    return _Place(found["module-path"], found["token"], found.get("object", ""))


@functools.cache
def _logged_in(module: str, name: str) -> Any:
    import pkcs11

    token = pkcs11.lib(module).get_token(token_label=name)
    return token.open(rw=True, user_pin=ask(VARIABLE, f"the PIN of the token {name}"))


@contextmanager
def _session(place: _Place) -> Iterator[Any]:
    from pkcs11.exceptions import PKCS11Error

    try:
        with _ONE_AT_A_TIME:
            yield _logged_in(place.module, place.token)
    except PKCS11Error as error:
        cause = f"{type(error).__name__} {error}".strip()
        raise RushmoreError(f"cannot use the token {place.token!r}: {cause}") from None
