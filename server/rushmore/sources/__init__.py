"""Reads files as people have them, one frame at a time."""

from contextlib import ExitStack
from pathlib import Path

from rushmore.errors import RushmoreError
from rushmore.sources import sniff
from rushmore.sources.source import Selection, Source, decoding


def open_source(path: Path, selection: Selection, files: ExitStack) -> Source:
    """Reads the headers. What it opens stays open until `files` closes."""
    kind = sniff.DICOM if path.is_dir() else sniff.kind_of(path)
    if selection.series is not None and not path.is_dir():
        raise RushmoreError("is one file, and --series chooses within a folder; give the folder")
    if kind != sniff.NIFTI and (selection.plane or selection.orientation):
        raise RushmoreError("is not NIfTI; leave out --plane and --orientation")
    with decoding():
        if kind == sniff.DICOM:
            from rushmore.sources.dicom.source import open_dicom

            return open_dicom(path, selection.series)
        if kind == sniff.NIFTI:
            from rushmore.sources.nifti import open_nifti

            return open_nifti(path, selection, files)
        from rushmore.sources.picture.source import open_picture

        return open_picture(path, files)
