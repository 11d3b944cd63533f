"""The image that each group of devices should run. U-Boot, and not the service, judges it."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO

from rushmore import abi, files, fit, signature
from rushmore.errors import RushmoreError, about
from rushmore.keyring import Role
from rushmore.service import audit, fields, grants
from rushmore.service.database import Database, Transaction
from rushmore.service.errors import Refused
from rushmore.service.fields import Json
from rushmore.service.folder import ServiceFolder

# The highest version that any group of the device with this name should run.
WANTED = (
    "SELECT max(version) FROM updates JOIN members ON members.name = updates.name"
    " WHERE device = devices.name"
)


def path_of(folder: ServiceFolder, digest: str) -> Path:
    """The file of the image with that SHA-256."""
    path = folder.images_path / f"{digest}.fit"
    if not re.fullmatch(r"[0-9a-f]{64}", digest) or not path.exists():
        raise Refused("the service has no such image", HTTPStatus.NOT_FOUND)
    return path


@contextmanager
def receiving(folder: ServiceFolder) -> Iterator[BinaryIO]:
    """A file for an image that is on its way. It is removed, unless `publish` has taken it."""
    folder.images_path.mkdir(0o700, exist_ok=True)
    path = folder.images_path / f"{os.urandom(8).hex()}.part"
    try:
        with path.open("x+b") as file:
            yield file
    finally:
        path.unlink(missing_ok=True)


def publish(folder: ServiceFolder, database: Database, group: str, file: BinaryIO) -> Json:
    """Offers the image in such a file to a group, in place of an older one."""
    name, size = fields.label({"name": group}, "group"), file.tell()
    folder.deployment.signer(Role.SERVICE)
    files.sync(file)
    file.seek(0)
    with about("the image"):
        version = fit.version_of(file.read(abi.CARD_SECTOR), size)
    with Path(file.name).open("rb") as whole:
        digest = hashlib.file_digest(whole, "sha256").digest()
    with database.transaction() as db:
        grants.check_holder(db, grants.GROUP + name)
        old = db.execute("SELECT * FROM updates WHERE name = ?", (name,)).fetchone()
        if version <= (old["version"] if old and old["hash"] != digest else 0):
            raise Refused(
                f"the image's version, {version}, is no higher than {name}'s last; make it again"
                " with a higher IMAGE_VERSION",
                HTTPStatus.CONFLICT,
            )
        Path(file.name).rename(folder.images_path / f"{digest.hex()}.fit")
        files.sync_folder(folder.images_path)
        db.put("updates", "name", name=name, version=version, size=size, hash=digest)
        audit.record(db, "offered", group=name, version=version, image=digest.hex())
        [members] = db.execute("SELECT count(*) AS n FROM members WHERE name = ?", (name,))
    _sweep(folder, database)
    return {"version": version, "image": digest.hex(), "devices": members["n"]}


def withdraw(folder: ServiceFolder, database: Database, given: Json) -> Json:
    """A device that has the image keeps it."""
    name = fields.label(given, "group")
    with database.transaction() as db:
        gone = db.execute("DELETE FROM updates WHERE name = ? RETURNING version", (name,))
        if not gone:
            raise RushmoreError(f"no image is offered to {name}")
        audit.record(db, "offer-withdrawn", group=name, version=gone[0]["version"])
    _sweep(folder, database)
    return {"version": gone[0]["version"]}


def offer(db: Transaction, folder: ServiceFolder, key: bytes, report: abi.Report) -> bytes:
    """The newest image of the device's groups, if that is newer than the one that it runs."""
    found = db.execute(
        "SELECT updates.* FROM updates JOIN members ON members.name = updates.name"
        " JOIN devices ON device = devices.name WHERE key = ? AND version > ?"
        " AND key NOT IN (SELECT key FROM revoked_devices) ORDER BY version DESC",
        (key, report.image_version),
    ).fetchone()
    if not found or not (signer := folder.signer()):
        return b""
    said = abi.Offer(
        magic=abi.OFFER_MAGIC,
        version=abi.TRUST_VERSION,
        nonce=report.nonce,
        image_hash=found["hash"],
        image_version=found["version"],
        size=found["size"],
    )
    return signature.append(said.pack_before("signature"), signer)


def _sweep(folder: ServiceFolder, database: Database) -> None:
    """As a writer, since a file gets its name and its row in one transaction."""
    with database.transaction() as db:
        used = {row["hash"].hex() for row in db.execute("SELECT hash FROM updates")}
        for path in folder.images_path.glob("*.fit"):
            if path.stem not in used:
                path.unlink()
