"""Tells whether a folder's files are all of one patient."""

from pathlib import Path

from rushmore.errors import RushmoreError
from rushmore.sources.dicom.attributes import Attributes

IDENTIFIERS = ("PatientID", "IssuerOfPatientID", "PatientName", "PatientBirthDate")


class OnePatient:
    """Remembers the first file to state each identifier."""

    def __init__(self) -> None:
        self._first: dict[str, tuple[str, Path]] = {}

    def admit(self, path: Path, header: Attributes, is_image: bool) -> None:
        """Refuses a file of another patient. The message names files, and no patient."""
        for keyword in IDENTIFIERS:
            value = comparable(keyword, header.text(keyword))
            # An image with no ID cannot be shown to belong with those that have one.
            if not value and not (is_image and keyword == "PatientID"):
                continue
            known, other = self._first.setdefault(keyword, (value, path))
            if value != known:
                raise RushmoreError(
                    f"mixes two patients: {other} and {path} differ in {keyword};"
                    " give a folder that holds only one patient's files"
                )


def comparable(keyword: str, value: str) -> str:
    """Systems write one name in either case, with or without empty parts and other scripts."""
    if keyword == "PatientName":
        spelling = next(filter(None, value.split("=")), "")
        return " ".join(spelling.replace("^", " ").replace(",", " ").casefold().split())
    return value.replace(".", "").replace("-", "") if keyword == "PatientBirthDate" else value
