"""Builds a program on librushmore for the host, with the real display core for its channel."""

from pathlib import Path

import core_driver

from rushmore_board.curl import Curl

TESTS = Path(__file__).parent
SOURCES = [
    source
    for source in sorted((TESTS.parent / "src").rglob("*.c"))
    if not source.name.startswith(("channel", "transport"))
]


def build(output: Path, *words: Path | str) -> Path:
    curl = Curl(for_host=True).product()
    library = [*SOURCES, TESTS / "loopback_channel.c", f"-isystem{curl}/include"]
    return core_driver.build(output, *library, *words, curl / "libcurl.a")
