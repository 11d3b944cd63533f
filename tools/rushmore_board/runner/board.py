"""A booted board."""

import contextlib
import itertools
import os
import shlex
import signal
import socket
import stat
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, Self

from PIL import Image

from ..bootfiles import fit
from ..builder.build import Build
from ..common.errors import BoardError, BoardTimeoutError
from ..common.headers import LinkType
from . import link, machine, ram_dump, transfer
from .emulator import Emulator
from .job import DEFAULT_TIMEOUT, Job
from .options import Options
from .touch import Pointer

DENIALS = "/machine/denials"


class Board:
    """Get one from boot(), and close it, or use it in a `with` statement."""

    first_job: Job
    """The job of Options.command, if there was one."""
    console: Job
    """For an image: Linux's console, as a job that never ends."""

    def __init__(self, build: Build | None, options: Options) -> None:
        """There is no build if, and only if, there is an Options.image."""
        self._build = build
        self.options = options
        self.has_agent = not (options.image and fit.is_release(Path(options.image)))
        self.console = Job(0, "the console")
        self._ready = False
        self._decoder = link.Decoder()
        self._numbers = itertools.count(machine.FIRST_JOB + 1)
        self._jobs: dict[int, Job] = {}
        if options.command is not None and build:
            self.first_job = self._jobs[machine.FIRST_JOB] = Job(machine.FIRST_JOB, options.command)
        self.emulator = Emulator(build, options, self._receive)
        self.pointer = Pointer(self.emulator.qmp)
        for job in (self.console, *self._jobs.values()):
            job.emulator = self.emulator

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops the board, after syncing its card if that is kept."""
        try:
            if self.options.state and self._ready and self.alive:
                with contextlib.suppress(BoardError):
                    self.run("sync", timeout=30)
        finally:
            self.emulator.close()
            if self.options.secure_log:
                Path(self.options.secure_log).write_text(self.secure_log())

    @property
    def build(self) -> Build:
        """What it booted. A board that booted a card has none."""
        if not self._build:
            raise BoardError("this board booted an image, not a build")
        return self._build

    @property
    def alive(self) -> bool:
        """Whether it has neither crashed nor been stopped."""
        return self.emulator.failure is None

    @property
    def gdb_port(self) -> int | None:
        """The loopback port on which a debugger can attach, if one was asked for."""
        return self.emulator.gdb_port

    def require_agent(self) -> None:
        """Refuses to go on with a release, which takes no commands."""
        if not self.has_agent:
            raise BoardError(
                "a release takes no commands, files or touches from the runner;"
                " give `make image` a START script, and watch for its output with --until"
            )

    def wait_until_up(self) -> None:
        """Returns once the board takes commands."""
        self.require_agent()
        self.emulator.wait(lambda: self._ready, self.options.boot_timeout, "the board to boot")

    def start(self, command: str) -> Job:
        """Starts a shell command, as root in /data."""
        self.wait_until_up()
        job = Job(next(self._numbers), command)
        job.emulator = self.emulator
        self._jobs[job.number] = job
        self.emulator.send("agent", link.start(job.number, command))
        return job

    def run(self, command: str, timeout: float = DEFAULT_TIMEOUT, *, check: bool = False) -> Job:
        """Runs a shell command to its end. One that times out is killed."""
        job = self.start(command)
        try:
            job.wait(timeout)
        except BoardTimeoutError:
            job.signal(signal.SIGKILL)
            raise
        return job.check() if check else job

    def put(self, *sources: Path, into: str = "/data") -> None:
        """Copies files and folders in, keeping their names and modes."""
        folder = shlex.quote(into)
        packed = transfer.pack(map(Path, sources))
        transfer.send(self.start, f"mkdir -p {folder} && tar -x -C {folder}", packed)

    def write_file(self, path: str, content: bytes, mode: int = 0o644) -> None:
        """Writes a file on the board."""
        name = shlex.quote(path)
        transfer.send(self.start, f"cat >{name} && chmod {mode:o} {name}", content)

    def read_file(self, path: str) -> bytes:
        """Reads devices and /proc too."""
        return transfer.receive(self.start, f"cat -- {shlex.quote(path)}")

    def get(self, path: str, destination: Path) -> None:
        """Copies a file out, or the contents of a folder."""
        found = self.run(f"stat -Lc %f -- {shlex.quote(path)}")
        if found.status != 0:
            raise BoardError(f"cannot get {path}: {found.output.strip().rpartition(': ')[2]}")
        mode = int(found.text, 16)
        if stat.S_ISDIR(mode):
            packed = transfer.receive(self.start, f"tar -c -C {shlex.quote(path)} .")
            transfer.unpack(packed, destination)
            return
        if destination.is_dir():
            destination /= PurePosixPath(path).name
        destination.write_bytes(self.read_file(path))
        if destination.is_file():
            destination.chmod(mode & 0o777)

    def screenshot(self) -> Image.Image:
        """What the panel shows, in RGB."""
        with tempfile.NamedTemporaryFile(suffix=".ppm") as file:
            self.emulator.qmp.call("screendump", filename=file.name)
            with Image.open(file.name) as image:
                return image.convert("RGB")

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Stops the board's cores for the length of a `with` block."""
        running = self.emulator.qmp.call("query-status")["running"]
        self.emulator.qmp.call("stop")
        try:
            yield
        finally:
            if running:
                self.emulator.qmp.call("cont")

    def dump_ram(self, path: Path) -> None:
        """DRAM and then the on-chip RAM, with zeros where the normal world may not read."""
        with self.paused():
            dump = {"property": "dump-normal-ram", "value": os.path.abspath(path)}
            self.emulator.qmp.call("qom-set", path="/machine/bus", **dump)

    def search_ram(self, *needles: bytes) -> dict[bytes, int]:
        """The first physical address of each needle that the normal world can find."""
        with tempfile.NamedTemporaryFile(prefix="rushmore-ram-") as file:
            self.dump_ram(Path(file.name))
            return ram_dump.search(Path(file.name), needles)

    def forward(self, port: int, here: int = 0) -> int:
        """Offers one of its TCP ports on loopback. Returns the port here; 0 picks a free one."""
        if not here:
            with socket.create_server(("127.0.0.1", 0)) as probe:
                here = probe.getsockname()[1]
        command = {"command-line": f"hostfwd_add tcp:127.0.0.1:{here}-:{port}"}
        if self.emulator.qmp.call("human-monitor-command", **command):
            raise BoardError(f"cannot listen on port {here}; is another board using it?")
        return here

    def emulator_property(self, path: str, name: str) -> Any:
        """One of those that docs/emulator.md lists."""
        return self.emulator.qmp.call("qom-get", path=path, property=name)

    def denials(self) -> Counter[str]:
        """The emulator's counts, by names such as tzasc-cpu-reads. Subtract an earlier result."""
        listing = self.emulator.qmp.call("qom-list", path=DENIALS)
        names = [entry["name"] for entry in listing if entry["type"].startswith("uint")]
        return Counter({name: self.emulator_property(DENIALS, name) for name in names})

    def kernel_log(self) -> str:
        """All of it while the board runs; after a crash, what reached the console."""
        return self.run("dmesg").text if self.alive else self.emulator.log("console")

    def secure_log(self) -> str:
        """All that the secure world has printed."""
        return self.emulator.log("secure")

    def _receive(self, port: str, data: bytes) -> None:
        if port == "agent":
            self._receive_from_agent(data)
        elif port == "console" and self.options.image:
            self.console.receive(LinkType.STDOUT, data.replace(b"\r", b""))

    def _receive_from_agent(self, data: bytes) -> None:
        for kind, number, payload in self._decoder.feed(data):
            if kind == LinkType.READY:
                self._ready = True
            elif job := self._jobs.get(number):
                job.receive(kind, payload)
