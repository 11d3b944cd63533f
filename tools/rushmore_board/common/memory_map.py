"""Where the board's memory is, and where the runner loads things into it."""

import functools
import re

from .. import paths

BOOT_LOADER = 0x0090_7000
KERNEL = 0x1000_8000
DEVICE_TREE = 0x1800_0000
INITRD = 0x1820_0000

SCU = 0x00A0_0000
DRAM = range(0x1000_0000, 0x5000_0000)
ON_CHIP_RAM = range(0x0090_0000, 0x0094_0000)


@functools.cache
def constant(name: str) -> int:
    """A number from the firmware's own header."""
    header = (paths.ROOT / "platform/imx6q/include/hal/memory_map.h").read_text()
    header += (paths.ROOT / "abi/include/abi/panel.h").read_text()
    return int(dict(re.findall(r"^#define (\w+)[ \t]+(\w+)", header, re.MULTILINE))[name], 0)
