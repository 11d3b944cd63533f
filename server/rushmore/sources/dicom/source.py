"""A DICOM file or series as a source of frames."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path

from rushmore.errors import about
from rushmore.sources.dicom import facts, pipeline, spacing, timing
from rushmore.sources.dicom.file import DicomFile
from rushmore.sources.dicom.folder import Series, find_series
from rushmore.sources.dicom.form import form_of
from rushmore.sources.dicom.order import Place, arrange
from rushmore.sources.source import Collection, Frame, Selection, Source, decoding

Load = Callable[[Path], DicomFile]


def open_dicom(path: Path, selection: Selection, *, whole: bool) -> Collection:
    """Reads the headers of a file, or of a folder's files. A DICOMDIR stands for its folder."""
    # An enhanced file's header is slow to parse, and is needed for each pass.
    load = lru_cache(maxsize=1)(DicomFile)
    if not path.is_dir() and load(path).is_index:
        path = path.parent
    if path.is_dir():
        found, left_out = find_series(path, selection.series, whole=whole)
    else:
        selection.refuse_series()
        found, left_out = [Series("", 0, "")], []
        found[0].add(load(path))
    return Collection([_open(series, _Reader(path, load)) for series in found], left_out)


def _open(series: Series, reader: "_Reader") -> Source:
    for text, path in series.warnings.items():
        reader.warn(text, path)
    if series.wrapper:
        with reader.naming(series.wrapper):
            source = _unwrapped(reader.load, series.wrapper)
        return replace(source, notes=source.notes + reader.notes)
    order = arrange(series.places)
    reader.notes[:0] = order.notes
    first = order.places[0]
    form = form_of(file := reader.load(first.path), first.frame)
    return Source(
        form.kind,
        form.width,
        form.height,
        len(order.places),
        lambda numbers: reader.read(order.places[numbers.start : numbers.stop], form.aspect),
        slices=order.slices,
        aspect=form.aspect,
        inverted=form.inverted,
        tinted=form.tinted,
        notes=reader.notes,
        facts=facts.of_series(file.header.of_frame(first.frame)),
        curved=series.curved,
        shareable=True,
    )


def _unwrapped(load: Load, path: Path) -> Source:
    """The header's timing replaces a video's own."""
    file = load(path)
    if file.is_pdf:
        from rushmore.sources.picture.source import open_picture

        source = open_picture(file.wrapped())
        return replace(source, facts=replace(facts.of_series(file.header), is_document=True))
    from rushmore.sources.video import open_video

    source = open_video(lambda: load(path).wrapped())
    durations, stated = timing.durations_us(file.header), facts.of_frame(file.header)

    def read(numbers: range) -> Iterator[Frame]:
        for number, frame in zip(numbers, source.read(numbers), strict=True):
            duration_us = durations[min(number, len(durations) - 1)] or frame.duration_us
            yield replace(frame, duration_us=duration_us, facts=lambda: stated)

    aspect = spacing.aspect(file.header) if stated.spacing else source.aspect
    return replace(source, read=read, aspect=aspect, facts=facts.of_series(file.header))


class _Reader:
    """Reads frames, and gathers the warnings of their files."""

    def __init__(self, root: Path, load: Load) -> None:
        self._root = root
        self._warned: set[str] = set()
        self.notes: list[str] = []
        self.load = load

    def naming(self, path: Path) -> AbstractContextManager[None]:
        return nullcontext() if path == self._root else about(path.relative_to(self._root))

    def warn(self, text: str, path: Path) -> None:
        if text not in self._warned:
            self._warned.add(text)
            where = "" if path == self._root else f" (first in {path.relative_to(self._root)})"
            self.notes.append(f"Warning: {text}{where}.")

    def read(self, places: list[Place], aspect: float) -> Iterator[Frame]:
        for path, run in groupby(places, lambda place: place.path):
            with self.naming(path), decoding():
                file = self.load(path)
                for frame in _frames(file, list(run), aspect):
                    for text in file.header.warnings:
                        self.warn(text, path)
                    yield frame


def _frames(file: DicomFile, places: list[Place], aspect: float) -> Iterator[Frame]:
    durations = timing.durations_us(file.header)
    if file.header.term("RecommendedViewingMode") == "SUB":
        file.header.warn("the file recommends subtracting a mask frame, which is not done")
    for place, stored in zip(places, file.read(place.frame for place in places), strict=True):
        index = place.frame
        attributes = file.header.of_frame(index)
        if abs(spacing.aspect(attributes) / aspect - 1) > 0.01:
            attributes.warn("the frames' pixels differ in shape, so the first frame's is used")
        frame = pipeline.interpret(stored, attributes, index)
        duration_us = durations[min(index, len(durations) - 1)]
        yield replace(
            frame, duration_us=duration_us, facts=partial(facts.of_frame, attributes, place)
        )
