"""Links that stay open after their grant, for one message from the app and its reply.

A link has one turn. Only the worker that takes it encrypts a reply, so no nonce is used twice.
"""

import json
import time
from collections.abc import Callable
from http import HTTPStatus
from typing import NamedTuple

from rushmore import abi, signature
from rushmore.service.database import Database
from rushmore.service.errors import Refused
from rushmore.service.folder import ServiceFolder
from rushmore.service.noise import SAVED_SIZE, Responder
from rushmore.service.transient import transient

MAX_OPEN = 10_000
LONGEST_SECONDS = 3600
# So that a late answer can still be told, over the link, that it is late.
_GRACE_SECONDS = 60
_WAIT_SECONDS, _POLL_SECONDS = 10, 0.02
_LINK, _TURN, _REPLY = b"link", b"turn", b"reply"


class Topic(NamedTuple):
    """What was released on a link, and to whom. The key and the claims are in hex."""

    item: str
    device: str
    ttl: int
    key: str
    claims: str


Answer = Callable[[Topic, abi.Statement], bytes]


class Conversations:
    """The open links, each named by its grant."""

    def __init__(self, folder: ServiceFolder, database: Database, answer: Answer) -> None:
        # Each has its link, and then its turn or its reply.
        self._open = transient(folder, database, "link", 2 * MAX_OPEN)
        self._answer = answer

    def add(self, noise: Responder, topic: Topic) -> None:
        """Call it once the grant has been encrypted."""
        seconds = min(topic.ttl, LONGEST_SECONDS) + _GRACE_SECONDS
        self._open.add(_LINK + noise.hash, noise.save() + json.dumps(topic).encode(), seconds)
        self._open.add(_TURN + noise.hash, _TURN, seconds)

    def hear(self, body: bytes) -> bytes:
        """Returns the sealed reply. The same message again gets the same, and counts once."""
        grant, sealed = body[: abi.DIGEST_SIZE], body[abi.DIGEST_SIZE :]
        until = time.monotonic() + _WAIT_SECONDS
        while time.monotonic() < until and (saved := self._open.get(_LINK + grant)):
            noise, topic = Responder.resume(saved), Topic(*json.loads(saved[SAVED_SIZE:]))
            plain = noise.decrypt_message(sealed)
            if heard := self._open.get(_REPLY + grant):
                if not heard.startswith(sealed):
                    raise Refused("this link has had its message", HTTPStatus.GONE)
                return heard.removeprefix(sealed)
            said = _statement(grant, topic, plain)
            if self._open.take(_TURN + grant):
                return self._reply(noise, topic, said, sealed)
            time.sleep(_POLL_SECONDS)
        raise Refused("the service is not waiting for that; fetch again", HTTPStatus.GONE)

    def _reply(self, noise: Responder, topic: Topic, said: abi.Statement, sealed: bytes) -> bytes:
        seconds = min(topic.ttl, LONGEST_SECONDS) + _GRACE_SECONDS
        try:
            plain = self._answer(topic, said)
        except BaseException:
            self._open.add(_TURN + said.grant, _TURN, seconds)
            raise
        reply = noise.encrypt(plain.ljust(abi.MESSAGE_SIZE, b"\0"))
        self._open.add(_REPLY + said.grant, sealed + reply, seconds)
        return reply


def _statement(grant: bytes, topic: Topic, plain: bytes) -> abi.Statement:
    statement = abi.Statement(
        magic=abi.STATEMENT_MAGIC,
        version=abi.STATEMENT_VERSION,
        grant=grant,
        device=bytes.fromhex(topic.key),
        claims=bytes.fromhex(topic.claims),
        message=plain[: abi.MESSAGE_SIZE],
        signature=plain[abi.MESSAGE_SIZE :],
    )
    if not signature.is_valid(statement.pack(), abi.Claims.unpack(statement.claims).receipt_key):
        raise Refused("the message is not signed by the device that got this grant")
    return statement
