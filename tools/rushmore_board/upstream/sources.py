"""Fetches and unpacks the Debian packages of board/sources.lock."""

import os
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .. import paths
from ..common import files
from ..common.errors import BuildError
from ..common.steps import output_of, say
from . import apt

LOCK_FILE = paths.ROOT / "board/sources.lock"


@dataclass(frozen=True)
class Source:
    """One entry of board/sources.lock."""

    name: str
    suite: str
    series: str
    path: str
    sha256: str
    package: str = ""
    """Debian's name for it, where that is not `name`."""

    @property
    def file_name(self) -> str:
        """The name of its file in Debian's pool."""
        return Path(self.path).name


def locked(name: str) -> Source:
    """The entry of that name."""
    entries = tomllib.loads(LOCK_FILE.read_text())
    if name not in entries:
        raise BuildError(f"{name} is not in {LOCK_FILE}; add it there")
    return Source(name, **entries[name])


def fetch(name: str) -> Path:
    """The package's file: an armhf .deb, or a tarball of a source package."""
    source = locked(name)
    folder = paths.cache() / "downloads" / f"{name}-{source.sha256[:12]}"
    if not folder.exists():
        with files.locked(folder.with_name(f".{name}.lock")):
            if not folder.exists():
                with files.staged(folder) as staging:
                    _obtain(source, staging)
    return next(folder.iterdir())


def unpacked(name: str) -> Path:
    """A folder, not to be changed, with the package's contents."""
    archive = fetch(name)
    folder = paths.cache() / "unpacked" / identity(archive)
    with files.locked(folder.with_name(f".{name}.lock")):
        if not folder.exists():
            with files.staged(folder) as staging:
                unpack(archive, staging)
    return folder


def identity(archive: Path) -> str:
    """Names a fetched file. Its own name counts, since it may stand in for the locked one."""
    return f"{archive.parent.name}-{files.digest({archive.name: b''})[:6]}"


def unpack(archive: Path, folder: Path) -> None:
    """Unpacks a .deb, or a tarball without its top folder."""
    if archive.suffix == ".deb":
        output_of("dpkg-deb", "--extract", archive, folder)
    else:
        output_of("tar", "-xf", archive, "-C", folder, "--strip-components=1", "--no-same-owner")


def _obtain(source: Source, folder: Path) -> None:
    say(f"Fetching {source.file_name}")
    failures = []
    for attempt in (_from_archive, _from_source_mirror, _current_version):
        try:
            attempt(source, folder)
            return
        except BuildError as failure:
            failures.append(f"  {failure}")
            for partial in folder.iterdir():
                partial.unlink()
    advice = "Check the network, or put that file in a folder and name it in SOURCE_MIRROR."
    raise BuildError("\n".join([f"cannot get {source.file_name}:", *failures, advice]))


def _from_archive(source: Source, folder: Path) -> None:
    uri = f"{apt.mirror(source.suite)}/{source.path}"
    apt.download(uri, source.sha256, folder / source.file_name)


def _from_source_mirror(source: Source, folder: Path) -> None:
    if not (mirror := os.environ.get("SOURCE_MIRROR")):
        raise BuildError("SOURCE_MIRROR is not set")
    copy = Path(mirror) / source.file_name
    if not copy.is_file():
        raise BuildError(f"there is no {copy}")
    if files.sha256(copy) != source.sha256:
        raise BuildError(f"{copy} does not have the locked checksum")
    shutil.copyfile(copy, folder / source.file_name)


def _current_version(source: Source, folder: Path) -> None:
    package = source.package or source.name
    uri, sha256 = apt.current(package, source.suite, like=source.file_name)
    file_name = uri.rpartition("/")[2]
    if not file_name.startswith(f"{package}_{source.series}"):
        raise BuildError(f"{source.suite} now has {file_name}, outside the series {source.series}")
    apt.download(uri, sha256, folder / file_name)
    say(f"warning: {source.file_name} is gone; using {file_name}, which is untested")
