"""The client's small files, which are JSON objects of hexadecimal strings."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rushmore import files
from rushmore.errors import RushmoreError, about

VERSION = 1
_LONGEST = 4 << 20


def write(path: Path, kind: str, fields: Mapping[str, object], mode: int | None = None) -> None:
    """Whole or not at all."""
    record = {"format": f"rushmore darkroom {kind}", "version": VERSION, **fields}
    with files.replacing(path, mode) as file:
        file.write(json.dumps(record, indent=1, default=bytes.hex).encode() + b"\n")


def is_one(path: Path) -> bool:
    """As against a picture."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"rushmore darkroom" in file.read(256).replace(b"\0", b"")


@contextmanager
def reading(path: Path, kind: str) -> Iterator[dict[str, Any]]:
    """Yields its fields. Any that is missing or malformed becomes a refusal."""
    with about(path):
        data = files.read_limited(path, _LONGEST, f"a {kind}")
        try:
            record = json.loads(data)
            if record["format"] != f"rushmore darkroom {kind}":
                raise ValueError
            if record["version"] != VERSION:
                raise RushmoreError(f"is of version {record['version']!r}; upgrade rushmore")
            yield record
        except (ValueError, KeyError, TypeError, RecursionError):
            raise RushmoreError(f"is not a Darkroom {kind}, or is damaged") from None
