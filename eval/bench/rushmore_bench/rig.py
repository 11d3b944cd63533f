"""A board with the benchmark's programs and content on it."""

import contextlib
import dataclasses
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rushmore import api
from rushmore.api import Cipher, Format
from rushmore_board import Board, launch
from rushmore_board.options import Options

from . import plugin

TIMEOUT = 900
PROGRAMS = ("bench-display", "bench-plain")


class Rig:
    def __init__(self, board: Board, folder: Path) -> None:
        self._board = board
        self._folder = folder

    def seal(
        self, size: tuple[int, int], form: Format, cipher: Cipher = Cipher.CHACHA20_POLY1305
    ) -> str:
        """Puts two frames of noise on the board, with their key in NAME.key. Returns NAME."""
        name = f"{size[0]}x{size[1]}-{form}-{cipher}"
        path = self._folder / name
        if not path.exists():
            shape = (2, size[1], size[0], 3)
            frames = list(np.random.default_rng(1).integers(0, 256, shape, np.uint8))
            deployment = api.Deployment(self._board.build.deployment.folder)
            to = api.recipient(deployment, app="bench-display")
            key = api.seal_array(frames, path, to, format=form, cipher=cipher)
            self._board.put(path)
            self._board.write_file(f"/data/{name}.key", key)
        return name

    def put(self, *files: Path, into: str = "/data") -> None:
        self._board.put(*files, into=into)

    def run(self, command: str) -> dict[str, int]:
        """The figures that the command reports, by name."""
        lines = self._board.run(command, TIMEOUT, check=True).text.splitlines()
        return {name: int(value) for name, value in map(str.split, lines)}

    def window(self) -> plugin.Window:
        return plugin.last_window(self._folder / "windows")


@contextlib.contextmanager
def booted(mode: str, cores: int = 1, *, counting: bool = False) -> Iterator[Rig]:
    options = Options(mode=mode, icount=True, cores=cores, boot_timeout=TIMEOUT)
    build = launch.prepare(options.variant, None)
    options = dataclasses.replace(options, put=[build.deployment.programs / p for p in PROGRAMS])
    with tempfile.TemporaryDirectory(prefix="rushmore-bench-") as name:
        folder = Path(name)
        if counting:
            emulator = plugin.counting_emulator(build.emulator, folder, folder / "windows")
            build = dataclasses.replace(build, emulator=emulator)
        with Board(build, options) as board:
            board.run("sleep 3", TIMEOUT)  # Devices are still being probed.
            yield Rig(board, folder)
