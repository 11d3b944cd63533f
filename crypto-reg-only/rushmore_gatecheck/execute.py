"""What one instruction does to a state, and the rules that it must keep."""

from collections.abc import Callable

from rushmore_gatecheck import contract, terms
from rushmore_gatecheck.decode import Compute, Operand, Transfer
from rushmore_gatecheck.findings import Kind, Violation
from rushmore_gatecheck.outputs import PAGE_SHARES, Output
from rushmore_gatecheck.state import LENGTH, Flags, State
from rushmore_gatecheck.terms import MASK, ZERO, Taint, Term, constant

_ONES = constant(MASK)
_RESULTS: dict[str, Callable[[Term, Term], Term]] = {
    "add": terms.add,
    "and": terms.bit_and,
    "bic": lambda a, b: terms.bit_and(a, terms.xor(b, _ONES)),
    "clz": lambda _, b: terms.leading_zeros(b),
    "eor": terms.xor,
    "mov": lambda _, b: b,
    "movt": lambda a, b: terms.xor(terms.bit_and(a, constant(0xFFFF)), terms.shift_left(b, 16)),
    "mvn": lambda _, b: terms.xor(b, _ONES),
    "orr": terms.bit_or,
    "rsb": lambda a, b: terms.subtract(b, a),
    "sub": terms.subtract,
}


def _value(state: State, operand: Operand) -> Term:
    if isinstance(operand, int):
        return constant(operand)
    value = state.registers[operand.register]
    if operand.shift == "lsl":
        return terms.shift_left(value, operand.count)
    if operand.shift == "lsr":
        return terms.shift_right(value, operand.count)
    return terms.apply(operand.shift, (value,), operand.count)


def _result(opcode: str, a: Term, b: Term, carry: Term) -> Term:
    if opcode == "adc":
        return terms.add(terms.add(a, b), carry)
    if opcode in ("sbc", "rsc"):
        return terms.apply(opcode, (a, b, carry))
    return _RESULTS[opcode](a, b)


def _flags(opcode: str, a: Term, b: Term, old: Flags) -> Flags:
    taint = max(a.taint, b.taint)
    if opcode in ("add", "cmn"):
        return Flags(taint, terms.carry(a, b))
    if opcode in ("sub", "cmp"):
        return Flags(taint, terms.unknown(taint), (a, b))
    # Most of the others read the carry, or leave a flag as it was.
    return Flags.unknown(max(taint, old.taint))


def compute(state: State, action: Compute, output: Output) -> None:
    """Applies a data-processing instruction to the state."""
    a = ZERO if action.first is None else state.registers[action.first]
    b = _value(state, action.second)
    carry = state.flags.carry
    if action.sets_flags:
        state.flags = _flags(action.opcode, a, b, state.flags)
    if action.target is None:
        return
    result = state.registers[action.target] = _result(action.opcode, a, b, carry)
    if action.opcode == "eor" and (a.taint is Taint.SECRET) != (b.taint is Taint.SECRET):
        output.note_mix(state, result)


def transfer(state: State, action: Transfer, output: Output) -> None:
    """Applies a load or a store to the state, if its address and its value are allowed."""
    base, offset = state.registers[action.base], _value(state, action.offset)
    moved = terms.subtract(base, offset) if action.subtracts else terms.add(base, offset)
    start = moved if action.offset_first else base
    for index, register in enumerate(action.registers):
        address = terms.add(start, constant(index * action.size))
        if action.loads:
            state.registers[register] = _load(state, address, action.size, output)
        else:
            _check_address(state, address, action.size)
            _check_store(state, register, action.size, output)
    if action.writes_back:
        state.registers[action.base] = moved


def _load(state: State, address: Term, size: int, output: Output) -> Term:
    if address.is_constant and size == 4 and address.number in PAGE_SHARES:
        return PAGE_SHARES[address.number]
    _check_address(state, address, size)
    # New each time: another core can change memory between two loads of one address.
    value = terms.unknown(Taint.LOADED)
    output.note_load(state, value)
    return value


def _check_address(state: State, address: Term, size: int) -> None:
    if address.taint is Taint.SECRET:
        raise Violation(Kind.SECRET_ADDRESS)
    if address.taint is Taint.LOADED:
        raise Violation(Kind.LOADED_ADDRESS)
    if state.bounds(address)[1] + size > contract.GATE_KEY_PAGE:
        raise Violation(Kind.KEY_PAGE_IN_REACH)
    if state.bounds(LENGTH)[1] > contract.GATE_MAX_LENGTH:
        raise Violation(Kind.UNBOUNDED_LENGTH)


def _check_store(state: State, register: int, size: int, output: Output) -> None:
    value = state.registers[register]
    if value.taint is Taint.SECRET and not (size == 4 and output.may_store(state, value)):
        raise Violation(Kind.SECRET_STORED, f"r{register}")


def check_condition(state: State) -> None:
    """Refuses a condition whose flags come from a secret or from memory."""
    if state.flags.taint is Taint.SECRET:
        raise Violation(Kind.SECRET_BRANCH)
    if state.flags.taint is Taint.LOADED:
        raise Violation(Kind.LOADED_BRANCH)


def check_exit(state: State, output: Output) -> None:
    """Refuses an exit that leaves a secret in the flags or a register, but for the result."""
    left = [
        f"r{number}"
        for number, value in enumerate(state.registers)
        if value.taint is Taint.SECRET and not (number == 0 and output.may_return(value))
    ]
    if state.flags.taint is Taint.SECRET:
        left.append("the flags")
    if left:
        raise Violation(Kind.SECRET_AT_EXIT, "in " + ", ".join(left))
