"""Reads ids, names and details from a CSV file, as spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from rushmore.errors import RushmoreError
from rushmore.files import read_limited

MAX_FILE_SIZE = 32 << 20

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Person:
    """One row of the file, and the line that it is on."""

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


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]
    # For each cell that runs over several lines, by its place: the separators inside it.
    enclosed: dict[int, int]


def read(path: Path, columns: Columns, encoding: str, notes: list[str]) -> list[Person]:
    """Adds to `notes` what the user should check."""
    text = _decode(read_limited(path, MAX_FILE_SIZE, "a table"), encoding)
    headings, rows = _find_header(text, columns)
    places = [_place(headings, columns.id), _place(headings, columns.name)]
    if columns.detail or "detail" in map(_key, headings):
        places.append(_place(headings, columns.detail or "detail"))
    if unused := [h for place, h in enumerate(headings) if h and place not in places]:
        notes.append(f"left out {', '.join(map(repr, unused))}; --detail COLUMN shows one")

    people = []
    for row in rows:
        _check_quotes(row, places, len(headings))
        line, cells = row.line, row.cells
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


def _decode(data: bytes, encoding: str) -> str:
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise RushmoreError("is a workbook; save it as CSV UTF-8")
    try:
        text = data.decode(encoding, "replace")
    except (LookupError, UnicodeError):
        raise RushmoreError(f"{encoding!r} is not an encoding; try cp1250 or utf-8") from None
    if unreadable := re.search("[\0\N{REPLACEMENT CHARACTER}]", text):
        line = len(_LINE_END.findall(text, 0, unreadable.start())) + 1
        raise RushmoreError(
            f"line {line} is not {encoding} text; save the table as CSV UTF-8, or give --encoding:"
            " cp1252 for Excel's western CSV, utf-16 for its Unicode text"
        )
    return text


def _clean(cell: str) -> str:
    """Without byte order marks and the like, which cannot be seen."""
    visible = (c for c in cell if unicodedata.category(c) != "Cf" and c != "\x1a")
    return unicodedata.normalize("NFC", " ".join("".join(visible).split()))


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    # Only a quote that is still open takes in this last, empty line.
    lines = [*io.StringIO(text.lstrip("\ufeff"), newline=""), "\n"]
    # Strict reading would also refuse a space after a closing quote.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if row and reader.line_num == len(lines):
                raise _unclosed(line)
            enclosed = {n: c.count(delimiter) for n, c in enumerate(row) if _LINE_END.search(c)}
            if any(cells := [_clean(cell) for cell in row]):
                yield _Row(line, cells, enclosed)
            line = reader.line_num + 1
    except csv.Error:
        if reader.line_num > line:
            raise _unclosed(line) from None
        raise RushmoreError(f"line {line} has a cell that is too long; shorten it") from None


def _unclosed(line: int) -> RushmoreError:
    return RushmoreError(f"line {line} opens a quote and does not close it; close or remove it")


def _check_quotes(row: _Row, shown: list[int], width: int) -> None:
    """A later quote, such as an inch mark, can close a stray one and hide the people between.

    A column that is left out may hold an address, so it takes a whole row's separators there.
    """
    for place, separators in row.enclosed.items():
        if separators >= (1 if place in shown else width - 1):
            raise RushmoreError(
                f"line {row.line} opens a quote that takes in the next line; close it, or put"
                " that cell on one line"
            )


def _find_header(text: str, columns: Columns) -> tuple[list[str], Iterator[_Row]]:
    wanted = {_key(columns.id), _key(columns.name)}
    refusal = RushmoreError(
        f"has no header with the columns {columns.id!r} and {columns.name!r};"
        " add one, or name yours with --id and --name"
    )
    for delimiter in _DELIMITERS:
        rows = _rows(text, delimiter)
        try:
            for row in islice(rows, _ROWS_ABOVE_HEADER):
                if wanted <= set(map(_key, row.cells)):
                    _check_quotes(row, [], len(row.cells))
                    return row.cells, rows
                if any(row.enclosed.values()):
                    refusal = _unclosed(row.line)
        except RushmoreError as error:
            # Under the wrong separator, sound quotes can look open.
            refusal = error
    raise refusal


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
