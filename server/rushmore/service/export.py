"""The audit log as lines of text, CSV, JSON or FHIR."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rushmore.service import fhir
from rushmore.service.chain import COLUMNS

Entries = Iterable[dict[str, Any]]

_PROOF = ("receipt", "receipt_key", "statement", "certificate")
_DIGESTS = ("content", "grant", "key", "measurement")
_SHORT_DIGEST = 12


def as_text(entries: Entries) -> Iterator[str]:
    """A line for each entry, with digests shortened and proofs left out."""
    for entry in entries:
        words = [f"{name}={entry[name]}" for name in ("device", "app", "item") if entry[name]]
        words += detail_words(entry["detail"])
        words += [f"by={entry['actor']}"] * bool(entry["actor"])
        yield f"{entry['number']:>5} {entry['time']} {entry['event']:<10} {' '.join(words)}\n"


def detail_words(detail: dict[str, Any], *, ascii_only: bool = True) -> list[str]:
    """Each as NAME=VALUE."""
    return [
        f"{name}={str(value)[:_SHORT_DIGEST]}"
        if name in _DIGESTS
        else f"{name}={json.dumps(value, ensure_ascii=ascii_only)}"
        for name, value in detail.items()
        if name not in _PROOF
    ]


def as_json(entries: Entries) -> Iterator[str]:
    """A line of JSON for each entry, whole."""
    return (json.dumps(entry) + "\n" for entry in entries)


def as_csv(entries: Entries) -> Iterator[str]:
    """A header, and then a row for each entry, with its detail as JSON."""
    yield _csv_line(COLUMNS)
    for entry in entries:
        flat = {**entry, "detail": json.dumps(entry["detail"])}
        yield _csv_line(str(flat[column]) for column in COLUMNS)


def _csv_line(cells: Iterable[str]) -> str:
    """A name may begin with + or -, which a spreadsheet would run as a formula."""
    line = io.StringIO()
    csv.writer(line).writerow("'" * cell.startswith(tuple("=+-@\t\r")) + cell for cell in cells)
    return line.getvalue()


FORMATS: dict[str, Callable[[Entries], Iterator[str]]] = {
    "text": as_text,
    "csv": as_csv,
    "json": as_json,
    "fhir": lambda entries: as_json(map(fhir.audit_event, entries)),
}
