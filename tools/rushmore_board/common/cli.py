"""What the commands share: how they end."""

import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from .errors import BoardTimeoutError, ToolError
from .steps import say

# As timeout(1) has them.
STATUS_TIMEOUT = 124
STATUS_FAILED = 125
STATUS_SIGNALLED = 128


def exit_with(main: Callable[[], int]) -> NoReturn:
    """Runs a command's main, and turns errors and signals into a message and a status."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(STATUS_SIGNALLED + number))
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(STATUS_SIGNALLED + signal.SIGINT)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(STATUS_SIGNALLED + signal.SIGPIPE)
    except (ToolError, OSError) as error:
        say(f"error: {error}")
        sys.exit(STATUS_TIMEOUT if isinstance(error, BoardTimeoutError) else STATUS_FAILED)
