"""What the root does: it certifies, renews and revokes the keys of each role."""

import fcntl
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nacl.signing import SigningKey

from rushmore import abi, files, keyfile, keyring, keystore, revocations, signature
from rushmore.deployment import KEY_LIFETIME, Deployment
from rushmore.errors import RushmoreError, about
from rushmore.keyring import Key, Keyring, Role
from rushmore.keystore import Protection

# What these keys signed is kept, and so their old generations stay good.
_LASTING = (Role.APPS, Role.CONTENT)
# How long an old key of another role has, in which its successor can be put in its place.
_GRACE = 90 * 86_400


class _Edit:
    """A change to the keyring, which is written whole or not at all."""

    def __init__(self, deployment: Deployment, lifetime: int) -> None:
        self.deployment, self.root = deployment, deployment.root()
        self.old, self.now = deployment.keyring(), int(time.time())
        self.keys, self.revokes = list(self.old.keys), False
        self.expires = min(self.now + lifetime, abi.NEVER_EXPIRES - 1)
        self._secrets: dict[Role, tuple[SigningKey, bytes]] = {}

    def add(self, role: Role, protection: Protection | None) -> None:
        key, path = SigningKey.generate(), self.deployment.role_path(role)
        kept = keyfile.wrap_signer(path, bytes(key), protection or keystore.protection_of(path))
        self._secrets[role] = key, kept
        if role not in _LASTING:
            self.keys = [
                old._replace(expires=min(old.expires, self.now + _GRACE))
                if old.role == role
                else old
                for old in self.keys
            ]
        generation = self.old.of(role)[0].generation + 1
        self.keys.append(Key(role, generation, self.expires, bytes(key.verify_key)))

    def pack(self) -> bytes:
        serial = max(self.old.serial + 1, self.now)
        newest = {key.role: key for key in sorted(self.keys)}.values()
        keys = [k for k in self.keys if k.role in _LASTING or k in newest or not k.has_expired]
        revoking = serial if self.revokes else self.old.revoking_serial
        return Keyring(tuple(keys), serial, self.now, revoking).pack()

    def save(self) -> None:
        signed = signature.append(self.pack(), self.root)
        successor = self._secrets.get(Role.REVOCATIONS)
        listed = revocations.current(self.deployment) if successor else None
        self.deployment.write_keyring(signed)
        for role, (_, kept) in self._secrets.items():
            keystore.write(self.deployment.role_path(role), kept)
        # Even an empty list takes the place of any that a stolen key has signed.
        if successor and listed and (listed.serial or self.revokes):
            revocations.write(self.deployment, listed, successor[0])


@contextmanager
def _editing(deployment: Deployment, lifetime: int, *, is_first: bool = False) -> Iterator[_Edit]:
    deployment.public_key()
    with files.locked(deployment.folder, fcntl.LOCK_EX):
        if is_first == deployment.keyring_path.exists():
            raise RushmoreError(
                f"{deployment.folder} already has a key for each role"
                if is_first
                else f"{deployment.folder} has one key for every role; run `rushmore keys migrate`"
            )
        edit = _Edit(deployment, lifetime)
        yield edit
        edit.save()


def migrate(deployment: Deployment, lifetime: int = KEY_LIFETIME) -> None:
    """Gives each role a key. The root stays in each as generation 0, for what it has signed."""
    with _editing(deployment, lifetime, is_first=True) as edit:
        for role in Role:
            edit.add(role, None)


def rotate(
    deployment: Deployment,
    role: Role,
    lifetime: int = KEY_LIFETIME,
    protection: Protection | None = None,
) -> None:
    """Gives the role a new key, kept as its last was. What the old ones signed stays good."""
    with _editing(deployment, lifetime) as edit:
        edit.add(role, protection)


def revoke(
    deployment: Deployment,
    role: Role,
    generation: int | None = None,
    lifetime: int = KEY_LIFETIME,
    protection: Protection | None = None,
) -> Key:
    """Disowns a key, by default the newest, which then gets a successor. Returns that key."""
    with _editing(deployment, lifetime) as edit:
        listed = edit.old.of(role)
        found = [key for key in listed if generation in (None, key.generation)]
        if not found:
            known = ", ".join(str(key.generation) for key in listed)
            raise RushmoreError(f"the {role} key has no generation {generation} (it has: {known})")
        edit.keys.remove(found[0])
        edit.revokes = True
        if found[0] == listed[0]:
            edit.add(role, protection)
    return found[0]


def renew(deployment: Deployment, lifetime: int = KEY_LIFETIME) -> None:
    """Puts off the expiry of each role's newest key, and of those whose work is kept."""
    with _editing(deployment, lifetime) as edit:
        edit.keys = [
            key._replace(expires=edit.expires)
            if key.expires != abi.NEVER_EXPIRES
            and (key.role in _LASTING or key == edit.old.of(key.role)[0])
            else key
            for key in edit.keys
        ]


def replace_root(deployment: Deployment, protection: Protection | None = None) -> None:
    """The old root leaves every role too. Devices learn of the new one only from an image."""
    with _editing(deployment, KEY_LIFETIME) as edit:
        path, edit.root = deployment.secret_path, SigningKey.generate()
        kept = keyfile.wrap_signer(
            path, bytes(edit.root), protection or keystore.protection_of(path)
        )
        edit.keys, edit.revokes = [key for key in edit.keys if key.generation], True
        # Three files must change, and until all have, the old root may be needed.
        keystore.write(old := path.with_name(f"{path.name}.old"), path.read_bytes())
        keystore.write(path, kept)
    with files.replacing(deployment.public_path) as file:
        file.write(keyfile.format_public(bytes(edit.root.verify_key)))
    old.unlink()


def adopt(deployment: Deployment, signed: bytes) -> Keyring:
    """Takes a keyring that was signed in another copy of the folder, and returns it."""
    with about("the keyring"):
        new = keyring.unpack(signed, deployment.public_key())
    with files.locked(deployment.folder, fcntl.LOCK_EX):
        if new.serial < deployment.keyring().serial:
            raise RushmoreError(f"{deployment.folder} already has a newer keyring")
        deployment.write_keyring(signed)
    return new


def export(deployment: Deployment, roles: Iterable[Role], folder: Path) -> None:
    """Makes or refreshes a folder that has only those roles' keys, and all that is public."""
    copy, public_key = Deployment(folder), deployment.public_key()
    if not deployment.keyring_path.exists():
        raise RushmoreError(f"{deployment.folder} has no roles yet; run `rushmore keys migrate`")
    secrets = [deployment.role_path(role) for role in roles]
    if missing := [path for path in secrets if not path.exists()]:
        raise RushmoreError(f"there is no {missing[0]} to export; `rushmore keys rotate` makes one")
    if folder.exists() and folder.samefile(deployment.folder):
        raise RushmoreError(f"{folder} is the deployment's own folder; name another")
    if (folder / "signer.key").exists() or (
        copy.public_path.exists() and copy.public_key() != public_key
    ):
        raise RushmoreError(f"{folder} has a root key, or is another deployment's; name another")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    files.create(copy.public_path, keyfile.format_public(public_key))
    adopt(copy, deployment.keyring_path.read_bytes())
    if deployment.revocations_path.exists():
        revocations.adopt(copy, deployment.revocations_path.read_bytes())
    if deployment.authority_path.exists():
        shutil.copy(deployment.authority_path, folder)
    for public in filter(Path.exists, (deployment.devices_path, deployment.apps_path)):
        shutil.copytree(public, folder / public.name, dirs_exist_ok=True)
    for path in secrets:
        keystore.write(folder / path.name, path.read_bytes())
