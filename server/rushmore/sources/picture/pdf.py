"""A PDF's pages, as PDFium draws them. It runs no script."""

import math
from functools import partial
from typing import BinaryIO

import numpy as np
import pypdfium2  # type: ignore[import-untyped]

from rushmore.errors import RushmoreError
from rushmore.sources.picture.page import Notes, Page, Raster
from rushmore.sources.source import Kind

PAGE_US = 5_000_000
MAX_PAGES = 10_000

_PIXELS_A_POINT = 2
_LONGEST_SIDE = 4096


def pages(file: BinaryIO, _: Notes) -> list[Page]:
    """At 144 dots an inch, or less for a page that is larger than A2."""
    try:
        document = pypdfium2.PdfDocument(file.read())
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise RushmoreError("has a password; save a copy that has none") from None
        raise
    if len(document) > MAX_PAGES:
        raise RushmoreError(f"has over {MAX_PAGES:,} pages; split it")
    document.init_forms()
    return [_page(document, number) for number in range(len(document))]


def _page(document: pypdfium2.PdfDocument, number: int) -> Page:
    points = document.get_page_size(number)
    scale = min(_PIXELS_A_POINT, _LONGEST_SIDE / max(points))
    width, height = (math.ceil(side * scale) for side in points)
    return Page(Kind.COLOUR, width, height, partial(_draw, document, number, scale))


def _draw(document: pypdfium2.PdfDocument, number: int, scale: float) -> Raster:
    page = document[number]
    samples = np.asarray(page.render(scale).to_pil().convert("RGB"))
    page.close()
    return Raster(samples, duration_us=PAGE_US)
