"""Boots the emulated board, runs a command as root in /data, and prints only its output.

A COMMAND of one word is a line for the shell; several words are a program and its arguments.
With --image the COMMAND may be left out, to print the console instead.
The exit status is the command's; 124 after a timeout; 125 if the build or the board fails.
"""

import argparse
import contextlib
import math
import os
import shlex
import sys
import threading
import time
from pathlib import Path

from ..common import cli
from ..common.errors import BoardError, BoardTimeoutError
from ..common.steps import say
from ..common.variant import MODES, PROFILES
from ..runner import launch, touch
from ..runner.board import Board
from ..runner.job import DEFAULT_TIMEOUT, Job
from ..runner.options import Options


def main() -> int:
    """Does what the command line says, and returns the exit status."""
    arguments = parse(sys.argv[1:])
    actions = touch.parse(arguments.touch) if arguments.touch else []
    outputs = [arguments.screenshot, arguments.dump_ram, arguments.secure_log]
    for output in (*filter(None, outputs), *(destination for _, destination in arguments.get)):
        output.parent.mkdir(parents=True, exist_ok=True)
    with launch.power_on(_options(arguments), rebuild=not arguments.no_build) as board:
        if arguments.gdb == 0 or arguments.gdb_wait:
            say(f"In gdb-multiarch: target remote 127.0.0.1:{board.gdb_port}")
        if actions or arguments.get:
            board.require_agent()
        launch.start_up(board)
        job = board.first_job if arguments.command else board.console
        threading.Thread(target=_play, args=(actions, board, job), daemon=True).start()
        status = _follow(job, arguments.until, _timeout(arguments))
        _collect(board, arguments)
    return status


