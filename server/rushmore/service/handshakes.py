"""Handshakes that wait for their evidence. Anyone can start one, so they are few and brief."""

from typing import NamedTuple

from rushmore.service.database import Database
from rushmore.service.errors import Refused
from rushmore.service.folder import ServiceFolder
from rushmore.service.noise import SAVED_SIZE, Responder
from rushmore.service.transient import transient

MAX_PENDING = 10_000
LIFETIME_SECONDS = 120


class Pending(NamedTuple):
    """A handshake that has been answered, and the item that it asks for."""

    noise: Responder
    item: str


class Handshakes:
    """The pending handshakes, each named by the service's ephemeral key."""

    def __init__(self, folder: ServiceFolder, database: Database) -> None:
        self._pending = transient(folder, database, "handshake", MAX_PENDING)

    def add(self, name: bytes, pending: Pending) -> None:
        """Keeps it for any worker."""
        self._pending.add(name, pending.noise.save() + pending.item.encode(), LIFETIME_SECONDS)

    def take(self, name: bytes) -> Pending:
        """Removes and returns one, so that it is used only once."""
        if not (saved := self._pending.take(name)):
            raise Refused("the handshake is unknown, already used or too old; fetch again")
        return Pending(Responder.resume(saved), saved[SAVED_SIZE:].decode())
