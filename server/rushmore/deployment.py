"""A deployment's folder: its keys, its devices and its revocation list."""

import fcntl
import os
import time
from contextlib import suppress
from pathlib import Path

from nacl.bindings import crypto_scalarmult
from nacl.exceptions import CryptoError
from nacl.signing import SigningKey

from rushmore import files, keyfile, keyring, keystore, signature
from rushmore.errors import RushmoreError, about
from rushmore.keyring import Key, Keyring, Role
from rushmore.keystore import Protection
from rushmore.names import check_device_name
from rushmore.signature import Signer

ROOT_VARIABLE = "RUSHMORE_ROOT_KEY"
KEY_LIFETIME = 2 * 365 * 86_400


class Disowned(RushmoreError):
    """A key has been revoked, or has expired."""


class Deployment:
    """The folder that `rushmore init` makes. Nothing is read until it is needed."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.secret_path = Path(os.environ.get(ROOT_VARIABLE) or self.folder / "signer.key")
        self.public_path = self.folder / "signer.pub"
        self.keyring_path = self.folder / "keys.rmk"
        self.devices_path = self.folder / "devices"
        self.apps_path = self.folder / "apps"
        self.revocations_path = self.folder / "revocations.rmr"
        self.authority_key_path = self.folder / "ca.key"
        self.authority_path = self.folder / "ca.crt"

    def init(self, protection: Protection | None = None) -> bool:
        """Makes whatever is missing and replaces nothing. True if this call made the keys."""
        if self.public_path.exists() and not self.secret_path.exists():
            raise RushmoreError(
                f"{self.folder} has signer.pub but no signer.key; restore the key,"
                " or make a new deployment in another folder with -d"
            )
        self.devices_path.mkdir(parents=True, exist_ok=True)
        with files.locked(self.folder, fcntl.LOCK_EX):
            if made := not self.secret_path.exists():
                self._make_keys(protection or Protection())
            else:
                public_key = bytes(self.root().verify_key)
                files.create(self.public_path, keyfile.format_public(public_key))
        return made

    def _make_keys(self, protection: Protection) -> None:
        """The root's files come last, so that a run that is cut short is done again."""
        root, now, keys = SigningKey.generate(), int(time.time()), []
        kept = keyfile.wrap_signer(self.secret_path, bytes(root), protection)
        for role in Role:
            key = SigningKey.generate()
            keystore.write(self.role_path(role), keyfile.format_signer(bytes(key)))
            keys.append(Key(role, 1, now + KEY_LIFETIME, bytes(key.verify_key)))
        self.write_keyring(signature.append(Keyring(tuple(keys), now, now).pack(), root))
        files.create(self.secret_path, kept, 0o600)
        files.create(self.public_path, keyfile.format_public(bytes(root.verify_key)))

    def root(self) -> Signer:
        """The key that signs the keyring, once it is seen to match `signer.pub`."""
        if self.keyring_path.exists() and not self.secret_path.exists():
            raise RushmoreError(
                f"this needs the root key, and there is no {self.secret_path}; work where it is"
                f" kept, or set {ROOT_VARIABLE} to its file"
            )
        self._require(self.secret_path)
        key = keyfile.load_signer(self.secret_path)
        if self.public_path.exists() and self.public_key() != bytes(key.verify_key):
            raise RushmoreError(
                f"{self.public_path} is not the public half of {self.secret_path};"
                " restore the one that changed"
            )
        return key

    def role_path(self, role: Role) -> Path:
        """Where that role's key is, on a machine that has it."""
        return self.folder / f"{role}.key"

    def keyring(self) -> Keyring:
        """Checked. Until `rushmore keys migrate` makes one, the root has every role."""
        root = self.public_key()
        if not self.keyring_path.exists():
            return Keyring.of_root(root)
        with about(self.keyring_path):
            signed = files.read_limited(self.keyring_path, keyring.MAX_SIZE, "a keyring")
            return keyring.unpack(signed, root)

    def write_keyring(self, signed: bytes) -> None:
        """Replaces it."""
        with files.replacing(self.keyring_path) as file:
            file.write(signed)

    def can_sign(self, role: Role) -> bool:
        """Whether this folder has a key for that role."""
        return (self.role_path(role) if self.keyring_path.exists() else self.secret_path).exists()

    def signer(self, role: Role) -> Signer:
        """The key with which this folder signs in that role, unless devices would refuse it."""
        path = self.role_path(role)
        if not self.keyring_path.exists():
            if path.exists():
                raise RushmoreError(f"{self.keyring_path} is missing; restore it from a copy")
            return self.root()
        if not path.exists():
            raise RushmoreError(
                f"{self.folder} has no {path.name}, so it cannot sign for the role `{role}`;"
                " `rushmore keys export` gives a folder a role"
            )
        key = keyfile.load_signer(path)
        listed = [each for each in self.keyring().of(role) if each.public == bytes(key.verify_key)]
        if not listed:
            raise Disowned(f"{path} is revoked, or is not in {self.keyring_path}; export it again")
        if listed[0].has_expired:
            raise Disowned(f"{path} expired at {listed[0].expiry}; run `rushmore keys renew`")
        return key

    def public_key(self) -> bytes:
        """The root's Ed25519 key, which the deployment's devices trust."""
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

    def check_enrollable(self, name: str, key: bytes, *, replace: bool = False) -> None:
        """A name that has another key is refused, unless `replace`."""
        if _usable(key) == self.public_key():
            raise RushmoreError("that is the deployment's own key; give the device's")
        path = self._device_path(name)
        if not replace and path.exists() and keyfile.read_public(path) != key:
            raise RushmoreError(
                f"another device is already enrolled as {name!r}; choose another --name,"
                " or pass --replace"
            )

    def enrol(self, name: str, key: bytes, *, replace: bool = False) -> None:
        """Records a device's key, unless `check_enrollable` refuses it."""
        self.check_enrollable(name, key, replace=replace)
        path, text = self._device_path(name), keyfile.format_public(key)
        self.devices_path.mkdir(exist_ok=True)
        if replace:
            with files.replacing(path) as file:
                file.write(text)
        elif not files.create(path, text):
            self.check_enrollable(name, key)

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
