"""The deployment's RSA keys, which sign the FIT. U-Boot cannot check Ed25519.

A U-Boot boots whatever its key has signed, so the key of releases signs nothing else.
"""

import datetime
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from ..common import files
from ..common.deployment import Deployment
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
                _generate(self.path)
            self._key = _load(self.path)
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
        return secret.exists() and _load(secret).public_key() == self._key.public_key()

    def public_pem(self) -> bytes:
        """Its public half, as PEM."""
        form = serialization.PublicFormat.SubjectPublicKeyInfo
        return self._key.public_key().public_bytes(PEM, form)

    def sign(self, content: bytes) -> bytes:
        """A signature in PKCS #1 v1.5 with SHA-256."""
        return self._key.sign(content, padding.PKCS1v15(), hashes.SHA256())

    def offer_to_mkimage(self, folder: Path) -> None:
        """It wants the public key in a certificate, and uses nothing else in that."""
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, NAME)])
        epoch = datetime.datetime.fromtimestamp(0, datetime.UTC)
        builder = x509.CertificateBuilder(name, name, self._key.public_key(), 1, epoch, epoch)
        certificate = builder.sign(self._key, hashes.SHA256())
        (folder / f"{NAME}.crt").write_bytes(certificate.public_bytes(PEM))
        (folder / f"{NAME}.key").symlink_to(self.path)


def _generate(path: Path) -> None:
    key = rsa.generate_private_key(public_exponent=65537, key_size=BITS)
    text = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    files.write_if_changed(path, text, 0o600)
    say(f"Made {path}. Keep it secret, and back it up.")


def _load(path: Path) -> rsa.RSAPrivateKey:
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), password=None)
    except (ValueError, TypeError):
        raise BuildError(f"{path} is not an unencrypted private key in PEM; restore it") from None
    if not isinstance(key, rsa.RSAPrivateKey) or key.key_size != BITS:
        raise BuildError(f"{path} is not an RSA key of {BITS} bits, which is all that U-Boot takes")
    return key
