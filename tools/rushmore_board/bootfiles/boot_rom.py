"""What the i.MX6's boot ROM would do with a boot loader. No HAB signature is checked."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from ..common import memory_map
from ..common.errors import BoardError

IVT = struct.Struct("<4sI4xIIII4x")
IVT_HEADER = b"\xd1\x00\x20\x40"
BOOT_DATA = struct.Struct("<II")
DCD_ENTRY = struct.Struct(">BHB")
DCD_TAG = 0xD2
WRITE_WORDS = (0xCC, 0x04)
CSF_TAG = 0xD4
UNLOCK_CAAM = (0xB2, 0x1D)
UNLOCK_RING_OWNERS = 1
LOCK_RING_OWNERS = [(0x02100010, 1 << 31), (0x02100018, 1 << 31)]


@dataclass(frozen=True)
class Loader:
    """A boot loader, as its image vector table (IVT) describes it."""

    address: int
    content: bytes
    entry: int
    writes: list[tuple[int, int]]
    """To make before it runs: its device configuration data (DCD), and what HAB locks."""
    signed_size: int
    """How much of it comes before HAB's signatures."""

    @classmethod
    def parse(cls, area: bytes) -> "Loader":
        """Reads the loader's area of a flash or card, and refuses what the ROM would not run."""
        try:
            header, entry, dcd, boot_data, address, csf = IVT.unpack_from(area)
            if header != IVT_HEADER or min(dcd, boot_data, csf) < address:
                raise ValueError("it has no image vector table")
            start, size = BOOT_DATA.unpack_from(area, boot_data - address)
            if not (
                memory_map.DRAM.start <= address <= entry < start + size < memory_map.DRAM.stop
            ):
                raise ValueError("it would not run from DRAM")
            writes = [*_writes(area[dcd - address :]), *_hab_locks(area[csf - address :])]
        except (ValueError, struct.error) as error:
            raise BoardError(f"the boot loader is damaged: {error}") from None
        return cls(address, area[: start + size - address], entry, writes, csf - address)

    def table(self) -> bytes:
        """For board/boot/rom.S."""
        return b"".join(struct.pack("<II", *pair) for pair in (*self.writes, (0, self.entry)))


def _commands(table: bytes) -> Iterator[tuple[tuple[int, int], bytes]]:
    """The tag and parameter of each command of a DCD or a CSF, and its data."""
    _, end, _ = DCD_ENTRY.unpack_from(table)
    offset = DCD_ENTRY.size
    while offset < end:
        tag, size, parameter = DCD_ENTRY.unpack_from(table, offset)
        if size < DCD_ENTRY.size:
            raise ValueError("it has a command with no size")
        yield (tag, parameter), table[offset + DCD_ENTRY.size : offset + size]
        offset += size


def _writes(dcd: bytes) -> Iterator[tuple[int, int]]:
    if not dcd.startswith(bytes([DCD_TAG])):
        raise ValueError("it has no device configuration data")
    for kind, data in _commands(dcd):
        if kind != WRITE_WORDS:
            raise ValueError("its configuration does more than write words")
        yield from struct.iter_unpack(">II", data)


def _hab_locks(csf: bytes) -> list[tuple[int, int]]:
    """A signed loader is taken to be on a closed part, which locks what the CSF does not unlock."""
    if not csf.startswith(bytes([CSF_TAG])):
        return []
    unlocks = (int.from_bytes(data) for kind, data in _commands(csf) if kind == UNLOCK_CAAM)
    return [] if any(bits & UNLOCK_RING_OWNERS for bits in unlocks) else LOCK_RING_OWNERS
