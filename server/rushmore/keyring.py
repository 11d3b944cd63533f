"""The keyring: the root's signed list of the keys for each role (abi/include/abi/trust.h)."""

import functools
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import IntEnum
from typing import NamedTuple

from rushmore import abi, signature
from rushmore.errors import RushmoreError
from rushmore.record import magic

MAGIC = magic(abi.KEYRING_MAGIC)
MAX_SIZE = abi.Keyring.SIZE + abi.MAX_KEYS * abi.Key.SIZE + signature.SIZE


class Role(IntEnum):
    """What a key may sign."""

    APPS = abi.Role.ROLE_APPS
    CONTENT = abi.Role.ROLE_CONTENT
    REVOCATIONS = abi.Role.ROLE_REVOCATIONS
    SERVICE = abi.Role.ROLE_SERVICE

    def __str__(self) -> str:
        return self.name.lower()


class Key(NamedTuple):
    """One public key. Generation 0 is the root's own."""

    role: Role
    generation: int
    expires: int
    public: bytes

    def __str__(self) -> str:
        return f"generation {self.generation} of the {self.role} key"

    @property
    def has_expired(self) -> bool:
        """By this machine's clock."""
        return self.expires <= time.time()

    @property
    def expiry(self) -> str:
        """In words."""
        return "never" if self.expires == abi.NEVER_EXPIRES else moment(self.expires)


@dataclass(frozen=True)
class Keyring:
    """It replaces one with a lower serial. The newest key of each role comes first."""

    keys: tuple[Key, ...]
    serial: int = 0
    issued: int = 0
    revoking_serial: int = 0
    """That of the last keyring that revoked a key."""

    @classmethod
    def of_root(cls, root: bytes) -> "Keyring":
        """What holds until a deployment has one: the root has every role."""
        return cls(tuple(Key(role, 0, abi.NEVER_EXPIRES, root) for role in Role))

    def of(self, role: Role) -> list[Key]:
        """That role's keys, the newest first."""
        return [key for key in self.keys if key.role == role]

    def signer_of(self, signed: bytes, role: Role) -> Key | None:
        """The key of that role that signed an object, whether or not it has expired."""
        return next((key for key in self.of(role) if signature.is_valid(signed, key.public)), None)

    def pack(self) -> bytes:
        """All that the signature covers."""
        if len(self.keys) > abi.MAX_KEYS:
            raise RushmoreError(
                f"a keyring holds {abi.MAX_KEYS} keys; drop an old one with"
                " `rushmore keys revoke ROLE --generation N`"
            )
        head = abi.Keyring(
            magic=abi.KEYRING_MAGIC,
            version=abi.TRUST_VERSION,
            key_count=len(self.keys),
            serial=self.serial,
            issued=self.issued,
            revoking_serial=self.revoking_serial,
        )
        return head.pack() + b"".join(
            abi.Key(key=k.public, role=k.role, generation=k.generation, expires=k.expires).pack()
            for k in sorted(self.keys, key=lambda key: (key.role, -key.generation))
        )


@functools.lru_cache(16)
def unpack(signed: bytes, root: bytes) -> Keyring:
    """Refuses all but a keyring that the root signed."""
    if not signed.startswith(MAGIC) or len(signed) < abi.Keyring.SIZE + signature.SIZE:
        raise RushmoreError("is not a whole keyring; restore it from a copy")
    head = abi.Keyring.unpack(signed)
    if head.version != abi.TRUST_VERSION:
        raise RushmoreError(f"is a keyring of version {head.version}; upgrade rushmore")
    if not signature.is_valid(signed, root):
        raise RushmoreError("is not signed by this deployment's root; restore it from a copy")
    keys = tuple(
        Key(Role(raw.role), raw.generation, raw.expires, raw.key)
        for raw in abi.Key.unpack_array(signed[abi.Keyring.SIZE : -signature.SIZE])
    )
    return Keyring(keys, head.serial, head.issued, head.revoking_serial)


def moment(seconds: float) -> str:
    """A time since 1970, for a person."""
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S} UTC"
