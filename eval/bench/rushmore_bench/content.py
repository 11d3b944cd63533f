"""The sealed pictures that the benchmark shows: noise, or the user's file."""

from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image

from rushmore import api, sealing
from rushmore.api import Cipher, Format
from rushmore.cli.quiet import quiet_decoders
from rushmore.content.file import Recipient
from rushmore.render.layout import PANEL
from rushmore.render.rendering import Options
from rushmore_board import paths

APP = "bench-display"

Size: TypeAlias = tuple[int, int]


class Content:
    """Seals the run's pictures, in one folder."""

    def __init__(self, folder: Path, source: Path | None) -> None:
        """Refuses a file that cannot be sealed, before anything is built or booted."""
        self.source = source
        self._folder = folder
        self._picture = None
        if source:
            with quiet_decoders():
                sealing.preview(source, folder / "input.png", Options(fit=PANEL))
            self._picture = Image.open(folder / "input.png").convert("RGB")

    def sealed(
        self,
        size: Size,
        form: Format = Format.RGB565,
        cipher: Cipher = Cipher.CHACHA20_POLY1305,
        frames: int = 2,
    ) -> Path:
        """A looping animation. Its key is beside it, in NAME.key."""
        path = self._folder / f"{size[0]}x{size[1]}x{frames}-{form}-{cipher}.rsm"
        if not path.exists():
            shape = (size[1], size[0], 3)
            if self._picture:
                first = np.asarray(self._picture.resize(size))
            else:
                first = np.random.default_rng(1).integers(0, 256, shape, np.uint8)
            scrolled = [np.roll(first, frame, axis=1) for frame in range(frames)]
            key = api.seal_array(scrolled, path, _recipient(), format=form, cipher=cipher)
            path.with_suffix(".key").write_bytes(key)
        return path

    def as_sealed_by_user(self, source: Path) -> tuple[Path, sealing.Outcome]:
        """Its first frame, as `rushmore seal --fit` would have it."""
        path = self._folder / "input.rsm"
        with quiet_decoders():
            return path, sealing.seal_file(source, path, _recipient(), Options(fit=PANEL, frame=0))


def _recipient() -> Recipient:
    return api.recipient(api.Deployment(paths.DEFAULT_DEPLOYMENT), app=APP)
