"""The signed revocation list, as abi/include/abi/policy.h defines it."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rushmore import abi, files, signature
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError, about
from rushmore.names import pack_app_name, unpack_app_name
from rushmore.record import magic

MAGIC = magic(abi.POLICY_MAGIC)
MAX_RULES = abi.POLICY_MAX_RULES
MAX_SIZE = abi.Policy.SIZE + MAX_RULES * abi.PolicyRule.SIZE + signature.SIZE


class Rule(NamedTuple):
    """Which versions of one app may not run."""

    min_version: int = 0
    revoked: bool = False

    def __str__(self) -> str:
        if self.revoked:
            return "every version is revoked"
        return f"versions below {self.min_version} are revoked"

    def refuses(self, version: int) -> bool:
        """Whether that version is revoked."""
        return self.revoked or version < self.min_version


@dataclass
class RevocationList:
    """The rule for each app, by its name. A list replaces one with a lower serial."""

    serial: int = 0
    rules: dict[str, Rule] = field(default_factory=dict)

    def pack(self) -> bytes:
        """All that the signature covers."""
        if len(self.rules) > MAX_RULES:
            raise RushmoreError(f"a list holds {MAX_RULES} apps; drop one with `revoke --undo`")
        head = abi.Policy(
            magic=abi.POLICY_MAGIC,
            version=abi.POLICY_VERSION,
            rule_count=len(self.rules),
            serial=self.serial,
        )
        return head.pack() + b"".join(
            abi.PolicyRule(
                name=pack_app_name(name),
                min_version=rule.min_version,
                flags=abi.POLICY_REVOKED if rule.revoked else 0,
            ).pack()
            for name, rule in sorted(self.rules.items())
        )

    @classmethod
    def unpack(cls, signed: bytes) -> "RevocationList":
        """Does not check the signature."""
        if not signed.startswith(MAGIC) or len(signed) < abi.Policy.SIZE + signature.SIZE:
            raise RushmoreError("is not a whole revocation list; restore it from a copy")
        head = abi.Policy.unpack(signed)
        if head.version != abi.POLICY_VERSION:
            raise RushmoreError(f"is a revocation list of version {head.version}; upgrade rushmore")
        table = signed[abi.Policy.SIZE : -signature.SIZE]
        if len(table) != head.rule_count * abi.PolicyRule.SIZE:
            raise RushmoreError("is a damaged revocation list; restore it from a copy")
        rules = {
            unpack_app_name(raw.name): Rule(raw.min_version, bool(raw.flags & abi.POLICY_REVOKED))
            for raw in abi.PolicyRule.unpack_array(table)
        }
        return cls(head.serial, rules)


def current(deployment: Deployment) -> RevocationList:
    """The deployment's list, with its signature checked. It is empty if there is none yet."""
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
    """Lets every version of the app run again."""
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
