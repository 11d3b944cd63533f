"""A refusal that knows its HTTP status."""

import errno
from http import HTTPStatus

from rushmore.errors import RushmoreError


class Refused(RushmoreError):
    """The caller gets the message as plain text. Any other RushmoreError is a 400."""

    def __init__(
        self, message: str, status: int = HTTPStatus.FORBIDDEN, *, cause: str = ""
    ) -> None:
        """`cause` is for the audit log, where that may know more than the caller."""
        super().__init__(message)
        self.status = status
        self.cause = cause or message


def disk_full() -> Refused:
    """The refusal for a write that found no room."""
    return Refused("the service's disk is full", HTTPStatus.INSUFFICIENT_STORAGE)


def is_disk_full(error: OSError) -> bool:
    """Whether that is why a write failed."""
    return error.errno in (errno.ENOSPC, errno.EDQUOT)
