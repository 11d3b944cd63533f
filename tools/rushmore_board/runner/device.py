"""What makes one emulated board the same device from run to run: its secret and its SD card."""

import os
import secrets
from pathlib import Path

from .. import paths
from ..bootfiles import card
from ..common import files
from ..common.errors import BoardError

SECRET_BYTES = 32


def secret(state: Path | None) -> Path:
    """The file that stands in for the key in the chip's fuses, made on first use."""
    folder = Path(state or paths.OUT / "device")
    path = folder / "device.secret"
    if not path.exists():
        with files.locked(folder / ".lock"):
            if not path.exists():
                files.write_if_changed(path, secrets.token_bytes(SECRET_BYTES), 0o600)
    if path.stat().st_size != SECRET_BYTES:
        raise BoardError(f"{path} is damaged; restore it, or remove it to make a new device")
    return path


def sd_card(folder: Path) -> Path:
    """A sparse image, blank on first use but for the label of its store."""
    path = folder / "sd.img"
    folder.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.stat().st_size == 0:
        path.touch(0o600)
        os.truncate(path, card.SIZE)
        card.add_store(path)
    return path


def flashed_card(folder: Path, image: Path) -> Path:
    """A second card, so that booting an image never overwrites the first."""
    path = folder / "image.img"
    folder.mkdir(parents=True, exist_ok=True)
    card.flash(image, path)
    return path
