"""A refusal that knows its HTTP status."""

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
