"""An app's manifest, as abi/include/abi/manifest.h defines it."""

from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from rushmore import abi, signature
from rushmore.abi import SegmentKind
from rushmore.apps import environment
from rushmore.errors import RushmoreError
from rushmore.names import pack_app_name, unpack_app_name
from rushmore.record import magic

PAGE_SIZE = 4096
DEFAULT_SECURE_SERVICE = UUID(bytes=abi.DEFAULT_SERVICE_UUID)

_DAMAGED = "has a damaged manifest; sign it again"
_KNOWN_FLAGS = (
    abi.MANIFEST_RELOCATABLE
    | abi.MANIFEST_UNSHIELDED
    | abi.MANIFEST_ENVIRONMENT
    | abi.MANIFEST_DRAW
    | abi.MANIFEST_READ
    | abi.MANIFEST_IN_FRONT
)


class Segment(NamedTuple):
    """A run of pages that are all code, all read-only or all data."""

    address: int
    pages: int
    kind: SegmentKind


class Area(NamedTuple):
    """The part of the panel that an app may draw on, in pixels."""

    x: int = 0
    y: int = 0
    width: int = abi.PANEL_WIDTH
    height: int = abi.PANEL_HEIGHT


WHOLE_PANEL = Area()


@dataclass(frozen=True)
class Rights:
    """Where an app may draw, how many surfaces it may have, and what it may call."""

    area: Area = WHOLE_PANEL
    surfaces: int = 8
    secure_services: tuple[UUID, ...] = (DEFAULT_SECURE_SERVICE,)
    draw: bool = False
    """Whether it may show pixels of its own, and not only sealed content."""
    read: bool = False
    """Whether it may have the plain bytes of content that is sealed readable."""
    in_front: bool = False
    """Whether its surfaces may cover those of the apps that lack this right."""

    def __post_init__(self) -> None:
        x, y, width, height = self.area
        if not (0 <= x < x + width <= abi.PANEL_WIDTH and 0 <= y < y + height <= abi.PANEL_HEIGHT):
            raise RushmoreError(
                f"the area {x},{y},{width},{height} is empty or leaves the"
                f" {abi.PANEL_WIDTH}x{abi.PANEL_HEIGHT} panel; give X,Y,W,H within it"
            )
        if not 1 <= self.surfaces <= abi.MAX_SURFACES:
            raise RushmoreError(f"an app may have 1 to {abi.MAX_SURFACES} surfaces")
        if not 1 <= len(self.secure_services) <= abi.MAX_SERVICES:
            raise RushmoreError(f"an app may use 1 to {abi.MAX_SERVICES} services")


@dataclass(frozen=True)
class Manifest:
    """An app's name, its rights and the hash of each of its pages."""

    name: str
    app_version: int
    rights: Rights
    entry: int
    gate: int
    """0 for the runtime's."""
    relocatable: bool
    segments: tuple[Segment, ...]
    hashes: tuple[bytes, ...]
    shielded: bool = True
    environment: tuple[str, ...] = ()
    """Each is "NAME=VALUE", which sets a variable, or "NAME", which lets Linux's through."""

    def pack(self) -> bytes:
        """All that the signature covers."""
        if not 0 <= self.app_version < 1 << 32:
            raise RushmoreError(f"an app's version is a whole number from 0 to {(1 << 32) - 1}")
        if self.environment and not self.shielded:
            raise RushmoreError(
                "an unshielded app's environment is whatever Linux gives it;"
                " leave out either --env or --unshielded"
            )
        if self.rights.in_front and not self.shielded:
            raise RushmoreError(
                "Linux could cover any app by way of an unshielded one;"
                " leave out either --in-front or --unshielded"
            )
        if self.rights.draw and not self.shielded:
            raise RushmoreError(
                "Linux could read and choose what an unshielded app draws;"
                " leave out either --draw or --unshielded"
            )
        if self.rights.read and not self.shielded:
            raise RushmoreError(
                "Linux could read whatever an unshielded app reads;"
                " leave out either --read or --unshielded"
            )
        area, services = self.rights.area, self.rights.secure_services
        head = abi.Manifest(
            magic=abi.MANIFEST_MAGIC,
            version=abi.MANIFEST_VERSION,
            flags=self._flags(),
            app_version=self.app_version,
            name=pack_app_name(self.name),
            entry=self.entry,
            gate=self.gate,
            area_x=area.x,
            area_y=area.y,
            area_width=area.width,
            area_height=area.height,
            max_surfaces=self.rights.surfaces,
            service_count=len(services),
            segment_count=len(self.segments),
            services=b"".join(service.bytes for service in services),
            segments=b"".join(abi.ManifestSegment(**s._asdict()).pack() for s in self.segments),
        )
        variables = environment.pack(self.environment) if self.environment else b""
        return head.pack() + b"".join(self.hashes) + variables

    def _flags(self) -> int:
        return (
            (abi.MANIFEST_RELOCATABLE if self.relocatable else 0)
            | (0 if self.shielded else abi.MANIFEST_UNSHIELDED)
            | (abi.MANIFEST_ENVIRONMENT if self.environment else 0)
            | (abi.MANIFEST_DRAW if self.rights.draw else 0)
            | (abi.MANIFEST_READ if self.rights.read else 0)
            | (abi.MANIFEST_IN_FRONT if self.rights.in_front else 0)
        )

    @classmethod
    def unpack(cls, signed: bytes) -> "Manifest":
        """Reads a manifest with its signature, which it does not check."""
        raw = abi.Manifest.unpack(signed)
        if raw.version != abi.MANIFEST_VERSION:
            raise RushmoreError(f"has a manifest of version {raw.version}; upgrade rushmore")
        if raw.flags & ~_KNOWN_FLAGS:
            raise RushmoreError(f"has a manifest with the flags {raw.flags:#x}; upgrade rushmore")
        uuids = _chunks(raw.services, abi.UUID_SIZE)[: raw.service_count]
        segments = _unpack_segments(raw.segments, raw.segment_count)
        body = signed[raw.SIZE : -signature.SIZE]
        size = sum(segment.pages for segment in segments) * abi.DIGEST_SIZE
        if len(body) < size:
            raise RushmoreError(_DAMAGED)
        area = Area(raw.area_x, raw.area_y, raw.area_width, raw.area_height)
        services = tuple(UUID(bytes=uuid) for uuid in uuids)
        draw, read = bool(raw.flags & abi.MANIFEST_DRAW), bool(raw.flags & abi.MANIFEST_READ)
        in_front = bool(raw.flags & abi.MANIFEST_IN_FRONT)
        rights = Rights(area, raw.max_surfaces, services, draw, read, in_front)
        return cls(
            name=unpack_app_name(raw.name),
            app_version=raw.app_version,
            rights=rights,
            entry=raw.entry,
            gate=raw.gate,
            relocatable=bool(raw.flags & abi.MANIFEST_RELOCATABLE),
            segments=segments,
            hashes=_chunks(body[:size], abi.DIGEST_SIZE),
            shielded=not raw.flags & abi.MANIFEST_UNSHIELDED,
            environment=_unpack_environment(body[size:], raw.flags),
        )


