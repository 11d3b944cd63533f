"""A DICOM file or series as a source of frames."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from rushmore.errors import RushmoreError, about
from rushmore.sources.dicom import frames
from rushmore.sources.dicom.file import DicomFile
from rushmore.sources.dicom.folder import choose_series
from rushmore.sources.dicom.order import Place, arrange, places_in
from rushmore.sources.source import Frame, Source, decoding

_OVERLAY_GROUPS = range(0x6000, 0x6020, 2)


def open_dicom(path: Path, series: str | None) -> Source:
    # An enhanced file's header is slow to parse, and is needed for each pass.
    load = lru_cache(maxsize=1)(DicomFile)
    order = arrange(choose_series(path, series) if path.is_dir() else _places_of_one(load(path)))
    attributes = load(order.places[0].path).attributes(order.places[0].frame)
    if any((group, 0x3000) in attributes for group in _OVERLAY_GROUPS):
        order.notes.append("The file's overlay planes are not drawn.")
    return Source(
        frames.kind(attributes),
        attributes.Columns,
        attributes.Rows,
        len(order.places),
        lambda numbers: _read(path, load, order.places[numbers.start : numbers.stop]),
        slices=order.slices,
        aspect=frames.aspect(attributes),
        inverted=frames.is_inverted(attributes),
        notes=order.notes,
    )


def _places_of_one(file: DicomFile) -> list[Place]:
    file.check()
    return places_in(file)


def _read(root: Path, load: Callable[[Path], DicomFile], places: list[Place]) -> Iterator[Frame]:
    for path, run in groupby(places, lambda place: place.path):
        with nullcontext() if path == root else about(path.relative_to(root)), decoding():
            yield from _read_file(load(path), [place.frame for place in run])


def _read_file(file: DicomFile, indices: list[int]) -> Iterator[Frame]:
    decoded = file.decode(indices)
    for index in indices:
        stored = next(decoded, None)
        if stored is None:
            raise RushmoreError(f"is truncated: it ends before frame {index}; copy it again")
        yield frames.interpret(stored, file.attributes(index), index)
