"""Reads the fields of an operation's JSON object."""

import re
from typing import Any, TypeVar

from rushmore import keyfile
from rushmore.errors import RushmoreError

MAX_SECONDS = 100 * 365 * 24 * 3600

Json = dict[str, Any]
_Value = TypeVar("_Value", str, int, bool)


def field(fields: Json, name: str, kind: type[_Value]) -> _Value:
    """A field that must be there, and of that type."""
    value = fields.get(name)
    if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
        raise RushmoreError(f"the field `{name}` is missing, or is not of type {kind.__name__}")
    return value


def optional(fields: Json, name: str, kind: type[_Value]) -> _Value | None:
    """A field that may be null or left out."""
    return None if fields.get(name) is None else field(fields, name, kind)


def flag(fields: Json, name: str) -> bool:
    """A field that is false unless it is given."""
    return name in fields and field(fields, name, bool)


def key(fields: Json, name: str) -> bytes:
    """32 bytes, in hex."""
    found = keyfile.parse_key(field(fields, name, str))
    if found is None:
        raise RushmoreError(f"the {name} must be 64 hex digits")
    return found


def number(fields: Json, name: str, low: int, high: int) -> int | None:
    """A whole number in that range, if it is given."""
    value = optional(fields, name, int)
    if value is not None and not low <= value <= high:
        raise RushmoreError(f"the field `{name}` must be from {low:,} to {high:,}")
    return value


def words(fields: Json, name: str, longest: int = 256) -> str | None:
    """A line of text with no spaces at its ends, unless it is blank or left out."""
    value = (optional(fields, name, str) or "").strip()
    if len(value) > longest or re.search(r"[\0-\x1f\x7f\ud800-\udfff]", value):
        raise RushmoreError(f"the field `{name}` must be one line of up to {longest} characters")
    return value or None


def label(fields: Json, what: str) -> str:
    """The field `name`, of a token, a group or a rule."""
    name = field(fields, "name", str)
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9._+-]{0,62}", name):
        raise RushmoreError(
            f"{name[:70]!a} cannot name a {what}; use 1 to 63 of A-Z a-z 0-9 . _ + -,"
            " and do not begin with . + or -"
        )
    return name
