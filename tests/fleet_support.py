"""A deployment with a running service, and releases that say on their console what they are."""

import contextlib
import os
import re
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from image_support import make_image, new_deployment, rushmore

from rushmore.deployment import Deployment
from rushmore.service.running import Running, running
from rushmore_board import Board, BoardError
from rushmore_board.runner import launch
from rushmore_board.runner.emulator import SHUT_DOWN
from rushmore_board.runner.options import Options

NOTE = "the ward's own data"
START = """
rushmore-device identity --full | sed 's/^/identity: /'
rushmore-device report
echo "data: $(cat /mnt/note)"
echo started
ifconfig eth0 10.0.2.15 netmask 255.255.255.0
"""


@dataclass
class Fleet:
    folder: Path
    service: Running

    @property
    def keys(self) -> Path:
        return self.service.deployment.folder

    @property
    def factory(self) -> Path:
        return self.folder / "1/sd.img"

    def make(self, version: int, check: str = "true") -> Path:
        """Returns its boot.fit."""
        (self.folder / "check.sh").write_text(check)
        return make_image(
            self.folder / str(version),
            self.keys,
            "release",
            start=self.folder / "start.sh",
            check=self.folder / "check.sh",
            data=self.folder / "data",
            service=self.service.board_url,
            version=version,
        ).with_name("boot.fit")

    def power_on(self, state: Path, *machine: str) -> Board:
        options = Options(image=self.factory, state=state, machine=["closed=on", *machine])
        return launch.power_on(options)

    def run(self, state: Path, until: str | None = None, *machine: str) -> str:
        """The console, up to that text, or else until the device resets or loses its power."""
        with self.power_on(state, *machine) as board:
            try:
                board.console.wait_for(until or "no such text", timeout=200)
            except BoardError:
                if until or board.emulator.failure != SHUT_DOWN:
                    raise
            return board.emulator.log("console")

    def listed(self) -> dict:
        [row] = self.service.admin.listed("devices")
        return row


def said(console: str) -> dict[str, str]:
    """The lines of the start-up script."""
    return dict(re.findall(r"(?m)^(\w+): (.*)$", console.partition("\nstarted")[0]))


def copy(state: Path, to: Path) -> Path:
    subprocess.run(["cp", "-a", "--sparse=always", "-T", state, to], check=True)
    return to


@contextlib.contextmanager
def running_on_a_stopped_clock(keys: Path, folder: Path) -> Iterator[Running]:
    """Or a slow test's device would store the time too, before the record that a cut aims at."""
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(f"import time\ntime.time = lambda: {time.time()}\n")
    with contextlib.ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
            service = stack.enter_context(running(Deployment(keys)))
        yield service


@contextlib.contextmanager
def fleet_of_one(folder: Path) -> Iterator[Fleet]:
    """Its device, in folder/"new", is in the group `ward`, and version 1 has proved good on it."""
    (folder / "data").mkdir()
    (folder / "data/note").write_text(NOTE)
    (folder / "start.sh").write_text(START)
    keys = new_deployment(folder / "keys")
    with running_on_a_stopped_clock(keys, folder / "clock") as service:
        fleet = Fleet(folder, service)
        fleet.make(1)
        identity = re.findall(r"(?m)^identity: (.*\n)", fleet.run(folder / "new", "started"))
        (folder / "bed.pub").write_text("".join(identity))
        rushmore(keys, "enrol", folder / "bed.pub")
        rushmore(keys, "group", "ward", "--add", "bed")
        fleet.run(folder / "new", "version 1 has proved good")
        yield fleet
