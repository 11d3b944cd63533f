"""Apps come, work and are killed for a long time, and the secure world ends as it began."""

import random
import struct
import subprocess
import time

import pytest
from board_state import counters, eventually, peek
from elftools.elf.elffile import ELFFile
from PIL import Image

from rushmore_board import paths
from rushmore_board.common import headers

APPS = 5
FILL_AND_RECLAIM = (
    "while :; do dd if=/dev/zero of=ballast bs=1M count=300 2>/dev/null; rm ballast;"
    " echo 3 >/proc/sys/vm/drop_caches; sleep 5; done"
)


def heap_in_use(board) -> int:
    """Walks the blocks of OP-TEE's allocator: each begins with a word, and then its size."""
    with (board.build.firmware / "tee.elf").open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab")
        start, end = (
            symbols.get_symbol_by_name(f"__heap1_{edge}")[0]["st_value"] - headers.OPTEE_RAM_BASE
            for edge in ("start", "end")
        )
    with board.paused():
        memory = peek(board, "OPTEE_RAM")
    at, in_use = start, 0
    while (size := struct.unpack_from("<i", memory, at + 4)[0]) != -(1 << 31):
        assert size
        at += abs(size)
        in_use -= min(size, 0)
    assert end - 16 <= at < end
    return in_use


def settled(board) -> dict[str, int]:
    eventually(lambda: counters(board)["sessions"] == 0, 60)
    now = counters(board)
    return {"heap": heap_in_use(board), "copies_pinned": now["copies_pinned"]}


@pytest.mark.parametrize("requests", [1000, pytest.param(100_000, marks=pytest.mark.long)])
def test_the_secure_world_returns_to_where_it_began(boot, tmp_path, requests):
    board, chance = boot(), random.Random(requests)
    first, *rest = (Image.new("RGB", (24, 24), (40 * n, 200, 0)) for n in range(6))
    first.save(tmp_path / "loop.gif", save_all=True, append_images=rest)
    seal = [paths.RUSHMORE, "seal", tmp_path / "loop.gif", "-o", tmp_path / "loop.rsm"]
    subprocess.run(seal, check=True, capture_output=True)
    board.put(tmp_path / "loop.rsm")

    def start(number: int):
        return board.start(f"exec rushmore-show loop.rsm --fps 1000 --at {100 * number},0")

    with start(0) as viewer:
        viewer.wait_for("shown")
        busy = heap_in_use(board)
    began, before = settled(board), counters(board)
    assert busy > began["heap"], "the walk sees what an app uses"

    apps, kills = [start(number) for number in range(APPS)], 0
    with board.start(FILL_AND_RECLAIM):
        while kills < APPS or (counters(board) - before)["requests"] < requests:
            time.sleep(chance.uniform(0, min(requests / 2000, 6)))
            number = chance.randrange(APPS)
            assert apps[number].status is None, apps[number].output
            apps[number].kill()
            apps[number], kills = start(number), kills + 1
    for app in apps:
        app.kill()

    assert settled(board) == began
    after = counters(board)
    assert after["requests_refused"] == after["attestations_lost"] == 0
    # These count the pages of the agent and the shell, which come and go.
    assert after["tables"] <= before["tables"] + 8
    assert after["copies_mapped"] <= before["copies_mapped"] + 40
    assert not any(peek(board, "KEY_POOL"))
    eventually(lambda: not board.screenshot().getbbox())
    print(f"{(after - before)['requests']} requests, {kills} kills, {began}")
