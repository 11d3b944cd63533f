"""Builds the emulated board and drives it. docs/building.md is the manual."""

from .board import Board
from .errors import BoardError, BoardTimeoutError, BuildError
from .job import Job
from .launch import boot
from .sources import unpacked

__all__ = ["Board", "BoardError", "BoardTimeoutError", "BuildError", "Job", "boot", "unpacked"]
