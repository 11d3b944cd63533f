"""The service's keys and data, in `service/` of a deployment's folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nacl.signing import SigningKey

from rushmore import certificates, files, keyfile
from rushmore.content.file import Recipient
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError, about
from rushmore.service import noise, wire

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


def store_recipient(signer: SigningKey, store: bytes) -> Recipient:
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
        """Makes whatever is missing. Only a new certificate needs the deployment's signing key."""
        signer = None if self.certificate_path.exists() else self.deployment.signer()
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

    def certificate(self) -> bytes:
        """The certificate, once it is seen to be this deployment's and for the link key."""
        certificate = self.certificate_path.read_bytes()
        own_key = noise.public_key(self.link_key())
        with about(self.certificate_path):
            if wire.certified_key(certificate, self.deployment.public_key()) != own_key:
                raise RushmoreError("is for another link.key; remove it to have a new one made")
        return certificate

    def recipient(self) -> Recipient:
        """Whom to seal an item for, so that its key reaches the service and nobody else."""
        store = noise.public_key(self.store_key())
        return store_recipient(self.deployment.signer(), store)


def make_secret(path: Path) -> None:
    """Writes a new key there, unless there is one."""
    if not path.exists():
        files.create(path, keyfile.format_secret(os.urandom(wire.KEY_SIZE)), 0o600)


@contextmanager
def locked(path: Path, how: int) -> Iterator[None]:
    """Holds flock() on a file or a folder. With LOCK_NB it may raise BlockingIOError."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)
