"""Shows long work on standard error. Short work prints nothing."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")

QUIET_SECONDS = 1.0
_TERMINAL_INTERVAL = 0.1
_LOG_INTERVAL = 5.0


def progress(items: Iterable[_Item], total: int, label: str) -> Iterator[_Item]:
    """Yields the items, and says now and then how many are done."""
    terminal = sys.stderr.isatty()
    due = time.monotonic() + QUIET_SECONDS
    for done, item in enumerate(items):
        if done and time.monotonic() >= due:
            # On a terminal the cursor goes back, so that whatever comes next replaces the line.
            line = f"{label}: {done} of {total} ({100 * done // total}%)"
            print(line, end="\x1b[K\r" if terminal else "\n", file=sys.stderr, flush=True)
            due = time.monotonic() + (_TERMINAL_INTERVAL if terminal else _LOG_INTERVAL)
        yield item
    if terminal:
        print(end="\x1b[K", file=sys.stderr, flush=True)
