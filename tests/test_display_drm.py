"""Checks the models of the IPU and its clocks against drivers that we did not write: Linux's.

None of our firmware runs. Linux is entered in the secure state, on a board that nothing has locked.
"""

import dataclasses
import signal
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from display_model import HEIGHT, WIDTH, assert_same, noise

from rushmore_board import Board
from rushmore_board.common import headers
from rushmore_board.common.variant import Variant
from rushmore_board.runner import launch
from rushmore_board.runner.options import Options
from rushmore_board.upstream import cache, linux

FILES = Path(__file__).with_name("drm")
STOCK = Variant("unauthenticated")
JUMP_TO_NEXT_WORD = 0xE51FF004  # ldr pc, [pc, #-4]
# Stores the second of the two words that follow at the first, through r3 and r4.
STORE_NEXT_WORDS = (0xE59F3008, 0xE59F4008, 0xE5834000, 0xE28FF004)
# The backlight, as U-Boot's own board drives it; and a revision whose PLL5 has its dividers.
BEFORE_LINUX = {0x020E0348: 5, 0x0209C000: 1 << 18, 0x0209C004: 1 << 18, 0x020C8260: 0x630005}
OVERLAY = np.s_[77:277, 123:443]


class DrmKernel(linux.Kernel):
    def __init__(self) -> None:
        super().__init__(STOCK)
        self.name = self._objects_name = "linux-drm"

    def inputs(self) -> cache.Inputs:
        stock = super().inputs()
        return dataclasses.replace(
            stock, settings=stock.settings | cache.read("tests/drm/drm.config")
        )


@pytest.fixture
def unlocked_board(tmp_path):
    build = launch.prepare(STOCK, None)
    source = subprocess.check_output(["dtc", "-q", "-I", "dtb", "-O", "dts", build.device_tree])
    source += (FILES / "drm.dtsi").read_bytes()
    subprocess.run(["dtc", "-q", "-o", tmp_path / "drm.dtb", "-"], input=source, check=True)
    (tmp_path / "tee-raw.bin").write_bytes(
        b"".join(struct.pack("<6I", *STORE_NEXT_WORDS, *pair) for pair in BEFORE_LINUX.items())
        + struct.pack("<II", JUMP_TO_NEXT_WORD, headers.KERNEL_ADDRESS)
    )
    parts = {
        "kernel": DrmKernel().product(),
        "device_tree": tmp_path / "drm.dtb",
        "firmware": tmp_path,
    }
    options = Options(mode=STOCK.mode, cores=1, put=[build.deployment.programs / "drm-planes"])
    with Board(dataclasses.replace(build, **parts), options) as board:
        yield board


@pytest.mark.long
def test_linuxs_own_driver_lights_both_planes_and_flips(unlocked_board):
    board = unlocked_board
    background = noise("rgb888", WIDTH, HEIGHT)
    overlays = [noise("rgb888", 320, 200, seed) for seed in (2, 3)]
    opaque = noise("grey8", 320, 200) > 99
    padding = np.zeros((HEIGHT, WIDTH), np.uint8)
    board.write_file("/data/background", np.dstack([background[..., ::-1], padding]).tobytes())
    for number, overlay in enumerate(overlays):
        argb = np.dstack([overlay[..., ::-1], opaque * np.uint8(255)])
        board.write_file(f"/data/overlay{number}", argb.tobytes())

    with board.start("exec ./drm-planes") as job:
        for count, overlay in enumerate(overlays, 1):
            job.wait_for("lit", count=count)
            # The driver returns at the end of a frame, and the next one takes the change.
            begun = board.emulator_property("/machine/ipu1", "frames")
            assert board.emulator_property("/machine/ipu1", "dark-reason") == ""
            while board.emulator_property("/machine/ipu1", "frames") == begun:
                time.sleep(0.01)
            expected = background.copy()
            expected[OVERLAY][opaque] = overlay[opaque]
            assert_same(np.asarray(board.screenshot()), expected)
            job.signal(signal.SIGUSR1)
        job.wait().check()
    assert "timed out" not in board.kernel_log()
