"""Builds the emulated board and drives it. docs/building.md is the manual."""

from .common.errors import BoardError, BoardTimeoutError, BuildError
from .runner.board import Board
from .runner.job import Job
from .runner.launch import boot
from .upstream.sources import unpacked

__all__ = ["Board", "BoardError", "BoardTimeoutError", "BuildError", "Job", "boot", "unpacked"]
