"""The signed revocation list, as abi/include/abi/policy.h defines it."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from rushmore import abi, files, signature
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError, about
from rushmore.keyring import Keyring, Role
from rushmore.names import pack_app_name, unpack_app_name
from rushmore.record import magic
from rushmore.signature import Signer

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
    """The rule for each app, by its name. And the digests of the content that may not open."""

    serial: int = 0
    rules: dict[str, Rule] = field(default_factory=dict)
    contents: set[bytes] = field(default_factory=set)
    generation: int = 0
    """Of the key that signed it, once that is checked."""

    @property
    def age(self) -> tuple[int, int]:
        """A list replaces one for which this is lower."""
        return self.generation, self.serial

    def has_all_of(self, other: "RevocationList") -> bool:
        """Whether it names every app and all the content that the other does."""
        return self.rules.keys() >= other.rules.keys() and self.contents >= other.contents

    def pack(self) -> bytes:
        """All that the signature covers."""
        if (count := len(self.rules) + len(self.contents)) > MAX_RULES:
            raise RushmoreError(f"a list holds {MAX_RULES} entries; drop one with `revoke --undo`")
        head = abi.Policy(
            magic=abi.POLICY_MAGIC,
            version=abi.POLICY_VERSION,
            rule_count=count,
            serial=self.serial,
        )
        contents = (abi.PolicyRule(name=d, flags=abi.POLICY_CONTENT) for d in sorted(self.contents))
        return (
            head.pack()
            + b"".join(each.pack() for each in contents)
            + b"".join(
                abi.PolicyRule(
                    name=pack_app_name(name),
                    min_version=rule.min_version,
                    flags=abi.POLICY_REVOKED if rule.revoked else 0,
                ).pack()
                for name, rule in sorted(self.rules.items())
            )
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
        entries = abi.PolicyRule.unpack_array(table)
        contents = {raw.name for raw in entries if raw.flags & abi.POLICY_CONTENT}
        rules = {
            unpack_app_name(raw.name): Rule(raw.min_version, bool(raw.flags & abi.POLICY_REVOKED))
            for raw in entries
            if not raw.flags & abi.POLICY_CONTENT
        }
        return cls(head.serial, rules, contents)


def current(deployment: Deployment) -> RevocationList:
    """The deployment's list, with its signature checked. It is empty if there is none yet."""
    path = deployment.revocations_path
    if not path.exists():
        return RevocationList()
    ring = deployment.keyring()
    with about(path):
        return _checked(files.read_limited(path, MAX_SIZE, "a revocation list"), ring)


def _checked(signed: bytes, ring: Keyring) -> RevocationList:
    found = RevocationList.unpack(signed)
    if not (key := ring.signer_of(signed, Role.REVOCATIONS)):
        raise RushmoreError("is not signed by this deployment; restore it from a copy")
    found.generation = key.generation
    return found


def revoke_content(
    deployment: Deployment, digests: set[bytes], *, undo: bool = False
) -> RevocationList:
    """Or with `undo`, lets that content open again."""
    with _editing(deployment) as edited:
        if undo and not edited.contents & digests:
            raise RushmoreError("that content is not revoked")
        edited.contents = edited.contents - digests if undo else edited.contents | digests
    return edited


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
    ring = deployment.keyring()
    with about("the list"):
        new = _checked(signed, ring)
    with files.locked(deployment.folder, fcntl.LOCK_EX):
        path = deployment.revocations_path
        # The key that signed the one here may just have been revoked.
        is_disowned = path.exists() and not ring.signer_of(path.read_bytes(), Role.REVOCATIONS)
        old = RevocationList() if is_disowned else current(deployment)
        if new.age < old.age:
            raise RushmoreError("the service already has a newer revocation list")
        if new.generation > old.generation and not new.has_all_of(old):
            raise RushmoreError(
                f"the list lacks revocations that {path} has, so its new key has signed a stale"
                " copy; make them again with `rushmore revoke`"
            )
        if new != old:
            with files.replacing(deployment.revocations_path) as file:
                file.write(signed)
    return old, new


def write(deployment: Deployment, edited: RevocationList, key: Signer) -> None:
    """Signs it, with a higher serial. The caller has locked the folder."""
    # Following the clock keeps the serial rising when the list is lost, or restored stale.
    edited.serial = max(edited.serial + 1, int(time.time()))
    with files.replacing(deployment.revocations_path) as file:
        file.write(signature.append(edited.pack(), key))


@contextmanager
def _editing(deployment: Deployment) -> Iterator[RevocationList]:
    key = deployment.signer(Role.REVOCATIONS)
    with files.locked(deployment.folder, fcntl.LOCK_EX):
        edited = current(deployment)
        yield edited
        write(deployment, edited, key)
