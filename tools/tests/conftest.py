"""The build tool's tests use a cache, logs and a lock of their own."""

from pathlib import Path

import pytest

from rushmore_board import paths


@pytest.fixture(autouse=True)
def private_cache(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("RUSHMORE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(paths, "LOGS", tmp_path / "logs")
    for name in ("RUSHMORE_BUILD_LOCK", "SOURCE_MIRROR"):
        monkeypatch.delenv(name, raising=False)
