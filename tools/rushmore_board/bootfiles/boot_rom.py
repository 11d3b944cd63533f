"""What the i.MX6's boot ROM would do with a card. The emulator has no ROM, and so no HAB."""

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


@dataclass(frozen=True)
class Loader:
    """A boot loader, as its image vector table (IVT) describes it."""

    address: int
    content: bytes
    entry: int
    writes: list[tuple[int, int]]
    """To make before it is loaded: its device configuration data (DCD)."""
    signed_size: int
    """How much of it comes before HAB's signatures."""

    @classmethod
    def parse(cls, area: bytes) -> "Loader":
        """Reads the loader's area of a card, and refuses one that the ROM would not run."""
        try:
            header, entry, dcd, boot_data, address, csf = IVT.unpack_from(area)
            if header != IVT_HEADER or min(dcd, boot_data, csf) < address:
                raise ValueError("it has no image vector table")
            start, size = BOOT_DATA.unpack_from(area, boot_data - address)
            if not (
                memory_map.DRAM.start <= address <= entry < start + size < memory_map.DRAM.stop
            ):
                raise ValueError("it would not run from DRAM")
            writes = list(_writes(area[dcd - address :]))
        except (ValueError, struct.error) as error:
            raise BoardError(f"the card's boot loader is damaged: {error}") from None
        return cls(address, area[: start + size - address], entry, writes, csf - address)

    def table(self) -> bytes:
        """For board/boot/rom.S."""
        return b"".join(struct.pack("<II", *pair) for pair in (*self.writes, (0, self.entry)))


def _writes(dcd: bytes) -> Iterator[tuple[int, int]]:
    tag, end, _ = DCD_ENTRY.unpack_from(dcd)
    if tag != DCD_TAG:
        raise ValueError("it has no device configuration data")
    offset = DCD_ENTRY.size
    while offset < end:
        tag, size, parameter = DCD_ENTRY.unpack_from(dcd, offset)
        if (tag, parameter) != WRITE_WORDS or size < DCD_ENTRY.size:
            raise ValueError("its configuration does more than write words")
        yield from struct.iter_unpack(">II", dcd[offset + DCD_ENTRY.size : offset + size])
        offset += size
