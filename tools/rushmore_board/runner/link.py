"""The host's side of board/rootfs/link.h."""

import enum
import os
import struct
from collections.abc import Iterator

from ..common.errors import BoardError

HEADER = struct.Struct("<HHI")
MAX_PAYLOAD = 0xFFFF


class Type(enum.IntEnum):
    START = 1
    SIGNAL = 2
    READY = 3
    STARTED = 4
    STDOUT = 5
    STDERR = 6
    EXITED = 7


def start(job: int, command: str) -> bytes:
    return _encode(Type.START, job, os.fsencode(command))


def signal(job: int, number: int) -> bytes:
    return _encode(Type.SIGNAL, job, number.to_bytes(4, "little"))


def _encode(kind: Type, job: int, payload: bytes) -> bytes:
    if len(payload) > MAX_PAYLOAD:
        raise BoardError(f"a command is at most {MAX_PAYLOAD} bytes; put it in a script")
    return HEADER.pack(kind, len(payload), job) + payload


class Decoder:
    def __init__(self) -> None:
        self._pending = bytearray()

    def feed(self, data: bytes) -> Iterator[tuple[Type, int, bytes]]:
        self._pending += data
        while len(self._pending) >= HEADER.size:
            kind, size, job = HEADER.unpack_from(self._pending)
            if not Type.READY <= kind <= Type.EXITED:
                raise BoardError("something other than the agent wrote to /dev/ttymxc2")
            end = HEADER.size + size
            if len(self._pending) < end:
                return
            payload = bytes(self._pending[HEADER.size : end])
            del self._pending[:end]
            yield Type(kind), job, payload
