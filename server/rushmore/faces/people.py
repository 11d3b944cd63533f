"""Reads ids, names and details from a CSV file, as spreadsheets save them."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rushmore.errors import RushmoreError
from rushmore.files import read_limited

MAX_FILE_SIZE = 32 << 20

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 20


@dataclass(frozen=True)
class Person:
    line: int
    id: str
    name: str
    detail: str


@dataclass(frozen=True)
class Columns:
    """Their headings. With no `detail`, a column of that name is used if there is one."""

    id: str = "id"
    name: str = "name"
    detail: str | None = None


def read(path: Path, columns: Columns, encoding: str | None, notes: list[str]) -> list[Person]:
    """Adds to `notes` what the user should check."""
    text = _decode(read_limited(path, MAX_FILE_SIZE, "a table"), encoding, notes)
    headings, rows = _find_header(text, columns)
    places = [_place(headings, columns.id), _place(headings, columns.name)]
    if columns.detail or "detail" in map(_key, headings):
        places.append(_place(headings, columns.detail or "detail"))
    if unused := [h for place, h in enumerate(headings) if h and place not in places]:
        notes.append(f"left out {', '.join(map(repr, unused))}; --detail COLUMN shows one")

    people = []
    for line, cells in rows:
        if any(cells[len(headings) :]):
            raise RushmoreError(
                f"line {line} has more cells than the header; put a name that holds the"
                " separator in quotes"
            )
        id_, name, detail, *_ = [cells[p] if p < len(cells) else "" for p in places] + [""]
        if not id_ or not name:
            raise RushmoreError(f"line {line} has no {'name' if id_ else 'id'}; add or remove it")
        people.append(Person(line, _plain_id(id_, line), name, detail))
    return people


def _decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise RushmoreError("is a workbook; save it as CSV UTF-8")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode(encoding or ("utf-16" if is_utf16 else "utf-8"))
    except LookupError:
        raise RushmoreError(f"{encoding!r} is not an encoding; try cp1250 or utf-8") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        if encoding or is_utf16:
            raise RushmoreError(
                f"line {line} is not {error.encoding}; correct --encoding"
            ) from None
    # What Excel's plain "CSV" is in western Europe and America.
    text = _decode(data, "cp1252", notes)
    sample = _clean(text.split("\n")[line - 1])[:80]
    notes.append(f"not UTF-8, so read as cp1252; if {sample!r} is wrong, give --encoding")
    return text


def _clean(cell: str) -> str:
    """Without byte order marks and the like, which cannot be seen."""
    visible = (c for c in cell if unicodedata.category(c) != "Cf" and c != "\x1a")
    return unicodedata.normalize("NFC", " ".join("".join(visible).split()))


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    stream = io.StringIO(text.lstrip("\ufeff"), newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := [_clean(cell) for cell in row]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise RushmoreError(f"line {reader.line_num}: {error}; check its quotes") from None


def _find_header(text: str, columns: Columns) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    wanted = {_key(columns.id), _key(columns.name)}
    for delimiter in _DELIMITERS:
        rows = _rows(text, delimiter)
        for _, (_, cells) in zip(range(_ROWS_ABOVE_HEADER), rows, strict=False):
            if wanted <= set(map(_key, cells)):
                return cells, rows
    raise RushmoreError(
        f"has no header with the columns {columns.id!r} and {columns.name!r};"
        " add one, or name yours with --id and --name"
    )


def _place(headings: list[str], name: str) -> int:
    places = [place for place, heading in enumerate(headings) if _key(heading) == _key(name)]
    if len(places) != 1:
        raise RushmoreError(f"has {len(places)} columns called {name!r}, and needs one")
    return places[0]


def _plain_id(text: str, line: int) -> str:
    """A whole number is compared as one, so 007 and 7.0 are 7. The app does the same."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.IGNORECASE):
        raise RushmoreError(
            f"line {line}: a spreadsheet has rounded the id to {text}; format the column as text"
        )
    whole = re.fullmatch(r"0*([0-9]+?)(\.0+)?", text)
    return whole[1] if whole else text
