"""Runs each case of api_test.c: the library on the real display core, under the sanitizers."""

import os
import re
import subprocess
from pathlib import Path

import core_driver
import host_library
import numpy as np
import pytest

from rushmore import api

TESTS = Path(__file__).parent
CASES = re.findall(r"^CASE\((\w+)\)", (TESTS / "api_test.c").read_text(), re.MULTILINE)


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


@pytest.mark.parametrize("case", CASES)
def test_api(program, files, case):
    done = subprocess.run(
        [program, case], cwd=files, env=core_driver.KEYS, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("language", [["c", "-std=c99"], ["c++", "-std=c++11"]])
def test_the_header_stands_alone(language):
    includes = [f"-I{core_driver.ROOT / part}/include" for part in ("client-lib", "rushmore-core")]
    strict = ["-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror", "-fsyntax-only"]
    command = ["cc", *strict, *includes, "-x", *language, "-"]
    subprocess.run(command, input=b"#include <rushmore.h>\n", check=True)
