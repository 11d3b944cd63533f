"""Says, by function and line, where a board that has failed is."""

import re
from collections.abc import Iterator

from rushmore import abi
from rushmore_board import Board, paths
from rushmore_board.common import headers
from rushmore_board.common.errors import BoardError
from rushmore_board.common.steps import output_of

# As in monitor/core.h. A core's stack ends near the top of its block.
MONITOR_BLOCK = 1 << 13
CORE = re.compile(r"R13=(\w+) R14=(\w+) R15=(\w+)\s+PSR=.* ([a-z]+)32")
# After an abort there are two, and the second is only the panic's.
FIRST_STACK = re.compile(r"(?:abort|Panic)[\s\S]*?Call stack:\n((?:E/TC.* 0x\w+\n)+)")


def describe(board: Board) -> str:
    """The secure world's last stack, and where each core is."""
    lines = []
    if stack := FIRST_STACK.search(board.secure_log()):
        frames = re.findall(r"0x[0-9a-f]{8}", stack[1])
        lines += ["--- the secure world's stack ---"]
        lines += [_symbol(board, int(frame, 16)) for frame in frames]
    try:
        cores = CORE.findall(_ask(board, "info registers -a"))
        for core, (sp, lr, pc, mode) in enumerate(cores):
            lines += [f"--- core {core}: pc and lr ---"]
            lines += [_symbol(board, int(address, 16)) for address in (pc, lr)]
            if mode == "mon":
                lines += [f"--- core {core}: calls on the monitor's stack, some perhaps stale ---"]
                lines += [_symbol(board, call) for call in _calls_on_stack(board, int(sp, 16))]
    except BoardError as error:
        lines += [f"The emulator does not answer: {error}"]
    return "\n".join(lines)


def _ask(board: Board, command: str) -> str:
    return str(board.emulator.qmp.call("human-monitor-command", **{"command-line": command}))


def _read(board: Board, address: int, count: int, unit: str) -> list[int]:
    """The firmware's addresses are physical ones."""
    dump = _ask(board, f"xp /{count}{unit}x {address:#x}")
    return [int(value, 16) for value in re.findall(r" 0x(\w+)", dump)]


def _calls_on_stack(board: Board, sp: int) -> Iterator[int]:
    """OP-TEE unwinds only its own stacks, so this looks for what a Thumb BL or BLX left in lr."""
    symbols = output_of(f"{paths.CROSS_COMPILE}nm", board.build.firmware / "tee.elf").decode()
    blocks = int(re.findall(r"(\w+) b blocks\n", symbols)[0], 16)
    for word in _read(board, sp, (blocks - sp) % MONITOR_BLOCK // 4, "w"):
        if word % 2 and _is_firmware(word - 5):
            first, second = _read(board, word - 5, 2, "h")
            if (first >> 11 == 0b11110 and second >> 14 == 0b11) or second & 0xFF87 == 0x4780:
                yield word - 3


def _is_firmware(address: int) -> bool:
    base, size = headers.OPTEE_RAM_BASE, headers.OPTEE_RAM_SIZE
    return base <= address < base + size


def _symbol(board: Board, address: int) -> str:
    if _is_firmware(address):
        program = board.build.firmware / "tee.elf"
    elif address >= abi.KERNEL_START:
        program = board.build.kernel / "vmlinux"
    else:
        return f"{address:#010x}: in a user program"
    found = output_of(f"{paths.CROSS_COMPILE}addr2line", "-afips", "-e", program, hex(address))
    return found.decode().rstrip()
