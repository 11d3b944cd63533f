"""Builds programs on librushmore for the host, and runs their cases."""

import re
import subprocess
from pathlib import Path

import core_driver

from rushmore_board.upstream.curl import Curl

TESTS = Path(__file__).parent
LIBRARY = TESTS.parent
SOURCES = [
    *(LIBRARY / "channel" / name for name in ("status.c", "wrong_app.c")),
    *(LIBRARY / part for part in ("display", "net", "widgets")),
    *(LIBRARY / f"admin/{name}.c" for name in ("device", "images", "revocations")),
]


def build(*sources: Path, options=(), link=()) -> Path:
    """The real display core stands in for the channel."""
    curl = Curl(for_host=True).product()
    return core_driver.build(
        *(*SOURCES, TESTS / "loopback_channel.c", *sources),
        options=[f"-isystem{curl}/include", *options],
        link=[str(curl / "libcurl.a"), *link],
    )


def cases(source: str) -> list[str]:
    return re.findall(r"^CASE\((\w+)\)", (TESTS / source).read_text(), re.MULTILINE)


def run_case(program: Path, case: str, folder: Path | None = None) -> None:
    done = subprocess.run(
        [program, case],
        cwd=folder,
        env=core_driver.KEYS,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 0, done.stderr
