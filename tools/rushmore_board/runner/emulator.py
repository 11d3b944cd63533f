"""A running emulator: its process, its serial ports, and the signs that it has failed."""

import re
import signal
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from threading import Condition, Lock, Thread

from ..builder.build import Build
from ..common import tether
from ..common.errors import BoardError, BoardTimeoutError
from . import machine
from .control import Control
from .options import Options
from .wiring import Wiring

# In the order of the board's UARTs.
PORTS = ("secure", "console", "agent")
PANICS = {
    "secure": {"the secure world panicked": re.compile(rb"E/TC:.* Panic")},
    "console": {
        "the kernel panicked": re.compile(rb"Kernel panic - not syncing"),
        "U-Boot refused the image": re.compile(rb"rushmore: boot refused: .*\n"),
    },
}
SHUT_DOWN = "the board shut down"
LONGEST_PANIC_LINE = 200
GATHER_SECONDS = 0.002
BACKTRACE_SECONDS = 0.5
LOG_LINES_SHOWN = 40


class Emulator:
    """A thread reads each port. `changed` guards the state, and is notified when it changes."""

    def __init__(
        self, build: Build | None, options: Options, on_data: Callable[[str, bytes], None]
    ) -> None:
        self.changed = Condition()
        self.logs = {"secure": bytearray(), "console": bytearray()}
        self.failure: str | None = None
        self.gdb_port: int | None = None
        self._on_data = on_data
        self._sending = Lock()
        with ExitStack() as cleanup:
            self._output = cleanup.enter_context(tempfile.TemporaryFile())
            # The emulator has read or opened its files once it answers, so none is left behind.
            with tempfile.TemporaryDirectory(prefix="rushmore-") as scratch:
                words = machine.arguments(build, options, Path(scratch))
                self._spawn(words, options, Path(scratch), cleanup)
                self._greet()
            self._cleanup = cleanup.pop_all()
        if not options.gdb_wait:
            self.qmp.call("cont")

    def close(self) -> None:
        """Kills the emulator, and wakes whoever waits on it."""
        self._fail("the board has been stopped")
        self._cleanup.close()

    def send(self, port: str, data: bytes) -> None:
        """Writes to one of the board's serial ports."""
        try:
            with self._sending:
                while data:
                    data = data[self._ports[port].to_board.write(data) :]
        except (OSError, ValueError):
            raise BoardError(self.report(self.failure or "the emulator has ended")) from None

    def wait(self, done: Callable[[], object], timeout: float | None, what: object) -> None:
        """Returns once done() is true. A timeout or a crash raises, with the logs."""
        with self.changed:
            self.changed.wait_for(lambda: done() or self.failure, timeout)
            if done():
                return
        if not self.failure:
            raise BoardTimeoutError(
                self.report(f"timed out after {timeout:g} s waiting for {what}")
            )
        time.sleep(BACKTRACE_SECONDS)
        raise BoardError(self.report(f"{self.failure} while waiting for {what}"))

    def log(self, port: str) -> str:
        """All that the board has written to the port "secure" or "console"."""
        with self.changed:
            return self.logs[port].decode(errors="replace").replace("\r", "")

    def _spawn(self, words: list[str], options: Options, scratch: Path, cleanup: ExitStack) -> None:
        with Wiring(cleanup) as wiring:
            self._ports = {name: wiring.serial_port(scratch / name) for name in PORTS}
            self.qmp = Control(wiring.monitor())
            if options.gdb is not None:
                self.gdb_port = wiring.debugger(options.gdb)
            command = [*words, *wiring.arguments, "-vnc", "none", "-S"]
            self.process = tether.spawn(
                command, self._output, signal.SIGKILL, descriptors=wiring.descriptors
            )
        cleanup.callback(self.qmp.close)
        readers = [Thread(target=self._read, args=[port], daemon=True) for port in PORTS]
        for thread in (Thread(target=self._watch, daemon=True), *readers):
            thread.start()
            cleanup.callback(thread.join)
        cleanup.callback(tether.cut, self.process)

    def _greet(self) -> None:
        try:
            self.qmp.connect()
        except BoardError:
            raise BoardError(self.report("the emulator did not start")) from None

    def _watch(self) -> None:
        status = self.process.wait()
        self._fail(f"the emulator ended with status {status}" if status else SHUT_DOWN)
        tether.cut(self.process)

    def _read(self, port: str) -> None:
        try:
            while data := self._ports[port].from_board.read(1 << 16):
                with self.changed:
                    self._on_data(port, data)
                    if port in self.logs:
                        self._append(port, data)
                    self.changed.notify_all()
                # The UART sends byte by byte. A pause lets them gather.
                time.sleep(GATHER_SECONDS)
        except BoardError as error:
            self._fail(str(error))

    def _append(self, port: str, data: bytes) -> None:
        log = self.logs[port]
        log += data
        for failure, pattern in PANICS[port].items():
            if pattern.search(log[-len(data) - LONGEST_PANIC_LINE :]):
                self._fail(failure)

    def _fail(self, failure: str) -> None:
        with self.changed:
            self.failure = self.failure or failure
            self.changed.notify_all()

    def report(self, headline: str) -> str:
        """The headline, and the part of each log that is likely to explain it."""
        logs = {"secure console": self.log("secure"), "kernel console": self.log("console")}
        if not self._output.closed:
            self._output.seek(0)
            logs["emulator"] = self._output.read().decode(errors="replace")
        lines = [headline]
        for title, text in logs.items():
            if text.strip():
                lines += [f"--- {title} ---", *_excerpt(text.splitlines())]
        return "\n".join(lines)


def _excerpt(lines: list[str]) -> list[str]:
    """The end of a log, from before its first oops or panic if it has one."""
    trouble = re.compile(r"Internal error:|Kernel panic|E/TC:.*(Panic|abort)")
    first = next((n for n, line in enumerate(lines) if trouble.search(line)), len(lines))
    return lines[max(first - LOG_LINES_SHOWN, 0) : first + 3 * LOG_LINES_SHOWN]
