"""BMP, WebP, AVIF, GIF and animated PNG, whose frames Pillow decodes and composes."""

import re
from dataclasses import replace
from functools import partial
from typing import BinaryIO

import numpy as np
from PIL import Image, UnidentifiedImageError

from rushmore.content.header import MAX_FRAMES
from rushmore.errors import RushmoreError
from rushmore.sources.picture import orientation
from rushmore.sources.picture.page import Notes, Page, Raster
from rushmore.sources.source import Kind, check_size

# check_size() takes the place of Pillow's limit, which is below a phone's largest photographs.
Image.MAX_IMAGE_PIXELS = None


def open_image(file: BinaryIO, *formats: str) -> Image.Image:
    """Reads the header, and refuses a size that is too large to decode."""
    try:
        image = Image.open(file, formats=formats)
    except UnidentifiedImageError:
        raise RushmoreError("has a damaged or unsupported header; export it again") from None
    check_size(*image.size)
    return image


def pages(file: BinaryIO, notes: Notes) -> list[Page]:
    """The frames of a BMP, WebP, AVIF or GIF file."""
    image = open_image(file, "BMP", "WEBP", "AVIF", "GIF")
    turn = orientation.from_exif(image.info.get("exif"), image.info.get("xmp"), notes)
    lossy = image.format == "AVIF" or (image.format == "WEBP" and _has_lossy_chunk(file))
    found = frames(image, turn, image.info.get("icc_profile"))
    return [replace(page, lossy=lossy) for page in found]


def _has_lossy_chunk(webp: BinaryIO) -> bool:
    webp.seek(0)
    return re.search(rb"VP8 .{7}\x9d\x01\x2a", webp.read(), re.DOTALL) is not None


def frames(image: Image.Image, turn: int, profile: bytes | None) -> list[Page]:
    """The frames of an open image, which all have this orientation and profile."""
    count = getattr(image, "n_frames", 1)
    if count > MAX_FRAMES:
        raise RushmoreError(f"claims {count:,} frames, and the limit is {MAX_FRAMES:,}; shorten it")
    # An APNG's default image is not a frame.
    first = 1 if image.info.get("default_image") and count > 1 else 0
    kind = _kind(image)
    return [
        Page(kind, *image.size, partial(_decode, image, image.size, number, kind, profile), turn)
        for number in range(first, count)
    ]


def _kind(image: Image.Image) -> Kind:
    if image.mode.startswith("I"):
        return Kind.MEASURED
    # A later frame of a grey GIF may bring a palette of its own.
    plain = not image.has_transparency_data and image.format != "GIF"
    return Kind.GREY if image.mode in ("1", "L") and plain else Kind.COLOUR


def _decode(
    image: Image.Image, size: tuple[int, int], number: int, kind: Kind, profile: bytes | None
) -> Raster:
    image.seek(number)
    if image.size != size:
        raise RushmoreError(f"is damaged: frame {number} lies outside the picture; export it again")
    alpha = None
    if kind is Kind.MEASURED:
        samples = np.asarray(image)
        if (clear := image.info.get("transparency")) is not None:
            alpha = np.where(samples == clear, 0, 255).astype(np.uint8)
    else:
        grey = image.mode in ("1", "L", "LA")
        if image.has_transparency_data:
            rgba = np.asarray(image.convert("RGBA"))
            samples, alpha = rgba[..., : 1 if grey else 3], rgba[..., 3]
        else:
            samples = np.asarray(image.convert("L" if grey else "RGB"))
    return Raster(np.atleast_3d(samples), alpha, profile, _duration_us(image))


def _duration_us(image: Image.Image) -> int | None:
    """As in browsers, 10 ms or less in a GIF means that its maker gave no time."""
    milliseconds = image.info.get("duration") or 0
    return (
        round(milliseconds * 1000) if milliseconds > (10 if image.format == "GIF" else 0) else None
    )
