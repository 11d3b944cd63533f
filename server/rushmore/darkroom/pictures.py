"""Pictures as files, on their way to Darkroom and back."""

import os
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from PIL import Image

from rushmore import files
from rushmore.content.pixels import Pixels
from rushmore.darkroom.item import check_size
from rushmore.errors import RushmoreError, about
from rushmore.sources import open_source
from rushmore.sources.source import Kind, Selection

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".tif": "TIFF", ".tiff": "TIFF"}


def read_picture(path: str | os.PathLike[str], notes: list[str] | None = None) -> Pixels:
    """Upright and in sRGB, as `rushmore seal` reads it. `notes` gets what the user should know."""
    with about(path), ExitStack() as opened:
        source = open_source(Path(path), Selection(), opened)
        check_size(source.width, source.height)
        if source.kind is Kind.MEASURED:
            raise RushmoreError("holds measured values; make a PNG of them with `rushmore preview`")
        if source.count > 1:
            raise RushmoreError(f"has {source.count} frames, and Darkroom takes one; export one")
        [frame] = source.frames(range(1))
    found, pixels = list(source.notes), frame.pixels
    if pixels.ndim == 2:
        pixels = pixels[..., None].repeat(3, axis=2)
    elif pixels.shape[2] == 4:
        if (pixels[..., 3] < 255).any():
            found.append("Darkroom keeps no transparency, so those parts become black.")
        picture = Image.fromarray(pixels)
        black = Image.new("RGBA", picture.size, "black")
        pixels = np.asarray(Image.alpha_composite(black, picture).convert("RGB"))
    if frame.cover:
        pixels = np.where(frame.cover.where[..., None], frame.cover.colours, pixels)
    if notes is not None:
        notes += found
    return pixels


def format_of(path: Path) -> str:
    """By its name, so that a slip is caught before the job."""
    if path.suffix.lower() not in _FORMATS:
        raise RushmoreError(f"{path} must end in {', '.join(_FORMATS)}")
    if not path.absolute().parent.is_dir():
        raise RushmoreError(f"there is no folder {path.parent}; make it first")
    return _FORMATS[path.suffix.lower()]


def write_picture(path: Path, pixels: Pixels) -> None:
    """Whole or not at all."""
    form = format_of(path)
    with files.replacing(path) as file:
        Image.fromarray(pixels).save(file, form, **({"quality": 95} if form == "JPEG" else {}))
