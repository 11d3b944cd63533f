"""A backup is a folder with the service's keys, its items, and its rows in a SQLite file."""

import fcntl
import hashlib
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rushmore import files
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.files import locked
from rushmore.service import checkpoints, location
from rushmore.service.core import ContentService
from rushmore.service.folder import ServiceFolder
from rushmore.service.installed import EXTENSIONS

SUMS = "SHA256SUMS"
_TRUST = ("signer.pub", "ca.crt", "revocations.rmr", "keys.rmk", "service.key")
_KEPT = ("*.key", "link.rmsv", "admin.token", "tls.pem")
_FILES = "SELECT file FROM items UNION ALL SELECT file FROM instances"


def back_up(deployment: Deployment, output: Path) -> int:
    """Copies the service as it was at one moment, running or not. Returns the number of items."""
    if not ServiceFolder(deployment).has_database:
        raise RushmoreError(f"{deployment.folder} has no service to back up")
    with _staged(output) as draft, closing(ContentService(deployment)) as service:
        folder, copy = service.folder, ServiceFolder(Deployment(draft))
        copy.items_path.mkdir(0o700, parents=True)
        _copy_keys(folder, copy)
        # Read before the rows, so that it signs none that the backup lacks.
        if signed := checkpoints.latest(folder):
            files.create(copy.checkpoint_path, signed.dump().encode(), 0o600)
        # No file is destroyed while this is held.
        with locked(folder.items_path, fcntl.LOCK_EX), location.opened(copy, EXTENSIONS) as target:
            with service.database.reading() as rows:
                location.copy(rows, target)
            for row in target.at_once(_FILES):
                _copy(folder.items_path / row["file"], copy.items_path)
            # Images can be made again, and are left out.
            target.at_once("DELETE FROM updates RETURNING name")
            [counted] = target.at_once("SELECT count(*) AS items FROM items")
        # A key that was first used during the backup.
        _copy_keys(folder, copy)
        lines = (f"{_digest(path)}  {path.relative_to(draft)}\n" for path in _files_in(draft))
        files.create(draft / SUMS, "".join(lines).encode())
        service.store.shelf.sweep()
    return int(counted["items"])


def restore(backup: Path, deployment: Deployment) -> None:
    """Checks the whole backup, and makes the deployment's service/ from it."""
    source, folder = ServiceFolder(Deployment(backup)), ServiceFolder(deployment)
    if folder.path.exists():
        raise RushmoreError(f"{folder.path} exists; move it away, or restore into another folder")
    names = _checked(backup)
    if (
        deployment.public_path.exists()
        and deployment.public_key() != source.deployment.public_key()
    ):
        raise RushmoreError(f"{backup} is of another deployment than {deployment.folder}")
    deployment.folder.mkdir(parents=True, exist_ok=True)
    # One that is there already may be newer, and no revocation is to be undone.
    for name in set(_TRUST) & names:
        files.create(deployment.folder / name, (backup / name).read_bytes(), 0o600)
    with _staged(folder.path) as draft:
        (draft / "items").mkdir(0o700)
        for path in (backup / name for name in names - set(_TRUST)):
            _copy(path, draft / path.parent.relative_to(source.path))


def _checked(backup: Path) -> set[str]:
    if not (backup / SUMS).is_file():
        raise RushmoreError(f"{backup} is not a whole backup: it has no {SUMS}")
    present = {str(path.relative_to(backup)): path for path in _files_in(backup)}
    lines = (backup / SUMS).read_text(errors="replace").splitlines()
    wanted = {name: digest for digest, _, name in (line.partition("  ") for line in lines)}
    for name in {*wanted, "service/service.db", "service/store.key"}:
        if name not in present or _digest(present[name]) != wanted.get(name):
            raise RushmoreError(f"{backup / name} is missing or damaged; use another backup")
    return set(wanted)


@contextmanager
def _staged(output: Path) -> Iterator[Path]:
    if output.exists():
        raise RushmoreError(f"{output} exists; give another name")
    draft = output.with_name(f".{output.name}.unfinished")
    draft.mkdir(0o700)
    try:
        yield draft
        for folder in (draft, *filter(Path.is_dir, draft.rglob("*"))):
            files.sync_folder(folder)
        draft.rename(output)
        files.sync_folder(output.parent)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _copy_keys(folder: ServiceFolder, copy: ServiceFolder) -> None:
    for path in (path for pattern in _KEPT for path in folder.path.glob(pattern)):
        _copy(path, copy.path)
    for path in filter(Path.exists, (folder.deployment.folder / name for name in _TRUST)):
        _copy(path, copy.deployment.folder)


def _copy(path: Path, folder: Path) -> None:
    with path.open("rb") as source, files.replacing(folder / path.name, 0o600) as file:
        shutil.copyfileobj(source, file)


def _files_in(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.rglob("*")))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
