"""What each worker does in the background. Any number may do the same at once."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial

from rushmore.errors import RushmoreError
from rushmore.service import checkpoints, telemetry, transient
from rushmore.service.core import ContentService
from rushmore.service.pacs import assembly

TIDY_SECONDS = 5
_SEAL_SECONDS = 1


@contextmanager
def running(service: ContentService) -> Iterator[None]:
    """Does them for the length of a `with` block. Each may be cut off at any point."""
    stop = threading.Event()
    for name, seconds, chore in (
        ("checkpoint", TIDY_SECONDS, partial(_checkpoint, service)),
        ("retention", TIDY_SECONDS, service.store.expire),
        ("purge", TIDY_SECONDS, partial(transient.purge, service.database)),
        ("sealing", _SEAL_SECONDS, partial(assembly.seal_arrived, service)),
    ):
        threading.Thread(target=_repeat, args=(name, seconds, chore, stop), daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def _repeat(name: str, seconds: float, chore: Callable[[], None], stop: threading.Event) -> None:
    while not stop.wait(seconds):
        try:
            chore()
        except (RushmoreError, OSError) as error:
            telemetry.log(logging.ERROR, f"{name} failed", cause=str(error))
        except Exception:
            telemetry.log_fault(f"{name} failed")


def _checkpoint(service: ContentService) -> None:
    """The operator's log is one of the other places that can keep it."""
    if signed := checkpoints.advance(service.folder, service.database):
        telemetry.log(logging.INFO, "checkpoint", checkpoint=asdict(signed))
