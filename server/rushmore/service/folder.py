"""The service's keys and data, in `service/` of a deployment's folder."""

import os
from pathlib import Path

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
        self.items_path = self.path / "items"

    def prepare(self) -> "ServiceFolder":
        """Makes whatever is missing. Only a new certificate needs the deployment's signing key."""
        signer = None if self.certificate_path.exists() else self.deployment.signer()
        self.path.mkdir(0o700, exist_ok=True)
        self.items_path.mkdir(0o700, exist_ok=True)
        if signer is not None:
            certificates.make_authority(self.deployment)
            _make_secret(self.link_key_path)
            key = noise.public_key(self.link_key())
            files.create(self.certificate_path, wire.issue_certificate(key, signer))
        if not self.database_path.exists():
            _make_secret(self.store_key_path)
        _make_secret(self.token_path)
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
        return _StoreRecipient(self.deployment.signer(), store, _STORE_NAME)


def _make_secret(path: Path) -> None:
    if not path.exists():
        files.create(path, keyfile.format_secret(os.urandom(wire.KEY_SIZE)), 0o600)
