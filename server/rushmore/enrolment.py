"""Enrols many devices from one table."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from rushmore import certificates, files, keyfile
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError, about
from rushmore.names import check_device_name

MAX_DEVICES = 100_000
_MAX_SIZE = 32 << 20


class Listed(NamedTuple):
    """One row."""

    name: str
    key: bytes
    receipt_key: bytes | None
    group: str


def read(path: Path) -> list[Listed]:
    """A table with the columns name and key, and perhaps receipt_key and group."""
    with about(path):
        text = files.read_limited(path, _MAX_SIZE, "a table").decode("utf-8-sig", "replace").strip()
        if "\0" in text:
            raise RushmoreError("is not UTF-8 text; save it as CSV UTF-8")
        separator = max(",;\t", key=text.partition("\n")[0].count)
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        try:
            headings = [re.sub(r"[\W_]", "", cell).lower() for cell in next(rows, [])]
            if not {"name", "key"} <= set(headings):
                raise RushmoreError(
                    "must begin with a line of headings: name,key,receipt_key,group"
                )
            found: dict[str, Listed] = {}
            keys: dict[bytes, str] = {}
            for cells in filter(any, (list(map(str.strip, row)) for row in rows)):
                with about(f"line {rows.line_num}"):
                    device = _device(dict(zip(headings, cells, strict=False)))
                    if found.setdefault(device.name, device) != device:
                        raise RushmoreError(f"lists {device.name} again, differently")
                    if (first := keys.setdefault(device.key, device.name)) != device.name:
                        raise RushmoreError(f"gives {device.name} the key of {first}")
        except csv.Error as error:
            raise RushmoreError(f"line {rows.line_num}: {error}") from None
        if not 1 <= len(found) <= MAX_DEVICES:
            raise RushmoreError(f"must list 1 to {MAX_DEVICES:,} devices")
    return list(found.values())


def _device(cells: dict[str, str]) -> Listed:
    key, receipt = keyfile.parse_key(cells.get("key", "")), cells.get("receiptkey", "")
    if not key or (receipt and not keyfile.parse_key(receipt)):
        raise RushmoreError("has a key that is not 64 hex digits")
    group = cells.get("group", "")
    name = check_device_name(cells.get("name", ""))
    return Listed(name, key, keyfile.parse_key(receipt), group and check_device_name(group))


def enrol(
    deployment: Deployment, devices: list[Listed], *, replace: bool, development: bool | None
) -> list[bytes]:
    """Returns their certificates. If one would be refused, none is enrolled."""
    for device in devices:
        with about(device.name):
            deployment.check_enrollable(device.name, device.key, replace=replace)
    issued = []
    for name, key, receipt_key, _ in devices:
        deployment.enrol(name, key, replace=replace)
        issued.append(certificates.certify(deployment, name, receipt_key, development=development))
    return issued
