"""The SD card, as abi/include/abi/card.h lays it out."""

import hashlib
import os
import struct
from pathlib import Path

from ..common import headers
from ..common.errors import BoardError
from ..common.steps import output_of

SECTOR = headers.CARD_SECTOR
SIZE = headers.CARD_SIZE
STORE = headers.CARD_STORE
SLOT_SIZE = headers.CARD_SLOT_SIZE
SIGNATURE_SIZE = headers.CARD_SIGNATURE_SIZE
LABEL = headers.CARD_STORE_LABEL
LOADER = range(headers.CARD_LOADER, STORE)
FIT = range(headers.CARD_FIT, headers.CARD_FIT + headers.CARD_FIT_SIZE)
DATA = range(headers.CARD_DATA, headers.CARD_SECOND_FIT)
SECOND_FIT = range(DATA.stop, DATA.stop + len(FIT))

DEVICE = "/dev/mmcblk1"
PARTITIONS_ARGUMENT = f"blkdevparts={Path(DEVICE).name}:{len(FIT)}@{FIT.start},-@{DATA.start}"
"""The partition table, for a kernel's command line."""

CHUNK = 1 << 20
TYPE_NO_FILESYSTEM = 0xDA
TYPE_LINUX = 0x83
DATA_UUID = "6d1c0a52-7b0e-4c0b-9a44-727573686d72"


def write(path: Path, loader: bytes, signed_fit: bytes, data: Path | None) -> None:
    """A new card, in a sparse file. The data partition gets the contents of `data`."""
    path.write_bytes(_partition_table())
    os.truncate(path, SIZE)
    _write_at(path, LOADER, loader)
    _write_at(path, FIT, signed_fit)
    add_store(path)
    extended = f"offset={DATA.start},hash_seed={DATA_UUID},root_owner=0:0,nodiscard"
    output_of(
        *("env", "E2FSPROGS_FAKE_TIME=1", "/sbin/mke2fs", "-qF", "-t", "ext2", "-b", "4096"),
        *("-L", "data", "-U", DATA_UUID, "-m", "0", "-E", extended),
        *(("-d", data.absolute()) if data else ()),
        *(path.absolute(), f"{len(DATA) >> 10}k"),
    )


def add_store(path: Path) -> None:
    """Writes the label of the place where release 0.1 kept revocation lists."""
    _write_at(path, range(STORE, STORE + SECTOR), LABEL)


def read(path: Path, area: range) -> bytes:
    """The bytes of one area of a card."""
    with path.open("rb") as file:
        file.seek(area.start)
        return file.read(len(area))


def check(image: Path) -> None:
    """Refuses a file that is not the size of a card, of this release or of 0.1."""
    if not image.is_file() or image.stat().st_size not in (DATA.stop, SIZE):
        raise BoardError(f"{image} is not a card of {SIZE >> 20} MiB; make one with `make image`")


def enlarge(path: Path) -> None:
    """A file of release 0.1 ends with its data partition. A real card goes on."""
    if path.stat().st_size < SIZE:
        os.truncate(path, SIZE)


def flash(image: Path, path: Path) -> None:
    """Writes a new card whole. On a used one, another image replaces only U-Boot and slot 1."""
    with image.open("rb") as file:
        digest = hashlib.sha256(file.read(FIT.start + 8))
        digest.update(
            file.read(min(int.from_bytes(read(image, FIT[4:8])) + SIGNATURE_SIZE, len(FIT)))
        )
    source = path.with_suffix(".source")
    if not path.exists():
        new = path.with_name(f".new-{path.name}")
        output_of("cp", "--sparse=always", "--no-preserve=mode", "--", image, new)
        new.rename(path)
    elif not source.exists() or source.read_text() != digest.hexdigest():
        for area in (LOADER, *(FIT[n : n + CHUNK] for n in range(0, len(FIT), CHUNK))):
            if (wanted := read(image, area)) != read(path, area):
                _write_at(path, area, wanted)
    enlarge(path)
    source.write_text(digest.hexdigest())


def _partition_table() -> bytes:
    entries = b"".join(
        struct.pack("<4xB3xII", kind, area.start // SECTOR, len(area) // SECTOR)
        for kind, area in ((TYPE_NO_FILESYSTEM, FIT), (TYPE_LINUX, DATA))
    )
    return struct.pack("446x64s2s", entries, b"\x55\xaa")


def _write_at(path: Path, area: range, content: bytes) -> None:
    if len(content) > len(area):
        raise BoardError(f"{len(content)} bytes do not fit the {len(area)} at {area.start:#x}")
    with path.open("r+b") as file:
        file.seek(area.start)
        file.write(content)
