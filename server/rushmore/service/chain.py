"""The audit log's hash chain and its signed checkpoints. docs/audit.md gives the formats."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from typing import Any

from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

from rushmore.errors import RushmoreError

START = "0" * 64
_CHAINED = ("number", "time", "event", "device", "app", "item", "detail", "actor")
COLUMNS = (*_CHAINED, "hash")

Entry = dict[str, Any]


def entry_of(row: Mapping[str, Any]) -> Entry:
    """A detail that is not as it was written is kept as text, so that its hash fails."""
    try:
        detail = json.loads(row["detail"])
    except ValueError:
        detail = None
    if not isinstance(detail, dict) or json.dumps(detail) != row["detail"]:
        detail = {"damaged": row["detail"]}
    return {name: row[name] for name in COLUMNS} | {"detail": detail}


def link(previous: str, entry: Mapping[str, Any]) -> str:
    """The entry's hash, given that of the one before."""
    values = [previous, *(entry[name] for name in _CHAINED)]
    return sha256(json.dumps(values, separators=(",", ":")).encode()).hexdigest()


@dataclass(frozen=True)
class Checkpoint:
    """The service's signed word that its log had this entry, and so all those before it."""

    number: int
    hash: str
    time: str
    key: str
    signature: str = ""

    @classmethod
    def sign(cls, number: int, hash: str, time: str, key: SigningKey) -> "Checkpoint":
        """A new one."""
        public = bytes(key.verify_key).hex()
        signed = key.sign(cls(number, hash, time, public)._message())
        return cls(number, hash, time, public, signed.signature.hex())

    @classmethod
    def parse(cls, text: bytes | str) -> "Checkpoint":
        """Refuses one that its own key did not sign."""
        try:
            found = cls(**json.loads(text))
            VerifyKey(bytes.fromhex(found.key)).verify(
                found._message(), bytes.fromhex(found.signature)
            )
            if type(found.number) is int:
                return found
        except (ValueError, TypeError, BadSignatureError):
            pass
        raise RushmoreError("is not a checkpoint, or has been changed")

    def dump(self) -> str:
        """One line of JSON."""
        return json.dumps(asdict(self)) + "\n"

    def _message(self) -> bytes:
        return f"rushmore-audit-checkpoint 1\n{self.number}\n{self.hash}\n{self.time}\n".encode()


def follow(
    entries: Iterable[Entry], number: int = 0, hash: str = START, pins: Sequence[Checkpoint] = ()
) -> tuple[int, str]:
    """Checks the entries after that one, and returns the number and hash of the last."""
    pinned: dict[int, list[Checkpoint]] = {}
    for pin in pins:
        pinned.setdefault(pin.number, []).append(pin)
    for entry in entries:
        number += 1
        if entry["number"] != number:
            raise RushmoreError(f"the log's entry {number} is missing or out of place")
        if entry["hash"] != (hash := link(hash, entry)):
            raise RushmoreError(f"the log's entry {number} has been changed or moved")
        for pin in pinned.get(number, ()):
            if pin.hash != hash:
                raise RushmoreError(
                    f"the log has been rewritten at or before entry {number}: it is not the one"
                    f" that was signed at {pin.time}"
                )
    if (signed := max(pinned, default=0)) > number:
        raise RushmoreError(f"the log has been cut: it ends at entry {number}, and had {signed}")
    return number, hash


def verify(entries: Iterable[Entry], checkpoints: Sequence[Checkpoint]) -> int:
    """Checks a whole log, and returns its length."""
    if len({each.key for each in checkpoints}) > 1:
        raise RushmoreError("the checkpoints are signed by different keys")
    return follow(entries, pins=checkpoints)[0]
