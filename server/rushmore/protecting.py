"""Puts a key that exists under a passphrase, or into a token."""

from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import ed25519, rsa
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from rushmore import keyfile, keystore
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError, about
from rushmore.keyring import Role
from rushmore.keystore import Protection


def key_files(deployment: Deployment) -> dict[str, Path]:
    """Each key that the deployment and its service have here, by its name."""
    found = [*deployment.folder.glob("*.key"), *deployment.folder.glob("service/*.key")]
    named = {"root": deployment.secret_path} | {path.stem: path for path in sorted(found)}
    return {name: path for name, path in named.items() if name != "signer" and path.exists()}


def protect(deployment: Deployment, name: str, protection: Protection) -> Path:
    """Rewrites the key's file, and returns it."""
    known = key_files(deployment)
    name = {"signer": "root"}.get(stem := name.removesuffix(".key"), stem)
    if not (path := known.get(name)):
        raise RushmoreError(f"{deployment.folder} has no key {name!r} (it has: {', '.join(known)})")
    if keystore.protection_of(path).token:
        raise RushmoreError(f"{path} is already in a token")
    if name in ("root", *map(str, Role)):
        kept = keyfile.wrap_signer(path, keyfile.read_signer(path), protection)
    else:
        with about(path):
            clear = keystore.read(path)
            key = private_key(clear) if b"PRIVATE KEY" in clear else None
        kept = keystore.wrap(path, clear, protection, key)
    keystore.write(path, kept)
    return path


def private_key(pem: bytes) -> keystore.PrivateKey:
    """The authority's key, or a boot key."""
    try:
        key = load_pem_private_key(pem, None)
    except (ValueError, TypeError):
        key = None
    if not isinstance(key, ed25519.Ed25519PrivateKey | rsa.RSAPrivateKey):
        raise RushmoreError("is not an unencrypted private key in PEM; restore it")
    return key
