"""The exception that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class RushmoreError(Exception):
    """A refusal. Its message names the cause and what to do next."""


class NoRoom(RushmoreError):
    """The disk is too full, so the same may work later."""


@contextmanager
def about(subject: object) -> Iterator[None]:
    """Begins the message of any refusal inside with the file that it concerns."""
    try:
        yield
    except RushmoreError as error:
        error.args = (f"{subject}: {error}",)
        raise
