"""Runs a part on one board."""

import time
from typing import TextIO

from rushmore_board import Board, boot, paths

from .parts import Part
from .results import Results

LOGS = paths.OUT / "test/outside"
COMMAND_SECONDS = 600


def run(part: Part, mode: str) -> Results:
    archive = part.programs.product() / "root.tar"
    timing = {"icount": True} if part.icount else {"cores": 2}
    LOGS.mkdir(parents=True, exist_ok=True)
    with (
        (LOGS / f"{part.name}-{mode}.log").open("w", buffering=1) as log,
        boot(mode=mode, profile=part.profile, put=[archive], **timing) as board,
    ):
        board.run(f"set -e; tar -xf root.tar -C /; cd {part.folder}; {part.setup}", check=True)
        results: Results = {}
        for command in part.commands:
            results |= _run_command(board, part, command, log)
        log.write(board.run("rushmore-status").output + board.kernel_log() + board.secure_log())
        return results


def _run_command(board: Board, part: Part, command: str, log: TextIO) -> Results:
    log.write(f"$ {command}\n")
    started = time.monotonic()
    job = board.start(f"cd {part.folder} && PATH=.:$PATH {command}")
    try:
        job.wait(COMMAND_SECONDS)
    finally:
        log.write(f"{job.output}[status {job.status} after {time.monotonic() - started:.0f} s]\n")
    assert job.status is not None
    return part.read(command, job.text, job.status)
