"""Runs each case of channel_test.c against a mock transport, under the sanitizers."""

import re
import subprocess
from pathlib import Path

import pytest

from rushmore_board.builder import host_build

TESTS = Path(__file__).parent
CASES = re.findall(r"^CASE\((\w+)\)", (TESTS / "channel_test.c").read_text(), re.MULTILINE)
SOURCES = ["channel_test.c", "channel_mock.c", "../channel/channel.c", "../channel/lanes.c"]


@pytest.fixture(scope="module")
def program():
    return host_build.program(*(TESTS / name for name in SOURCES), link=["-rdynamic"])


@pytest.mark.parametrize("case", CASES)
def test_channel(program, case):
    done = subprocess.run([program, case], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
