"""Seals an image file, or previews what sealing it would put on the panel."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from rushmore import files
from rushmore.content import file, pixels
from rushmore.content.header import Cipher, Format, Header
from rushmore.errors import RushmoreError, about
from rushmore.names import VIEWER
from rushmore.render.layout import PANEL, Size
from rushmore.render.rendering import Options, Rendering
from rushmore.sources import open_collection
from rushmore.sources.source import Collection
from rushmore.study.writer import Study


class Outcome(NamedTuple):
    """The frames that were made, and notes for the user on how."""

    size: Size
    format: Format | None
    """None if there is only a study, whose first series this then describes."""
    frames: int
    notes: list[str]


def seal_file(path: Path, output: Path, to: file.Recipient | None, options: Options) -> Outcome:
    """Seals frames for the secure world to paint, a study for a viewer to paint, or both.

    With no recipient there is no grant.
    """
    if options.study_only and options.cipher is Cipher.VISUAL:
        raise RushmoreError("the cipher `visual` and the format `pairs` go only together")
    may_study = _may_have_study(to, options)
    with about(path), ExitStack() as open_files:
        whole = may_study and options.frame is None
        found = open_collection(path, options.selection, open_files, whole=whole)
        if options.study_only or (may_study and to and to.app == VIEWER):
            return _seal_study(Study(found, options), output, to)
        rendering = Rendering(found.sources[0], options)
        if options.fit is None and not PANEL.holds(rendering.layout.size):
            if not may_study:
                raise _too_large(rendering)
            rendering = Rendering(found.sources[0], replace(options, fit=PANEL))
        is_wanted = (
            may_study and to is not None and (to.is_store or _loses(found, rendering, options))
        )
        return _seal_frames(rendering, Study(found, options) if is_wanted else None, output, to)


def _may_have_study(to: file.Recipient | None, options: Options) -> bool:
    """A study is readable, so another app gets one only if it was to have the bytes anyway."""
    may_read = to is not None and (to.is_viewer or to.is_store or options.readable)
    is_free = options.format is None and options.cipher is not Cipher.VISUAL
    return options.study_only or (may_read and is_free)


def _loses(found: Collection, rendering: Rendering, options: Options) -> bool:
    """Whether the frames alone would lose pixels, values, or what the file says of them."""
    has_more = len(found.sources) > 1 or options.caption is not None
    return has_more or rendering.options.fit != options.fit or _is_rescaled(rendering)


def _is_rescaled(rendering: Rendering) -> bool:
    """A scan's frames may each have been stretched to look right in one window."""
    return rendering.source.facts.is_scan or not rendering.keeps_values


def _too_large(rendering: Rendering) -> RushmoreError:
    options = rendering.options
    whole = ", or --readable if the app paints a study" * (not options.format)
    return RushmoreError(
        f"is {rendering.layout.size}{' with its caption' if options.caption else ''}, larger than"
        f" the {PANEL} panel; pass --fit {PANEL} to shrink it{whole}"
    )


def _seal_study(study: Study, output: Path, to: file.Recipient | None) -> Outcome:
    file.write(output, study.header, study.frames(), to)
    first = study.series[0].record()
    notes = [*study.notes(), _describe(study)]
    return Outcome(Size(first.width, first.height), None, first.frame_count, notes)


def _seal_frames(
    rendering: Rendering, study: Study | None, output: Path, to: file.Recipient | None
) -> Outcome:
    if to:
        study_size = file.file_size(study.header) if study else 0
        to.check(file.file_size(_largest_header(rendering)) + study_size)
    size, count = rendering.layout.size, len(rendering.numbers)
    geometry = (*size, count, rendering.window, rendering.source.slices if count > 1 else 1)
    readable = rendering.options.readable
    header = Header(rendering.cipher, rendering.format, *geometry, readable=readable)
    parts: list[file.Part] = [(header, rendering.frames())]
    if study:
        parts.append((study.header, study.frames(rescaled=_is_rescaled(rendering))))
    file.write_parts(output, parts, to)
    notes = list(rendering.notes())
    if study:
        notes = [*study.notes(), *notes[len(rendering.source.notes) :], _describe(study)]
    return Outcome(size, header.format, count, notes)


def _describe(study: Study) -> str:
    images = sum(len(each.numbers) for each in study.series)
    return (
        f"Its study has {len(study.series):,} series and {images:,} image{'s' * (images != 1)},"
        " with any patient's details, encrypted for a viewer."
    )


def preview(path: Path, output: Path, options: Options, *, full_size: bool = False) -> Outcome:
    """Goes through the sealed format's bytes, so that it loses just what sealing loses."""
    fit = options.fit or (None if full_size else PANEL)
    options = replace(options, frame=options.frame or 0, fit=fit)
    with about(path), ExitStack() as open_files:
        first, *others = open_collection(path, options.selection, open_files, whole=True).sources
        rendering = Rendering(first, options)
        size, form = rendering.layout.size, rendering.format
        [(plain, _)] = rendering.frames()
        shown = pixels.on_panel(pixels.decode(plain, form, *size), form, rendering.window)
        with files.replacing(output) as png:
            Image.fromarray(shown).save(png, "PNG")
        more = f"This is the first of {1 + len(others):,} series; --series chooses another."
        return Outcome(size, form, first.count, [*rendering.notes(), *[more] * bool(others)])


def _largest_header(rendering: Rendering) -> Header:
    """Known without decoding a frame, by taking values that are yet to be measured as deep."""
    cipher, form = rendering.cipher, rendering.largest_format
    window = pixels.header_window(form, np.dtype(np.uint16), (0, 255))
    geometry = (*rendering.layout.size, len(rendering.numbers), window)
    return Header(cipher, form, *geometry, readable=rendering.options.readable)
