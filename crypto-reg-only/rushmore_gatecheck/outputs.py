"""What each operation may let out.

Taint cannot tell a tag from a key word: both are secret, and both can go through the output
pointer. So a secret may leave only if its expression *is* the cipher's, under the whole key, of
an input that is not secret. The caller could have asked for that value anyway.
"""

from collections.abc import Callable

from rushmore_gatecheck import ciphers, contract
from rushmore_gatecheck.ciphers import Pair, Words
from rushmore_gatecheck.state import REGISTER_SHARE, Bounds, Flags, State
from rushmore_gatecheck.terms import (
    MASK,
    Taint,
    Term,
    constant,
    leading_zeros,
    shift_right,
    unknown,
    xor,
)

# The words of the key page that hold shares, by address.
PAGE_SHARES = {
    contract.GATE_KEY_PAGE + share + 4 * word: unknown(Taint.SECRET)
    for share in (contract.GATE_MAC_SHARE, contract.GATE_TEA_SHARE)
    for word in range(4)
}

# SipHash's state after this operation's direction and then any blocks that are not secret.
_ABSORBED = tuple(unknown(Taint.SECRET) for _ in range(8))


def _key(share: int) -> Words:
    page = contract.GATE_KEY_PAGE + share
    return tuple(xor(PAGE_SHARES[page + 4 * n], word) for n, word in enumerate(REGISTER_SHARE))


class Output:
    """Lets nothing out. The walk tells it what the cipher may be taking in."""

    def note_load(self, state: State, word: Term) -> None:
        """A word came from the caller's memory."""

    def note_mix(self, state: State, result: Term) -> None:
        """A value that is not secret was XORed with one that is."""

    def may_store(self, state: State, word: Term) -> bool:
        """Whether this secret word may be written to memory."""
        return False

    def may_return(self, word: Term) -> bool:
        """Whether this secret word may be left in r0."""
        return False


class Tea(Output):
    """Lets out only the cipher's result for the block that was loaded last."""

    def __init__(self, cipher: Callable[[Words, Pair], Pair]) -> None:
        self._cipher = cipher
        self._key = _key(contract.GATE_TEA_SHARE)

    def note_load(self, state: State, word: Term) -> None:
        """Takes the last two words that were loaded as the block."""
        state.block = state.block[1], word

    def may_store(self, state: State, word: Term) -> bool:
        """Whether the word is half of that block's result."""
        return word in self._cipher(self._key, state.block)


class SipHash(Output):
    """Follows a message of any length by induction on its blocks."""

    def __init__(self, direction: int) -> None:
        start = ciphers.sip_start(_key(contract.GATE_MAC_SHARE))
        self._first = ciphers.sip_absorb(start, ciphers.pair(direction))
        self._tag = ciphers.sip_finish(_ABSORBED)

    def note_mix(self, state: State, result: Term) -> None:
        """Follows the hash: learns a word of the block, or sees that the block is absorbed."""
        # A block is XORed into v3 before its rounds, and into v0 after them.
        if (low := xor(result, _ABSORBED[6])).taint < Taint.SECRET:
            state.block = low, state.block[1]
        elif (high := xor(result, _ABSORBED[7])).taint < Taint.SECRET:
            state.block = state.block[0], high
        elif not _rename(state, self._first):
            _rename(state, ciphers.sip_absorb(_ABSORBED, state.block))


def _rename(state: State, words: Words) -> bool:
    """If the registers hold all of this next state, it becomes _ABSORBED.

    That name then means something new, so every other secret loses its expression.
    """
    if not set(words) <= set(state.registers):
        return False
    names = dict(zip(words, _ABSORBED, strict=True))
    for number, value in enumerate(state.registers):
        if value.taint is Taint.SECRET:
            state.registers[number] = names.get(value) or unknown(Taint.SECRET)
    if state.flags.taint is Taint.SECRET:
        state.flags = Flags.unknown(Taint.SECRET)
    return True


class Tag(SipHash):
    """Lets out only the finished tag."""

    def may_store(self, state: State, word: Term) -> bool:
        """Whether the word is one of the tag's four."""
        return word in self._tag


class Verdict(SipHash):
    """One bit: whether all four words of the tag equal four that are not secret."""

    def may_return(self, word: Term) -> bool:
        """Whether the word says only that the whole tag matched, or that it did not."""
        matches = xor(word, constant(contract.GATE_MISMATCH))
        difference = _innermost(matches, ("lsr", "clz"))
        if matches is not shift_right(leading_zeros(difference), 5) or difference.operator != "or":
            return False
        compared = [
            index
            for part in difference.operands
            for index, tag_word in enumerate(self._tag)
            if xor(part, tag_word).taint < Taint.SECRET
        ]
        return len(difference.operands) == 4 and sorted(compared) == [0, 1, 2, 3]


def _innermost(term: Term, operators: tuple[str, ...]) -> Term:
    for operator in operators:
        if term.operator == operator:
            (term,) = term.operands
    return term


def declared_outputs() -> dict[Bounds, Output]:
    """For every value that r0 can have on entry."""
    named = {
        contract.GATE_MAC_REQUEST: Tag(contract.MAC_REQUEST),
        contract.GATE_VERIFY_REPLY: Verdict(contract.MAC_REPLY),
        contract.GATE_TEA_ENCRYPT: Tea(ciphers.tea_encrypt),
        contract.GATE_TEA_DECRYPT: Tea(ciphers.tea_decrypt),
    }
    others = {(0, min(named) - 1): Output(), (max(named) + 1, MASK): Output()}
    return {(number, number): output for number, output in named.items()} | others
