"""What makes one emulated board the same device in each run: its secret, card and flash."""

import secrets
from pathlib import Path

from .. import paths
from ..bootfiles import card
from ..bootfiles import flash as spi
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
    path.touch(0o600)
    is_new = path.stat().st_size == 0
    card.enlarge(path)
    if is_new:
        card.add_store(path)
    return path


def flash(path: Path) -> Path:
    """Made on first use. The runner loads U-Boot itself, so that half stays blank."""
    if not path.exists():
        files.write_if_changed(path, spi.image(b""), 0o600)
    if path.stat().st_size != spi.SIZE:
        raise BoardError(
            f"{path} is damaged; restore it, or remove it to erase the device's floors"
        )
    return path


def flashed_card(folder: Path, image: Path) -> Path:
    """A second card, so that booting an image never overwrites the first."""
    path = folder / "image.img"
    folder.mkdir(parents=True, exist_ok=True)
    card.flash(image, path)
    return path
