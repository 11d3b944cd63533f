"""Fixtures for the tests that boot the board. docs/building.md describes them."""

import contextlib
from collections.abc import Callable, Iterator

import pytest

import rushmore_board
from rushmore_board import Board, paths

# Some tests leave a screenshot there, for a person to look at.
(paths.OUT / "test").mkdir(parents=True, exist_ok=True)


@pytest.fixture(scope="module")
def board() -> Iterator[Board]:
    """A board with the default options, shared by the tests of one module."""
    with rushmore_board.boot() as booted:
        yield booted


@contextlib.contextmanager
def factory() -> Iterator[Callable[..., Board]]:
    with contextlib.ExitStack() as boards:
        yield lambda **options: boards.enter_context(rushmore_board.boot(**options))


@pytest.fixture
def boot() -> Iterator[Callable[..., Board]]:
    """Boots boards, with the keywords of Options, that last until the end of the test."""
    with factory() as boot_one:
        yield boot_one


@pytest.fixture(scope="module")
def boot_for_module() -> Iterator[Callable[..., Board]]:
    """The same, for a module's own fixtures."""
    with factory() as boot_one:
        yield boot_one


@pytest.fixture(scope="module")
def passphrase() -> Iterator[None]:
    """For the root and the boot key, which a release needs to be protected."""
    with pytest.MonkeyPatch.context() as patched:
        patched.setenv("RUSHMORE_PASSPHRASE", "for the tests alone")
        yield
