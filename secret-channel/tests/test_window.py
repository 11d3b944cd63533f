"""The replay window, at its edges and against a set of every counter seen."""

import ctypes
import random

import pytest

from rushmore_board.builder import host_build

WINDOW = 1024
LAST = 2**64 - 2


@pytest.fixture(scope="module")
def library():
    loaded = ctypes.CDLL(str(host_build.library("secret-channel/window.c")))
    loaded.ch_window_accept.restype = ctypes.c_bool
    return loaded


@pytest.fixture
def accept(library):
    window = (ctypes.c_uint64 * WINDOW)()
    return lambda counter: library.ch_window_accept(window, ctypes.c_uint64(counter))


def test_edges(accept):
    steps = [
        (0, False),
        (1, True),
        (1, False),
        (WINDOW + 1, True),
        (2, True),
        (2, False),
        (WINDOW + 3, True),
        (3, False),
        (4, True),
        (3 * WINDOW + 3, True),
        (2 * WINDOW + 4, True),
        (2 * WINDOW + 3, False),
        (2**32 + 3 * WINDOW + 3, True),
        (3 * WINDOW + 4, False),
        (LAST + 1, False),
        (LAST, True),
        (LAST, False),
        (LAST - WINDOW + 1, True),
        (0, False),
        (1, False),
    ]
    assert [(counter, accept(counter)) for counter, _ in steps] == steps


@pytest.mark.parametrize("stride", [3, 40, 3000])
def test_it_agrees_with_a_set(accept, stride):
    generator = random.Random(stride)
    seen, highest = set(), 0
    for _ in range(20_000):
        reach = stride if generator.random() < 0.2 else -WINDOW - 50
        counter = max(1, highest + int(reach * generator.random()))
        fresh = counter not in seen and highest - counter < WINDOW
        assert accept(counter) == fresh
        if fresh:
            seen.add(counter)
            highest = max(highest, counter)
