"""The emulator's connections to the host.

They are inherited descriptors, so they have no name to collide on and none for others to use.
"""

import os
import socket
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from ..common.errors import BoardError
from .machine import escaped


@dataclass(frozen=True)
class SerialPort:
    """Our two ends of one of the board's UARTs."""

    to_board: BinaryIO
    from_board: BinaryIO


class Wiring:
    """Our ends close with `ours`; our copies of the emulator's ends, with the `with` block."""

    def __init__(self, ours: ExitStack) -> None:
        self.arguments: list[str] = []
        self.descriptors: list[int] = []
        self._ours = ours

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for descriptor in self.descriptors:
            os.close(descriptor)

    def serial_port(self, path: Path) -> SerialPort:
        """Pipes, because a UART writes byte by byte and a socket holds only a few such writes."""
        (their_input, to_board), (from_board, their_output) = os.pipe(), os.pipe()
        for suffix, descriptor in ((".in", their_input), (".out", their_output)):
            path.with_suffix(suffix).symlink_to(f"/proc/self/fd/{descriptor}")
            self.descriptors.append(descriptor)
        self.arguments += ["-chardev", f"pipe,id={path.name},path={escaped(path)}"]
        self.arguments += ["-serial", f"chardev:{path.name}"]
        return SerialPort(
            self._ours.enter_context(os.fdopen(to_board, "wb", buffering=0)),
            self._ours.enter_context(os.fdopen(from_board, "rb", buffering=0)),
        )

    def monitor(self) -> socket.socket:
        """Our end of the QMP connection."""
        near, far = socket.socketpair()
        self._add_socket(far, "id=qmp")
        self.arguments += ["-mon", "chardev=qmp,mode=control"]
        return self._ours.enter_context(near)

    def debugger(self, port: int) -> int:
        """Lets GDB attach on a loopback port, and returns it. 0 picks a free one."""
        listener = listen(port)
        chosen: int = listener.getsockname()[1]
        self._add_socket(listener, "id=gdb,server=on,wait=off,nodelay=on")
        self.arguments += ["-gdb", "chardev:gdb"]
        return chosen

    def _add_socket(self, theirs: socket.socket, settings: str) -> None:
        self.descriptors.append(theirs.detach())
        self.arguments += ["-chardev", f"socket,fd={self.descriptors[-1]},{settings}"]


def listen(port: int) -> socket.socket:
    """A listening socket on loopback. 0 picks a free port."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise BoardError(f"cannot listen on port {port}: {reason}; pick another") from None
