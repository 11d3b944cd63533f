"""Packs people into the format of abi/include/rushmore/faces.h."""

import struct
import unicodedata
from dataclasses import dataclass

from rushmore.content.header import MAX_FRAME_SIZE
from rushmore.errors import RushmoreError, about
from rushmore.faces.people import Person

MAGIC = b"RMFT"
VERSION = 1
MAX_COLUMNS = 48
MAX_ID_SIZE = 63

_HEADER = struct.Struct("<4sHBBI52x96s96s")
_ROW = struct.Struct("<64s96s96s")
MAX_PEOPLE = MAX_FRAME_SIZE // _ROW.size - 1

_UNKNOWN = ("Unknown", "Not in the table")
_FEWEST_ROWS = 256
_COLUMN_STEP = 4
_MARGINS = 2

# What rushmore-core/display/font.c draws.
DRAWABLE = frozenset(
    [chr(c) for c in range(0x20, 0x7F)]
    + [chr(c) for c in range(0xC0, 0x180) if len(unicodedata.normalize("NFD", chr(c))) > 1]
    + list("ßÆæØøŁłĐđŒœ\u0131")
)
_LOOK_ALIKES = str.maketrans(
    "\u2018\u2019\u02bb\u02bc“”\u2010\u2011\u2013—·ȘșȚțÐ", "''''\"\"-----ŞşŢţĐ"
)
_SPELLINGS = {"Þ": "Th", "þ": "th", "ð": "d", "Ħ": "H", "ħ": "h", "Ə": "E", "ə": "e"}


@dataclass(frozen=True)
class Table:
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
    rows = [_HEADER.pack(MAGIC, VERSION, columns, line_count, slots - 1, *_pad(_UNKNOWN, columns))]
    rows += [_ROW.pack(id_, *_pad(label, columns)) for id_, label in labels.items()]
    return Table(b"".join(rows).ljust(slots * _ROW.size, b"\0"), columns)


def _pad(label: tuple[str, str], columns: int) -> list[bytes]:
    return [f" {line}".ljust(columns)[-columns:].encode() for line in label]


def _id(person: Person) -> bytes:
    if len(encoded := person.id.encode()) > MAX_ID_SIZE or not person.id.isprintable():
        raise RushmoreError(f"an id is at most {MAX_ID_SIZE} bytes of printable text")
    return encoded


def _label(person: Person, columns: int, notes: list[str]) -> tuple[str, str]:
    lines = []
    for text in (person.name, person.detail):
        text = text.translate(_LOOK_ALIKES)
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
    if character in DRAWABLE:
        return character
    if unicodedata.combining(character):
        return ""
    base, *marks = list(unicodedata.normalize("NFD", character))
    candidates = [unicodedata.normalize("NFC", base + mark) for mark in marks]
    candidates += [base, _SPELLINGS.get(character, unicodedata.normalize("NFKC", character))]
    for candidate in candidates:
        if DRAWABLE.issuperset(candidate):
            return candidate
    raise RushmoreError(f"the panel's font has no {character!r}; write it in Latin letters")
