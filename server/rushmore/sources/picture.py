"""PNG, JPEG, TIFF, BMP, WebP and GIF, through Pillow."""

import io
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.TiffImagePlugin import TiffImageFile

from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError
from rushmore.sources.source import Frame, Kind, Source, check_size

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF")
_QUARTER_TURNS = (5, 6, 7, 8)
_TIFF_THUMBNAIL_OR_MASK = 0b101
_TIFF_WHITE_IS_ZERO = 0

# check_size() takes the place of Pillow's limit, which is below a phone's largest photographs.
Image.MAX_IMAGE_PIXELS = None


class _Page(NamedTuple):
    number: int
    kind: Kind
    width: int
    height: int


def open_picture(path: Path, files: ExitStack) -> Source:
    try:
        image = Image.open(files.enter_context(path.open("rb")), formats=_FORMATS)
    except UnidentifiedImageError:
        raise RushmoreError("has a damaged or unsupported header; export it again") from None
    check_size(*image.size)
    pages = _tiff_pages(image) if isinstance(image, TiffImageFile) else _frames(image)
    kind = _common_kind(pages)
    width, height = max(page.width for page in pages), max(page.height for page in pages)

    def read(numbers: range) -> Iterator[Frame]:
        for number in numbers:
            image.seek(pages[number].number)
            check_size(*image.size)
            pixels = _pixels(ImageOps.exif_transpose(image), kind)
            yield Frame(_centred(pixels, width, height), _duration_us(image))

    inverted = kind is Kind.MEASURED and _is_white_at_zero(image)
    return Source(kind, width, height, len(pages), read, aspect=_aspect(image), inverted=inverted)


def _kind(image: Image.Image) -> Kind:
    if image.mode.startswith(("I", "F")):
        return Kind.MEASURED
    # A later frame of a grey GIF may bring a palette of its own.
    plain = not image.has_transparency_data and image.format != "GIF"
    return Kind.GREY if image.mode in ("1", "L") and plain else Kind.COLOUR


def _common_kind(pages: list[_Page]) -> Kind:
    kinds = {page.kind for page in pages}
    if len(kinds) > 1 and Kind.MEASURED in kinds:
        raise RushmoreError("mixes pages of 8 and more bits; save them as separate files")
    return kinds.pop() if len(kinds) == 1 else Kind.COLOUR


def _frames(image: Image.Image) -> list[_Page]:
    # A camera's further images are previews and depth maps; an APNG's default is not a frame.
    count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
    first = 1 if image.info.get("default_image") and count > 1 else 0
    if count > 1_000_000:
        raise RushmoreError(f"claims {count:,} frames, and the limit is 1,000,000; shorten it")
    width, height = image.size
    if image.getexif().get(ExifTags.Base.Orientation) in _QUARTER_TURNS:
        width, height = height, width
    kind = _kind(image)
    return [_Page(number, kind, width, height) for number in range(first, count)]


def _tiff_pages(image: TiffImageFile) -> list[_Page]:
    """Pillow gives a TIFF page's size as it is once upright."""
    pages, extras = [], []
    for number in range(image.n_frames):
        image.seek(number)
        page = _Page(number, _kind(image), *image.size)
        if image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & _TIFF_THUMBNAIL_OR_MASK:
            extras.append(page)
        else:
            pages.append(page)
    image.seek((pages or extras)[0].number)
    return pages or extras[:1]


def _is_white_at_zero(image: Image.Image) -> bool:
    """Pillow applies this itself only up to 8 bits."""
    tag = ExifTags.Base.PhotometricInterpretation
    return isinstance(image, TiffImageFile) and image.tag_v2.get(tag) == _TIFF_WHITE_IS_ZERO


def _aspect(image: Image.Image) -> float:
    """Faxes have oblong pixels. Viewers ignore the resolution of the other formats."""
    if not isinstance(image, TiffImageFile):
        return 1.0
    across, down = map(float, image.info.get("dpi", (0, 0)))
    if not (across > 1 and down > 1):
        return 1.0
    turned = image.tag_v2.get(ExifTags.Base.Orientation) in _QUARTER_TURNS
    return down / across if turned else across / down


def _pixels(image: Image.Image, kind: Kind) -> Pixels:
    if kind is Kind.MEASURED:
        values = np.asarray(image)
        clear = image.info.get("transparency")
        return values if clear is None else np.where(values == clear, 0, values)
    if kind is Kind.GREY:
        return np.asarray(image.convert("L"))
    if not image.has_transparency_data:
        return np.asarray(_srgb(image))
    rgba = image.convert("RGBA")
    return np.dstack([np.asarray(_srgb(rgba.convert("RGB"))), np.asarray(rgba.getchannel("A"))])


def _srgb(image: Image.Image) -> Image.Image:
    embedded = image.info.get("icc_profile")
    if image.mode != "CMYK":
        image = image.convert("RGB")
    if not embedded:
        return image.convert("RGB")
    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
        if ImageCms.getProfileDescription(profile).startswith("sRGB"):
            return image.convert("RGB")
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(image, profile, srgb, outputMode="RGB") or image
    except (OSError, ImageCms.PyCMSError):
        # Viewers show a picture whose profile is broken as if it had none.
        return image.convert("RGB")


def _centred(pixels: Pixels, width: int, height: int) -> Pixels:
    rows, columns = height - pixels.shape[0], width - pixels.shape[1]
    if not rows and not columns:
        return pixels
    margins = [(spare // 2, spare - spare // 2) for spare in (rows, columns, 0)]
    return np.pad(pixels, margins[: pixels.ndim])


def _duration_us(image: Image.Image) -> int | None:
    """As in browsers, 10 ms or less in a GIF means that its maker gave no time."""
    milliseconds = image.info.get("duration") or 0
    return (
        round(milliseconds * 1000) if milliseconds > (10 if image.format == "GIF" else 0) else None
    )
