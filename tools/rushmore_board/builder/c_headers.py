"""Asks the compiler what C headers define. Nothing here parses C.

The preprocessor lists the macros. Then a probe is compiled for the board, in which each macro is an
enumerator or an array, and the answers are read from its debugging information and its data.
"""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from elftools.dwarf.die import DIE
from elftools.dwarf.enums import ENUM_DW_ATE
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from .. import paths
from ..common.errors import BuildError
from ..common.steps import output_of

_PROBE = "probe_"
_STANDARD_HEADERS = "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n"
_POINTER_SIZE = 4
_SIGNED = (ENUM_DW_ATE["DW_ATE_signed"], ENUM_DW_ATE["DW_ATE_signed_char"])


@dataclass(frozen=True)
class Macro:
    """A macro that stands for a number, a string or a list of bytes."""

    value: int | bytes
    spelling: str


@dataclass(frozen=True)
class Field:
    """A member of a struct."""

    name: str
    offset: int
    size: int
    is_number: bool
    is_signed: bool
    is_real: bool


@dataclass(frozen=True)
class Layout:
    """A struct, as the board's compiler lays it out."""

    size: int
    fields: list[Field]


@dataclass(frozen=True)
class Definitions:
    """Each kind by its name in C, in the order of the headers."""

    macros: dict[str, Macro]
    enums: dict[str, dict[str, int]]
    structs: dict[str, Layout]


def read(headers: Sequence[str]) -> Definitions:
    """What those files of the checkout define, with whatever of ours they include."""
    source = _STANDARD_HEADERS + "".join(f'#include "{header}"\n' for header in headers)
    standard = _macros(_STANDARD_HEADERS)
    spellings = {name: text for name, text in _macros(source).items() if name not in standard}
    source += "".join(_probe(name, text) for name, text in spellings.items())
    options = ["-c", "-gdwarf-4", "-fno-eliminate-unused-debug-types", "-o", "-"]
    elf = ELFFile(io.BytesIO(_clang(source, *options)))

    values: dict[str, int | bytes] = dict(_arrays(elf))
    enums, structs = {}, {}
    for entry in next(elf.get_dwarf_info().iter_CUs()).get_top_DIE().iter_children():
        if entry.tag == "DW_TAG_enumeration_type":
            members = {_name(m): _number(m, "const_value") for m in entry.iter_children()}
            if name := _name(entry):
                enums[name] = members
            else:
                values |= members
        elif entry.tag == "DW_TAG_structure_type" and (name := _name(entry)):
            fields = [_field(member) for member in entry.iter_children()]
            structs[name] = Layout(_size(entry), fields)
    macros = {name: Macro(values[_PROBE + name], text) for name, text in spellings.items()}
    return Definitions(macros, enums, structs)


def _clang(source: str, *options: str) -> bytes:
    return output_of(
        *("clang", f"--target={paths.CROSS_COMPILE.rstrip('-')}", "-ffreestanding", "-w"),
        *(f"-I{folder}" for folder in paths.include_folders()),
        *(*options, "-x", "c", "-"),
        stdin=source.encode(),
        cwd=paths.ROOT,
    )


def _macros(source: str) -> dict[str, str]:
    """Those with a body and no parameters."""
    lines = (line.split(maxsplit=2) for line in _clang(source, "-E", "-dD").decode().splitlines())
    defined = (words[1:] for words in lines if len(words) == 3 and words[0] == "#define")
    return {name: text.strip() for name, text in defined if name.isidentifier()}


def _probe(name: str, spelling: str) -> str:
    if spelling.startswith('"'):
        return f"const char {_PROBE}{name}[sizeof({name}) - 1] = {name};\n"
    if spelling.startswith("{"):
        return f"const uint8_t {_PROBE}{name}[] = {name};\n"
    return f"enum {{ {_PROBE}{name} = {name} }};\n"


def _arrays(elf: ELFFile) -> Iterator[tuple[str, bytes]]:
    symbols = elf.get_section_by_name(".symtab")
    assert isinstance(symbols, SymbolTableSection)
    for symbol in symbols.iter_symbols():
        if symbol.name.startswith(_PROBE):
            data = elf.get_section(symbol["st_shndx"]).data()
            yield symbol.name, data[symbol["st_value"] :][: symbol["st_size"]]


def _field(member: DIE) -> Field:
    if "DW_AT_bit_size" in member.attributes or not _name(member):
        raise BuildError("a struct that Python reads can have no bit field or unnamed member")
    kind = _type_of(member)
    is_number = kind.tag == "DW_TAG_base_type"
    is_signed = is_number and _number(kind, "encoding") in _SIGNED
    is_real = is_number and _number(kind, "encoding") == ENUM_DW_ATE["DW_ATE_float"]
    offset = _number(member, "data_member_location")
    return Field(_name(member), offset, _size(kind), is_number, is_signed, is_real)


def _type_of(entry: DIE) -> DIE:
    kind = entry.get_DIE_from_attribute("DW_AT_type")
    return _type_of(kind) if kind.tag in ("DW_TAG_typedef", "DW_TAG_const_type") else kind


def _size(kind: DIE) -> int:
    if kind.tag != "DW_TAG_array_type":
        return _POINTER_SIZE if kind.tag == "DW_TAG_pointer_type" else _number(kind, "byte_size")
    size = _size(_type_of(kind))
    for dimension in kind.iter_children():
        size *= _number(dimension, "count")
    return size


def _name(entry: DIE) -> str:
    attribute = entry.attributes.get("DW_AT_name")
    return attribute.value.decode() if attribute else ""


def _number(entry: DIE, attribute: str) -> int:
    return int(entry.attributes[f"DW_AT_{attribute}"].value)
