"""Runs each case of channel_test.c against a mock transport, under the sanitizers."""

import re
import subprocess
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
ROOT = TESTS.parent.parent
CASES = re.findall(r"^CASE\((\w+)\)", (TESTS / "channel_test.c").read_text(), re.MULTILINE)
SOURCES = ["channel_test.c", "channel_mock.c", "../src/channel.c", "../src/channel_lanes.c"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    output = tmp_path_factory.mktemp("channel") / "channel_test"
    command = ["cc", "-g", "-O1", "-D_GNU_SOURCE", "-Wall", "-Werror", "-pthread", "-rdynamic"]
    command += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    command += [f"-I{folder}" for folder in ROOT.glob("*/include")]
    subprocess.run([*command, *SOURCES, "-lsodium", "-o", output], cwd=TESTS, check=True)
    return output


@pytest.mark.parametrize("case", CASES)
def test_channel(program, case):
    done = subprocess.run([program, case], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
