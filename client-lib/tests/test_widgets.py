"""Runs each case of widget_test.c: widgets on the real display core, under the sanitizers."""

import os
from pathlib import Path

import core_driver
import host_library
import numpy as np
import pytest

from rushmore import api

TESTS = Path(__file__).parent


@pytest.fixture(scope="module")
def program():
    link = ["-rdynamic", "-Wl,--wrap=ioctl"]
    return host_library.build(TESTS / "widget_test.c", options=["-O0"], link=link)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sealed")
    for name, count in {"still": 1, "two": 2, "damaged": 2, "film": 200}.items():
        frames = [np.full((30, 40), 10 + number, np.uint8) for number in range(count)]
        data = bytearray(core_driver.seal(folder / f"{name}.rsm", frames, fps=100).data)
        data[-20] ^= name == "damaged"
        (folder / f"{name}.rsm").write_bytes(data)
    y, x = np.indices((5, 7), np.uint8)
    core_driver.seal(folder / "map.rsm", np.dstack([x, y, x]))
    api.seal_data(b"name", folder / "name.rsm", core_driver.VIEWER)
    os.mkfifo(folder / "tablet")
    return folder


@pytest.mark.parametrize("case", host_library.cases("widget_test.c"))
def test_widgets(program, files, case):
    host_library.run_case(program, case, files)
