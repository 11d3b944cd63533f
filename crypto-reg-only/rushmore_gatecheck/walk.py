"""Follows every path from the gate's body, once for each operation."""

from functools import cache

from rushmore_gatecheck import contract, execute
from rushmore_gatecheck.decode import Action, Branch, Compute, Exit, SetFlags, Transfer, decode
from rushmore_gatecheck.findings import Finding, Kind, Violation
from rushmore_gatecheck.loops import LoopHead
from rushmore_gatecheck.outputs import Output, declared_outputs
from rushmore_gatecheck.state import Flags, State
from rushmore_gatecheck.terms import Taint

# For each operation. The library's gate needs less than a quarter of this.
MAX_STEPS = 20_000

_HEAD = bytes.fromhex("000000ef 1eff2fe1")  # svc #0; bx lr
_decode = cache(decode)


def check_gate(code: bytes, base: int, gate: int) -> list[Finding]:
    """Checks the gate at address `gate`, in read-only `code` that is mapped at `base`."""
    if gate % 4 or gate < base or not code.startswith(_HEAD, gate - base):
        return [Finding(gate, Kind.NO_GATE, "it must begin with ARM's svc #0 and bx lr")]
    body = gate + contract.GATE_BODY
    findings: dict[tuple[int | None, Kind], Finding] = {}
    for operations, output in declared_outputs().items():
        walk = _Walk(code[body - base :], body, output)
        for finding in walk.run(State.at_entry(body, operations)):
            findings.setdefault((finding.address, finding.kind), finding)
    return sorted(findings.values(), key=lambda finding: finding.address or 0)


class _Walk:
    def __init__(self, code: bytes, body: int, output: Output) -> None:
        self._code = code
        self._body = body
        self._output = output
        self._loops: dict[int, LoopHead] = {}

    def run(self, entry: State) -> list[Finding]:
        """A path ends at its first finding."""
        pending, findings = [entry], []
        for _ in range(MAX_STEPS):
            state = pending.pop()
            address = state.pc
            try:
                pending += self._step(state)
            except Violation as violation:
                findings.append(Finding(address, violation.kind, violation.detail))
            if not pending:
                return findings
        advice = "close each loop with a conditional branch"
        return [*findings, Finding(pending[-1].pc, Kind.TOO_COMPLEX, advice)]

    def _fetch(self, address: int) -> tuple[str, Action]:
        offset = address - self._body
        if not 0 <= offset <= len(self._code) - 4:
            raise Violation(Kind.LEAVES_CODE)
        return _decode(int.from_bytes(self._code[offset : offset + 4], "little"))

    def _step(self, state: State) -> list[State]:
        condition, action = self._fetch(state.pc)
        if condition == "al":
            return self._perform(state, action)
        execute.check_condition(state)
        taken, skipped = state.assuming(condition, True), state.assuming(condition, False)
        following = self._perform(taken, action) if taken else []
        if not skipped:
            return following
        skipped.pc += 4
        # A loop of a fixed count is simply followed. Here the caller chooses the count.
        if taken and isinstance(action, Branch) and action.distance <= 0:
            following = self._come_round(taken)
        return [skipped, *following]

    def _perform(self, state: State, action: Action) -> list[State]:
        match action:
            case Compute():
                execute.compute(state, action, self._output)
            case Transfer():
                execute.transfer(state, action, self._output)
            case SetFlags():
                state.flags = Flags.unknown(Taint.PUBLIC)
            case Exit():
                execute.check_exit(state, self._output)
                return []
        state.pc += action.distance if isinstance(action, Branch) else 4
        return [state]

    def _come_round(self, state: State) -> list[State]:
        head = self._loops.get(state.pc)
        if head is None:
            head = self._loops[state.pc] = LoopHead(state)
        elif not head.grow_to_cover(state):
            return []
        return [head.state()]
