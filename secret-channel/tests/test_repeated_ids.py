"""A reader's plain bytes and its end stay its own while ids go round."""

import subprocess
from pathlib import Path

import pytest

from rushmore_board import paths
from rushmore_board.builder import host_build


@pytest.fixture(scope="module")
def program():
    return host_build.program(
        Path(__file__).with_name("repeated_ids.c"),
        *("secret-channel/private.c", "monitor", "integrity-monitor", "trust/memory.c"),
        f"platform/{paths.SOC}/linux_devices.c",
        *(f"platform/host/{name}.c" for name in ("crypto", "machine", "overlay", "simd", "user")),
    )


@pytest.mark.parametrize("kind", ["space", "session"])
def test_another_app_with_the_same_id_is_not_taken_for_the_reader(program, kind):
    keys = host_build.keys(bytes(32), bytes(32), bytes(32))
    done = subprocess.run([program, kind], env=keys, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
