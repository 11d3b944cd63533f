"""Seals an image file, or previews what sealing it would put on the panel."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from rushmore import files
from rushmore.content import file, pixels
from rushmore.content.header import Format, Header
from rushmore.errors import RushmoreError, about
from rushmore.progress import progress
from rushmore.render.layout import PANEL, Size
from rushmore.render.rendering import Options, Rendering
from rushmore.sources import open_source


class Outcome(NamedTuple):
    """What was made, and notes for the user on how."""

    size: Size
    format: Format
    frames: int
    notes: list[str]


def seal_file(path: Path, output: Path, to: file.Recipient | None, options: Options) -> Outcome:
    """Renders and seals an image file. With no recipient there is no grant."""
    with _rendering(path, options) as rendering:
        size, count = rendering.layout.size, len(rendering.numbers)
        if options.fit is None and not PANEL.holds(size):
            raise RushmoreError(
                f"is {size}{' with its caption' if options.caption else ''}, larger than the"
                f" {PANEL} panel; pass --fit {PANEL} to shrink it"
            )
        if to:
            to.check(_largest_header(rendering))
        slices = rendering.source.slices if count > 1 else 1
        geometry = (*size, count, rendering.window, slices)
        header = Header(rendering.cipher, rendering.format, *geometry, readable=options.readable)
        file.write(output, header, progress(rendering.frames(), count, "Sealing"), to)
        return Outcome(size, header.format, count, list(rendering.notes()))


def preview(path: Path, output: Path, options: Options) -> Outcome:
    """Goes through the sealed format's bytes, so that it loses just what sealing loses."""
    with _rendering(path, replace(options, frame=options.frame or 0)) as rendering:
        size, form = rendering.layout.size, rendering.format
        [(plain, _)] = rendering.frames()
        shown = pixels.on_panel(pixels.decode(plain, form, *size), form, rendering.window)
        with files.replacing(output) as png:
            Image.fromarray(shown).save(png, "PNG")
        return Outcome(size, form, rendering.source.count, list(rendering.notes()))


def _largest_header(rendering: Rendering) -> Header:
    """Known without decoding a frame, by taking values that are yet to be measured as deep."""
    cipher, form = rendering.cipher, rendering.largest_format
    window = pixels.header_window(form, np.dtype(np.uint16), (0, 255))
    geometry = (*rendering.layout.size, len(rendering.numbers), window)
    return Header(cipher, form, *geometry, readable=rendering.options.readable)


@contextmanager
def _rendering(path: Path, options: Options) -> Iterator[Rendering]:
    with about(path), ExitStack() as open_files:
        yield Rendering(open_source(path, options.selection, open_files), options)
