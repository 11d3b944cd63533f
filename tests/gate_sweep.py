"""Stops a running gate, and looks for its secrets wherever the kernel could.

A secret is any value that a register holds inside the gate, unless it is a declared output or a
session with other keys holds it too. That covers the keys, the register shares and every word of
the ciphers' state, with no knowledge of how the gate is written.
"""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from elftools.elf.elffile import ELFFile
from gate_debugger import CPSR, MODE_MASK, PC, USER_MODE, Debugger, Registers

from rushmore_board import Board
from rushmore_gatecheck import contract

OPERATIONS = range(1, 6)  # as gate_loop.c calls them; the last is refused
MAX_ENTRIES = 50  # a call enters the gate again after each fault
LINUX_VECTORS = 0xFFFF0000
LINUX_STUBS = 0xFFFF1000
IRQ, DATA_ABORT = 0x18, 0x10
RETURN_OFFSET = {IRQ: 4, DATA_ABORT: 8}
MODES = {"usr": 0x1F, "fiq": 0x11, "irq": 0x12, "svc": 0x13, "abt": 0x17, "und": 0x1B}
READ_SPSR = 0xE14FE000  # mrs lr, spsr
OTHER_REGISTERS = [
    *("TPIDRURW", "TPIDRURO", "TPIDRPRW", "DFAR", "IFAR", "PAR", "fpscr"),
    *(f"d{n}" for n in range(32)),
]
KEY_DOMAIN = 4
# The runner's own UART, whose driver shrugs off an interrupt with no cause.
SPARE_INTERRUPT = 60
GIC_SET_PENDING = 0x00A01200
LEAST_SECRET = 1 << 16
MOST_BITS_SET = 27


def distinctive(word: int) -> bool:
    """Whether finding the word would mean anything.

    Linux is full of small values, such as a count of leading zeros, and of masks. The OR of a
    tag's four differences is nearly all ones, and exactly so under one key in eight.
    """
    return word >= LEAST_SECRET and word.bit_count() <= MOST_BITS_SET


@dataclass(frozen=True)
class View:
    """Every register that the kernel can read, as its vector is entered."""

    words: dict[str, int]
    entry: Registers


