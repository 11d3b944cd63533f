"""QEMU's machine protocol."""

import json
import socket
import threading
from typing import Any

from ..common.errors import BoardError

REPLY_SECONDS = 120


class Qmp:
    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(REPLY_SECONDS)
        self._connection = connection
        self._replies = connection.makefile("rb")
        self._lock = threading.Lock()

    def call(self, command: str, **arguments: object) -> Any:
        return self._exchange(command, arguments, [])

    def connect_vnc(self) -> socket.socket:
        """A connection to the VNC server, which listens on no address."""
        near, far = socket.socketpair()
        name = f"vnc{far.fileno()}"
        with far:
            self._exchange("getfd", {"fdname": name}, [far.fileno()])
            self.call("add_client", protocol="vnc", fdname=name)
        return near

    def _exchange(self, command: str, arguments: dict[str, object], descriptors: list[int]) -> Any:
        request = json.dumps({"execute": command, "arguments": arguments}).encode()
        try:
            with self._lock:
                socket.send_fds(self._connection, [request], descriptors)
                for reply in map(json.loads, self._replies):
                    if "error" in reply:
                        raise BoardError(
                            f"the emulator refused {command}: {reply['error']['desc']}"
                        )
                    if "return" in reply:
                        return reply["return"]
        except OSError as error:
            raise BoardError(f"the emulator did not answer {command}: {error}") from None
        raise BoardError(f"the emulator ended before it answered {command}")

    def close(self) -> None:
        self._replies.close()
        self._connection.close()
