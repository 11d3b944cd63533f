"""The lock file and its fallbacks, with the real apt against an archive in a folder."""

import hashlib
from pathlib import Path

import pytest

from rushmore_board.common.errors import BuildError
from rushmore_board.upstream import apt, sources

LOCKED = b"the tested release"
POOL = "pool/main/w/widget"


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / POOL).mkdir(parents=True)

    def publish(self, version: str, content: bytes) -> None:
        name = f"widget_{version}.orig.tar.gz"
        (self.folder / POOL / name).write_bytes(content)
        listed = f" {hashlib.sha256(content).hexdigest()} {len(content)}"
        index = (
            f"Package: widget\nBinary: widget\nVersion: {version}-1\nDirectory: {POOL}\n"
            f"Checksums-Sha256:\n{listed} widget_{version}-1.dsc\n{listed} {name}\n"
            f"{listed} widget_{version}-1.debian.tar.xz\n"
        ).encode()
        suite = self.folder / "dists/stable"
        (suite / "main/source").mkdir(parents=True)
        (suite / "main/source/Sources").write_bytes(index)
        (suite / "Release").write_text(
            "Suite: stable\nDate: Sat, 01 Jan 2022 00:00:00 UTC\nComponents: main\n"
            f"SHA256:\n {hashlib.sha256(index).hexdigest()} {len(index)} main/source/Sources\n"
        )


@pytest.fixture
def archive(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Archive:
    lock_file = tmp_path / "sources.lock"
    lock_file.write_text(
        f'[widget]\nsuite = "stable"\nseries = "1."\npath = "{POOL}/widget_1.0.orig.tar.gz"\n'
        f'sha256 = "{hashlib.sha256(LOCKED).hexdigest()}"\n'
    )
    monkeypatch.setattr(sources, "LOCK_FILE", lock_file)
    monkeypatch.setenv("DEBIAN_MIRROR", f"copy:{tmp_path}/debian")
    return Archive(tmp_path / "debian")


@pytest.fixture
def trusted(monkeypatch: pytest.MonkeyPatch) -> None:
    """Only Debian can sign an index, so apt is told to trust this archive without."""
    monkeypatch.setattr(apt, "TRUST", "trusted=yes")


@pytest.fixture
def source_mirror(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setenv("SOURCE_MIRROR", str(tmp_path))
    return tmp_path / "widget_1.0.orig.tar.gz"


def test_the_locked_version_is_fetched_once(archive):
    archive.publish("1.0", LOCKED)
    assert sources.fetch("widget").read_bytes() == LOCKED
    (archive.folder / POOL / "widget_1.0.orig.tar.gz").unlink()
    assert sources.fetch("widget").read_bytes() == LOCKED


def test_the_source_mirror_comes_before_a_newer_version(archive, trusted, source_mirror):
    archive.publish("1.1", b"newer")
    source_mirror.write_bytes(LOCKED)
    assert sources.fetch("widget").read_bytes() == LOCKED


def test_a_newer_version_of_the_series_is_taken_with_a_warning(archive, trusted, capsys):
    archive.publish("1.1", b"newer")
    assert sources.fetch("widget").read_bytes() == b"newer"
    assert "warning: widget_1.0.orig.tar.gz is gone" in capsys.readouterr().err


def test_debians_patches_move_on_as_patches(archive, trusted):
    archive.publish("1.1", b"newer")
    (archive.folder / POOL / "widget_1.1-1.debian.tar.xz").write_bytes(b"newer")
    locked = sources.LOCK_FILE.read_text().replace(".orig.tar.gz", "-1.debian.tar.xz")
    sources.LOCK_FILE.write_text(locked.replace("[widget]", '[patches]\npackage = "widget"'))
    assert sources.fetch("patches").name == "widget_1.1-1.debian.tar.xz"


def test_another_series_is_refused(archive, trusted):
    archive.publish("2.0", b"much newer")
    with pytest.raises(BuildError, match="outside the series"):
        sources.fetch("widget")


def test_an_unsigned_index_is_refused(archive):
    archive.publish("1.1", b"newer")
    with pytest.raises(BuildError, match="not signed"):
        sources.fetch("widget")


def test_a_changed_file_is_refused_wherever_it_is_and_not_kept(archive, source_mirror):
    archive.publish("1.0", b"tampered with")
    source_mirror.write_bytes(b"tampered with")
    with pytest.raises(BuildError, match=r"(?s)Hash Sum mismatch.*locked checksum.*SOURCE_MIRROR"):
        sources.fetch("widget")
    source_mirror.write_bytes(LOCKED)
    assert sources.fetch("widget").read_bytes() == LOCKED


def test_a_package_must_be_locked(archive):
    with pytest.raises(BuildError, match="gadget is not in"):
        sources.fetch("gadget")
