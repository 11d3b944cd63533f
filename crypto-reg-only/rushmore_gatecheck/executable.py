"""Finds the gate in an ELF file, stripped or not."""

import io
from os import PathLike
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.constants import P_FLAGS
from elftools.elf.elffile import ELFFile

from rushmore_gatecheck.findings import Finding, Kind, Violation
from rushmore_gatecheck.walk import check_gate

GATE_SECTION = ".rushmore.gate"
PAGE_SIZE = 4096


def check_executable(path: str | PathLike[str]) -> list[Finding]:
    """No finding means that the gate is proved. Raises OSError if the file cannot be read."""
    program = Path(path).read_bytes()
    try:
        elf = ELFFile(io.BytesIO(program))
        gate = _gate_address(elf)
        base, code = _code_around(elf, gate)
    except Violation as violation:
        return [Finding(None, violation.kind, violation.detail)]
    except (ELFError, ValueError, OverflowError, AssertionError):
        return [Finding(None, Kind.NO_GATE, "this is not a whole ELF file")]
    return check_gate(code, base, gate)


def _gate_address(elf: ELFFile) -> int:
    if elf["e_machine"] != "EM_ARM" or elf.elfclass != 32 or not elf.little_endian:
        raise Violation(Kind.NO_GATE, "this is not a 32-bit little-endian ARM program")
    sections = [section for section in elf.iter_sections() if section.name == GATE_SECTION]
    if len(sections) != 1:
        raise Violation(Kind.NO_GATE, f"it needs one section {GATE_SECTION}; link librushmore")
    return int(sections[0]["sh_addr"])


def _code_around(elf: ELFFile, gate: int) -> tuple[int, bytes]:
    """The bytes that Linux maps there. What the section header says it holds does not count."""
    loads = list(elf.iter_segments("PT_LOAD"))
    holders = [load for load in loads if 0 <= gate - load["p_vaddr"] < load["p_filesz"]]
    if not holders or holders[0]["p_flags"] & (P_FLAGS.PF_X | P_FLAGS.PF_W) != P_FLAGS.PF_X:
        raise Violation(Kind.NO_GATE, "it is not in a linked program's read-only code")
    code = holders[0]
    pages = _pages(code["p_vaddr"], code["p_memsz"])
    for other in loads:
        others = _pages(other["p_vaddr"], other["p_memsz"])
        if other is not code and max(pages.start, others.start) < min(pages.stop, others.stop):
            raise Violation(Kind.NO_GATE, "another segment is mapped over its code")
    return code["p_vaddr"], code.data()


def _pages(address: int, size: int) -> range:
    return range(address // PAGE_SIZE, -(-(address + size) // PAGE_SIZE))
