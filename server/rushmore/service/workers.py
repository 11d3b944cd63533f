"""Keeps a number of worker processes alive. They share the sockets that this one has opened."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from rushmore.service import telemetry

_RESTART_SECONDS = 0.2
_STOP_SECONDS = 15


def supervise(count: int, work: Callable[[], None]) -> None:
    """Runs until a signal stops it. Call it with no thread and no database open."""
    workers: list[BaseProcess] = []
    try:
        while True:
            while len(workers) < count:
                workers.append(
                    multiprocessing.get_context("fork").Process(
                        target=_run, args=(work, os.getpid())
                    )
                )
                workers[-1].start()
            wait([each.sentinel for each in workers])
            time.sleep(_RESTART_SECONDS)
            for ended in [each for each in workers if not each.is_alive()]:
                telemetry.log(logging.WARNING, "worker ended", pid=ended.pid, status=ended.exitcode)
                workers.remove(ended)
    finally:
        for each in filter(BaseProcess.is_alive, workers):
            each.terminate()
        for each in filter(BaseProcess.is_alive, workers):
            each.join(_STOP_SECONDS)
            each.kill()


def _run(work: Callable[[], None], parent: int) -> None:
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    try:
        work()
    except KeyboardInterrupt:
        pass
    except Exception:
        telemetry.log_fault("worker failed")
        time.sleep(1)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os.kill(os.getpid(), signal.SIGTERM)
