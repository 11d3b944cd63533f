"""Signs tests/guest/files with any options, and runs its steps."""

import shlex
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path

from rushmore import api
from rushmore_board import Board, Job, paths

UNSIGNED = paths.GUEST / "files-app"
PLUG_IN = "static __thread long calls; long answer(void) { return %d + calls++; }"


def digest(content: bytes) -> str:
    """As the app prints it."""
    return f"{len(content)}:{zlib.crc32(content):08x}"


@dataclass
class Workshop:
    """A user's folder, whose files go to the board's /data."""

    board: Board
    folder: Path

    def rushmore(self, *arguments) -> subprocess.CompletedProcess:
        command = [paths.RUSHMORE, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def sign(self, name: str, options: str = "", program: Path = UNSIGNED) -> None:
        words = ["sign-app", program, "-o", name, "--name", "files", *shlex.split(options)]
        done = self.rushmore(*words)
        assert done.returncode == 0, done.stderr
        self.put(name)

    def compile(self, name: str, source: str, *options: str) -> None:
        command = [f"{paths.CROSS_COMPILE}gcc", "-O2", "-xc", "-", "-xnone", "-o", name, *options]
        subprocess.run(command, input=source, text=True, cwd=self.folder, check=True)

    def plug_in(self, name: str, answer: int) -> None:
        self.compile(name, PLUG_IN % answer, "-shared", "-fPIC")
        self.put(name)

    def seal(self, name: str, content: bytes, app: str = "files", **options) -> None:
        (self.folder / "plain").write_bytes(content)
        to = api.recipient(api.Deployment(paths.DEFAULT_DEPLOYMENT), app=app)
        options = {"readable": True} | options
        api.seal_any_file(self.folder / "plain", self.folder / name, to, **options)
        self.put(name)

    def put(self, *names: str) -> None:
        self.board.put(*(self.folder / name for name in names))

    def start(self, app: str, *steps: str) -> Job:
        return self.board.start(shlex.join(["exec", f"./{app}", *steps]))

    def run(self, app: str, *steps: str) -> Job:
        return self.start(app, *steps).wait()

    def lines(self, app: str, *steps: str) -> list[str]:
        return self.run(app, *steps).check().text.splitlines()
