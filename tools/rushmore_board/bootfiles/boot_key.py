"""The deployment's RSA keys, which sign the FIT. U-Boot cannot check Ed25519.

A U-Boot boots whatever its key has signed, so the key of releases signs nothing else.
"""

import datetime
import hashlib
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa, utils
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from rushmore import keystore, protecting
from rushmore.errors import RushmoreError, about
from rushmore.keystore import Protection

from ..common import files
from ..common.deployment import Deployment, as_build_error
from ..common.errors import BuildError
from ..common.steps import say
from ..common.variant import Variant
from . import card

SHIPPED = Variant(mode="authenticated", profile="release")
RELEASE_KEY, DEV_KEY = "boot", "dev-boot"
NAME = "boot"
"""What the FIT and U-Boot call either key."""
BITS = 8 * card.SIGNATURE_SIZE
ALGORITHM = f"sha256,rsa{BITS}"
PEM = serialization.Encoding.PEM
_WRONG_KIND = f"is not an RSA key of {BITS} bits, which is all that U-Boot takes"


class BootKey:
    """A deployment's release key, or the one that signs all its other images."""

    def __init__(self, deployment: Deployment, variant: Variant) -> None:
        """The key for this variant, made on first use. Its .pub stops a lost one being replaced."""
        name, other = (RELEASE_KEY, DEV_KEY) if variant == SHIPPED else (DEV_KEY, RELEASE_KEY)
        self.path = deployment.folder / f"{name}.key"
        public_path = deployment.folder / f"{name}.pub"
        with files.locked(deployment.records / ".boot-key.lock"):
            if not self.path.exists():
                if public_path.exists():
                    raise BuildError(
                        f"there is a {public_path} but no {self.path.name}; restore it"
                    )
                root = keystore.protection_of(deployment.keys.secret_path)
                _generate(
                    self.path, (root or Protection(True)) if name == RELEASE_KEY else Protection()
                )
            self._key = _load(self.path)
            self._public = _public_half(self._key)
            if self.is_in(deployment, other):
                raise BuildError(
                    f"{RELEASE_KEY}.key and {DEV_KEY}.key in {deployment.folder} are one key, so a"
                    f" release would boot a dev card; remove {DEV_KEY}.key and {DEV_KEY}.pub"
                )
            if not public_path.exists():
                files.write_if_changed(public_path, self.public_pem())
        if public_path.read_bytes().split() != self.public_pem().split():
            raise BuildError(
                f"{public_path} is not the public half of {self.path}; restore the one that"
                f" changed, or remove {public_path.name} if the key is meant to be new"
            )

    def is_in(self, deployment: Deployment, name: str) -> bool:
        """Whether that deployment has this key under that name, or only its public half."""
        public, secret = (deployment.folder / f"{name}.{half}" for half in ("pub", "key"))
        if public.exists():
            return public.read_bytes().split() == self.public_pem().split()
        return secret.exists() and _public_half(_load(secret)) == self._public

    def public_pem(self) -> bytes:
        """Its public half, as PEM."""
        form = serialization.PublicFormat.SubjectPublicKeyInfo
        return self._public.public_bytes(PEM, form)

    def sign(self, content: bytes) -> bytes:
        """A signature in PKCS #1 v1.5 with SHA-256."""
        return self.sign_digest(hashlib.sha256(content).digest())

    def sign_digest(self, digest: bytes) -> bytes:
        """The same, given the SHA-256."""
        if isinstance(self._key, keystore.TokenKey):
            with as_build_error():
                return self._key.sign(digest)
        return self._key.sign(digest, padding.PKCS1v15(), utils.Prehashed(hashes.SHA256()))

    def offer_to_mkimage(self, folder: Path) -> rsa.RSAPublicKey:
        """mkimage gets this key's public half, and signs with a throwaway, which is returned."""
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, NAME)])
        epoch, throwaway = datetime.datetime.fromtimestamp(0, datetime.UTC), _new_key()
        builder = x509.CertificateBuilder(name, name, self._public, 1, epoch, epoch)
        certificate = builder.sign(throwaway, hashes.SHA256())
        (folder / f"{NAME}.crt").write_bytes(certificate.public_bytes(PEM))
        (folder / f"{NAME}.key").write_bytes(_pem(throwaway))
        return throwaway.public_key()


def refuse_unprotected(deployment: Deployment) -> None:
    """A release is not made while its root or its boot key lies in the clear."""
    root = (deployment.keys.secret_path, deployment.folder / "signer.key")
    for name, kept in (("root", root), (RELEASE_KEY, [deployment.folder / f"{RELEASE_KEY}.key"])):
        for path in kept:
            if path.exists() and not keystore.protection_of(path):
                raise BuildError(
                    f"{path} lies unprotected, so no release is made; run"
                    f" `rushmore -d {deployment.folder} keys protect {name} --passphrase`"
                )


def _new_key() -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(public_exponent=65537, key_size=BITS)


def _pem(key: rsa.RSAPrivateKey) -> bytes:
    return key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())


def _generate(path: Path, protection: Protection) -> None:
    key = _new_key()
    with as_build_error():
        keystore.write(path, keystore.wrap(path, _pem(key), protection, key))
    say(f"Made {path}. Keep it secret, and back it up.")


def _load(path: Path) -> rsa.RSAPrivateKey | keystore.TokenKey:
    with as_build_error(), about(path):
        key = keystore.key_in_token(path) or protecting.private_key(keystore.read(path))
        if isinstance(key, Ed25519PrivateKey) or _public_half(key).key_size != BITS:
            raise RushmoreError(_WRONG_KIND)
    return key


def _public_half(key: rsa.RSAPrivateKey | keystore.TokenKey) -> rsa.RSAPublicKey:
    public = key.public if isinstance(key, keystore.TokenKey) else key.public_key()
    if not isinstance(public, rsa.RSAPublicKey):
        raise RushmoreError(_WRONG_KIND)
    return public
