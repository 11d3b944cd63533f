"""What intake needs of an instance. None of it is stored, logged or put in a message as it is."""

import io
from dataclasses import dataclass

import pydicom
from pydicom.dataelem import RawDataElement

from rushmore.errors import RushmoreError
from rushmore.sources.dicom.patients import IDENTIFIERS, comparable

_WARDS = ("CurrentPatientLocation", "InstitutionalDepartmentName")
_OTHERS = ("StudyInstanceUID", "SOPInstanceUID", "SOPClassUID", "Modality", "AccessionNumber")
_UNDEFINED_LENGTH = 0xFFFFFFFF


@dataclass(frozen=True, repr=False)
class InstanceHeader:
    """`patient` has each identifier that the instance states."""

    study: str
    instance: str
    kind: str
    modality: str
    accession: str
    wards: list[str]
    patient: dict[str, str]


def read_header(data: bytes) -> InstanceHeader:
    """Refuses what is not a whole DICOM file of a study."""
    try:
        dataset = pydicom.dcmread(io.BytesIO(data))
        last = dataset.get_item(max(dataset.keys()))
        is_cut = isinstance(last, RawDataElement) and last.length not in (
            len(last.value or b""),
            _UNDEFINED_LENGTH,
        )
        text = {
            name: str(dataset.get(name) or "").strip() for name in (*_OTHERS, *_WARDS, *IDENTIFIERS)
        }
    except Exception:
        # The parser raises many kinds, and may quote the file.
        raise RushmoreError("an instance is damaged, or is not a DICOM file") from None
    if is_cut:
        raise RushmoreError("an instance is cut short")
    for name in _OTHERS[:2]:
        if not text[name]:
            raise RushmoreError(f"an instance has no {name}")
    patient = {name: comparable(name, text[name]) for name in IDENTIFIERS if text[name]}
    study, instance, kind, modality, accession = (text[name] for name in _OTHERS)
    wards = [text[name] for name in _WARDS if text[name]]
    return InstanceHeader(study, instance, kind, modality, accession, wards, patient)
