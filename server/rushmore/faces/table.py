"""Packs people into the format of abi/include/rushmore/faces.h."""

import unicodedata
from dataclasses import dataclass

from rushmore import abi, font
from rushmore.content.header import MAX_FRAME_SIZE
from rushmore.errors import RushmoreError, about
from rushmore.faces.people import Person

MAX_COLUMNS = abi.FACES_LINE_SIZE // 2  # Most letters of the font take two bytes at most.
MAX_ID_SIZE = abi.FACES_ID_SIZE - 1
MAX_PEOPLE = MAX_FRAME_SIZE // abi.FacesRow.SIZE - 1

_UNKNOWN = ("Unknown", "Not in the table")
_FEWEST_ROWS = 256
_COLUMN_STEP = 4
_MARGINS = 2


@dataclass(frozen=True)
class Table:
    """The plain table, and the width of its labels in characters."""

    data: bytes
    columns: int


def pack(people: list[Person], columns: int | None, notes: list[str]) -> Table:
    """The labels' width, and the number of rows, are rounded up: Linux learns both."""
    if not 1 <= len(people) <= MAX_PEOPLE:
        raise RushmoreError(f"has {len(people):,} people; a table holds 1 to {MAX_PEOPLE:,}")
    if columns is not None and not len(_UNKNOWN[1]) <= columns <= MAX_COLUMNS:
        raise RushmoreError(f"--width is {len(_UNKNOWN[1])} to {MAX_COLUMNS}, not {columns}")
    labels: dict[bytes, tuple[str, str]] = {}
    for person in people:
        with about(f"line {person.line}"):
            label = _label(person, columns or MAX_COLUMNS, notes)
            if labels.setdefault(_id(person), label) != label:
                raise RushmoreError(f"the id {person.id} already has another label; remove one")

    longest = max(len(line) for label in (_UNKNOWN, *labels.values()) for line in label)
    columns = columns or min(-(-(longest + _MARGINS) // _COLUMN_STEP) * _COLUMN_STEP, MAX_COLUMNS)
    line_count = 2 if any(detail for _, detail in labels.values()) else 1
    slots = max(_FEWEST_ROWS, 1 << len(labels).bit_length())
    header = abi.FacesHeader(
        magic=abi.FACES_TABLE_MAGIC,
        version=abi.FACES_TABLE_VERSION,
        columns=columns,
        line_count=line_count,
        row_count=slots - 1,
        unknown=_pack_text(_UNKNOWN, columns),
    )
    rows = [abi.FacesRow(id=id_, text=_pack_text(label, columns)) for id_, label in labels.items()]
    data = b"".join(record.pack() for record in (header, *rows))
    return Table(data.ljust(slots * abi.FacesRow.SIZE, b"\0"), columns)


def _pack_text(label: tuple[str, str], columns: int) -> bytes:
    lines = [f" {line}".ljust(columns)[-columns:].encode() for line in label]
    for text, line in zip(label, lines, strict=True):
        if len(line) > abi.FACES_LINE_SIZE:
            raise RushmoreError(
                f"{text!r} takes {len(line)} bytes in a label of {columns} characters, and there is"
                f" room for {abi.FACES_LINE_SIZE}; shorten it, or give a smaller --width"
            )
    return b"".join(line.ljust(abi.FACES_LINE_SIZE, b"\0") for line in lines)


def _id(person: Person) -> bytes:
    if len(encoded := person.id.encode()) > MAX_ID_SIZE or not person.id.isprintable():
        raise RushmoreError(f"an id is at most {MAX_ID_SIZE} bytes of printable text")
    return encoded


def _label(person: Person, columns: int, notes: list[str]) -> tuple[str, str]:
    lines = []
    for text in (person.name, person.detail):
        if (drawn := "".join(map(_nearest, text))) != text:
            notes.append(f"line {person.line}: the panel's font shows {text!r} as {drawn!r}")
        if len(drawn) > columns:
            raise RushmoreError(
                f"{text[:80]!r} has {len(drawn)} characters and a label {columns}; shorten it"
            )
        lines.append(drawn)
    return lines[0], lines[1]


def _nearest(character: str) -> str:
    """Keeps one accent, if the font has the letter with it."""
    if font.has(character):
        return character
    if unicodedata.combining(character):
        return ""
    base, *marks = list(unicodedata.normalize("NFD", character))
    candidates = [unicodedata.normalize("NFC", base + mark) for mark in marks]
    for candidate in (*candidates, base, unicodedata.normalize("NFKC", character)):
        if all(map(font.has, candidate)):
            return candidate
    raise RushmoreError(
        f"the panel's font has no {character!r}; write it in Latin, Greek or Cyrillic letters"
    )
