"""Checks a folder against its DICOMDIR."""

from pathlib import Path

from rushmore.sources.dicom.attributes import Unreadable
from rushmore.sources.dicom.file import DicomFile


def missing(indexes: list[DicomFile], present: list[Path]) -> dict[str, Path]:
    """A warning for each index that lists files which are not there, with its path."""
    # A disc's names change case, and gain a version, with how it is mounted.
    names = {str(path).removesuffix(";1").removesuffix(".").casefold() for path in present}
    warnings = {}
    for index in indexes:
        try:
            records = index.header.items("DirectoryRecordSequence")
        except Unreadable:
            continue
        listed = filter(None, (record.texts("ReferencedFileID") for record in records))
        paths = (index.path.parent.joinpath(*parts) for parts in listed)
        if count := sum(str(path).casefold() not in names for path in paths):
            warnings[f"{count:,} of the files that the DICOMDIR lists are missing"] = index.path
    return warnings
