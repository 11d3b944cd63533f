"""A module's name, as people and manifests give it."""

import re

from rushmore import abi
from rushmore.errors import RushmoreError

_NAME = re.compile(rf"[A-Za-z0-9_+][A-Za-z0-9._+-]{{0,{abi.UUID_SIZE - 1}}}")


def service_of(name: str) -> bytes:
    """What stands for a module in an app's manifest: its name, in place of a UUID."""
    if not _NAME.fullmatch(name):
        raise RushmoreError(
            f"{name!r} cannot name a module; use 1 to {abi.UUID_SIZE} of A-Z a-z 0-9 . _ + -,"
            " and do not begin with . or -"
        )
    return name.encode().ljust(abi.UUID_SIZE, b"\0")


def name_in(service: bytes) -> str | None:
    """The module's name, if that is what this entry of a manifest holds."""
    name = service.rstrip(b"\0").decode("latin-1")
    return name if _NAME.fullmatch(name) else None
