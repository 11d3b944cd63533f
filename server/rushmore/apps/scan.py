"""Finds writes to the MMU's registers, by the rule of integrity-monitor/scan.c."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# By (CRn, CRm, opc2).
_FORBIDDEN = {
    (1, 0, 0): "SCTLR",
    (2, 0, 0): "TTBR0",
    (2, 0, 1): "TTBR1",
    (2, 0, 2): "TTBCR",
    (3, 0, 0): "DACR",
    (10, 0, 0): "TLB lockdown",
    (10, 2, 0): "PRRR",
    (10, 2, 1): "NMRR",
    (12, 0, 0): "VBAR",
    (13, 0, 0): "FCSEIDR",
    (13, 0, 1): "CONTEXTIDR",
}


def _any_of(values: set[int]) -> bytes:
    return b"[" + b"".join(b"\\x%02x" % value for value in sorted(values)) + b"]"


# The high half of an MCR with opc1 = 0 and one of those CRn, under any condition.
_HIGH_HALF = re.compile(
    _any_of({crn for crn, _, _ in _FORBIDDEN})
    + b"(?=%b)" % _any_of({condition << 4 | 0xE for condition in range(16)})
)


class Hit(NamedTuple):
    """A forbidden instruction, and its offset in the segment."""

    offset: int
    what: str


def forbidden_instructions(code: bytes) -> Iterator[Hit]:
    """Scans the whole pages of one segment. Any halfword might follow the last."""
    for match in _HIGH_HALF.finditer(code):
        at = match.start()
        if at % 2:
            continue
        high = _halfword(code, at)
        if at % 4 == 2 and (register := _register(high, _halfword(code, at - 2))):
            yield Hit(at - 2, f"an ARM write to {register}")
        elif high >> 13 != 0b111:
            continue
        elif at + 2 == len(code):
            yield Hit(at, "a last halfword that could begin a Thumb write to an MMU register")
        elif register := _register(high, _halfword(code, at + 2)):
            yield Hit(at, f"a Thumb write to {register}")


def _halfword(code: bytes, at: int) -> int:
    return code[at] | code[at + 1] << 8


def _register(high: int, low: int) -> str | None:
    if low & 0x0F10 != 0x0F10:
        return None
    return _FORBIDDEN.get((high & 0xF, low & 0xF, low >> 5 & 7))
