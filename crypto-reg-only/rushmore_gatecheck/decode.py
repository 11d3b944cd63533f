"""Decodes the few ARM (A32) encodings that a gate needs, and refuses every other word."""

from dataclasses import dataclass

from rushmore_gatecheck.findings import Kind, Violation

SP, PC = 13, 15
CONDITIONS = (
    *("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc"),
    *("hi", "ls", "ge", "lt", "gt", "le", "al"),
)
_OPCODES = (
    *("and", "eor", "sub", "rsb", "add", "adc", "sbc", "rsc"),
    *("tst", "teq", "cmp", "cmn", "orr", "mov", "bic", "mvn"),
)
_SHIFTS = ("lsl", "lsr", "asr", "ror")


@dataclass(frozen=True)
class Shifted:
    """An operand: a register, shifted by a constant."""

    register: int
    shift: str = "lsl"
    count: int = 0


Operand = int | Shifted


@dataclass(frozen=True)
class Compute:
    """A data-processing instruction. A comparison has no target."""

    opcode: str
    target: int | None
    first: int | None
    second: Operand
    sets_flags: bool = False


@dataclass(frozen=True)
class Transfer:
    """Moves each register in turn, at rising addresses."""

    loads: bool
    registers: tuple[int, ...]
    size: int
    base: int
    offset: Operand = 0
    subtracts: bool = False
    offset_first: bool = True
    writes_back: bool = False


@dataclass(frozen=True)
class Branch:
    """A jump, relative to its own address."""

    distance: int


@dataclass(frozen=True)
class SetFlags:
    """msr APSR_nzcvq, #constant"""


@dataclass(frozen=True)
class Exit:
    """svc"""


Action = Compute | Transfer | Branch | SetFlags | Exit


def decode(word: int) -> tuple[str, Action]:
    """The instruction's condition, and what it does."""
    if word >> 28 >= len(CONDITIONS):
        raise _unknown(word)
    return CONDITIONS[word >> 28], _special(word) or _by_class(word)


def _unknown(word: int) -> Violation:
    return Violation(Kind.UNKNOWN_INSTRUCTION, f"{word:#010x}")


def _bits(word: int, low: int, count: int = 1) -> int:
    return word >> low & (1 << count) - 1


def _allowed(word: int, register: int, written: bool) -> int:
    if register == SP:
        raise Violation(Kind.STACK)
    if register == PC:
        raise Violation(Kind.INDIRECT_BRANCH) if written else _unknown(word)
    return register


def _register(word: int, low: int, written: bool = False) -> int:
    return _allowed(word, _bits(word, low, 4), written)


def _special(word: int) -> Action | None:
    if word >> 24 == 0xEF:
        return Exit()
    if word & 0x0FFFFFC0 == 0x012FFF00 and _bits(word, 4, 2):
        raise Violation(Kind.INDIRECT_BRANCH)
    if word & 0x0FFFF000 == 0x0328F000:
        return SetFlags()
    if word & 0x0FFF0FF0 == 0x016F0F10:
        return Compute("clz", _register(word, 12), None, Shifted(_register(word, 0)))
    if word & 0x0FB00000 == 0x03000000:
        target, half = _register(word, 12), _bits(word, 16, 4) << 12 | _bits(word, 0, 12)
        if _bits(word, 22):
            return Compute("movt", target, target, half)
        return Compute("mov", target, None, half)
    return None


def _by_class(word: int) -> Action:
    match _bits(word, 25, 3):
        case 0 if not _bits(word, 4):
            return _compute(word)
        case 1:
            return _compute(word)
        case 2:
            return _single_transfer(word, _bits(word, 0, 12))
        case 3 if not _bits(word, 4):
            return _single_transfer(word, _shifted(word))
        case 4:
            return _block_transfer(word)
        case 5 if not _bits(word, 24):
            return Branch(8 + 4 * (_bits(word, 0, 23) - (_bits(word, 23) << 23)))
    raise _unknown(word)


def _shifted(word: int) -> Shifted:
    shift, count = _SHIFTS[_bits(word, 5, 2)], _bits(word, 7, 5)
    if shift != "lsl" and not count:  # these stand for a shift by 32, and for rrx
        raise _unknown(word)
    return Shifted(_register(word, 0), shift, count)


def _rotated(word: int) -> int:
    return _bits(_bits(word, 0, 8) * 0x100000001, 2 * _bits(word, 8, 4), 32)


def _compute(word: int) -> Compute:
    opcode, sets_flags = _OPCODES[_bits(word, 21, 4)], bool(_bits(word, 20))
    compares, moves = opcode in ("tst", "teq", "cmp", "cmn"), opcode in ("mov", "mvn")
    if (compares and (not sets_flags or _bits(word, 12, 4))) or (moves and _bits(word, 16, 4)):
        raise _unknown(word)
    return Compute(
        opcode,
        None if compares else _register(word, 12, written=True),
        None if moves else _register(word, 16),
        _rotated(word) if _bits(word, 25) else _shifted(word),
        sets_flags,
    )


def _single_transfer(word: int, offset: Operand) -> Transfer:
    loads, write_bit, is_byte, adds, offset_first = (bool(_bits(word, n)) for n in range(20, 25))
    register, base = _register(word, 12, written=loads), _register(word, 16)
    writes_back = write_bit or not offset_first
    if (write_bit and not offset_first) or (writes_back and register == base):
        raise _unknown(word)
    size = 1 if is_byte else 4
    return Transfer(loads, (register,), size, base, offset, not adds, offset_first, writes_back)


def _block_transfer(word: int) -> Transfer:
    """Only ldmia and stmia, with no write-back."""
    loads, base = bool(_bits(word, 20)), _register(word, 16)
    registers = tuple(_allowed(word, n, loads) for n in range(16) if _bits(word, n))
    if _bits(word, 21, 4) != 0b0100 or not registers:
        raise _unknown(word)
    return Transfer(loads, registers, 4, base)
