"""Failures that are reported to the user as a message, not as a traceback."""


class ToolError(Exception):
    """Its text names the cause and what to do next."""


class BuildError(ToolError):
    """Something could not be fetched or built."""


class BoardError(ToolError):
    """The board crashed, or could not do what was asked of it."""


class BoardTimeoutError(BoardError):
    """The board did not answer in time."""
