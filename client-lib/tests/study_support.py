"""Opens a sealed study with the library's own reader, built for the host under the sanitizers."""

import functools
import json
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from PIL import Image
from server_support import DEVICE_SECRET, ROOT

from rushmore import abi
from rushmore.content.opened import OpenedFile
from rushmore_board.builder import host_build

LOOK = {
    "series": 0, "frame": 0, "centre": (0, 0), "zoom": 0, "rotation": 0, "mirror": 0, "invert": 0,
    "window": (0, 0), "size": (300, 300), "places": ((0, 0),) * 3, "other": 0,
}  # fmt: skip
PIXELS, MILLIMETRES, AT_DETECTOR = range(3)


@functools.cache
def program() -> Path:
    parts = [path for path in (ROOT / "client-lib/study").glob("*.c") if path.stem != "worklist"]
    options = [f"-isystem{ROOT}/client-lib/tests/neon"]
    probe = "client-lib/tests/study_probe.c"
    return host_build.program(probe, *sorted(parts), options=options, link=["-lm"])


def plain_study(path="sealed.rsm") -> bytes:
    opened = OpenedFile.as_device(Path(path), DEVICE_SECRET, None, study=True)
    return b"".join(map(opened.plain, range(opened.header.frame_count)))


class Probe:
    """A look with no zoom is fitted."""

    def __init__(self, plain: bytes):
        Path("study.plain").write_bytes(plain)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen([program(), "study.plain"], text=True, **pipes)

    def close(self):
        self._process.communicate()
        assert self._process.returncode == 0

    def send(self, verb, **look) -> str:
        numbers = np.concatenate([np.ravel(value) for value in (LOOK | look).values()])
        print(verb, *numbers, file=self._process.stdin, flush=True)
        return self._process.stdout.readline()

    def status(self, verb, **look) -> str:
        return abi.Status(int(re.search(r'"status": (\d+)', self.send(verb, **look))[1])).name

    def ask(self, verb, **look) -> SimpleNamespace:
        said = json.loads(self.send(verb, **look))
        assert said["status"] == 0, abi.Status(said["status"]).name
        texts = {k: bytes.fromhex(v).decode() for k, v in said.items() if isinstance(v, str)}
        return SimpleNamespace(**said | texts)

    def paint(self, verb="paint", **look) -> np.ndarray:
        self.last = self.ask(verb, **look)
        size, pixels = (LOOK | look)["size"], Path("pixels").read_bytes()
        return np.asarray(Image.frombytes("RGB", size, pixels, "raw", "BGRX"))

    def whole(self, **look) -> np.ndarray:
        """At one to one."""
        width, height = self.ask("describe", **look).size
        return self.paint(size=(width, height), zoom=1, centre=(width / 2, height / 2), **look)


def waves(height: int, width: int, period: float = 90) -> np.ndarray:
    """From 0 to 1, smooth, and unlike itself when moved, turned or mirrored."""
    y, x = np.ogrid[:height, :width]
    rising = 0.3 * x / width + 0.2 * y / height
    return np.float32(0.25 + 0.25 * np.sin(x / period * 6.3) * np.cos(y / period * 4.1) + rising)


def in_ellipse(shape, one, other) -> np.ndarray:
    y, x = np.indices(shape) + 0.5
    centre, radius = np.add(one, other) / 2, np.subtract(one, other) / 2
    return ((x - centre[0]) / radius[0]) ** 2 + ((y - centre[1]) / radius[1]) ** 2 <= 1
