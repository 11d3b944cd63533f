"""The service's keys and data, in `service/` of a deployment's folder."""

import fcntl
import functools
import os
from pathlib import Path

from rushmore import certificates, files, keyfile, keystore
from rushmore.content.file import Recipient
from rushmore.deployment import Deployment, Disowned
from rushmore.errors import RushmoreError, about
from rushmore.keyring import Key, Keyring, Role
from rushmore.service import noise, wire
from rushmore.signature import Signer

# The app that an item's embedded grant names. No device has the store's key, so none opens it.
_STORE_NAME = "rushmore-service"


def check_item_size(size: int) -> None:
    """Refuses a sealed size that is over the limit."""
    if size > wire.MAX_ITEM_SIZE:
        raise RushmoreError(
            f"needs {size:,} bytes when sealed, over the limit of {wire.MAX_ITEM_SIZE >> 30} GiB"
            " for an item; use --fit, or a smaller --format"
        )


class _StoreRecipient(Recipient):
    @property
    def is_store(self) -> bool:
        return True

    def check(self, size: int) -> None:
        check_item_size(size)


def store_recipient(signer: Signer, store: bytes) -> Recipient:
    """The store that has that public key."""
    return _StoreRecipient(signer, store, _STORE_NAME)


class ServiceFolder:
    """Where each of the content service's files is, and how to read its keys."""

    def __init__(self, deployment: Deployment) -> None:
        self.deployment = deployment
        self.path = deployment.folder / "service"
        self.link_key_path = self.path / "link.key"
        self.certificate_path = self.path / "link.rmsv"
        self.store_key_path = self.path / "store.key"
        self.token_path = self.path / "admin.token"
        self.database_path = self.path / "service.db"
        self.database_url_path = self.path / "database.url"
        self.items_path = self.path / "items"
        self.pending_path = self.path / "pending"
        self.sealing_path = self.items_path / ".sealing"
        self.audit_key_path = self.path / "audit.key"
        self.checkpoint_path = self.path / "checkpoint.json"
        self.pacs_key_path = self.path / "pacs.key"
        self.images_path = self.path / "images"
        self.tls_path = self.path / "tls.pem"

    @property
    def has_database(self) -> bool:
        """Whether the service has ever run, or been given a command."""
        return self.database_path.exists() or self.database_url_path.exists()

    def database_place(self) -> Path | str:
        """The URL of the PostgreSQL database that it has moved to, or else its SQLite file."""
        moved = self.database_url_path
        return moved.read_text("utf-8-sig").strip() if moved.exists() else self.database_path

    def prepare(self) -> "ServiceFolder":
        """Makes whatever is missing. Only a new certificate needs the key of the service's role."""
        is_new = not self.certificate_path.exists()
        signer = self.deployment.signer(Role.SERVICE) if is_new else None
        self.path.mkdir(0o700, exist_ok=True)
        for folder in (self.items_path, self.pending_path):
            folder.mkdir(0o700, exist_ok=True)
        if signer is not None:
            certificates.make_authority(self.deployment)
            make_secret(self.link_key_path)
            key = noise.public_key(self.link_key())
            files.create(self.certificate_path, wire.issue_certificate(key, signer))
        if not self.has_database:
            make_secret(self.store_key_path)
        if not self.checkpoint_path.exists():
            make_secret(self.audit_key_path)
        make_secret(self.token_path)
        return self

    def link_key(self) -> bytes:
        """The X25519 secret with which it answers handshakes."""
        return keyfile.read_secret(self.link_key_path)

    def store_key(self) -> bytes:
        """The X25519 secret for which published items' keys are wrapped."""
        return keyfile.read_secret(self.store_key_path)

    def token(self) -> str:
        """The administrator's token, in hex."""
        return keyfile.read_secret(self.token_path).hex()

    def identity(self) -> tuple[bytes, bytes]:
        """The link key and its certificate, which is issued again once the role has a newer key."""
        with files.locked(self.pending_path, fcntl.LOCK_EX):
            ring, certificate = self.deployment.keyring(), self.certificate_path.read_bytes()
            by = _signer_of(certificate, ring)
            if by != ring.of(Role.SERVICE)[0] and (signer := self.signer()):
                [held] = (k for k in ring.of(Role.SERVICE) if k.public == bytes(signer.verify_key))
                if not by or by.generation < held.generation:
                    certificate, by = self._certify(signer, was_revoked=not by), held
            secret = self.link_key()
        with about(self.certificate_path):
            if wire.certified_key(certificate, by and by.public) != _public(secret):
                raise RushmoreError("is for another link.key; remove it to have a new one made")
        return secret, certificate

    def signer(self) -> Signer | None:
        """The key of the service's role, if it is here and devices would take it."""
        if not self.deployment.can_sign(Role.SERVICE):
            return None
        try:
            return self.deployment.signer(Role.SERVICE)
        except Disowned:
            return None

    def _certify(self, signer: Signer, *, was_revoked: bool) -> bytes:
        """A link key may have been stolen with the key that certified it."""
        if was_revoked:
            path, clear = self.link_key_path, keyfile.format_secret(os.urandom(wire.KEY_SIZE))
            keystore.write(path, keystore.wrap(path, clear, keystore.protection_of(path)))
        certificate = wire.issue_certificate(_public(self.link_key()), signer)
        with files.replacing(self.certificate_path) as file:
            file.write(certificate)
        return certificate

    def recipient(self) -> Recipient:
        """Whom to seal an item for, so that its key reaches the service and nobody else."""
        store = noise.public_key(self.store_key())
        return store_recipient(self.deployment.signer(Role.CONTENT), store)


_public = functools.lru_cache(4)(noise.public_key)


@functools.lru_cache(4)
def _signer_of(certificate: bytes, ring: Keyring) -> Key | None:
    return (
        ring.signer_of(certificate, Role.SERVICE) if len(certificate) > wire.KEY_SIZE * 2 else None
    )


def make_secret(path: Path) -> None:
    """Writes a new key there, unless there is one."""
    if not path.exists():
        files.create(path, keyfile.format_secret(os.urandom(wire.KEY_SIZE)), 0o600)
