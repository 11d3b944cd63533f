"""Drives a bare emulated board: through qtest, QMP, and a probe that runs on core 0."""

import base64
import socket
import struct
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

from rushmore_board.runner.control import Control

TIMEOUT = 60

DDR = 0x1000_0000
DDR_SIZE = 1 << 30
OCRAM = 0x0090_0000
IOMUXC = 0x020E_0000
GPR2, GPR3, GPR9, GPR10 = (IOMUXC + 4 * n for n in (2, 3, 9, 10))
CSU = 0x021C_0000
CSU_SA = CSU + 0x218
TZASCS = (0x021D_0000, 0x021D_4000)

SECURE_READ, SECURE_WRITE, NORMAL_READ, NORMAL_WRITE = 8, 4, 2, 1
SECURE_ONLY = SECURE_READ | SECURE_WRITE
OPEN = SECURE_ONLY | NORMAL_READ | NORMAL_WRITE

# What `protect` closes to the normal world, and an address that it leaves open.
VAULT = 0x4000_0000
VAULT_SIZE = 16 << 20
COMMONS = 0x2000_0000

SVC = 0xEF00_0000
MCR, MRC = 0xEE00_0F10, 0xEE10_0F10


def cp15(opcode: int, opc1: int, crn: int, crm: int, opc2: int) -> int:
    """An instruction that moves r0."""
    return opcode | opc1 << 21 | crn << 16 | opc2 << 5 | crm


class Link:
    """Lines to and from QEMU. One text file for both would lose its read-ahead at each write."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._lines = connection.makefile("r")

    def ask(self, line: str) -> Iterator[str]:
        """What QEMU says, from the first line that has not been read."""
        self._connection.sendall(f"{line}\n".encode())
        return self._lines

    def close(self) -> None:
        self._lines.close()
        self._connection.close()


class Machine:
    """Its reads and writes are the host's: no filter applies to them."""

    def __init__(self, binary: Path, *arguments: str, accelerator: str = "qtest") -> None:
        qtest, qtest_peer = socket.socketpair()
        qmp, qmp_peer = socket.socketpair()
        self.gdb, gdb_peer = socket.socketpair()
        peers = {"qtest-link": qtest_peer, "qmp-link": qmp_peer, "gdb-link": gdb_peer}
        command = [str(binary), "-M", "sabrelite", "-accel", accelerator, "-display", "none"]
        for name, peer in peers.items():
            command += ["-chardev", f"socket,id={name},fd={peer.fileno()}"]
        command += ["-qtest", "chardev:qtest-link", "-qtest-log", "none", "-nodefaults"]
        command += ["-mon", "qmp-link,mode=control", *arguments]
        self.errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        descriptors = [peer.fileno() for peer in peers.values()]
        self.process = subprocess.Popen(command, stderr=self.errors, pass_fds=descriptors)
        for peer in peers.values():
            peer.close()
        for link in (qtest, self.gdb):
            link.settimeout(TIMEOUT)
        self._qtest, self._qmp = Link(qtest), Control(qmp)
        self.raised: set[int] = set()
        self._qmp.connect()

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        for link in (self._qtest, self._qmp, self.gdb, self.errors):
            link.close()

    def qmp(self, command: str, **arguments: object) -> Any:
        return self._qmp.call(command, **arguments)

    def get(self, path: str, name: str) -> Any:
        return self.qmp("qom-get", path=f"/machine/{path}", property=name)

    def denials(self) -> dict[str, int]:
        """The counters that are not zero."""
        listed = self.qmp("qom-list", path="/machine/denials")
        counts = {p["name"]: self.get("denials", p["name"]) for p in listed if p["name"] != "type"}
        return {name: count for name, count in counts.items() if count}

    def qtest(self, command: str) -> str:
        for line in self._qtest.ask(command):
            kind, *words = line.split()
            if kind != "IRQ":
                assert kind == "OK", line
                return " ".join(words)
            (self.raised.add if words[0] == "raise" else self.raised.discard)(int(words[1]) + 32)
        raise EOFError(f"QEMU ended during {command}")

    def watch_interrupts(self) -> None:
        """From now on, `raised` holds the GIC numbers of the lines that are high."""
        self.qtest("irq_intercept_in /machine/soc/a9mpcore")

    def wait(self, nanoseconds: int) -> None:
        self.qtest(f"clock_step {nanoseconds}")

    def read(self, address: int) -> int:
        return int(self.qtest(f"readl {address}"), 16)

    def write(self, address: int, value: int) -> None:
        self.qtest(f"writel {address} {value}")

    def read_bytes(self, address: int, size: int) -> bytes:
        return base64.b64decode(self.qtest(f"b64read {address} {size}"))

    def write_bytes(self, address: int, data: bytes) -> None:
        if data:
            self.qtest(f"b64write {address} {len(data)} {base64.b64encode(data).decode()}")

    def write_words(self, address: int, *words: int) -> None:
        self.write_bytes(address, struct.pack(f"<{len(words)}I", *words))

    def set_region(self, n: int, base: int, size: int, rights: int, holes: int = 0) -> None:
        for tzasc in TZASCS:
            self.write(tzasc + 0x100 + 16 * n, base)
            attributes = rights << 28 | holes << 8 | (size.bit_length() - 2) << 1 | 1
            self.write(tzasc + 0x108 + 16 * n, attributes)

    def protect(self) -> None:
        """Opens the DDR but for the vault, with regions 1 to 3, and enables both TZASCs."""
        self.set_region(1, 0, 1 << 30, OPEN)
        self.set_region(2, 1 << 30, 1 << 28, OPEN)
        self.set_region(3, VAULT, VAULT_SIZE, SECURE_ONLY)
        self.write(GPR9, 3)


