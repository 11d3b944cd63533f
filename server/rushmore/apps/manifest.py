"""An app's manifest, as abi/include/abi/manifest.h defines it."""

import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple
from uuid import UUID

from rushmore import panel, signature
from rushmore.errors import RushmoreError
from rushmore.names import pack_app_name, unpack_app_name

MAGIC = b"RMAP"
FOOTER_MAGIC = b"RMAF"
VERSION = 1
PAGE_SIZE = 4096
MAX_SEGMENTS = 6
MAX_SERVICES = 8
MAX_SURFACES = 32
MAX_PAGES = 4096
RELOCATABLE = 1
DEFAULT_SERVICE = UUID("8f1d5c52-6b0e-4a77-9c43-52d1a7e0b901")

_HASH_SIZE = 32
_SEGMENT = struct.Struct("<III")
_HEAD = struct.Struct(f"<4sHHI32sII4HHBB{16 * MAX_SERVICES}s{_SEGMENT.size * MAX_SEGMENTS}s")
_FOOTER = struct.Struct("<I4s")
_DAMAGED = "has a damaged manifest; sign it again"


class Kind(IntEnum):
    CODE = 1
    READ_ONLY = 2
    DATA = 3


class Segment(NamedTuple):
    address: int
    pages: int
    kind: Kind


class Area(NamedTuple):
    x: int = 0
    y: int = 0
    width: int = panel.WIDTH
    height: int = panel.HEIGHT


WHOLE_PANEL = Area()


@dataclass(frozen=True)
class Rights:
    area: Area = WHOLE_PANEL
    surfaces: int = 8
    services: tuple[UUID, ...] = (DEFAULT_SERVICE,)

    def __post_init__(self) -> None:
        x, y, width, height = self.area
        if not (0 <= x < x + width <= panel.WIDTH and 0 <= y < y + height <= panel.HEIGHT):
            raise RushmoreError(
                f"the area {x},{y},{width},{height} is empty or leaves the"
                f" {panel.WIDTH}x{panel.HEIGHT} panel; give X,Y,W,H within it"
            )
        if not 1 <= self.surfaces <= MAX_SURFACES:
            raise RushmoreError(f"an app may have 1 to {MAX_SURFACES} surfaces")
        if not 1 <= len(self.services) <= MAX_SERVICES:
            raise RushmoreError(f"an app may use 1 to {MAX_SERVICES} services")


@dataclass(frozen=True)
class Manifest:
    name: str
    app_version: int
    rights: Rights
    entry: int
    gate: int
    relocatable: bool
    segments: tuple[Segment, ...]
    hashes: tuple[bytes, ...]

    def pack(self) -> bytes:
        """All that the signature covers."""
        if not 0 <= self.app_version < 1 << 32:
            raise RushmoreError(f"an app's version is a whole number from 0 to {(1 << 32) - 1}")
        head = _HEAD.pack(
            MAGIC,
            VERSION,
            RELOCATABLE if self.relocatable else 0,
            self.app_version,
            pack_app_name(self.name),
            self.entry,
            self.gate,
            *self.rights.area,
            self.rights.surfaces,
            len(self.rights.services),
            len(self.segments),
            b"".join(service.bytes for service in self.rights.services),
            b"".join(_SEGMENT.pack(*segment) for segment in self.segments),
        )
        return head + b"".join(self.hashes)

    @classmethod
    def unpack(cls, signed: bytes) -> "Manifest":
        """Reads a manifest with its signature, which it does not check."""
        fields = _HEAD.unpack_from(signed)
        _, version, flags, app_version, name, entry, gate, *area, surfaces = fields[:-4]
        service_count, segment_count, service_table, segment_table = fields[-4:]
        if version != VERSION:
            raise RushmoreError(f"has a manifest of version {version}; upgrade rushmore")
        services = tuple(UUID(bytes=raw) for raw in _chunks(service_table, 16)[:service_count])
        segments = _unpack_segments(segment_table, segment_count)
        hashes = _chunks(signed[_HEAD.size : -signature.SIZE], _HASH_SIZE)
        if len(hashes) != sum(segment.pages for segment in segments):
            raise RushmoreError(_DAMAGED)
        rights = Rights(Area(*area), surfaces, services)
        relocatable = bool(flags & RELOCATABLE)
        return cls(
            unpack_app_name(name), app_version, rights, entry, gate, relocatable, segments, hashes
        )


def pad(program: bytes) -> bytes:
    return program + bytes(-len(program) % PAGE_SIZE)


def attach(program: bytes, signed: bytes) -> bytes:
    return pad(program) + signed + _FOOTER.pack(len(signed), FOOTER_MAGIC)


def detach(file: bytes) -> tuple[bytes, bytes | None]:
    """Splits a file into the program and its signed manifest, if it has one."""
    if len(file) > _FOOTER.size and file.endswith(FOOTER_MAGIC):
        size, _ = _FOOTER.unpack(file[-_FOOTER.size :])
        start = len(file) - _FOOTER.size - size
        fits = start > 0 and start % PAGE_SIZE == 0 and size >= _HEAD.size + signature.SIZE
        if fits and file.startswith(MAGIC, start):
            return file[:start], file[start : -_FOOTER.size]
    return file, None


def _chunks(data: bytes, size: int) -> tuple[bytes, ...]:
    return tuple(data[start : start + size] for start in range(0, len(data), size))


def _unpack_segments(table: bytes, count: int) -> tuple[Segment, ...]:
    rows = list(_SEGMENT.iter_unpack(table))[:count]
    try:
        return tuple(Segment(address, pages, Kind(kind)) for address, pages, kind in rows)
    except ValueError:
        raise RushmoreError(_DAMAGED) from None
