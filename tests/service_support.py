"""A content service for a board, and ways to see what the board shows of its item."""

import time
from collections.abc import Callable
from contextlib import contextmanager

import numpy as np
from elftools.elf.elffile import ELFFile

from rushmore import api
from rushmore.service.folder import ServiceFolder
from rushmore.service.running import running, scratch_copy
from rushmore_board.runner import viewer


@contextmanager
def serving(board, folder, picture: np.ndarray):
    """The picture is the item `scan`."""
    deployment = scratch_copy(api.Deployment(board.build.deployment.folder), folder / "deployment")
    with running(deployment) as started:
        identity = board.run("rushmore-device identity --full", check=True).stdout
        (folder / "board.txt").write_bytes(identity)
        started.command("enrol", folder / "board.txt", "--development")
        api.seal_array(picture, folder / "scan.rsm", ServiceFolder(deployment).recipient())
        started.admin.publish("scan", folder / "scan.rsm")
        yield started


def until(condition: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def shows(board, picture: np.ndarray, x: int) -> bool:
    return bool((np.asarray(board.screenshot())[:120, x : x + 160] == picture).all())


def is_lit(board) -> bool:
    return viewer.led_is_lit(board.emulator.qmp)


def showing_for_a_while(board, service, least_ttl=6, prefix=""):
    """A stopped viewer, under as short a grant as this machine can fetch in."""
    before = board.screenshot()
    for ttl in (least_ttl, 4 * least_ttl, 16 * least_ttl):
        service.admin.grant("scan", "rushmore-show", "board", ttl)
        job = board.start(f"exec {prefix} rushmore-show --from {service.board_url} scan --at 0,0")
        until(lambda job=job: job.output)
        job.ends_before = time.monotonic() + ttl
        board.run(f"kill -STOP {job.pid}")
        if job.text == "shown\n" and board.screenshot() != before:
            return job
        job.kill()
    raise AssertionError(job.output)


def addresses(path, name: str) -> range:
    with path.open("rb") as file:
        [symbol] = ELFFile(file).get_section_by_name(".symtab").get_symbol_by_name(name)
        return range(symbol["st_value"], symbol["st_value"] + symbol["st_size"])
