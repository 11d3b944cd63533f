"""Finds the series in a folder."""

import filecmp
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rushmore.errors import RushmoreError, about
from rushmore.progress import progress
from rushmore.sources import sniff, stream
from rushmore.sources.archive import MAX_FILES
from rushmore.sources.dicom import index, pipeline
from rushmore.sources.dicom.file import DicomFile
from rushmore.sources.dicom.form import form_of
from rushmore.sources.dicom.order import Place, places_in
from rushmore.sources.dicom.patients import OnePatient
from rushmore.sources.source import decoding


@dataclass
class Series:
    """The frames in a folder that share a SeriesInstanceUID."""

    uid: str
    number: int
    description: str
    places: list[Place] = field(default_factory=list)
    # Each with the first file that gave it.
    warnings: dict[str, Path] = field(default_factory=dict)
    curved: bool = False
    # The file, if it is one video or one PDF.
    wrapper: Path | None = None
    _first_copy: dict[object, Path] = field(default_factory=dict)

    def add(self, file: DicomFile) -> None:
        """Adds a file's frames, unless it is a copy of one that is already here."""
        if file.is_video or file.is_pdf:
            self.wrapper = file.path
            return
        places = places_in(file)
        self.curved |= pipeline.may_have_curve(file.header.of_frame(0))
        identity = (file.header.text("SOPInstanceUID"), places[0].position, places[0].time)
        first = self._first_copy.setdefault(identity, file.path)
        if first == file.path or not filecmp.cmp(first, file.path, shallow=False):
            self.places += places
        for text in file.header.warnings:
            self.warnings.setdefault(text, file.path)


def find_series(folder: Path, wanted: str | None, *, whole: bool) -> tuple[list[Series], list[str]]:
    """The one that is wanted, or if `whole` all of them, and why any other is left out.

    It refuses a folder of several patients, whichever series is wanted.
    """
    found, faults = _scan(folder)
    if not found:
        raise next(iter(faults.values()), RushmoreError("holds no DICOM image; give one file"))
    labelled, takes_all = _labelled(found), whole and wanted is None
    chosen = list(labelled.values()) if takes_all else [_choose(labelled, wanted)]
    # A slice is never dropped in silence, nor a damaged file that might be one.
    for uid in (*(series.uid for series in chosen), ""):
        if uid in faults:
            raise faults[uid]
    return chosen, [str(fault) for fault in faults.values() if takes_all]


def _scan(folder: Path) -> tuple[list[Series], dict[str, RushmoreError]]:
    found: dict[object, Series] = {}
    faults: dict[str, RushmoreError] = {}
    patient = OnePatient()
    indexes: list[DicomFile] = []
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
                if file.is_index:
                    indexes.append(file)
                if is_image := file.is_image or file.is_pdf:
                    found.setdefault(_key(file, uid), _describe(file, uid)).add(file)
        except RushmoreError as error:
            if certain or uid:
                faults.setdefault(uid, error)
        else:
            patient.admit(path.relative_to(folder), file.header, is_image)
    for series in list(found.values())[:1]:
        series.warnings |= index.missing(indexes, paths)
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
    if file.is_video or file.is_pdf:
        return uid, file.header.text("SOPInstanceUID") or file.path
    form = form_of(file)
    return uid, file.header.text("StudyInstanceUID"), form._replace(aspect=round(form.aspect, 3))


def _describe(file: DicomFile, uid: str) -> Series:
    header, size = file.header, "video" if file.is_video else "PDF"
    if not (file.is_video or file.is_pdf):
        size = f"{file.pixels.encoding.width}x{file.pixels.encoding.height}"
    words = [size, header.text("Modality"), header.text("SeriesDescription")]
    return Series(uid, int(header.number("SeriesNumber")), " ".join(filter(None, words)))


def _labelled(found: list[Series]) -> dict[str, Series]:
    """By the scanner's series numbers, unless those repeat. Videos and PDFs come last."""
    found = sorted(found, key=lambda series: (series.wrapper is not None, series.number))
    if len({series.number for series in found}) == len(found):
        return {str(series.number): series for series in found}
    return {str(label): series for label, series in enumerate(found, 1)}


def _choose(labelled: dict[str, Series], wanted: str | None) -> Series:
    matches = [series for label, series in labelled.items() if wanted in (None, label, series.uid)]
    if wanted is None:
        matches = [series for series in matches if not series.wrapper] or matches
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
