"""Builds ARM programs around the gate, and drives harness.c on an emulated Cortex-A9."""

import re
import struct
import subprocess
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from elftools.elf.elffile import ELFFile

from rushmore_gatecheck import contract

TESTS = Path(__file__).parent
PART = TESTS.parent
GATE_SOURCE = PART / "gate/gate.S"
INCLUDES = [f"-I{PART / 'include'}", f"-I{PART.parent / 'abi/include'}"]
EMULATOR = ["qemu-arm", "-cpu", "cortex-a9"]

ARENA = 0x20000000
ARENA_SIZE = 0x5000
BODY_COPY = range(0x21000000, 0x21004000)
FILL = 0xA5


def cross_compile(output: Path, *arguments: str | Path) -> Path:
    command = ["arm-linux-gnueabihf-gcc", "-O2", "-Wall", "-Wextra", "-Werror", *INCLUDES]
    subprocess.run([*command, *arguments, "-o", output], check=True)
    return output


def build(folder: Path) -> Path:
    sources = [TESTS / name for name in ("harness.c", "harness_enter.S", "plain_tea.c")]
    return cross_compile(
        folder / "harness", "-static", *sources, GATE_SOURCE, PART / "siphash_arm.S"
    )


class Routine(IntEnum):
    GATE = 0
    PLAIN_ENCRYPT = 1
    PLAIN_DECRYPT = 2
    SECURE_MAC = 3


@dataclass(frozen=True)
class Job:
    operation: int
    key: bytes
    data: bytes = b""
    source: int = ARENA
    target: int = ARENA + 0x2800
    at_target: bytes = b""
    size: int | None = None
    routine: Routine = Routine.GATE
    register_share: bytes = bytes(range(101, 117))

    def arena(self) -> bytes:
        arena = bytearray([FILL]) * ARENA_SIZE
        for address, content in ((self.source, self.data), (self.target, self.at_target)):
            if content:
                arena[address - ARENA : address - ARENA + len(content)] = content
        assert len(arena) == ARENA_SIZE
        return bytes(arena)

    def key_page(self) -> bytes:
        """Holds a share only where this operation should look for it."""
        share = bytes(a ^ b for a, b in zip(self.key, self.register_share, strict=True))
        is_tea = self.operation >= contract.GATE_TEA_ENCRYPT
        offset = contract.GATE_TEA_SHARE if is_tea else contract.GATE_MAC_SHARE
        return (bytes(offset) + share).ljust(32, b"\0")

    def encode(self) -> bytes:
        size = len(self.data) if self.size is None else self.size
        key = self.register_share if self.routine == Routine.GATE else self.key
        head = struct.pack("<5I", self.routine, self.operation, self.source, size, self.target)
        return head + key + self.key_page() + self.arena()


@dataclass(frozen=True)
class Outcome:
    job: Job
    registers: tuple[int, ...]
    arena: bytes

    def output(self, size: int) -> bytes:
        """What was written at the target, given that nothing else changed."""
        start = self.job.target - ARENA
        before = self.job.arena()
        assert self.arena[:start] == before[:start]
        assert self.arena[start + size :] == before[start + size :]
        return self.arena[start : start + size]

    def status(self) -> int:
        """The gate's answer, given that it left nothing else in a register or a flag."""
        assert self.registers[1:15] == (0,) * 14
        assert self.registers[15] >> 27 == 0
        return self.registers[0]


def run(program: Path, jobs: list[Job], *options: str) -> list[Outcome]:
    request = b"".join(job.encode() for job in jobs)
    answer = subprocess.run(
        [*EMULATOR, *options, program], input=request, stdout=subprocess.PIPE, check=True
    ).stdout
    records = struct.iter_unpack(f"<16I{ARENA_SIZE}s", answer)
    return [Outcome(job, r[:16], r[16]) for job, r in zip(jobs, records, strict=True)]


def function_range(program: Path, name: str) -> range:
    with program.open("rb") as file:
        (symbol,) = ELFFile(file).get_section_by_name(".symtab").get_symbol_by_name(name)
    start = symbol["st_value"] & ~1
    return range(start, start + symbol["st_size"])


def trace(program: Path, job: Job, within: range = BODY_COPY) -> list[int]:
    """The address of each instruction that the job runs in a range."""
    log = program.with_suffix(".trace")
    usage = subprocess.run([*EMULATOR, "-h"], capture_output=True, text=True).stdout
    step = "-one-insn-per-tb" if "-one-insn-per-tb" in usage else "-singlestep"
    only = f"{within.start:#x}+{len(within):#x}"
    run(program, [job], step, "-d", "exec,nochain", "-dfilter", only, "-D", str(log))
    return [int(pc, 16) for pc in re.findall(r"\[\w+/(\w+)/", log.read_text())]


def planted_gate(folder: Path, old: str, new: str) -> Path:
    """A copy of the gate's source, with one passage replaced. Blanks match any blanks."""
    (folder / "gate").mkdir()
    pattern = re.compile(r"\s+".join(map(re.escape, old.split())))
    hits = 0
    for source in [PART / "siphash_rounds.inc", *GATE_SOURCE.parent.iterdir()]:
        text, count = pattern.subn(lambda hit: new.replace("@", hit[0]), source.read_text())
        (folder / source.relative_to(PART)).write_text(text)
        hits += count
    assert hits == 1, f"{old!r} occurs {hits} times in the gate"
    return folder / GATE_SOURCE.relative_to(PART)
