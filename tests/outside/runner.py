"""Runs a part on one board."""

import time
from pathlib import Path
from typing import TextIO

from board_state import counters

from rushmore_board import Board, boot, paths

from .parts import Part
from .results import Results

LOGS = paths.OUT / "test/outside"
COMMAND_SECONDS = 600


def run(part: Part, mode: str, apps: Path | None = None) -> Results:
    """The programs in `apps` take the place of the suite's own."""
    archive = part.programs.product() / "root.tar"
    timing = {"icount": True} if part.icount else {"cores": 2}
    LOGS.mkdir(parents=True, exist_ok=True)
    with (
        (LOGS / f"{part.name}-{mode}{'-apps' if apps else ''}.log").open("w", buffering=1) as log,
        boot(mode=mode, profile=part.profile, put=[archive], **timing) as board,
    ):
        board.run("tar -xf root.tar -C /", check=True)
        if apps:
            board.put(*apps.iterdir(), into=f"/data/{part.folder}")
        board.run(f"set -e; cd {part.folder}; {part.setup}", check=True)
        results: Results = {}
        for command in part.commands:
            results |= _run_command(board, part, command, log)
        if apps and mode == "authenticated":
            assert counters(board)["shield_pages"], "no program ran shielded"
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
