"""Signs the head of the audit log, and keeps the latest checkpoint outside the database."""

import fcntl

from nacl.signing import SigningKey

from rushmore import files, keyfile
from rushmore.errors import about
from rushmore.files import locked
from rushmore.service import audit, chain
from rushmore.service.chain import Checkpoint
from rushmore.service.database import Database
from rushmore.service.folder import ServiceFolder


def latest(folder: ServiceFolder) -> Checkpoint | None:
    """The last that was signed, if any was."""
    if not folder.checkpoint_path.exists():
        return None
    with about(folder.checkpoint_path):
        return Checkpoint.parse(folder.checkpoint_path.read_bytes())


def advance(folder: ServiceFolder, database: Database) -> Checkpoint | None:
    """Signs only a log that continues the one last signed. None if there is nothing new."""
    with locked(folder.audit_key_path, fcntl.LOCK_EX):
        last = latest(folder)
        start = (last.number, last.hash) if last else (0, chain.START)
        end = chain.follow(audit.entries(database, start[0]), *start)
        if end == start:
            return None
        key = SigningKey(keyfile.read_secret(folder.audit_key_path))
        signed = Checkpoint.sign(*end, audit.timestamp(), key)
        with files.replacing(folder.checkpoint_path, 0o600) as file:
            file.write(signed.dump().encode())
        return signed
