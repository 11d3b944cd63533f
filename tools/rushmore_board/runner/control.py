"""Commands to the emulator. qemu.qmp speaks the protocol; this lets any thread wait on it."""

import asyncio
import socket
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from qemu.qmp import ExecuteError, QMPClient, QMPError

from ..common.errors import BoardError

REPLY_SECONDS = 120


class Control:
    """One QMP connection. Its event loop is its own, so boards on other threads do not meet."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._client = QMPClient()
        self._loop = asyncio.new_event_loop()
        self._lock = threading.Lock()

    def connect(self) -> None:
        """Waits for the emulator's greeting."""
        self._wait("qmp_capabilities", self._client.connect(self._connection))

    def call(self, command: str, **arguments: object) -> Any:
        """Runs one QMP command, and returns its result."""
        return self._wait(command, self._execute(command, arguments))

    def connect_vnc(self) -> socket.socket:
        """A connection to the VNC server, which listens on no address."""
        near, far = socket.socketpair()
        name = f"vnc{far.fileno()}"
        with far:
            self._wait("getfd", self._execute("getfd", {"fdname": name}, far))
            self.call("add_client", protocol="vnc", fdname=name)
        return near

    def close(self) -> None:
        """Ends the connection, even if the emulator has gone."""
        with self._lock:
            # It raises whatever broke the connection.
            with suppress(QMPError, EOFError, OSError):
                self._loop.run_until_complete(self._client.disconnect())
            self._loop.close()

    async def _execute(
        self, command: str, arguments: dict[str, object], passed: socket.socket | None = None
    ) -> object:
        self._client.events.clear()  # Nobody reads them.
        if passed:
            self._client.send_fd_scm(passed.fileno())
        return await self._client.execute(command, arguments)

    def _wait(self, what: str, work: Coroutine[Any, Any, object]) -> object:
        with self._lock:
            if self._loop.is_closed():
                work.close()
                raise BoardError(f"the emulator ended before it answered {what}")
            task = self._loop.create_task(asyncio.wait_for(work, REPLY_SECONDS))
            try:
                return self._loop.run_until_complete(task)
            except ExecuteError as error:
                raise BoardError(f"the emulator refused {what}: {error}") from None
            except TimeoutError:
                raise BoardError(f"the emulator did not answer {what}") from None
            except (QMPError, OSError):
                raise BoardError(f"the emulator ended before it answered {what}") from None
            finally:
                # A signal leaves it pending, and it must unwind before the connection is closed.
                if task.cancel():
                    self._loop.run_until_complete(asyncio.gather(task, return_exceptions=True))
