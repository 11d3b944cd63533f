"""Finds the series in a folder, and chooses one."""

import filecmp
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rushmore.errors import RushmoreError, about
from rushmore.progress import progress
from rushmore.sources import sniff, stream
from rushmore.sources.dicom.file import DicomFile
from rushmore.sources.dicom.form import form_of
from rushmore.sources.dicom.order import Place, places_in
from rushmore.sources.dicom.patients import OnePatient
from rushmore.sources.source import decoding

MAX_FILES = 200_000


@dataclass
class Series:
    """The frames in a folder that share a SeriesInstanceUID."""

    uid: str
    number: int
    description: str
    places: list[Place] = field(default_factory=list)
    # Each with the first file that gave it.
    warnings: dict[str, Path] = field(default_factory=dict)
    _first_copy: dict[object, Path] = field(default_factory=dict)

    def add(self, file: DicomFile) -> None:
        """Adds a file's frames, unless it is a copy of one that is already here."""
        places = places_in(file)
        identity = (file.header.text("SOPInstanceUID"), places[0].position, places[0].time)
        first = self._first_copy.setdefault(identity, file.path)
        if first == file.path or not filecmp.cmp(first, file.path, shallow=False):
            self.places += places
        for text in file.header.warnings:
            self.warnings.setdefault(text, file.path)


def choose_series(folder: Path, wanted: str | None) -> Series:
    """Refuses a folder of several patients, whichever series is wanted."""
    found, faults = _scan(folder)
    if not found:
        raise next(iter(faults.values()), RushmoreError("holds no DICOM image; give one file"))
    series = _choose(_labelled(found), wanted)
    # A slice is never dropped in silence, nor a damaged file that might be one.
    if fault := faults.get(series.uid) or faults.get(""):
        raise fault
    return series


def _scan(folder: Path) -> tuple[list[Series], dict[str, RushmoreError]]:
    found: dict[object, Series] = {}
    faults: dict[str, RushmoreError] = {}
    patient = OnePatient()
    paths = list(_walk(folder))
    for path in progress(paths, len(paths), "Reading headers"):
        start, uid = _start(path), ""
        # What only begins like DICOM may be part of the viewer on a patient's disc.
        certain = start[128:] == b"DICM" or path.suffix.lower() == ".dcm"
        try:
            with about(path.relative_to(folder)), decoding():
                if not sniff.is_dicom(start):
                    raise RushmoreError("is empty or is not DICOM; copy it again, or move it away")
                file = DicomFile(path)
                uid = file.header.text("SeriesInstanceUID")
                if is_image := file.is_image:
                    found.setdefault(_key(file, uid), _describe(file, uid)).add(file)
        except RushmoreError as error:
            if certain or uid:
                faults.setdefault(uid, error)
        else:
            patient.admit(path.relative_to(folder), file.header, is_image)
    return list(found.values()), faults


def _walk(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    count = 0
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = sorted(
            (name for name in folders if not name.startswith(".")), key=_natural_order
        )
        count += len(names)
        if count > MAX_FILES:
            raise RushmoreError(f"holds over {MAX_FILES:,} files; give the folder of one study")
        paths = (Path(parent, name) for name in sorted(names, key=_natural_order))
        yield from (path for path in paths if path.is_file() and not path.name.startswith("._"))


def _natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _start(path: Path) -> bytes:
    with about(path.name), decoding(), stream.open_stream(path) as file:
        return file.read(132)


def _key(file: DicomFile, uid: str) -> object:
    """Images that cannot be frames of one picture, such as a localiser, are a series apart."""
    form = form_of(file)
    return uid, file.header.text("StudyInstanceUID"), form._replace(aspect=round(form.aspect, 3))


def _describe(file: DicomFile, uid: str) -> Series:
    header, encoding = file.header, file.pixels.encoding
    size = f"{encoding.width}x{encoding.height}"
    words = [size, header.text("Modality"), header.text("SeriesDescription")]
    return Series(uid, int(header.number("SeriesNumber")), " ".join(filter(None, words)))


def _labelled(found: list[Series]) -> dict[str, Series]:
    """By the scanner's series numbers, unless those repeat."""
    found = sorted(found, key=lambda series: series.number)
    if len({series.number for series in found}) == len(found):
        return {str(series.number): series for series in found}
    return {str(label): series for label, series in enumerate(found, 1)}


def _choose(labelled: dict[str, Series], wanted: str | None) -> Series:
    matches = [series for label, series in labelled.items() if wanted in (None, label, series.uid)]
    if len(matches) == 1:
        return matches[0]
    cause = f"holds {len(matches)} series" if matches else f"has no series {wanted!r}"
    rows = (
        f"  {label:>4}  {len(series.places):>4} frames  {series.description}  {series.uid}"
        for label, series in labelled.items()
    )
    printable = ("".join(filter(str.isprintable, row)) for row in rows)
    raise RushmoreError(
        "\n".join([f"{cause}; choose one with --series, by its number or its UID:", *printable])
    )
