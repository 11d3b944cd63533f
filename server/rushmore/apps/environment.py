"""A shielded app's environment, as its manifest holds it.

An entry is "NAME=VALUE", which sets a variable, or "NAME", which lets Linux's through.
"""

import re
import shlex
from collections.abc import Sequence

from rushmore.abi import MANIFEST_ENVIRONMENT_SIZE as SIZE
from rushmore.errors import RushmoreError

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_STEERS_LIBC = re.compile(r"LD_.*|MALLOC_.*|GLIBC_TUNABLES")
# A command line's bytes need not be UTF-8, and reach the app as they were given.
_CODEC = ("utf-8", "surrogateescape")


def name_of(entry: str) -> str:
    """The variable that an entry is about."""
    return entry.partition("=")[0]


def is_pinned(entry: str) -> bool:
    """Whether the entry gives the value itself, and so leaves Linux no say."""
    return "=" in entry


def quoted(entry: str) -> str:
    """The entry on one line, with no control character: a manifest may be anyone's."""
    return shlex.quote(entry) if entry.isprintable() else ascii(entry)


def pack(entries: Sequence[str]) -> bytes:
    """The whole block. An entry that a manifest must not hold is refused."""
    names: set[str] = set()
    for entry in entries:
        _check(entry)
        if (name := name_of(entry)) in names:
            raise RushmoreError(f"the environment has {name} twice; give each variable once")
        names.add(name)
    block = b"".join(_encode(entry) + b"\0" for entry in entries)
    if len(block) >= SIZE:
        raise RushmoreError(
            f"the environment takes {len(block):,} bytes, with a NUL after each entry, and a"
            f" manifest holds {SIZE - 1:,}; shorten it, or compile long values into the app"
        )
    return block.ljust(SIZE, b"\0")


def unpack(block: bytes) -> tuple[str, ...] | None:
    """The entries, or None if the block is not strings followed by nothing but NULs."""
    used = block.rstrip(b"\0")
    entries = used.split(b"\0") if used else []
    if len(block) != SIZE or len(used) > SIZE - 2 or not all(entries):
        return None
    return tuple(entry.decode(*_CODEC) for entry in entries)


def _check(entry: str) -> None:
    name = name_of(entry)
    if not _NAME.fullmatch(name):
        raise RushmoreError(
            f"{name[:60]!a} cannot name an environment variable; use A-Z a-z 0-9 _,"
            " and do not begin with a digit"
        )
    if "\0" in entry:
        raise RushmoreError(f"the value of {name} has a NUL, which would end it; remove that")
    if not is_pinned(entry) and _STEERS_LIBC.fullmatch(name):
        raise RushmoreError(
            f"{name} cannot be let through, since Linux would steer the app's C library with it;"
            f" give its value, as --env {name}=VALUE, or leave it out"
        )


def _encode(entry: str) -> bytes:
    try:
        return entry.encode(*_CODEC)
    except UnicodeEncodeError:
        raise RushmoreError(
            f"the value of {name_of(entry)} has a lone surrogate; give it as valid text"
        ) from None
