"""Runs each case of api_test.c: the library on the real display core, under the sanitizers."""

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
    return host_library.build(TESTS / "api_test.c", link=["-rdynamic"])


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sealed")

    def film(name: str, frames: int, size=(30, 40), *, damaged=False, **options) -> bytes:
        pictures = [np.full(size, 10 + number, np.uint8) for number in range(frames)]
        data = bytearray(core_driver.seal(folder / name, pictures, **options).data)
        data[-20] ^= damaged
        (folder / name).write_bytes(data)
        return bytes(data)

    film("still.rsm", 1)
    film("slow.rsm", 3, fps=5)
    film("damaged.rsm", 4, damaged=True)
    film("large.rsm", 6, (800, 1280), damaged=True)
    (folder / "short.rsm").write_bytes(film("film.rsm", 200)[:-1])
    api.seal_data(b"name", folder / "name.rsm", core_driver.VIEWER)
    os.mkfifo(folder / "fifo")
    return folder


@pytest.mark.parametrize("case", host_library.cases("api_test.c"))
def test_api(program, files, case):
    host_library.run_case(program, case, files)
