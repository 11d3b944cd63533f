"""Reads an ELF file as Linux will map it, and refuses what cannot be attested."""

import io
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from elftools.common.exceptions import ELFError
from elftools.elf.constants import P_FLAGS
from elftools.elf.dynamic import DynamicSegment
from elftools.elf.elffile import ELFFile

from rushmore.abi import MANIFEST_MAX_PAGES, MANIFEST_MAX_SEGMENTS, USER_END, SegmentKind
from rushmore.apps.manifest import PAGE_SIZE, Segment, pad, page_hashes
from rushmore.apps.scan import forbidden_instructions
from rushmore.errors import RushmoreError

GATE_SECTION = ".rushmore.gate"

# A shielded app's segments end at or below the first, even a PIE's when it is loaded at the second.
SHIELDED_END = 0x40000000
HIGHEST_PIE_BASE = 0x01400000

_COMPILER = "arm-linux-gnueabihf-gcc"
_DAMAGED = "is a damaged or truncated ELF file; link or copy it again"


@dataclass(frozen=True)
class Mapping:
    """The file-backed pages of one loadable segment."""

    address: int
    kind: SegmentKind
    content: bytes

    def __contains__(self, address: int) -> bool:
        return 0 <= address - self.address < len(self.content)

    @property
    def segment(self) -> Segment:
        """Its entry in the manifest."""
        return Segment(self.address, len(self.content) // PAGE_SIZE, self.kind)


@dataclass(frozen=True)
class Executable:
    """What a manifest says of a program, with the pages themselves."""

    entry: int
    gate: int
    """0 if it has none of its own."""
    is_dynamic: bool
    relocatable: bool
    mappings: tuple[Mapping, ...]
    end: int
    """Of its last segment as linked, with the .bss."""
    maps_headers: bool
    """Whether its first segment starts the file, and holds the ELF and program headers."""

    @property
    def segments(self) -> tuple[Segment, ...]:
        """The manifest's table of segments."""
        return tuple(mapping.segment for mapping in self.mappings)

    def page_hashes(self) -> tuple[bytes, ...]:
        """The SHA-256 of each page, segment after segment."""
        return tuple(h for mapping in self.mappings for h in page_hashes(mapping.content))

    def with_file_list(self, block: bytes) -> "Executable":
        """The same, with those pages as its last segment, if there are any."""
        if not block:
            return self
        if len(self.mappings) == MANIFEST_MAX_SEGMENTS:
            raise RushmoreError(
                f"has {MANIFEST_MAX_SEGMENTS} loadable segments, which leaves a manifest no room"
                " for the list of its files; merge some in the linker script"
            )
        if sum(s.pages for s in self.segments) + len(block) // PAGE_SIZE > MANIFEST_MAX_PAGES:
            raise RushmoreError(
                f"has more than {MANIFEST_MAX_PAGES:,} pages with the list of its files;"
                " give --with less, or move code and data into a library"
            )
        last = Mapping(_page_up(self.end), SegmentKind.FILES, block)
        return replace(self, mappings=(*self.mappings, last), end=last.address + len(block))


def load(program: bytes) -> Executable:
    """Reads a program, or says why it cannot be attested."""
    if not program.startswith(b"\x7fELF"):
        raise RushmoreError(f"is not an ELF executable; build it with {_COMPILER}")
    try:
        elf = ELFFile(io.BytesIO(program))
        _check_target(elf)
        _check_text(elf)
        _check_stack(elf)
        loads = [segment.header for segment in elf.iter_segments("PT_LOAD") if segment["p_memsz"]]
        executable = Executable(
            mappings=_map(loads, program),
            entry=elf["e_entry"],
            gate=_gate(elf),
            is_dynamic=any(elf.iter_segments("PT_INTERP")),
            relocatable=elf["e_type"] == "ET_DYN",
            end=max((header.p_vaddr + header.p_memsz for header in loads), default=0),
            maps_headers=bool(loads) and _holds_headers(elf, loads[0]),
        )
    except (ELFError, ValueError, OverflowError, AssertionError) as error:
        raise RushmoreError(_DAMAGED) from error
    _check_code(executable)
    return executable


def check_shieldable(executable: Executable) -> None:
    """Refuses a program that can be attested, but is laid out so that it cannot run shielded."""
    end = executable.end + (HIGHEST_PIE_BASE if executable.relocatable else 0)
    if end > SHIELDED_END:
        loaded = f" if it is loaded at {HIGHEST_PIE_BASE:#x}" if executable.relocatable else ""
        raise RushmoreError(
            f"has a segment that ends at {end:#x}{loaded}, and a shielded app's must end by"
            f" {SHIELDED_END:#x}; relink it lower or with less static data, or sign it with"
            " --unshielded"
        )
    if not executable.maps_headers:
        raise RushmoreError(
            "does not have its ELF header and program headers in its first loaded segment, at file"
            " offset 0, as a shielded app must; relink it with the default linker script, or with"
            " FILEHDR PHDRS on that segment, or sign it with --unshielded"
        )


def _check_target(elf: ELFFile) -> None:
    if elf["e_machine"] != "EM_ARM" or elf.elfclass != 32 or not elf.little_endian:
        order = "" if elf.little_endian else "big-endian "
        raise RushmoreError(
            f"is built for the wrong architecture ({order}{elf.get_machine_arch()}); the board"
            f" runs 32-bit little-endian ARM, so build it with {_COMPILER}"
        )
    if elf["e_type"] not in ("ET_EXEC", "ET_DYN"):
        raise RushmoreError(f"is not a linked program; link it with {_COMPILER}")


def _check_text(elf: ELFFile) -> None:
    tags = [
        tag
        for segment in elf.iter_segments("PT_DYNAMIC")
        if isinstance(segment, DynamicSegment)
        for tag in segment.iter_tags()
    ]
    if not any(elf.iter_segments("PT_INTERP")) and any(t["d_tag"] == "DT_NEEDED" for t in tags):
        raise RushmoreError(
            "is a library; sign the program that loads it, and name this with --with"
        )
    if any(tag["d_tag"] == "DT_TEXTREL" for tag in tags):
        raise RushmoreError(
            "has writable code: it relocates its own text; compile every object with -fPIE,"
            " or link it with -static -no-pie"
        )


def _check_stack(elf: ELFFile) -> None:
    # With no such header at all, Linux makes every readable page executable.
    stacks = list(elf.iter_segments("PT_GNU_STACK"))
    if not stacks or any(stack["p_flags"] & P_FLAGS.PF_X for stack in stacks):
        raise RushmoreError(
            "asks for an executable stack; link it with -Wl,-z,noexecstack, and do not take"
            " the address of a nested function"
        )


def _holds_headers(elf: ELFFile, first: Any) -> bool:
    table_end = elf["e_phoff"] + elf["e_phnum"] * elf["e_phentsize"]
    return bool(first.p_offset == 0 and max(elf["e_ehsize"], table_end) <= first.p_filesz)


def _map(loads: list[Any], program: bytes) -> tuple[Mapping, ...]:
    for header in loads:
        _check_segment(header, len(program))
    for low, high in pairwise(loads):
        if _page_up(low.p_vaddr + low.p_memsz) > _page_down(high.p_vaddr):
            raise RushmoreError(
                f"has segments at {low.p_vaddr:#x} and {high.p_vaddr:#x} that share a page or are"
                " out of order; link it with -Wl,-z,max-page-size=4096, and align each to a page"
                " in any linker script"
            )
    listed = [header for header in loads if header.p_filesz]
    _check_limits(listed)
    padded = pad(program)
    return tuple(_mapping(header, padded) for header in listed)


def _check_segment(header: Any, file_size: int) -> None:
    where = f"at {header.p_vaddr:#x}"
    writable = header.p_flags & P_FLAGS.PF_W
    if writable and header.p_flags & P_FLAGS.PF_X:
        raise RushmoreError(
            f"has writable code {where}; link it without -N, and keep code out of writable sections"
        )
    outside = header.p_filesz and header.p_offset + header.p_filesz > file_size
    if outside or header.p_filesz > header.p_memsz:
        raise RushmoreError(_DAMAGED)
    if header.p_filesz and (header.p_vaddr - header.p_offset) % PAGE_SIZE:
        raise RushmoreError(
            f"has a segment {where} that is not aligned with its place in the file;"
            " link it with -Wl,-z,max-page-size=4096, and without -n"
        )
    if header.p_memsz > header.p_filesz and not writable:
        raise RushmoreError(f"has a read-only segment {where} with .bss in it; make that writable")
    if header.p_vaddr + header.p_memsz > USER_END:
        raise RushmoreError(f"has a segment {where} that ends past {USER_END:#x}; link it lower")


def _check_limits(listed: list[Any]) -> None:
    if len(listed) > MANIFEST_MAX_SEGMENTS:
        raise RushmoreError(
            f"has {len(listed)} loadable segments, and a manifest holds {MANIFEST_MAX_SEGMENTS};"
            " merge some in the linker script"
        )
    pages = sum(_size(header) for header in listed) // PAGE_SIZE
    if pages > MANIFEST_MAX_PAGES:
        raise RushmoreError(
            f"has too many pages: {pages:,} of code and initial data, and a manifest holds"
            f" {MANIFEST_MAX_PAGES:,} ({MANIFEST_MAX_PAGES * PAGE_SIZE >> 20} MiB);"
            " read large data from files"
        )


def _mapping(header: Any, padded: bytes) -> Mapping:
    start = _page_down(header.p_offset)
    has_bss = header.p_memsz > header.p_filesz
    end = header.p_offset + header.p_filesz if has_bss else start + _size(header)
    if header.p_flags & P_FLAGS.PF_X:
        kind = SegmentKind.CODE
    else:
        kind = SegmentKind.DATA if header.p_flags & P_FLAGS.PF_W else SegmentKind.READ_ONLY
    return Mapping(_page_down(header.p_vaddr), kind, pad(padded[start:end]))


def _gate(elf: ELFFile) -> int:
    """The symbol rushmore_gate is the start of this section, which survives stripping."""
    section = elf.get_section_by_name(GATE_SECTION)
    return 0 if section is None else int(section["sh_addr"])


def _check_code(executable: Executable) -> None:
    code = _code_of(executable)
    if not any(executable.entry & ~1 in mapping for mapping in code):
        raise RushmoreError("has no entry point in its code; link it as a program")
    gate = executable.gate
    if gate and (gate % 4 or not any(gate in mapping for mapping in code)):
        raise RushmoreError("has a gate that is not word-aligned ARM code; use librushmore's")


def check_standalone(executable: Executable) -> None:
    """For a static app that needs nothing of the shield's, so that it can be signed either way."""
    if not executable.gate:
        raise RushmoreError(
            f"has no gate (the section {GATE_SECTION}); call librushmore, and link it with"
            " $(pkg-config --static --libs rushmore), or sign it with --draw or --read"
        )
    for mapping in _code_of(executable):
        if hit := next(forbidden_instructions(mapping.content), None):
            raise RushmoreError(
                f"has a forbidden instruction at {mapping.address + hit.offset:#x}: {hit.what}."
                " Remove it; if it is constant data, link with -Wl,-z,separate-code"
            )


def _code_of(executable: Executable) -> list[Mapping]:
    return [mapping for mapping in executable.mappings if mapping.kind is SegmentKind.CODE]


def _size(header: Any) -> int:
    return _page_up(header.p_vaddr + header.p_filesz) - _page_down(header.p_vaddr)


def _page_down(address: int) -> int:
    return address & -PAGE_SIZE


def _page_up(address: int) -> int:
    return _page_down(address + PAGE_SIZE - 1)