def pad(program: bytes) -> bytes:
    """The program, with zeros up to a whole number of pages."""
    return program + bytes(-len(program) % PAGE_SIZE)


def page_hashes(pages: bytes) -> tuple[bytes, ...]:
    """The SHA-256 of each."""
    return tuple(sha256(page).digest() for page in _chunks(pages, PAGE_SIZE))


def split_file_list(program: bytes, signed: bytes | None) -> tuple[bytes, bytes]:
    """Splits what detach() gives into the ELF file and its file list, which may be empty."""
    raw = abi.Manifest.unpack(signed) if signed else abi.Manifest()
    rows = abi.ManifestSegment.unpack_array(raw.segments)[: raw.segment_count]
    size = sum(row.pages for row in rows if row.kind == SegmentKind.FILES) * PAGE_SIZE
    if size >= len(program):
        return program, b""
    return program[: len(program) - size], program[len(program) - size :]


def attach(program: bytes, signed: bytes) -> bytes:
    """The signed app: the padded program, its signed manifest and the footer."""
    footer = abi.ManifestFooter(size=len(signed), magic=abi.MANIFEST_FOOTER_MAGIC)
    return pad(program) + signed + footer.pack()


def detach(file: bytes) -> tuple[bytes, bytes | None]:
    """Splits a file into the program and its signed manifest, if it has one."""
    end = len(file) - abi.ManifestFooter.SIZE
    if end > 0 and file.endswith(magic(abi.MANIFEST_FOOTER_MAGIC)):
        size = abi.ManifestFooter.unpack(file, end).size
        start = end - size
        fits = start > 0 and start % PAGE_SIZE == 0 and size >= abi.Manifest.SIZE + signature.SIZE
        if fits and file.startswith(magic(abi.MANIFEST_MAGIC), start):
            return file[:start], file[start:end]
    return file, None


def _chunks(data: bytes, size: int) -> tuple[bytes, ...]:
    return tuple(data[start : start + size] for start in range(0, len(data), size))


def _unpack_segments(table: bytes, count: int) -> tuple[Segment, ...]:
    rows = abi.ManifestSegment.unpack_array(table)[:count]
    try:
        return tuple(Segment(row.address, row.pages, SegmentKind(row.kind)) for row in rows)
    except ValueError:
        raise RushmoreError(_DAMAGED) from None


def _unpack_environment(block: bytes, flags: int) -> tuple[str, ...]:
    if not flags & abi.MANIFEST_ENVIRONMENT:
        if block:
            raise RushmoreError(_DAMAGED)
        return ()
    entries = environment.unpack(block)
    if entries is None or flags & abi.MANIFEST_UNSHIELDED:
        raise RushmoreError(_DAMAGED)
    return entries
