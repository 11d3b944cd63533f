"""What is known of the machine at one point of one path."""

from dataclasses import dataclass, field, replace

from rushmore_gatecheck import contract
from rushmore_gatecheck.ciphers import Pair
from rushmore_gatecheck.terms import MASK, ZERO, Taint, Term, constant, unknown

Bounds = tuple[int, int]  # the least and the greatest value, unsigned

ANY: Bounds = (0, MASK)
LENGTH = unknown(Taint.PUBLIC)
REGISTER_SHARE = tuple(unknown(Taint.SECRET) for _ in range(4))

_BOUNDS_DEPTH = 6
_OPPOSITE = {"eq": "ne", "ne": "eq", "hs": "lo", "lo": "hs", "hi": "ls", "ls": "hi"}


@dataclass(frozen=True)
class Flags:
    """The condition flags: how secret they are, the carry, and what was compared to set them."""

    taint: Taint
    carry: Term
    compared: Pair | None = None  # the flags are those of compared[0] - compared[1]

    @staticmethod
    def unknown(taint: Taint) -> "Flags":
        """Flags of which only the taint is known."""
        return Flags(taint, unknown(taint))


@dataclass
class State:
    """The registers and the flags, with the bounds that the path's branches have proved."""

    pc: int
    registers: list[Term]  # r0 to lr
    flags: Flags
    limits: dict[Term, Bounds] = field(default_factory=dict)  # learnt from branches
    # A guess at the block that the cipher is working on. It is never secret, and a wrong guess can
    # only cause a false alarm.
    block: Pair = (ZERO, ZERO)

    @staticmethod
    def at_entry(pc: int, operations: Bounds) -> "State":
        """The state in which the monitor enters the body, for a range of operations."""
        operation, source, target = (unknown(Taint.PUBLIC) for _ in range(3))
        registers = [operation, source, LENGTH, target, *[ZERO] * 4, *REGISTER_SHARE]
        registers += [constant(contract.GATE_KEY_PAGE), ZERO, ZERO]
        return State(pc, registers, Flags.unknown(Taint.PUBLIC), {operation: operations})

    def bounds(self, term: Term, depth: int = _BOUNDS_DEPTH) -> Bounds:
        """The least and the greatest value that a term can have on this path."""
        if term.is_constant:
            return term.number, term.number
        if term in self.limits:
            return self.limits[term]
        if not depth or term.operator not in ("add", "and", "lsr"):
            return ANY
        lows, highs = zip(*(self.bounds(part, depth - 1) for part in term.operands), strict=True)
        if term.operator == "lsr":
            return lows[0] >> term.number, highs[0] >> term.number
        if term.operator == "and":
            return 0, min(highs)
        return (sum(lows), sum(highs)) if sum(highs) <= MASK else ANY

    def assuming(self, condition: str, holds: bool) -> "State | None":
        """A copy in which the condition holds, or fails. None if that cannot be."""
        limits = dict(self.limits)
        if self.flags.compared and condition in _OPPOSITE:
            a, b = self.flags.compared
            relation = condition if holds else _OPPOSITE[condition]
            narrowed = _narrow(relation, self.bounds(a), self.bounds(b))
            if any(low > high for low, high in narrowed):
                return None
            limits[a], limits[b] = narrowed
        return replace(self, registers=list(self.registers), limits=limits)


def _narrow(relation: str, a: Bounds, b: Bounds) -> tuple[Bounds, Bounds]:
    if relation == "eq":
        both = max(a[0], b[0]), min(a[1], b[1])
        return both, both
    if relation == "ne":
        return _without(a, b), _without(b, a)
    if relation in ("hi", "hs"):
        b, a = _narrow("lo" if relation == "hi" else "ls", b, a)
        return a, b
    gap = 1 if relation == "lo" else 0
    return (a[0], min(a[1], b[1] - gap)), (max(b[0], a[0] + gap), b[1])


def _without(bounds: Bounds, other: Bounds) -> Bounds:
    low, high = bounds
    if other[0] != other[1]:
        return bounds
    return low + (low == other[0]), high - (high == other[0])