class Ending(IntEnum):
    UNDEFINED = 1
    DONE = 2
    PREFETCH_ABORT = 3
    DATA_ABORT = 4


@dataclass(frozen=True)
class World:
    """Core 0 in one security state and mode."""

    machine: Machine
    symbols: dict[str, int]
    scr: int
    cpsr: int

    def start(self, entry: str | int, r0: int = 0, r1: int = 0, r2: int = 0) -> None:
        address = self.symbols[entry] if isinstance(entry, str) else entry
        self.machine.write_words(OCRAM + 16, r0, r1, r2, self.scr, self.cpsr, address)
        self.machine.write(OCRAM, 1)

    def attempt(self, entry: str | int, *arguments: int) -> tuple[Ending, int]:
        self.start(entry, *arguments)
        deadline = time.monotonic() + TIMEOUT
        while self.machine.read(OCRAM):
            assert time.monotonic() < deadline, f"{entry} never ended"
        return Ending(self.machine.read(OCRAM + 12)), self.machine.read(OCRAM + 8)

    def run(self, entry: str | int, *arguments: int) -> int:
        ending, result = self.attempt(entry, *arguments)
        assert ending == Ending.DONE
        return result

    def read(self, address: int) -> int | None:
        """None if it aborts."""
        ending, result = self.attempt("load", address)
        return None if ending == Ending.DATA_ABORT else result

    def write(self, address: int, value: int) -> None:
        self.run("store", address, value)

    def write_cp15(self, crn: int, crm: int, opc2: int, value: int = 0) -> Ending:
        """From the boot ROM, which every test maps."""
        return self.attempt(f"mcr_{crn}_{crm}_{opc2}", value)[0]

    def turn_mmu_on(self, table: int) -> None:
        """With the data cache. The table must map the boot ROM and the mailbox where they are."""
        self.write_cp15(2, 0, 0, table)
        self.write_cp15(3, 0, 0, 1)
        self.write_cp15(1, 0, 0, 0x00C5_007D)


class ProbedMachine(Machine):
    def __init__(self, binary: Path, probe: Path, *arguments: str) -> None:
        super().__init__(
            binary, "-device", f"loader,file={probe},cpu-num=0", *arguments, accelerator="tcg"
        )
        with probe.open("rb") as file:
            table = ELFFile(file).get_section_by_name(".symtab")
            self.symbols = {symbol.name: symbol["st_value"] for symbol in table.iter_symbols()}
        self.secure = World(self, self.symbols, scr=0, cpsr=0x1D3)
        self.monitor_with_ns = World(self, self.symbols, scr=1, cpsr=0x1D6)
        # With SCR.AW, as under OP-TEE, so that it can unmask aborts.
        self.normal = World(self, self.symbols, scr=0x21, cpsr=0x1D3)
        self.secure_user = World(self, self.symbols, scr=0, cpsr=0x1D0)
        self.normal_user = World(self, self.symbols, scr=1, cpsr=0x1D0)
