"""What an extension adds to the service: items made for each request, tables, routes, commands.

    def make(database: Database, request: Request) -> Sealed:
        with database.transaction() as db:
            audit.record(db, "greeted", device=request.device, app=request.app, item=request.item)
        return seal(Header(Cipher.CHACHA20_POLY1305, Format.GREY8, 1, 1, window=(0, 255)), [b"x"])

    GREETINGS = Extension("greetings", items={"hello/": make})

List it in installed.py. `rushmore grant hello/ ...` then covers every id under the prefix, and
`rushmore grant hello/ada ...` only that one. Each callable runs on a worker thread, and refuses
by raising rushmore.service.errors.Refused.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from rushmore.abi import CONTENT_KEY_SIZE, Statement
from rushmore.content.grant import GRANT_SIZE
from rushmore.content.header import Header
from rushmore.content.stripes import FrameCipher
from rushmore.service.database import Database, Schema

if TYPE_CHECKING:
    from fastapi import APIRouter


@dataclass(frozen=True)
class Request:
    """Who asks: an attested app on an enrolled device, which has been granted the item."""

    device: str
    app: str
    version: int
    measurement: bytes
    item: str
    grant: bytes  # 32 bytes that name this one release of the item, here and in its receipt
    ttl: int  # seconds
    shielded: bool


@dataclass(frozen=True)
class Sealed:
    """A whole sealed file with no grant, and its content key."""

    file: bytes
    key: bytes = field(repr=False)


def seal(header: Header, frames: Iterable[bytes], duration_us: int = 0) -> Sealed:
    """Seals plain frames in memory, under a fresh key. The app sees `header.digest`."""
    key = os.urandom(CONTENT_KEY_SIZE)
    cipher = FrameCipher(header, key)
    sealed = [cipher.seal(number, plain, duration_us) for number, plain in enumerate(frames)]
    if len(sealed) != header.frame_count:
        raise ValueError(f"the header names {header.frame_count} frames, not {len(sealed)}")
    return Sealed(b"".join([header.pack(), bytes(GRANT_SIZE), *sealed]), key)


def prefix_of(item: str, prefixes: Iterable[str]) -> str | None:
    """The longest of the prefixes that the id starts with, if any."""
    return max((prefix for prefix in prefixes if item.startswith(prefix)), key=len, default=None)


MakeItem = Callable[[Database, Request], Sealed]

# Takes the one message that a shielded app may send about an item, in its signed statement, and
# returns a reply of up to 80 bytes. Linux can read the reply.
Listener = Callable[[Database, Request, Statement], bytes]

# A command, from a JSON object to a JSON object. It is served, to the roles in catalogue.py,
# at POST /v1/admin/NAME. A command line reaches it with rushmore.cli.admin:
#
#     add_content_service_options(parser)
#     connect(arguments).call(NAME, {...})
Operation = Callable[[Database, dict[str, Any]], dict[str, Any]]


@dataclass(frozen=True)
class Extension:
    """One extension. `items` maps the start of an id to the function that makes its items."""

    name: str
    schema: Schema = ()
    items: Mapping[str, MakeItem] = field(default_factory=dict)  # by a prefix that ends in "/"
    operations: Mapping[str, Operation] = field(default_factory=dict)
    # Routes for anyone, with no token. The service limits a request's body to 64 KiB.
    routes: "Callable[[Database], APIRouter] | None" = None
    listeners: Mapping[str, Listener] = field(default_factory=dict)  # by a prefix of `items`
