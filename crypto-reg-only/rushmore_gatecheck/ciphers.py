"""SipHash-2-4-128 and TEA, written from their definitions over expressions of 32-bit words."""

from functools import lru_cache

from rushmore_gatecheck.terms import (
    Term,
    add,
    carry,
    constant,
    shift_left,
    shift_right,
    subtract,
    xor,
)

Words = tuple[Term, ...]
Pair = tuple[Term, Term]  # the low and high words of 64 bits, or a TEA block

_SIP_CONSTANTS = b"somepseudorandomlygeneratedbytes"
_TEA_DELTA = 0x9E3779B9
_TEA_CYCLES = 32


def pair(number: int) -> Pair:
    """A 64-bit number as its low word and its high word."""
    return constant(number), constant(number >> 32)


def _xor(a: Pair, b: Pair) -> Pair:
    return xor(a[0], b[0]), xor(a[1], b[1])


def _add(a: Pair, b: Pair) -> Pair:
    return add(a[0], b[0]), add(add(a[1], b[1]), carry(a[0], b[0]))


def _rotate(a: Pair, count: int) -> Pair:
    low, high = a
    if count == 32:
        return high, low
    return (
        xor(shift_left(low, count), shift_right(high, 32 - count)),
        xor(shift_left(high, count), shift_right(low, 32 - count)),
    )


def _pairs(words: Words) -> list[Pair]:
    return list(zip(words[::2], words[1::2], strict=True))


def _rounds(v: list[Pair], count: int) -> list[Pair]:
    v0, v1, v2, v3 = v
    for _ in range(count):
        v0, v2 = _add(v0, v1), _add(v2, v3)
        v1, v3 = _xor(_rotate(v1, 13), v0), _xor(_rotate(v3, 16), v2)
        v0, v2 = _add(_rotate(v0, 32), v3), _add(v2, v1)
        v1, v3 = _xor(_rotate(v1, 17), v2), _xor(_rotate(v3, 21), v0)
        v2 = _rotate(v2, 32)
    return [v0, v1, v2, v3]


def sip_start(key: Words) -> Words:
    """The state as eight words: the low and the high word of v0, then of v1, and so on."""
    v = [
        _xor(half, pair(int.from_bytes(_SIP_CONSTANTS[8 * i : 8 * i + 8], "big")))
        for i, half in enumerate(_pairs(key) * 2)
    ]
    return (*v[0], *_xor(v[1], pair(0xEE)), *v[2], *v[3])


@lru_cache(maxsize=32)
def sip_absorb(state: Words, block: Pair) -> Words:
    """The SipHash state after one 8-byte block."""
    v = _pairs(state)
    v[3] = _xor(v[3], block)
    v = _rounds(v, 2)
    return (*_xor(v[0], block), *v[1], *v[2], *v[3])


@lru_cache(maxsize=1)
def sip_finish(state: Words) -> Words:
    """The four words of the tag that a SipHash state yields."""
    v = _pairs(state)
    tag: list[Term] = []
    for index, mark in ((2, 0xEE), (1, 0xDD)):
        v[index] = _xor(v[index], pair(mark))
        v = _rounds(v, 4)
        tag += _xor(_xor(v[0], v[1]), _xor(v[2], v[3]))
    return tuple(tag)


def _tea_mix(half: Term, cycle: int, key: Words) -> Term:
    return xor(
        add(shift_left(half, 4), key[0]),
        add(half, constant(cycle * _TEA_DELTA)),
        add(shift_right(half, 5), key[1]),
    )


@lru_cache(maxsize=4)
def tea_encrypt(key: Words, block: Pair) -> Pair:
    """One block, encrypted."""
    left, right = block
    for cycle in range(1, _TEA_CYCLES + 1):
        left = add(left, _tea_mix(right, cycle, key[:2]))
        right = add(right, _tea_mix(left, cycle, key[2:]))
    return left, right


@lru_cache(maxsize=4)
def tea_decrypt(key: Words, block: Pair) -> Pair:
    """One block, decrypted."""
    left, right = block
    for cycle in range(_TEA_CYCLES, 0, -1):
        right = subtract(right, _tea_mix(left, cycle, key[2:]))
        left = subtract(left, _tea_mix(right, cycle, key[:2]))
    return left, right
