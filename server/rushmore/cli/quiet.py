"""Keeps the decoders' own remarks, which can quote patient fields, off the terminal and logs."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr

_STDERR = 2


@contextmanager
def quiet_decoders() -> Iterator[None]:
    """libtiff writes to the descriptor, so progress gets a copy of it."""
    import logging

    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        logging.disable()
        stack.callback(logging.disable, logging.NOTSET)
        if sys.stderr is sys.__stderr__:
            kept = stack.enter_context(open(os.dup(_STDERR), "w"))
            stack.callback(os.dup2, kept.fileno(), _STDERR)
            os.dup2(stack.enter_context(open(os.devnull, "w")).fileno(), _STDERR)
            stack.enter_context(redirect_stderr(kept))
        yield
