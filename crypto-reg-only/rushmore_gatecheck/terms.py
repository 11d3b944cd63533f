"""32-bit values as expressions.

Equal expressions are one object, so `a is b` proves that two values are equal for every key and
every input. The converse need not hold: a missed equality can only cause a false alarm.
"""

from collections.abc import Collection
from enum import IntEnum
from weakref import WeakValueDictionary

MASK = 0xFFFFFFFF


class Taint(IntEnum):
    """What a value depends on. A result takes the highest of its operands'."""

    PUBLIC = 0  # from constants and the caller's registers
    LOADED = 1  # also from the caller's memory
    SECRET = 2  # also from a share of a key


class Term:
    """`number` is a constant's value, a shift's count, or the constant part of an XOR."""

    __slots__ = ("__weakref__", "number", "operands", "operator", "taint")

    def __init__(
        self, operator: str, operands: Collection["Term"], number: int, taint: Taint
    ) -> None:
        self.operator = operator
        self.operands = operands
        self.number = number
        self.taint = taint

    @property
    def is_constant(self) -> bool:
        """Whether `number` is the term's value."""
        return self.operator == "constant"


_Operands = tuple[Term, ...] | frozenset[Term]
_known: WeakValueDictionary[tuple[str, _Operands, int], Term] = WeakValueDictionary()


def apply(operator: str, operands: _Operands, number: int = 0) -> Term:
    """A function of the operands, of which nothing is assumed but that it is one."""
    key = (operator, operands, number)
    term = _known.get(key)
    if term is None:
        taint = Taint.PUBLIC
        for operand in operands:
            if operand.taint > taint:
                taint = operand.taint
        term = _known[key] = Term(operator, operands, number, taint)
    return term


def unknown(taint: Taint) -> Term:
    """A value that equals no other, as far as anyone can prove."""
    return Term("unknown", (), 0, taint)


def constant(number: int) -> Term:
    """A known number, cut to 32 bits."""
    return apply("constant", (), number & MASK)


ZERO = constant(0)


def xor(*terms: Term) -> Term:
    """Exclusive or, in one canonical form: equal operands cancel, and constants fold."""
    parts: set[Term] = set()
    number = 0
    for term in terms:
        if term.operator in ("xor", "constant"):
            parts.symmetric_difference_update(term.operands)
            number ^= term.number
        else:
            parts ^= {term}
    if not parts:
        return constant(number)
    if len(parts) == 1 and not number:
        return parts.pop()
    return apply("xor", frozenset(parts), number)


def bit_or(*terms: Term) -> Term:
    """Inclusive or, whatever the order and the grouping of its operands."""
    parts: set[Term] = set()
    for term in terms:
        parts.update(term.operands if term.operator == "or" else (term,))
    return apply("or", frozenset(parts))


def _commuting(operator: str, a: Term, b: Term) -> Term:
    return apply(operator, (a, b) if id(a) < id(b) else (b, a))


def bit_and(a: Term, b: Term) -> Term:
    """Bitwise and. Constants fold."""
    if a.is_constant and b.is_constant:
        return constant(a.number & b.number)
    return _commuting("and", a, b)


def add(a: Term, b: Term) -> Term:
    """The sum, modulo 2**32."""
    if a.is_constant and b.is_constant:
        return constant(a.number + b.number)
    if a is ZERO or b is ZERO:
        return b if a is ZERO else a
    return _commuting("add", a, b)


def carry(a: Term, b: Term) -> Term:
    """The carry out of a + b."""
    return _commuting("carry", a, b)


def subtract(a: Term, b: Term) -> Term:
    """The difference, modulo 2**32."""
    return add(a, constant(-b.number)) if b.is_constant else apply("subtract", (a, b))


def shift_left(term: Term, count: int) -> Term:
    """A logical shift by a constant."""
    if term.is_constant:
        return constant(term.number << count)
    return apply("lsl", (term,), count) if count else term


def shift_right(term: Term, count: int) -> Term:
    """A logical shift by a constant."""
    if term.is_constant:
        return constant(term.number >> count)
    return apply("lsr", (term,), count) if count else term


def leading_zeros(term: Term) -> Term:
    """What the CLZ instruction gives."""
    return apply("clz", (term,))
