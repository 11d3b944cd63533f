"""Makes the walk of a loop finite, with one state that stands for every turn so far."""

from rushmore_gatecheck.state import LENGTH, Bounds, Flags, State
from rushmore_gatecheck.terms import MASK, Taint, Term, unknown

# A bound that grows jumps to the next of these, so it can grow only a few times.
_CEILINGS = (0xFFFF, MASK)


class LoopHead:
    """Covers each state that has come back to one address. Their flags are public.

    A value that has differed between turns is a wildcard: an unknown that is newer than the other
    values, so that it occurs in none of them, and may stand for anything within its taint and its
    bounds. The length rides along after the registers, to keep its bounds.
    """

    def __init__(self, first: State) -> None:
        self._pc = first.pc
        self._values = [*first.registers, LENGTH]
        self._bounds = [first.bounds(value) for value in self._values]
        self._wildcards: set[Term] = set()

    def state(self) -> State:
        """A state from which to walk the loop again."""
        limits = dict(zip(self._values, self._bounds, strict=True))
        return State(self._pc, self._values[:-1], Flags.unknown(Taint.PUBLIC), limits)

    def grow_to_cover(self, state: State) -> bool:
        """False if it covered the state already."""
        arrived = [*state.registers, LENGTH]
        values = [self._cover(old, new) for old, new in zip(self._values, arrived, strict=True)]
        bounds = [
            _widen(old, state.bounds(new)) for old, new in zip(self._bounds, arrived, strict=True)
        ]
        grew = (values, bounds) != (self._values, self._bounds)
        self._values, self._bounds = values, bounds
        return grew

    def _cover(self, old: Term, new: Term) -> Term:
        if old is new or (old in self._wildcards and new.taint <= old.taint):
            return old
        wildcard = unknown(max(old.taint, new.taint))
        self._wildcards.add(wildcard)
        return wildcard


def _widen(old: Bounds, new: Bounds) -> Bounds:
    low = old[0] if new[0] >= old[0] else 0
    high = old[1] if new[1] <= old[1] else min(top for top in _CEILINGS if top >= new[1])
    return low, high
