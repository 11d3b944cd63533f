"""Works through a long source's frames on several cores, and gives the results in order."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from rushmore.errors import RushmoreError
from rushmore.progress import progress
from rushmore.sources.source import Frame, Source

_Result = TypeVar("_Result")

_MOST_WORKERS = 4
_BATCH_PIXELS = 1 << 20
_LONGEST_BATCH = 32
# Below this many batches, starting processes costs more than it saves.
_FEWEST_BATCHES = 8


def map_frames(
    source: Source, numbers: range, work: Callable[[int, Frame], _Result], label: str
) -> Iterator[_Result]:
    """Yields `work(number, frame)` for each. Only a few are in memory at a time."""

    def run(batch: range) -> Iterator[_Result]:
        return map(work, batch, source.frames(batch))

    size = max(1, min(_LONGEST_BATCH, _BATCH_PIXELS // (source.width * source.height)))
    batches = [numbers[first : first + size] for first in range(0, len(numbers), size)]
    workers = min(len(os.sched_getaffinity(0)), _MOST_WORKERS)
    # A fork would copy whatever locks another thread holds.
    may_fork = source.shareable and threading.active_count() == 1
    if workers == 1 or len(batches) < _FEWEST_BATCHES or not may_fork:
        return progress(run(numbers), len(numbers), label)
    return progress(_shared(run, batches, workers, source.notes), len(numbers), label)


def _shared(
    run: Callable[[range], Iterator[_Result]], batches: list[range], workers: int, notes: list[str]
) -> Iterator[_Result]:
    """Worker n has every nth batch, and waits until its last one has been taken."""
    pipes: list[Connection] = []

    def serve(own: list[range], outlet: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for pipe in pipes:
            pipe.close()
        with suppress(BrokenPipeError):
            for batch in own:
                try:
                    results: list[_Result | Exception] = list(run(batch))
                except (RushmoreError, OSError) as error:
                    results = [error]
                # One at a time, so that the parent never holds a batch.
                for result in results:
                    outlet.send((result, notes))

    with ExitStack() as cleanup:
        for number in range(workers):
            inlet, outlet = multiprocessing.Pipe(duplex=False)
            pipes.append(cleanup.enter_context(inlet))
            worker = multiprocessing.get_context("fork").Process(
                target=serve, args=(batches[number::workers], outlet), daemon=True
            )
            with outlet:
                worker.start()
            cleanup.callback(worker.join)
            cleanup.callback(worker.kill)
        for pipe in (pipes[n % workers] for n, batch in enumerate(batches) for _ in batch):
            try:
                result, theirs = pipe.recv()
            except EOFError:
                raise RushmoreError("ended its decoder, or ran out of memory") from None
            if isinstance(result, Exception):
                raise result
            notes += [note for note in theirs if note not in notes]
            yield result
