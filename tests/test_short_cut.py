"""The monitor's assembly short cuts for a system call, against the C that they stand in for."""

from contextlib import closing

import pytest
from elftools.elf.elffile import ELFFile
from gate_debugger import MODE_MASK, PC, Debugger

from rushmore_board import paths

MONITOR_MODE = 0x16
# Which register holds the core's block at both short cuts, and the thread at the first.
CORE, THREAD = 4, 6
IN_C = {"short_trap": "trap_in_c", "short_resume": "call_in_c"}
NOTED_SYSCALLS = [119, 120, 173, 174, 186, 0x0F0005, 0x0F07A0]


class Monitor:
    def __init__(self, debugger: Debugger, firmware) -> None:
        self.debugger = debugger
        with ELFFile.load_from_path(firmware) as elf:
            symbols = elf.get_section_by_name(".symtab").iter_symbols()
            self.at = {symbol.name: symbol["st_value"] & ~1 for symbol in symbols}
        entry = debugger.run_to(self.at["short_trap"])
        self.core, self.thread = entry.r[CORE], entry.r[THREAD]

    def next_call(self, short_cut: str) -> None:
        self.debugger.step()
        self.debugger.run_to(self.at[short_cut])

    def leave(self) -> tuple[tuple, set[int]]:
        """All that the normal world and the monitor's records then hold, and the path taken."""
        path = set()
        while (registers := self.debugger.step()).cpsr & MODE_MASK == MONITOR_MODE or (
            self.at["_start"] <= registers.pc < self.at["__end"]
        ):
            path.add(registers.pc)
            if registers.cpsr & MODE_MASK == MONITOR_MODE:
                records = self._records()
        shared = self.debugger.read_named("SCTLR", "TPIDRURO", "DACR", "CONTEXTIDR_EL1")
        return (registers, shared, records), path

    def _records(self) -> tuple:
        """The core's thread and flags; the group's head and its first thread; and the lock."""
        spans = [(self.core + 68, 2), (self.thread - 12, 32), (self.at["hal_spinlock"], 1)]
        return tuple(self.debugger.read_words(*span) for span in spans)


@pytest.fixture(scope="module")
def monitor(boot_for_module):
    board = boot_for_module(cores=1, gdb=0, put=[paths.GUEST / "same-call"])
    board.start("./same-call")
    board.run(
        "sleep 2; rushmore-status | grep -q '1.*sessions open\\|sessions open.*1'", check=True
    )
    with closing(Debugger(board.gdb_port)) as debugger:
        yield Monitor(debugger, board.build.firmware / "tee.elf")


def is_after_system_call(monitor: Monitor) -> bool:
    """The other exceptions are Linux's interrupts, and the app's registers then vary."""
    registers = monitor.debugger.registers()
    if registers.pc == monitor.at["short_trap"]:
        return monitor.debugger.read_words(monitor.core + 64, 1)[0] & MODE_MASK == 0x13
    return monitor.debugger.read_words(monitor.thread + 80, 1) != (0,)


@pytest.mark.parametrize("short_cut", IN_C)
def test_a_short_cut_does_just_what_the_c_does(monitor, short_cut):
    outcomes = {}
    for in_c in (False, True):
        outcomes[in_c] = set()
        while len(outcomes[in_c]) < 2:
            monitor.next_call(short_cut)
            if not is_after_system_call(monitor):
                continue
            if in_c:
                monitor.debugger.set_registers({PC: monitor.at[IN_C[short_cut]]})
            outcome, path = monitor.leave()
            assert bool(path & {monitor.at["mon_trap"], monitor.at["mon_call"]}) == in_c
            outcomes[in_c].add(repr(outcome))
    assert outcomes[False] == outcomes[True]


def goes_on_to_the_c(monitor: Monitor, short_cut: str, register: int, change) -> bool:
    """Whether it does so with that register changed, which is then put back."""
    debugger = monitor.debugger
    monitor.next_call(short_cut)
    while not is_after_system_call(monitor):
        monitor.next_call(short_cut)
    was, place = debugger.read_words(monitor.core + 4 * register, 1)[0], monitor.core + 4 * register
    debugger.write_word(place, change(was))
    if register in (1, 7):
        debugger.set_registers({register: change(was)})
    while (registers := debugger.step()).pc != monitor.at[IN_C[short_cut]]:
        if not monitor.at["_start"] <= registers.pc < monitor.at["__end"]:
            return False
    debugger.write_word(place, was)
    return True


@pytest.mark.parametrize("number", NOTED_SYSCALLS)
def test_a_system_call_that_the_monitor_acts_on_takes_no_short_cut(monitor, number):
    assert goes_on_to_the_c(monitor, "short_trap", 7, lambda _: number)


@pytest.mark.parametrize(
    ("register", "bits"),
    [(1, 1), (1, 128), (1, 1 << 12), (3, 4), (4, 3), (4, 32), (5, 8), (6, 4), (7, 8)],
)
def test_a_resume_that_linux_has_changed_takes_no_short_cut(monitor, register, bits):
    assert goes_on_to_the_c(monitor, "short_resume", register, lambda was: was ^ bits)


def test_an_unchanged_call_does_take_it(monitor):
    assert not goes_on_to_the_c(monitor, "short_resume", 3, lambda was: was)
    assert not goes_on_to_the_c(monitor, "short_trap", 7, lambda was: was)
