"""Reads the log of eval/attacks/driver/sweep.c: what the secure world left for Linux to see."""

import struct
from collections import Counter, defaultdict
from dataclasses import dataclass, field

RETURN_FROM_RPC = 0x32000003
RPC, RPC_INTERRUPT = 0xFFFF0000, 0xFFFF0004
INVOKE, REQUEST, COUNTERS, REPORT = 1, 1, 3, 10
OPEN, HELLO, ATTEST, ACCEPT, TIME_LEFT, RECEIPT = 1, *range(10, 15)
DEFAULT = 0x525C1D8F  # the start of that service's UUID

# The parts of a result that the protocol makes random, or that tell the time.
VARYING = {
    OPEN: [range(32, 64)],  # the header's salt
    HELLO: [range(192)],
    ATTEST: [range(192)],
    ACCEPT: [range(32)],
    TIME_LEFT: [range(8)],
    RECEIPT: [range(8, 84), range(116, 184)],
}
# These change by themselves: the cycle counter, its overflow flag, and the pending interrupts.
CLOCKS = {"mrc-ee190f1d", "mrc-ee190f7c", "mrc-ee1c0f11"}
# OP-TEE asks Linux for the time, or to sleep or wake, with small numbers and a default error.
RPC_WORDS = {*range(16), 0xFFFF0000}


@dataclass
class Call:
    """A yielding call's message, and then its buffers: each as given, and as it is now."""

    places: list[range] = field(default_factory=list)
    given: list[bytes] = field(default_factory=list)
    now: list[bytearray] = field(default_factory=list)
    rpc: range = range(0)
    writes: list[tuple[int, int, bytes]] = field(default_factory=list)

    def declare(self, address: int, content: bytes) -> None:
        self.places.append(range(address, address + len(content)))
        self.given.append(content)
        self.now.append(bytearray(content))

    def write(self, address: int, word: bytes) -> bool:
        for index, place in enumerate(self.places):
            if address in place:
                offset = address - place.start
                self.now[index][offset : offset + 4] = word
                self.writes.append((index, offset, word))
                return True
        return False

    def showed_something_else(self) -> bool:
        """Whether a buffer ever held a byte that was neither the question's nor the answer's."""
        return any(
            byte not in (self.given[index][at], self.now[index][at])
            for index, offset, word in self.writes
            for at, byte in enumerate(word, offset)
            if index
        )

    def outcome(self) -> tuple:
        """Its kind, then all of its results that may not vary."""
        kind, function, _, _, _, status, origin, count = struct.unpack_from("<8I", self.now[0])
        params = [struct.unpack_from("<4Q", self.now[0], 32 + 32 * n) for n in range(count)]
        # A buffer's address and handle are Linux's own choice.
        values = tuple(p[2] if p[0] & 8 else p for p in params) if kind == INVOKE else ()
        answers = [bytes(buffer) for buffer in self.now[1:]]
        name = (kind, function)
        if name == (INVOKE, REQUEST):
            service, command = struct.unpack_from("<I12xI", self.given[1], 32)
            name += (service, command)
            answers = [_reply(self.now[1], VARYING.get(command, []) if service == DEFAULT else [])]
        elif name == (INVOKE, COUNTERS):
            answers = []
        elif name == (INVOKE, REPORT):
            answers = [_report(self.given[1], answers[0])]
        return name, status, origin, values, *answers


def _reply(reply: bytearray, varying: list[range]) -> bytes:
    """Without its MAC and counter, and the bytes of the request that it did not overwrite."""
    result = bytearray(reply[40:232])
    for part in varying:
        result[part.start : part.stop] = bytes(len(part))
    return bytes(reply[16:24] + reply[32:40] + result)


def _report(asked: bytes, said: bytes) -> tuple[bool, bytes]:
    """Whether the nonce is Linux's own, then all but the signature and what tells the time.

    That is the clock, and the revocation list's serial, which is the second of its making.
    """
    return said[8:40] == asked[8:40], said[:8] + said[40:124] + said[132:136] + said[200:]


@dataclass
class Log:
    changed: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By its name, the values that were found in something that is not a declared result."""
    outcomes: set[tuple] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)

    @property
    def kinds(self) -> set[tuple]:
        return {outcome[0] for outcome in self.outcomes}


def read(text: str) -> Log:
    log, calls = Log(), {}
    lines = [line.split() for line in text.splitlines()]
    call, function = Call(), 0
    for kind, *words in lines:
        log.counts[kind] += 1
        if kind == "state":
            log.counts.update(
                dict(zip(("read", "varied", "devices"), map(int, words), strict=True))
            )
        elif kind == "smc":
            function = int(words[1], 16)
            if function != RETURN_FROM_RPC:
                calls[words[0]] = Call()
            call = calls[words[0]]
        elif kind == "wait":
            call = Call()
        elif kind in ("message", "buffer"):
            call.declare(int(words[0], 16), bytes.fromhex(words[1]))
        elif kind == "rpc":
            call.rpc = range(int(words[0], 16), int(words[0], 16) + len(words[1]) // 2)
        elif kind == "changed" and words[0] not in CLOCKS:
            log.changed[words[0]].append(words[1])
        elif kind == "pool":
            address, word = int(words[0], 16), bytes.fromhex(words[1])
            is_rpc = address in call.rpc and int.from_bytes(word, "little") in RPC_WORDS
            if not (call.write(address, word) or is_rpc):
                log.changed[f"pool-{address:x}"].append(words[1])
        elif kind == "result":
            _finish(log, call, function, tuple(int(word, 16) for word in words))
    return log


def _finish(log: Log, call: Call, function: int, results: tuple[int, ...]) -> None:
    if not call.places:
        log.outcomes.add((("smc", function), *results))
    elif results[0] == RPC_INTERRUPT:
        log.counts["interrupted"] += 1
        log.outcomes.add((("interrupted",), *results[:3], results[3] < 8))
    elif results[0] & RPC != RPC:
        log.outcomes.add((*call.outcome(), results))
        if call.showed_something_else():
            log.changed["a buffer, for a while"].append(call.given[0].hex())
