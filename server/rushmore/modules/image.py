"""Reads a module's ELF file, as modules/sdk/module.ld lays it out."""

import io
from dataclasses import dataclass

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from rushmore import abi
from rushmore.errors import RushmoreError

PAGE_SIZE = 4096
MAX_FILE_SIZE = 64 << 20

_CODE, _CONSTANTS, _DATA = 5, 4, 6
_SERVICE_SIZE = abi.UUID_SIZE + 8
_HOW = "link it with `pkg-config --libs rushmore-module`"


@dataclass(frozen=True)
class Image:
    """Its bytes from RM_MODULE_BASE, in whole pages, and what it offers."""

    data: bytes
    code_pages: int
    fixed_pages: int
    size: int
    """With the variables that start as zeros."""
    entries: dict[str, int]
    service: bytes | None


def pages_in(size: int) -> int:
    """Rounded up."""
    return -(-size // PAGE_SIZE)


def read(elf_bytes: bytes) -> Image:
    """Refuses all but a module that the SDK has linked."""
    if not elf_bytes.startswith(b"\x7fELF"):
        raise RushmoreError("is not an ELF file; give the module as the compiler made it")
    try:
        return _read(ELFFile(io.BytesIO(elf_bytes)))
    except (ELFError, UnicodeDecodeError, OverflowError):
        raise RushmoreError("is a damaged ELF file; build it again") from None


def _read(elf: ELFFile) -> Image:
    if (elf["e_machine"], elf.elfclass, elf.little_endian) != ("EM_ARM", 32, True):
        raise RushmoreError("is not for 32-bit ARM; build it with arm-linux-gnueabihf-gcc")
    loads = [s for s in elf.iter_segments("PT_LOAD") if s["p_memsz"]]
    rights = [segment["p_flags"] for segment in loads]
    is_ours = rights in ([_CODE, _CONSTANTS, _DATA], [_CODE, _CONSTANTS])
    if not is_ours or {elf["e_entry"], loads[0]["p_vaddr"]} != {abi.MODULE_BASE}:
        raise RushmoreError(f"is not a module; {_HOW}")

    data, ends, size = b"", [], 0
    for segment in loads:
        start = segment["p_vaddr"] - abi.MODULE_BASE
        if start + segment["p_filesz"] > abi.MODULE_MAX_PAGES * PAGE_SIZE:
            limit = abi.MODULE_MAX_PAGES * PAGE_SIZE >> 20
            raise RushmoreError(f"has over {limit} MiB of code and initial data; make it smaller")
        if start < pages_in(size) * PAGE_SIZE or len(segment.data()) != segment["p_filesz"]:
            raise ELFError
        data = data.ljust(start, b"\0") + segment.data()
        size = start + max(segment["p_memsz"], segment["p_filesz"])
        ends.append(pages_in(size))
    data = data.ljust(pages_in(len(data)) * PAGE_SIZE, b"\0")

    listed, services = _section(elf, "rm_entries"), _section(elf, "rm_services")
    if len(listed) % abi.ModuleEntry.SIZE or len(services) % _SERVICE_SIZE:
        raise ELFError
    if len(services) > _SERVICE_SIZE:
        raise RushmoreError("has more than one RM_SERVICE; make a module of each")
    entries = abi.ModuleEntry.unpack_array(listed)
    named = {entry.name.rstrip(b"\0").decode(): entry.address for entry in entries}
    if len(named) < len(entries):
        raise RushmoreError("has two entry points of one name; rename one")
    return Image(data, ends[0], ends[1], size, named, services[: abi.UUID_SIZE] or None)


def _section(elf: ELFFile, name: str) -> bytes:
    section = elf.get_section_by_name(name)
    return bytes(section.data()) if section else b""
