"""A shell command on the board."""

from signal import SIGKILL
from typing import Self

from ..common.errors import BoardError
from ..common.headers import LinkType
from . import link
from .emulator import Emulator

DEFAULT_TIMEOUT = 120.0


class Job:
    """`stdout` and `stderr` grow as it runs. `status` is None until it has ended."""

    emulator: Emulator

    def __init__(self, number: int, command: str) -> None:
        self.number = number
        self.command = command
        self.stdout = b""
        self.stderr = b""
        self.status: int | None = None
        self._pid: int | None = None

    def __repr__(self) -> str:
        return f"<`{self.command}`: status {self.status}, output {self.output[-2000:]!r}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if not self.emulator.failure:
            self.kill()

    @property
    def text(self) -> str:
        """Its standard output."""
        return self.stdout.decode(errors="replace")

    @property
    def output(self) -> str:
        """Its standard output, and then its standard error."""
        return self.text + self.stderr.decode(errors="replace")

    @property
    def pid(self) -> int:
        """The shell's, which becomes the program's if the command is a single program."""
        self.emulator.wait(lambda: self._pid or self.ended, DEFAULT_TIMEOUT, f"{self} to start")
        if self._pid is None:
            raise BoardError(f"{self} did not start")
        return self._pid

    @property
    def ended(self) -> bool:
        """Whether it has exited."""
        return self.status is not None

    def wait(self, timeout: float | None = DEFAULT_TIMEOUT) -> Self:
        """Returns once it has exited. A timeout or a crash raises."""
        self.emulator.wait(lambda: self.ended, timeout, self)
        return self

    def check(self) -> Self:
        """Raises, with its output, unless it exited with status 0."""
        if self.status != 0:
            raise BoardError(f"`{self.command}` ended with status {self.status}:\n{self.output}")
        return self

    def printed(self, text: str, count: int = 1) -> bool:
        """Whether it has printed the text at least `count` times."""
        return self.stdout.count(text.encode()) + self.stderr.count(text.encode()) >= count

    def wait_for(self, text: str, timeout: float | None = DEFAULT_TIMEOUT, count: int = 1) -> Self:
        """Waits until it has printed the text `count` times in all, on either stream."""
        self.emulator.wait(lambda: self.ended or self.printed(text, count), timeout, self)
        if not self.printed(text, count):
            raise BoardError(f"{self} ended without printing {text!r}")
        return self

    def signal(self, number: int) -> None:
        """Signals the command and all that it started."""
        self.emulator.send("agent", link.signal(self.number, number))

    def kill(self, number: int = SIGKILL) -> Self:
        """Signals it, and waits for its end."""
        self.signal(number)
        return self.wait()

    def receive(self, kind: LinkType, payload: bytes) -> None:
        """Takes one of the agent's messages about this job."""
        if kind == LinkType.STDOUT:
            self.stdout += payload
        elif kind == LinkType.STDERR:
            self.stderr += payload
        elif kind == LinkType.STARTED:
            self._pid = int.from_bytes(payload, "little")
        elif kind == LinkType.EXITED:
            self.status = int.from_bytes(payload, "little")