def parse(words: list[str]) -> argparse.Namespace:
    """Reads board/run's options and its command."""
    parser = argparse.ArgumentParser(
        prog="board/run",
        usage="%(prog)s [OPTION]... -- COMMAND",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("command", nargs="*", metavar="COMMAND", help=argparse.SUPPRESS)
    _add_file_options(parser)
    _add_build_options(parser)
    _add_run_options(parser)
    arguments = parser.parse_args(words)
    if not arguments.command and not arguments.image:
        parser.error("the following arguments are required: COMMAND")
    return arguments


def _add_file_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("in and out").add_argument
    add("--put", type=Path, action="append", default=[], metavar="PATH", help="copy it to /data")
    add("--debian", default=(), metavar="PACKAGE[,PACKAGE]", help="install these armhf packages")
    add("--get", type=_pair, action="append", default=[], metavar="PATH:DEST", help="copy it out")
    add("--screenshot", type=Path, metavar="PNG", help="save the panel at the stop")
    add("--dump-ram", type=Path, metavar="FILE", help="save all RAM that Linux can read")
    add("--secure-log", type=Path, metavar="FILE", help="save the secure world's console")
    add("--touch", type=Path, metavar="FILE", help=f"play touches; a line is {touch.SYNTAX}")


def _add_build_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("which build").add_argument
    add("--mode", choices=MODES, default=MODES[0])
    add("--profile", choices=PROFILES, default=PROFILES[0])
    deployment = os.environ.get("RUSHMORE_DEPLOYMENT") or None
    add("--deployment", type=Path, default=deployment, metavar="DIR", help="whose key to trust")
    add("--defence-off", default=(), metavar="NAME[,NAME]", help="for --profile mutant")
    add("--image", type=Path, metavar="FILE", help="boot a card from `make image` instead")
    add("--flash", type=Path, metavar="FILE", help="its U-Boot (default: spi.img beside it)")
    add("--no-build", action="store_true", help="boot what was built last")


def _add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how it runs").add_argument
    add("--until", metavar="TEXT", help="stop, with status 0, once the command prints this")
    limit = f"from power-on; 0 for none (default: {DEFAULT_TIMEOUT:g}, or none with --gdb)"
    add("--timeout", type=_seconds, metavar="SECONDS", help=limit)
    add("--cores", type=int, metavar="N", help="1 to 4 (default: 4, or 1 with --icount)")
    add("--icount", action="store_true", help="make each instruction take one nanosecond")
    add("--check-caches", action="store_true", help="stop if real caches could give stale data")
    add("--machine", default=(), metavar="NAME=VALUE[,...]", help="such as core-mhz=996")
    add(
        "--device",
        dest="devices",
        action="append",
        default=[],
        metavar="MODEL[,...]",
        help="add one of QEMU's, such as usb-tablet,bus=usb-bus.1",
    )
    add("--append", default="", metavar="ARGUMENTS", help="add to the kernel's command line")
    add("--state", type=Path, metavar="DIR", help="keep a device's identity and SD card here")
    add(
        "--forward",
        type=int,
        action="append",
        default=[],
        metavar="PORT",
        help="offer its port here",
    )
    add("--gdb", type=int, metavar="PORT", help="serve a debugger on loopback (0: any port)")
    add("--gdb-wait", action="store_true", help="stay at reset until the debugger continues")


def _pair(text: str) -> tuple[str, Path]:
    path, _, destination = text.partition(":")
    if not path or not destination:
        raise argparse.ArgumentTypeError(f"{text!r} is not PATH:DEST")
    return path, Path(destination)


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")


def _timeout(arguments: argparse.Namespace) -> float | None:
    if arguments.timeout is None:
        return DEFAULT_TIMEOUT if arguments.gdb is None else None
    return min(float(arguments.timeout), threading.TIMEOUT_MAX / 2) or None


def _options(arguments: argparse.Namespace) -> Options:
    words = arguments.command
    shared = Options.__dataclass_fields__.keys() & vars(arguments).keys() - {"command"}
    return Options(
        command=words[0] if len(words) == 1 else shlex.join(words) or None,
        boot_timeout=_timeout(arguments),
        **{name: getattr(arguments, name) for name in shared},
    )


def _play(actions: list[touch.Action], board: Board, job: Job) -> None:
    # Whatever stops the script also stops the command, and _follow() reports it.
    with contextlib.suppress(BoardError):
        touch.play(actions, board.pointer, job)


def _follow(job: Job, until: str | None, timeout: float | None) -> int:
    """Prints the job's output as it comes, and returns the status to exit with."""
    deadline = timeout and time.monotonic() + timeout
    printer = Printer(job)
    while True:
        left = None if deadline is None else deadline - time.monotonic()
        if left is not None and left <= 0:
            headline = f"timed out after {timeout:g} s; --timeout allows longer"
            raise BoardTimeoutError(job.emulator.report(headline))
        with contextlib.suppress(BoardTimeoutError):
            job.emulator.wait(lambda: printer.behind() or job.ended, left, "the command")
        status, found = job.status, until is not None and job.printed(until)
        printer.catch_up()
        if found:
            return 0
        if status is not None and until is not None:
            say(f"board/run: the command ended without printing {until!r}")
            return status or 1
        if status is not None:
            return status


class Printer:
    """Copies a job's output to ours as it comes."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._printed = {"stdout": 0, "stderr": 0}

    def behind(self) -> bool:
        """Whether the job has output that has not been copied."""
        return any(len(getattr(self._job, name)) > size for name, size in self._printed.items())

    def catch_up(self) -> None:
        """Copies whatever is new."""
        for name, size in self._printed.items():
            fresh = getattr(self._job, name)[size:]
            stream = getattr(sys, name).buffer
            stream.write(fresh)
            stream.flush()
            self._printed[name] += len(fresh)


def _collect(board: Board, arguments: argparse.Namespace) -> None:
    if arguments.screenshot or arguments.dump_ram:
        with board.paused():
            if arguments.screenshot:
                board.screenshot().save(arguments.screenshot, "PNG")
            if arguments.dump_ram:
                board.dump_ram(arguments.dump_ram)
    for path, destination in arguments.get:
        board.get(path, destination)


if __name__ == "__main__":
    cli.exit_with(main)
