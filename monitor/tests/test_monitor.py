"""Runs each case of cases.c, under the sanitizers."""

import re
import subprocess
from pathlib import Path

import pytest

from rushmore_board import paths
from rushmore_board.builder import host_build

SOURCE = Path(__file__).with_name("cases.c")
CASES = re.findall(r"^CASE\((\w+)\)", SOURCE.read_text(), re.MULTILINE)


@pytest.fixture(scope="module")
def program():
    below = [f"platform/{paths.SOC}/linux_devices.c", "integrity-monitor"]
    below += [
        f"platform/host/{name}.c" for name in ("crypto", "machine", "overlay", "simd", "user")
    ]
    return host_build.program(SOURCE, "monitor", "trust/memory.c", *below)


@pytest.mark.parametrize("case", [*CASES, pytest.param("--lpae", id="a_core_with_lpae_is_refused")])
def test_monitor(program, case):
    keys = host_build.keys(bytes(32), bytes(32), bytes(32))
    done = subprocess.run([program, case], env=keys, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
