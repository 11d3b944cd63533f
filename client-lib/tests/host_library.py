"""Builds a program on librushmore for the host, with the real display core for its channel."""

from pathlib import Path

import core_driver

from rushmore_board.upstream.curl import Curl

TESTS = Path(__file__).parent
SOURCES = [
    source
    for source in sorted(TESTS.parent.rglob("*.c"))
    if source.parent != TESTS and source.stem not in ("channel", "lanes", "session", "transport")
]


def build(*sources: Path, options=(), link=()) -> Path:
    curl = Curl(for_host=True).product()
    return core_driver.build(
        *(*SOURCES, TESTS / "loopback_channel.c", *sources),
        options=[f"-isystem{curl}/include", *options],
        link=[str(curl / "libcurl.a"), *link],
    )
