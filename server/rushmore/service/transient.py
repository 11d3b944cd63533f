"""Secrets that last minutes or hours: handshakes, open links and the console's sessions.

One process keeps them in memory. Workers share them, encrypted, in a table that is not logged.
"""

import hmac
import threading
import time
from abc import ABC, abstractmethod
from collections import OrderedDict
from hashlib import sha256

from rushmore.service.database import Database, Rows
from rushmore.service.folder import ServiceFolder
from rushmore.service.vault import Vault

_ADDS_BETWEEN_TRIMS = 500


class Transient(ABC):
    """Named values that expire. When full it drops the oldest, so a past flood locks nobody out."""

    @abstractmethod
    def add(self, name: bytes, value: bytes, seconds: float) -> None:
        """The name must be a new one."""

    @abstractmethod
    def get(self, name: bytes) -> bytes | None:
        """The value, while it lasts."""

    @abstractmethod
    def take(self, name: bytes) -> bytes | None:
        """Also removes it. Of several callers, on any workers, one gets it."""


def transient(folder: ServiceFolder, database: Database, kind: str, most: int) -> Transient:
    """The one that suits the database."""
    return _Shared(folder, database, kind, most) if database.is_shared else _InMemory(most)


def purge(database: Database) -> None:
    """Removes what has expired from the table."""
    if database.is_shared:
        database.at_once("DELETE FROM transient WHERE ends <= ?", (time.time(),))


class _InMemory(Transient):
    def __init__(self, most: int) -> None:
        self._most = most
        self._lock = threading.Lock()
        self._values: OrderedDict[bytes, tuple[float, bytes]] = OrderedDict()

    def add(self, name: bytes, value: bytes, seconds: float) -> None:
        now = time.monotonic()
        with self._lock:
            while self._values and (
                len(self._values) >= self._most or next(iter(self._values.values()))[0] <= now
            ):
                self._values.popitem(last=False)
            self._values[name] = (now + seconds, value)

    def get(self, name: bytes) -> bytes | None:
        return self._live(self._values.get(name))

    def take(self, name: bytes) -> bytes | None:
        with self._lock:
            return self._live(self._values.pop(name, None))

    @staticmethod
    def _live(found: tuple[float, bytes] | None) -> bytes | None:
        return found[1] if found and found[0] > time.monotonic() else None


class _Shared(Transient):
    """A row's name is a digest, since a session's is itself the secret."""

    def __init__(self, folder: ServiceFolder, database: Database, kind: str, most: int) -> None:
        key = hmac.digest(folder.store_key(), b"rushmore transient state", "sha256")
        self._vault = Vault(key, folder.store_key_path.name)
        self._database, self._kind, self._most = database, kind, most
        self._added = 0

    def add(self, name: bytes, value: bytes, seconds: float) -> None:
        ends = float(int(time.time() + seconds))
        sealed = self._vault.encrypt(value, self._kind, name.hex(), str(ends))
        row = (self._kind, self._row_name(name), sealed, ends)
        self._database.at_once("INSERT INTO transient VALUES (?, ?, ?, ?)", row)
        self._added += 1
        if not self._added % _ADDS_BETWEEN_TRIMS:
            self._database.at_once(
                "DELETE FROM transient WHERE name IN (SELECT name FROM transient WHERE kind = ?"
                " ORDER BY ends DESC OFFSET ?)",
                (self._kind, self._most),
            )

    def get(self, name: bytes) -> bytes | None:
        query = "SELECT value, ends FROM transient WHERE name = ?"
        return self._opened(name, self._database.at_once(query, (self._row_name(name),)))

    def take(self, name: bytes) -> bytes | None:
        query = "DELETE FROM transient WHERE name = ? RETURNING value, ends"
        return self._opened(name, self._database.at_once(query, (self._row_name(name),)))

    def _row_name(self, name: bytes) -> bytes:
        return sha256(self._kind.encode() + b"\0" + name).digest()

    def _opened(self, name: bytes, rows: Rows) -> bytes | None:
        if not (row := rows.fetchone()) or row["ends"] <= time.time():
            return None
        return self._vault.decrypt(row["value"], self._kind, name.hex(), str(row["ends"]))
