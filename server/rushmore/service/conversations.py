"""Links that stay open after their grant, for one message from the app and its reply.

They are kept only in memory, since their keys would open a recorded grant.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus

from rushmore import abi, signature
from rushmore.service.errors import Refused
from rushmore.service.noise import Responder

MAX_OPEN = 10_000
LONGEST_SECONDS = 3600
# So that a late answer can still be told, over the link, that it is late.
_GRACE_SECONDS = 60

Answer = Callable[[abi.Statement], bytes]


@dataclass
class _Conversation:
    noise: Responder
    device: bytes
    claims: bytes
    answer: Answer
    ends: float
    lock: threading.Lock = field(default_factory=threading.Lock)
    heard: tuple[bytes, bytes] | None = None


class Conversations:
    """The open links, each named by its grant."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: dict[bytes, _Conversation] = {}

    def add(self, noise: Responder, device: bytes, claims: bytes, answer: Answer, ttl: int) -> None:
        """It drops the oldest while those have ended, or it is full."""
        now = time.monotonic()
        ends = now + min(ttl, LONGEST_SECONDS) + _GRACE_SECONDS
        with self._lock:
            while self._open:
                oldest, first = next(iter(self._open.items()))
                if first.ends > now and len(self._open) < MAX_OPEN:
                    break
                del self._open[oldest]
            self._open[noise.hash] = _Conversation(noise, device, claims, answer, ends)

    def hear(self, body: bytes) -> bytes:
        """Returns the sealed reply. The same message again gets the same, and counts once."""
        grant, sealed = body[: abi.DIGEST_SIZE], body[abi.DIGEST_SIZE :]
        with self._lock:
            found = self._open.get(grant)
        if not found or found.ends <= time.monotonic():
            raise Refused("the service is not waiting for that; fetch again", HTTPStatus.GONE)
        with found.lock:
            plain = found.noise.decrypt_message(sealed)
            if not found.heard:
                reply = found.answer(_statement(found, plain)).ljust(abi.MESSAGE_SIZE, b"\0")
                found.heard = (sealed, found.noise.encrypt(reply))
            if found.heard[0] != sealed:
                raise Refused("this link has had its message", HTTPStatus.GONE)
            return found.heard[1]


def _statement(conversation: _Conversation, plain: bytes) -> abi.Statement:
    statement = abi.Statement(
        magic=abi.STATEMENT_MAGIC,
        version=abi.STATEMENT_VERSION,
        grant=conversation.noise.hash,
        device=conversation.device,
        claims=conversation.claims,
        message=plain[: abi.MESSAGE_SIZE],
        signature=plain[abi.MESSAGE_SIZE :],
    )
    if not signature.is_valid(statement.pack(), abi.Claims.unpack(statement.claims).receipt_key):
        raise Refused("the message is not signed by the device that got this grant")
    return statement
