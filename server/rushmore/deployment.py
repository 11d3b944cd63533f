"""A deployment's folder: its keys, its devices and its revocation list."""

import os
from contextlib import suppress
from pathlib import Path

from nacl.bindings import crypto_scalarmult
from nacl.exceptions import CryptoError
from nacl.signing import SigningKey

from rushmore import files, keyfile
from rushmore.errors import RushmoreError
from rushmore.names import check_device_name


class Deployment:
    """The folder that `rushmore init` makes. Nothing is read until it is needed."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.secret_path = self.folder / "signer.key"
        self.public_path = self.folder / "signer.pub"
        self.devices_path = self.folder / "devices"
        self.apps_path = self.folder / "apps"
        self.revocations_path = self.folder / "revocations.rmr"
        self.authority_key_path = self.folder / "ca.key"
        self.authority_path = self.folder / "ca.crt"

    def init(self) -> bool:
        """Makes whatever is missing and replaces nothing. True if this call made the key."""
        if self.public_path.exists() and not self.secret_path.exists():
            raise RushmoreError(
                f"{self.folder} has signer.pub but no signer.key; restore the key,"
                " or make a new deployment in another folder with -d"
            )
        self.devices_path.mkdir(parents=True, exist_ok=True)
        made = not self.secret_path.exists() and files.create(
            self.secret_path, keyfile.format_signer(bytes(SigningKey.generate())), 0o600
        )
        public_key = bytes(self.signer().verify_key)
        if not self.public_path.exists():
            files.create(self.public_path, keyfile.format_public(public_key))
        return made

    def signer(self) -> SigningKey:
        """The signing key, once it is seen to match `signer.pub`."""
        self._require(self.secret_path)
        key = SigningKey(keyfile.read_signer(self.secret_path))
        if self.public_path.exists() and self.public_key() != bytes(key.verify_key):
            raise RushmoreError(
                f"{self.public_path} is not the public half of {self.secret_path};"
                " restore the one that changed"
            )
        return key

    def public_key(self) -> bytes:
        """The Ed25519 key that the deployment's devices trust."""
        self._require(self.public_path)
        return keyfile.read_public(self.public_path)

    def device_key(self, device: str) -> bytes:
        """The X25519 key of an enrolled device, or the key that `device` spells in hex."""
        if key := keyfile.parse_key(device):
            return _usable(key)
        path = self._device_path(device)
        if not path.exists():
            known = ", ".join(sorted(p.stem for p in self.devices_path.glob("*.pub"))[:10])
            raise RushmoreError(
                f"{self.folder} has no device named {device!r} (it has: {known or 'none'}); add it"
                " with `rushmore enrol`, or give --device another name or a 64-digit key"
            )
        return _usable(keyfile.read_public(path))

    def device_name(self, key: bytes) -> str | None:
        """The first name under which a key is enrolled, if any."""
        for path in sorted(self.devices_path.glob("*.pub")):
            try:
                if keyfile.read_public(path) == key:
                    return path.stem
            except RushmoreError:
                continue
        return None

    def name_of(self, device: str) -> str:
        """The name of an enrolled device that is given by its name or its key."""
        if (key := keyfile.parse_key(device)) is None:
            return device
        if name := self.device_name(key):
            return name
        raise RushmoreError("no device is enrolled with that key; add it with `rushmore enrol`")

    def enrol(self, name: str, key: bytes, *, replace: bool = False) -> None:
        """Records a device's key. A name that has another key is refused, unless `replace`."""
        if key == self.public_key():
            raise RushmoreError("that is the deployment's own key; give the device's")
        path = self._device_path(name)
        text = keyfile.format_public(_usable(key))
        self.devices_path.mkdir(exist_ok=True)
        if replace:
            with files.replacing(path) as file:
                file.write(text)
        elif not files.create(path, text) and keyfile.read_public(path) != key:
            raise RushmoreError(
                f"another device is already enrolled as {name!r}; choose another --name,"
                " or pass --replace"
            )

    def note_signed(self, app: str) -> None:
        """The notes only catch misspellings, so a folder that is read-only can still sign."""
        with suppress(OSError):
            self.apps_path.mkdir(exist_ok=True)
            (self.apps_path / f"{app}.signed").touch()

    def signed_apps(self) -> list[str]:
        """The name of each app that was signed with this folder."""
        return sorted(p.name.removesuffix(".signed") for p in self.apps_path.glob("*.signed"))

    def _device_path(self, name: str) -> Path:
        return self.devices_path / f"{check_device_name(name)}.pub"

    def _require(self, path: Path) -> None:
        if not path.exists():
            raise RushmoreError(
                f"{self.folder} has no {path.name}; make a deployment with `rushmore init`,"
                " or name yours with `rushmore -d DIR`"
            )


def _usable(device_key: bytes) -> bytes:
    try:
        crypto_scalarmult(os.urandom(32), device_key)
    except CryptoError:
        raise RushmoreError(
            "that device key is a low-order point, which would hide nothing;"
            " read it from the device again"
        ) from None
    return device_key
