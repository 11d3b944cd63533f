"""A request that Linux holds while session ids go round."""

import subprocess
from pathlib import Path

from rushmore_board.builder import host_build


def test_a_request_runs_only_under_the_session_that_checked_it():
    program = host_build.program(
        Path(__file__).with_name("held_request.c"),
        *(f"secret-channel/{name}.c" for name in ("request", "session", "window")),
        *("monitor/process.c", "monitor/shield/pages.c", "crypto-reg-only/siphash_host.c"),
        *("platform/host/crypto.c", "platform/host/machine.c"),
        link=["-Wl,--wrap=rm_siphash128"],
    )
    keys = host_build.keys(bytes(32), bytes(32), bytes(32))
    ran_as = subprocess.check_output([program], env=keys, text=True)
    assert ran_as.splitlines() == ["the sender", "refused"]
