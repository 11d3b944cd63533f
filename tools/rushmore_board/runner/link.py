"""The host's side of board/rootfs/link.h."""

import os
from collections.abc import Iterator

from ..common.errors import BoardError
from ..common.headers import LINK_MAX_PAYLOAD, LinkHeader, LinkType


def start(job: int, command: str) -> bytes:
    """The message that starts a shell command as that job."""
    return _encode(LinkType.START, job, os.fsencode(command))


def signal(job: int, number: int) -> bytes:
    """The message that sends a signal to a job's process group."""
    return _encode(LinkType.SIGNAL, job, number.to_bytes(4, "little"))


def _encode(kind: LinkType, job: int, payload: bytes) -> bytes:
    if len(payload) > LINK_MAX_PAYLOAD:
        raise BoardError(f"a command is at most {LINK_MAX_PAYLOAD} bytes; put it in a script")
    return LinkHeader(type=kind, size=len(payload), job=job).pack() + payload


class Decoder:
    """Cuts the agent's stream of bytes into messages."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def feed(self, data: bytes) -> Iterator[tuple[LinkType, int, bytes]]:
        """Takes more bytes, and yields the type, job and payload of each whole message."""
        self._pending += data
        while len(self._pending) >= LinkHeader.SIZE:
            header = LinkHeader.unpack(self._pending)
            if not LinkType.READY <= header.type <= LinkType.EXITED:
                raise BoardError("something other than the agent wrote to /dev/ttymxc2")
            end = LinkHeader.SIZE + header.size
            if len(self._pending) < end:
                return
            payload = bytes(self._pending[LinkHeader.SIZE : end])
            del self._pending[:end]
            yield LinkType(header.type), header.job, payload
