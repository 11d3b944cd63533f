"""What the checker reports."""

from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    """Each way in which a gate can fail the check. The value is the message."""

    NO_GATE = "there is no gate to check"
    SECRET_STORED = "stores a secret that is not the declared output"
    SECRET_BRANCH = "a secret decides what runs"
    SECRET_ADDRESS = "a secret decides an address"
    SECRET_AT_EXIT = "leaves a secret behind"
    LOADED_BRANCH = "a value from memory, such as a length, decides what runs"
    LOADED_ADDRESS = "a value from memory decides an address"
    KEY_PAGE_IN_REACH = "an address may lie in the key page"
    UNBOUNDED_LENGTH = "touches memory before it has bounded the length"
    STACK = "uses the stack"
    INDIRECT_BRANCH = "branches indirectly"
    LEAVES_CODE = "runs out of the gate's code"
    UNKNOWN_INSTRUCTION = "the checker does not understand this instruction"
    TOO_COMPLEX = "the checker cannot follow every path"


@dataclass(frozen=True)
class Finding:
    """One fault, and the address of its instruction if it has one."""

    address: int | None
    kind: Kind
    detail: str = ""

    def __str__(self) -> str:
        where = "" if self.address is None else f"{self.address:#x}: "
        return where + self.kind.value + (f" ({self.detail})" if self.detail else "")


class Violation(Exception):
    """Ends a path. The walk adds the address."""

    def __init__(self, kind: Kind, detail: str = "") -> None:
        super().__init__(kind, detail)
        self.kind = kind
        self.detail = detail
