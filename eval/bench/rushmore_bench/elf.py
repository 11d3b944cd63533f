"""What an executable says about an address: its function, and its source file."""

import bisect
import functools
import os
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile

from rushmore_board import paths
from rushmore_board.common.steps import output_of

UNKNOWN = "(no symbol)"


@dataclass(frozen=True, order=True)
class Span:
    """A named range of addresses."""

    start: int
    size: int
    name: str


class Executable:
    """An ELF file's loaded bytes, symbols and debugging information."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            loaded = ELFFile(file).iter_segments("PT_LOAD")
            self._segments = [(segment["p_vaddr"], segment.data()) for segment in loaded]

    @property
    def loaded_size(self) -> int:
        """The bytes that its loadable segments take in the file."""
        return sum(len(data) for _, data in self._segments)

    def holds(self, address: int, code: bytes = b"") -> bool:
        """Whether the address is in a loaded segment, with `code` there if that is given."""
        return any(
            0 <= address - start < len(data) and data.startswith(code, address - start)
            for start, data in self._segments
        )

    def function(self, address: int) -> str:
        """The name of the function at an address."""
        return _name_at(self._functions, address)

    def source(self, address: int) -> str:
        """The file that was compiled, even where the code came from a header."""
        return _name_at(self.sources, address)

    @functools.cached_property
    def sources(self) -> list[Span]:
        """The code that the linker kept. It moves what it drops to address 0."""
        with self.path.open("rb") as file:
            dwarf = ELFFile(file).get_dwarf_info()
            names = {
                unit.cu_offset: os.path.normpath(
                    os.fsdecode(unit.get_top_DIE().attributes["DW_AT_name"].value)
                )
                for unit in dwarf.iter_CUs()
            }
            ranges = dwarf.get_aranges()
            return sorted(
                Span(entry.begin_addr, entry.length, names[entry.info_offset])
                for entry in (ranges.entries if ranges else [])
                if entry.length and self.holds(entry.begin_addr)
            )

    @functools.cached_property
    def _functions(self) -> list[Span]:
        """A label in assembly has no size. It counts unless it is inside a function."""
        listing = output_of(f"{paths.CROSS_COMPILE}nm", "--quiet", "-nP", "--defined", self.path)
        found: list[Span] = []
        # A name may be empty.
        rows = (line.rstrip().split(" ") for line in listing.decode().splitlines())
        for name, kind, start, *size in rows:
            span = Span(int(start, 16) & ~1, int(size[0], 16) if size else 0, name)
            inside = found and span.start < found[-1].start + found[-1].size
            if kind in "tTwW" and not inside:
                found.append(span)
        return found


def _name_at(spans: list[Span], address: int) -> str:
    index = bisect.bisect_right(spans, address, key=lambda span: span.start)
    return spans[index - 1].name if index else UNKNOWN


@functools.cache
def executable(path: Path) -> Executable:
    """The file's Executable, which is read only once."""
    return Executable(path)


def is_arm_executable(path: Path) -> bool:
    """Whether the file is a 32-bit little-endian ARM ELF file."""
    with path.open("rb") as file:
        start = file.read(20)
    return start.startswith(b"\x7fELF\x01\x01") and start[18:] == b"\x28\0"
