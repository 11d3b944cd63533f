"""Runs each case of channel_test.c against a mock transport, under the sanitizers."""

from pathlib import Path

import host_library
import pytest

from rushmore_board.builder import host_build

TESTS = Path(__file__).parent
SOURCES = ["channel_test.c", "channel_mock.c", "../channel/channel.c", "../channel/lanes.c"]


@pytest.fixture(scope="module")
def program():
    options = ["-Wno-unused-parameter"]  # of the mock's hooks
    return host_build.program(
        *(TESTS / name for name in SOURCES), options=options, link=["-rdynamic"]
    )


@pytest.mark.parametrize("case", host_library.cases("channel_test.c"))
def test_channel(program, case):
    host_library.run_case(program, case)
