"""Names of apps, devices and people."""

import re

from rushmore import abi
from rushmore.errors import RushmoreError

DEFAULT_APP = "rushmore-show"
VIEWER = "rushmore-view"
# The apps that may read a study of content that was not sealed --readable.
VIEWERS = (DEFAULT_APP, VIEWER)
DEFAULT_DEVICE = "emulated"
_LONGEST = abi.NAME_SIZE - 1
_NAME = re.compile(rf"[A-Za-z0-9._+-]{{1,{_LONGEST}}}")


def pack_app_name(name: str) -> bytes:
    """The name as manifests and grants hold it. One that is not allowed is refused."""
    if not _NAME.fullmatch(name):
        raise RushmoreError(
            f"{name!r} cannot name an app; use 1 to {_LONGEST} of A-Z a-z 0-9 . _ + -"
        )
    return name.encode().ljust(abi.NAME_SIZE, b"\0")


def unpack_app_name(field: bytes) -> str:
    """The name in such a field. A damaged one is refused."""
    name = field.rstrip(b"\0").decode("latin-1")
    if not _NAME.fullmatch(name):
        raise RushmoreError("holds a damaged app name; make the file again")
    return name


def check_device_name(name: str) -> str:
    """Returns the name, if it is safe as a file's name."""
    if not re.fullmatch(r"[A-Za-z0-9_+][A-Za-z0-9._+-]{0,62}", name):
        raise RushmoreError(
            f"{name!r} cannot name a device; use 1 to 63 of A-Z a-z 0-9 . _ + -,"
            " and do not begin with . or -"
        )
    return name


def person_name(name: str) -> str:
    """An address is the same in either case. Outside ASCII, lowering could make two the same."""
    return name.lower() if name.isascii() and not name.startswith("sub:") else name
