"""Says, by function and line, where a board that has failed is."""

import re

from rushmore_board import Board, memory_map, paths
from rushmore_board.errors import BoardError
from rushmore_board.steps import output_of

KERNEL_START = 0x80000000
# After an abort there are two, and the second is only the panic's.
FIRST_STACK = re.compile(r"(?:abort|Panic)[\s\S]*?Call stack:\n((?:E/TC.* 0x\w+\n)+)")


def describe(board: Board) -> str:
    lines = []
    if stack := FIRST_STACK.search(board.secure_log()):
        frames = re.findall(r"0x[0-9a-f]{8}", stack[1])
        lines += ["--- the secure world's stack ---"]
        lines += [_symbol(board, int(frame, 16)) for frame in frames]
    try:
        registers = board.emulator.qmp.call(
            "human-monitor-command", **{"command-line": "info registers -a"}
        )
    except BoardError:
        return "\n".join(lines)
    for core, (lr, pc) in enumerate(re.findall(r"R14=(\w+) R15=(\w+)", registers)):
        lines += [f"--- core {core}: pc and lr ---"]
        lines += [_symbol(board, int(address, 16)) for address in (pc, lr)]
    return "\n".join(lines)


def _symbol(board: Board, address: int) -> str:
    base, size = (memory_map.constant(f"RM_OPTEE_RAM_{part}") for part in ("BASE", "SIZE"))
    if base <= address < base + size:
        program = board.build.firmware / "tee.elf"
    elif address >= KERNEL_START:
        program = board.build.kernel / "vmlinux"
    else:
        return f"{address:#010x}: in a user program"
    found = output_of(f"{paths.CROSS_COMPILE}addr2line", "-afips", "-e", program, hex(address))
    return found.decode().rstrip()
