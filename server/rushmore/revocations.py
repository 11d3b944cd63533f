"""The signed revocation list, as abi/include/abi/policy.h defines it."""

import fcntl
import os
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rushmore import files, signature
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError, about
from rushmore.names import pack_app_name, unpack_app_name

MAGIC = b"RMPL"
VERSION = 1
MAX_RULES = 1024
REVOKED = 1

_HEAD = struct.Struct("<4sHHQ")
_RULE = struct.Struct("<32sII")
MAX_SIZE = _HEAD.size + MAX_RULES * _RULE.size + signature.SIZE


class Rule(NamedTuple):
    min_version: int = 0
    revoked: bool = False

    def __str__(self) -> str:
        if self.revoked:
            return "every version is revoked"
        return f"versions below {self.min_version} are revoked"

    def refuses(self, version: int) -> bool:
        return self.revoked or version < self.min_version


@dataclass
class RevocationList:
    serial: int = 0
    rules: dict[str, Rule] = field(default_factory=dict)

    def pack(self) -> bytes:
        if len(self.rules) > MAX_RULES:
            raise RushmoreError(f"a list holds {MAX_RULES} apps; drop one with `revoke --undo`")
        return _HEAD.pack(MAGIC, VERSION, len(self.rules), self.serial) + b"".join(
            _RULE.pack(pack_app_name(name), rule.min_version, REVOKED if rule.revoked else 0)
            for name, rule in sorted(self.rules.items())
        )

    @classmethod
    def unpack(cls, signed: bytes) -> "RevocationList":
        """Does not check the signature."""
        if not signed.startswith(MAGIC) or len(signed) < _HEAD.size + signature.SIZE:
            raise RushmoreError("is not a whole revocation list; restore it from a copy")
        _, version, count, serial = _HEAD.unpack_from(signed)
        if version != VERSION:
            raise RushmoreError(f"is a revocation list of version {version}; upgrade rushmore")
        table = signed[_HEAD.size : -signature.SIZE]
        if len(table) != count * _RULE.size:
            raise RushmoreError("is a damaged revocation list; restore it from a copy")
        rules = {
            unpack_app_name(name): Rule(min_version, bool(flags & REVOKED))
            for name, min_version, flags in _RULE.iter_unpack(table)
        }
        return cls(serial, rules)


def current(deployment: Deployment) -> RevocationList:
    path = deployment.revocations_path
    if not path.exists():
        return RevocationList()
    public_key = deployment.public_key()
    with about(path):
        signed = files.read_limited(path, MAX_SIZE, "a revocation list")
        found = RevocationList.unpack(signed)
        if not signature.is_valid(signed, public_key):
            raise RushmoreError("is not signed by this deployment; restore it from a copy")
    return found


def revoke(deployment: Deployment, app: str, below_version: int | None = None) -> RevocationList:
    """Only ever tightens the app's rule."""
    if below_version is not None and not 1 <= below_version < 1 << 32:
        raise RushmoreError(f"--below-version takes a whole number from 1 to {(1 << 32) - 1}")
    with _editing(deployment) as edited:
        old = edited.rules.get(app, Rule())
        if below_version is None:
            edited.rules[app] = old._replace(revoked=True)
        elif old.refuses(below_version):
            raise RushmoreError(
                f"for {app}, {old} already; to allow more, first run"
                f" `rushmore revoke --app {app} --undo`"
            )
        else:
            edited.rules[app] = Rule(below_version)
    return edited


def undo(deployment: Deployment, app: str) -> RevocationList:
    with _editing(deployment) as edited:
        if edited.rules.pop(app, None) is None:
            raise RushmoreError(
                f"{app!r} is not revoked; `rushmore inspect {deployment.revocations_path}`"
                " lists what is"
            )
    return edited


def adopt(deployment: Deployment, signed: bytes) -> tuple[RevocationList, RevocationList]:
    """Takes a list that was signed in another copy of the folder. Returns the old and the new."""
    with about("the list"):
        new = RevocationList.unpack(signed)
        if not signature.is_valid(signed, deployment.public_key()):
            raise RushmoreError("is not signed by this deployment")
    with _locked(deployment.folder):
        old = current(deployment)
        if new.serial < old.serial:
            raise RushmoreError("the service already has a newer revocation list")
        if new != old:
            with files.replacing(deployment.revocations_path) as file:
                file.write(signed)
    return old, new


@contextmanager
def _editing(deployment: Deployment) -> Iterator[RevocationList]:
    key = deployment.signer()
    with _locked(deployment.folder):
        edited = current(deployment)
        yield edited
        # Following the clock keeps the serial rising when the list is lost, or restored stale.
        edited.serial = max(edited.serial + 1, int(time.time()))
        with files.replacing(deployment.revocations_path) as file:
            file.write(signature.append(edited.pack(), key))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
