"""A running emulator: its process, its serial ports, and the signs that it has failed."""

import contextlib
import re
import signal
import socket
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from threading import Condition, Thread

from . import machine, tether
from .build import Build
from .errors import BoardError, BoardTimeoutError
from .options import Options
from .qmp import Qmp

# In the order of the board's UARTs.
PORTS = ("secure", "console", "agent")
PANICS = {
    "secure": (re.compile(rb"E/TC:.* Panic"), "the secure world panicked"),
    "console": (re.compile(rb"Kernel panic - not syncing"), "the kernel panicked"),
}
SHUT_DOWN = "the board shut down"
LONGEST_PANIC_LINE = 200
BACKTRACE_SECONDS = 0.5
LOG_LINES_SHOWN = 40


class Emulator:
    """A thread reads each port. `changed` guards the state, and is notified when it changes."""

    def __init__(self, build: Build, options: Options, on_agent: Callable[[bytes], None]) -> None:
        self.changed = Condition()
        self.logs = {"secure": bytearray(), "console": bytearray()}
        self.failure: str | None = None
        self.gdb_port: int | None = None
        self._on_agent = on_agent
        self._sockets: dict[str, socket.socket] = {}
        with contextlib.ExitStack() as cleanup:
            self._output = cleanup.enter_context(tempfile.TemporaryFile())
            # The emulator has read or opened its files once it answers, so none is left behind.
            with tempfile.TemporaryDirectory(prefix="rushmore-") as scratch:
                self._spawn(machine.arguments(build, options, Path(scratch)), options, cleanup)
                self._greet()
            self._cleanup = cleanup.pop_all()
        if not options.gdb_wait:
            self.qmp.call("cont")

    def close(self) -> None:
        self._fail("the board has been stopped")
        self._cleanup.close()

    def send(self, port: str, data: bytes) -> None:
        try:
            self._sockets[port].sendall(data)
        except OSError:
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
        with self.changed:
            return self.logs[port].decode(errors="replace").replace("\r", "")

    def _spawn(self, words: list[str], options: Options, cleanup: contextlib.ExitStack) -> None:
        """Connections are inherited socket pairs: no name to collide on, none for others to use."""
        with contextlib.ExitStack() as theirs:
            descriptors = []
            for name in (*PORTS, "qmp"):
                near, far = socket.socketpair()
                self._sockets[name] = cleanup.enter_context(near)
                descriptors.append(theirs.enter_context(far).fileno())
                words += ["-chardev", f"socket,id={name},fd={far.fileno()}"]
            words += [word for name in PORTS for word in ("-serial", f"chardev:{name}")]
            words += ["-mon", "chardev=qmp,mode=control", "-vnc", "none", "-S"]
            if options.gdb is not None:
                listener = theirs.enter_context(listen(options.gdb))
                self.gdb_port = listener.getsockname()[1]
                descriptors.append(listener.fileno())
                server = f"socket,id=gdb,fd={listener.fileno()},server=on,wait=off,nodelay=on"
                words += ["-chardev", server, "-gdb", "chardev:gdb"]
            self.process = tether.spawn(
                words, self._output, signal.SIGKILL, descriptors=descriptors
            )
        self.qmp = Qmp(self._sockets["qmp"])
        cleanup.callback(self.qmp.close)
        readers = [Thread(target=self._read, args=[port], daemon=True) for port in PORTS]
        for thread in (Thread(target=self._watch, daemon=True), *readers):
            thread.start()
            cleanup.callback(thread.join)
        cleanup.callback(tether.cut, self.process)

    def _greet(self) -> None:
        try:
            self.qmp.call("qmp_capabilities")
        except BoardError:
            raise BoardError(self.report("the emulator did not start")) from None

    def _watch(self) -> None:
        status = self.process.wait()
        self._fail(f"the emulator ended with status {status}" if status else SHUT_DOWN)
        tether.cut(self.process)

    def _read(self, port: str) -> None:
        try:
            while data := self._sockets[port].recv(1 << 16):
                with self.changed:
                    if port == "agent":
                        self._on_agent(data)
                    else:
                        self._append(port, data)
                    self.changed.notify_all()
                # The UART sends byte by byte. A pause lets them gather.
                time.sleep(0.0005)
        except BoardError as error:
            self._fail(str(error))
        except ConnectionError:
            pass

    def _append(self, port: str, data: bytes) -> None:
        log = self.logs[port]
        log += data
        pattern, failure = PANICS[port]
        if pattern.search(log[-len(data) - LONGEST_PANIC_LINE :]):
            self._fail(failure)

    def _fail(self, failure: str) -> None:
        with self.changed:
            self.failure = self.failure or failure
            self.changed.notify_all()

    def report(self, headline: str) -> str:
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


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise BoardError(f"cannot listen on port {port}: {error.strerror}; pick another") from None
