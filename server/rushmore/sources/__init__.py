"""Reads files as people have them, one frame at a time."""

from contextlib import ExitStack
from pathlib import Path

from rushmore.errors import RushmoreError
from rushmore.sources import archive, sniff
from rushmore.sources.source import Collection, Selection, Source, decoding


def open_source(path: Path, selection: Selection, files: ExitStack) -> Source:
    """As `open_collection`, for an input that must have one series."""
    return open_collection(path, selection, files, whole=False).sources[0]


def open_collection(
    path: Path, selection: Selection, files: ExitStack, *, whole: bool
) -> Collection:
    """Reads the headers. What it opens stays open until `files` closes."""
    kind = sniff.DICOM if path.is_dir() else sniff.kind_of(path)
    if kind != sniff.NIFTI and (selection.plane or selection.orientation):
        raise RushmoreError("is not NIfTI; leave out --plane and --orientation")
    with decoding():
        if kind in (sniff.DICOM, sniff.ZIP):
            from rushmore.sources.dicom.source import open_dicom

            path = archive.unpack(path, files) if kind == sniff.ZIP else path
            return open_dicom(path, selection, whole=whole)
        selection.refuse_series()
        return Collection([_open_file(kind, path, selection, files)], [])


def _open_file(kind: str, path: Path, selection: Selection, files: ExitStack) -> Source:
    if kind == sniff.NIFTI:
        from rushmore.sources.nifti import open_nifti

        return open_nifti(path, selection, files)
    if kind == sniff.VIDEO:
        from rushmore.sources.video import open_video

        return open_video(lambda: path.open("rb"))
    from rushmore.sources.picture.source import open_picture

    return open_picture(files.enter_context(path.open("rb")))
