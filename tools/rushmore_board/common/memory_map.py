"""The board's memory, where the runner needs more than the firmware's headers say."""

from . import headers

DRAM = range(headers.LINUX_RAM_BASE, headers.OPTEE_RAM_BASE + headers.OPTEE_RAM_SIZE)
ON_CHIP_RAM = range(0x0090_0000, 0x0094_0000)
BOOT_LOADER = ON_CHIP_RAM.start + 0x7000
"""Where the stand-ins of board/boot run: above what the boot ROM keeps for itself."""
