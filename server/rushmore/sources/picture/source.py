"""Makes the pages of a picture file into frames of one kind and size."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

import numpy as np

from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError
from rushmore.sources import sniff
from rushmore.sources.facts import FrameFacts, SeriesFacts
from rushmore.sources.picture import colour, jpeg, orientation, pillow, png, tiff
from rushmore.sources.picture.page import Notes, Page, Raster
from rushmore.sources.source import Frame, Kind, Source, check_size

_READERS: dict[bytes, Callable[[BinaryIO, Notes], list[Page]]] = {
    b"\x89P": png.pages,
    b"\xff\xd8": jpeg.pages,
    b"II": tiff.pages,
    b"MM": tiff.pages,
}


def open_picture(file: BinaryIO) -> Source:
    """Reads the headers. Decoding a frame may add to the notes."""
    start, notes = file.read(sniff.START_SIZE), Notes()
    file.seek(0)
    is_pdf = start[:2] not in _READERS and bool(sniff.PDF.match(start))
    pages = _reader(start, is_pdf)(file, notes)
    for page in pages:
        check_size(page.width, page.height)
    kind = _common_kind(pages)
    # A source has one aspect. Pages that differ are each stretched to square pixels here.
    aspects = {_aspect(page) for page in pages}
    aspect = aspects.pop() if len(aspects) == 1 else 1.0
    shapes = [_shape(page, aspect) for page in pages]
    height, width = map(max, zip(*shapes, strict=True))

    def read(numbers: range) -> Iterator[Frame]:
        for number in numbers:
            page = pages[number]
            raster = page.decode()
            if kind is Kind.MEASURED:
                pixels = _measured(raster, page.inverted, notes)
            else:
                pixels = _ready_to_show(raster, kind, notes)
            pixels = _stretched(orientation.upright(pixels, page.orientation), shapes[number])
            facts = partial(FrameFacts, is_lossy=page.lossy)
            yield Frame(_centred(pixels, width, height), raster.duration_us, facts=facts)

    return Source(
        kind,
        width,
        height,
        len(pages),
        read,
        aspect=aspect,
        inverted=pages[0].inverted,
        notes=notes,
        facts=SeriesFacts(is_document=is_pdf),
    )


def _reader(start: bytes, is_pdf: bool) -> Callable[[BinaryIO, Notes], list[Page]]:
    """Two of the libraries are slow to load, and seldom wanted."""
    if is_pdf:
        from rushmore.sources.picture import pdf

        return pdf.pages
    if sniff.is_heif(start):
        from rushmore.sources.picture import heif

        return heif.pages
    return _READERS.get(start[:2], pillow.pages)


def _common_kind(pages: list[Page]) -> Kind:
    kinds = {page.kind for page in pages}
    if len(kinds) > 1 and Kind.MEASURED in kinds:
        raise RushmoreError("mixes pages of 8 and more bits; save them as separate files")
    if len({page.inverted for page in pages}) > 1:
        raise RushmoreError("mixes pages where 0 is black and white; save them as separate files")
    return kinds.pop() if len(kinds) == 1 else Kind.COLOUR


def _aspect(page: Page) -> float:
    return 1 / page.aspect if orientation.swaps_sides(page.orientation) else page.aspect


def _shape(page: Page, aspect: float) -> tuple[int, int]:
    """The page's rows and columns once it is upright, in pixels of that aspect."""
    rows, columns = page.height, page.width
    if orientation.swaps_sides(page.orientation):
        rows, columns = columns, rows
    stretch = _aspect(page) / aspect
    return round(rows * max(stretch, 1)), round(columns / min(stretch, 1))


def _ready_to_show(raster: Raster, kind: Kind, notes: Notes) -> Pixels:
    shown = colour.to_srgb(raster.samples, raster.profile, notes)
    if kind is Kind.GREY:
        return shown[..., 0]
    if shown.shape[2] == 1:
        shown = shown.repeat(3, axis=2)
    return shown if raster.alpha is None else np.dstack([shown, colour.eight_bits(raster.alpha)])


def _measured(raster: Raster, inverted: bool, notes: Notes) -> Pixels:
    values = raster.samples[..., 0]
    if (curve := colour.grey_curve(raster.profile, notes)) is not None:
        if values.dtype == np.uint16 and not inverted:
            values = curve[values]
            notes.add("Its values are converted to sRGB by its grey profile.")
        else:
            notes.add("Its grey profile is not applied, since its values have no fixed white.")
    if raster.alpha is None or (raster.alpha == (opaque := np.iinfo(raster.alpha.dtype).max)).all():
        return values
    # The window comes later, so the only black to blend with is the darkest value on show.
    notes.add("Transparent parts show its darkest value, since deep grey takes no --background.")
    seen = values[(raster.alpha > 0) & np.isfinite(values)]
    darkest = float(seen.max() if inverted else seen.min()) if seen.size else 0.0
    blended = darkest + (values - darkest) * (raster.alpha / opaque)
    return blended if values.dtype.kind == "f" else np.rint(blended).astype(values.dtype)


def _stretched(pixels: Pixels, shape: tuple[int, int]) -> Pixels:
    for axis, length in enumerate(shape):
        if length != pixels.shape[axis]:
            pixels = pixels.take(np.arange(length) * pixels.shape[axis] // length, axis)
    return pixels


def _centred(pixels: Pixels, width: int, height: int) -> Pixels:
    rows, columns = height - pixels.shape[0], width - pixels.shape[1]
    if not rows and not columns:
        return np.ascontiguousarray(pixels)
    margins = [(spare // 2, spare - spare // 2) for spare in (rows, columns, 0)]
    return np.pad(pixels, margins[: pixels.ndim])