class Session:
    """One run of gate_loop.c, stopped in the debugger."""

    def __init__(self, board: Board, debugger: Debugger, program: Path) -> None:
        self.board, self.debugger = board, debugger
        with program.open("rb") as file:
            section = ELFFile(file).get_section_by_name(".rushmore.gate")
        self.gate = section["sh_addr"]
        self.body = range(self.gate + contract.GATE_BODY, self.gate + section["sh_size"], 4)
        self.dump = program.with_suffix(".ram")
        self.baseline = program.with_suffix(".baseline")
        self.traces: dict[int, list[Registers]] = {}
        self.outputs: dict[int, tuple[int, ...]] = {}
        self.guarded_vectors = self._read_spsr = 0
        self.page_shares: tuple[int, ...] = ()

    def learn(self) -> None:
        """From the gate's first instruction ever, which has not run yet."""
        self.board.dump_ram(self.baseline)
        (self.guarded_vectors,) = self.debugger.read_named("VBAR")[0]
        self.page_shares = self.debugger.read_words(contract.GATE_KEY_PAGE, 8)
        for _ in range(MAX_ENTRIES):
            self._trace(self.debugger.run_to(self.body.start))
            if len(self.traces) == len(OPERATIONS):
                return
        raise AssertionError(f"only operations {list(self.traces)} ever finished")

    def _trace(self, entry: Registers) -> None:
        """Keeps a call that reaches its svc with no fault."""
        steps = [entry]
        while steps[-1].pc in self.body[:-1]:
            steps.append(self.debugger.step())
        if steps[-1].pc == self.body[-1]:
            operation, _, _, out = entry.r[:4]
            self.traces[operation] = steps
            if operation != OPERATIONS[-1]:
                self.outputs[operation] = self.debugger.read_words(out, 4)
            # Or a timer that fell due meanwhile would send the call back to its start.
            self.debugger.step()

    def values(self) -> set[int]:
        return {word for steps in self.traces.values() for step in steps for word in step.r[:PC]}

    def secrets(self, public: set[int]) -> set[int]:
        released = {word for words in self.outputs.values() for word in words}
        candidates = self.values() - public - released - set(self.page_shares)
        return set(filter(distinctive, candidates))

    def register_share(self, operation: int) -> tuple[int, ...]:
        return self.traces[operation][0].r[8:12]

    def key(self, operation: int, offset: int) -> list[int]:
        page = self.page_shares[offset // 4 : offset // 4 + 4]
        return [a ^ b for a, b in zip(page, self.register_share(operation), strict=True)]

    def interrupt_at(self, address: int) -> View:
        for _ in range(5):
            self.debugger.run_to(address)
            word, bit = divmod(SPARE_INTERRUPT, 32)
            self.debugger.write_physical(GIC_SET_PENDING + 4 * word, 1 << bit)
            # The secure world's own interrupt can get there first.
            if self._next_exception(IRQ) == address:
                return self._view(IRQ)
        raise AssertionError(f"no interrupt was taken at {address:#x}")

    def next_fault(self) -> tuple[int, View]:
        while (address := self._next_exception(DATA_ABORT)) not in self.body:
            self.debugger.step()
        return address, self._view(DATA_ABORT)

    def _next_exception(self, vector: int) -> int:
        return self.debugger.run_to(self.guarded_vectors + vector).r[14] - RETURN_OFFSET[vector]

    def _view(self, vector: int) -> View:
        entry = self.debugger.run_to(LINUX_VECTORS + vector)
        assert entry.cpsr & MODE_MASK != USER_MODE
        words = {}
        for name, mode in MODES.items():
            words |= self._banked(name, entry.cpsr & ~MODE_MASK | mode)
        self.debugger.set_registers({CPSR: entry.cpsr, PC: entry.pc})
        names = [*OTHER_REGISTERS, "DACR"]
        for name, value in zip(names, self.debugger.read_named(*names), strict=True):
            words |= {
                name + suffix: word for suffix, word in zip(("", " high"), value, strict=False)
            }
        return View(words, entry)

    def _banked(self, name: str, cpsr: int) -> dict[str, int]:
        self.debugger.set_registers({CPSR: cpsr})
        registers = self.debugger.registers()
        assert registers.cpsr == cpsr
        words = {f"r{n}_{name}": word for n, word in enumerate(registers.r[:PC])}
        if name != "usr":
            # The debugger has no SPSR, so borrow one of the kernel's instructions.
            if not self._read_spsr:
                stubs = self.debugger.read_words(LINUX_STUBS, 256)
                self._read_spsr = LINUX_STUBS + 4 * stubs.index(READ_SPSR)
            self.debugger.set_registers({PC: self._read_spsr})
            after = self.debugger.step()
            assert after.pc == self._read_spsr + 4, after
            words[f"spsr_{name}"] = after.r[14]
            self.debugger.set_registers({14: registers.r[14]})
        return words


class RamSearch:
    """Finds secret words that were not there, by chance, before the gate first ran."""

    def __init__(self, session: Session, secrets: set[int]) -> None:
        self._session = session
        self._secrets = np.array(sorted(secrets), np.uint32)
        self._likely = np.zeros(1 << 20, bool)
        self._likely[self._secrets >> 12] = True
        self._by_chance = self._scan(session.baseline)

    def new_hits(self) -> set[tuple[int, int]]:
        """Each is an offset in the dump, and the word there."""
        self._session.board.dump_ram(self._session.dump)
        return self._scan(self._session.dump) - self._by_chance

    def _scan(self, dump: Path) -> set[tuple[int, int]]:
        ram = np.memmap(dump, "<u4", "r")
        hits = set()
        for extent in _data_extents(dump):
            words = ram[extent.start // 4 : extent.stop // 4].view(np.ndarray)
            places = np.flatnonzero(self._likely[words >> 12])
            places = places[np.isin(words[places], self._secrets)]
            hits |= {(extent.start + 4 * int(n), int(words[n])) for n in places}
        return hits


def _data_extents(path: Path) -> Iterator[range]:
    with path.open("rb") as file, contextlib.suppress(OSError):
        end = 0
        while True:
            start = os.lseek(file.fileno(), end, os.SEEK_DATA)
            end = os.lseek(file.fileno(), start, os.SEEK_HOLE)
            yield range(start, end)


@contextlib.contextmanager
def session(board: Board, program: Path) -> Iterator[Session]:
    board.put(program)
    debugger = Debugger(board.gdb_port)
    running = Session(board, debugger, program)
    jobs = []
    try:
        debugger.run_to(running.body.start, lambda: jobs.append(board.start(f"./{program.name}")))
        running.learn()
        yield running
        assert not jobs[0].ended, jobs[0]
    finally:
        debugger.close()
        for job in jobs:
            job.kill()
        running.dump.unlink(missing_ok=True)
        running.baseline.unlink(missing_ok=True)
