"""Handshakes that wait for their evidence. Anyone can start one, so they are few and brief."""

import threading
import time
from collections import OrderedDict
from typing import NamedTuple

from rushmore.service.errors import Refused
from rushmore.service.noise import Responder

MAX_PENDING = 10_000
LIFETIME_SECONDS = 120


class Pending(NamedTuple):
    """A handshake that has been answered, and the item that it asks for."""

    noise: Responder
    item: str


class Handshakes:
    """The pending handshakes, each named by the service's ephemeral key."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pending: OrderedDict[bytes, tuple[float, Pending]] = OrderedDict()

    def add(self, name: bytes, pending: Pending) -> None:
        """When full it drops the oldest, so that a past flood locks nobody out."""
        with self._lock:
            self._drop_expired()
            if len(self._pending) >= MAX_PENDING:
                self._pending.popitem(last=False)
            self._pending[name] = (time.monotonic() + LIFETIME_SECONDS, pending)

    def take(self, name: bytes) -> Pending:
        """Removes and returns one, so that it is used only once."""
        with self._lock:
            self._drop_expired()
            if name not in self._pending:
                raise Refused("the handshake is unknown, already used or too old; fetch again")
            return self._pending.pop(name)[1]

    def _drop_expired(self) -> None:
        now = time.monotonic()
        while self._pending and next(iter(self._pending.values()))[0] <= now:
            self._pending.popitem(last=False)
