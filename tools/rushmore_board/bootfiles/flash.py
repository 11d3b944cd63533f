"""The board's SPI NOR flash, from which a retail SABRE Lite loads U-Boot."""

from pathlib import Path

from ..common import headers
from ..common.errors import BoardError

NAME = "spi.img"
SIZE = headers.FLASH_SIZE
LOADER = 0x400
ERASED = b"\xff"


def image(loader: bytes) -> bytes:
    """All of a flash that holds this boot loader."""
    return (ERASED * LOADER + loader).ljust(SIZE, ERASED)


def read_loader(path: Path) -> bytes:
    """All that follows the place where the boot ROM looks."""
    if not path.is_file() or path.stat().st_size != SIZE:
        raise BoardError(f"{path} is not a flash of {SIZE >> 20} MiB; make one with `make image`")
    return path.read_bytes()[LOADER:]
