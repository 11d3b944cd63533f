"""A DICOM file or series as a source of frames."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from rushmore.errors import about
from rushmore.sources.dicom import pipeline, spacing, timing
from rushmore.sources.dicom.file import DicomFile
from rushmore.sources.dicom.folder import choose_series
from rushmore.sources.dicom.form import form_of
from rushmore.sources.dicom.order import Place, arrange, places_in
from rushmore.sources.source import Frame, Source, decoding


def open_dicom(path: Path, series: str | None) -> Source:
    """Reads the headers of a file, or of a folder's files, and no pixels."""
    reader = _Reader(path)
    if path.is_dir():
        chosen = choose_series(path, series)
        places = chosen.places
        for text, file in chosen.warnings.items():
            reader.warn(text, file)
    else:
        places = places_in(reader.load(path))
    order = arrange(places)
    reader.notes[:0] = order.notes
    form = form_of(reader.load(order.places[0].path), order.places[0].frame)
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
    )


class _Reader:
    """Reads frames, and gathers the warnings of their files."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._warned: set[str] = set()
        self.notes: list[str] = []
        # An enhanced file's header is slow to parse, and is needed for each pass.
        self.load = lru_cache(maxsize=1)(DicomFile)

    def warn(self, text: str, path: Path) -> None:
        if text not in self._warned:
            self._warned.add(text)
            where = "" if path == self._root else f" (first in {path.relative_to(self._root)})"
            self.notes.append(f"Warning: {text}{where}.")

    def read(self, places: list[Place], aspect: float) -> Iterator[Frame]:
        for path, run in groupby(places, lambda place: place.path):
            named = nullcontext() if path == self._root else about(path.relative_to(self._root))
            with named, decoding():
                file = self.load(path)
                for frame in _frames(file, [place.frame for place in run], aspect):
                    for text in file.header.warnings:
                        self.warn(text, path)
                    yield frame


def _frames(file: DicomFile, indices: list[int], aspect: float) -> Iterator[Frame]:
    durations = timing.durations_us(file.header)
    if file.header.term("RecommendedViewingMode") == "SUB":
        file.header.warn("the file recommends subtracting a mask frame, which is not done")
    for index, stored in zip(indices, file.read(indices), strict=True):
        attributes = file.header.of_frame(index)
        if abs(spacing.aspect(attributes) / aspect - 1) > 0.01:
            attributes.warn("the frames' pixels differ in shape, so the first frame's is used")
        frame = pipeline.interpret(stored, attributes, index)
        yield replace(frame, duration_us=durations[min(index, len(durations) - 1)])
