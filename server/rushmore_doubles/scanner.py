"""A scanner in Python: it makes a study of an invented patient, and sends it by STOW-RS."""

import io
from collections.abc import Sequence

import numpy as np
from pydicom import Dataset, FileMetaDataset, uid

PATIENT = {
    "PatientName": "Lovelace^Augusta",
    "PatientID": "MRN-18151210",
    "AccessionNumber": "A20260314",
}
STOW_TYPE = {"Content-Type": 'multipart/related; type="application/dicom"; boundary=next-part'}


def slices(count: int, **attributes: object) -> list[Dataset]:
    """A new study of one CT series, whose pixels are noise."""
    study = {"StudyInstanceUID": uid.generate_uid(), "SeriesInstanceUID": uid.generate_uid()}
    study |= {"SOPClassUID": uid.CTImageStorage, "FrameOfReferenceUID": uid.generate_uid()}
    made, chance = [], np.random.default_rng(count)
    for number in range(count):
        image = Dataset()
        image.file_meta = FileMetaDataset()
        image.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
        image.set_pixel_data(chance.integers(0, 4096, (32, 48), np.uint16), "MONOCHROME2", 16)
        place = {
            "ImageOrientationPatient": [1, 0, 0, 0, 1, 0],
            "ImagePositionPatient": [0, 0, number],
        }
        for keyword, value in {**PATIENT, **study, "Modality": "CT", **place, **attributes}.items():
            setattr(image, keyword, value)
        made.append(image)
    return made


def encoded(image: Dataset) -> bytes:
    """As a DICOM file."""
    file = io.BytesIO()
    image.save_as(file, enforce_file_format=True)
    return file.getvalue()


def stow_body(instances: Sequence[Dataset | bytes]) -> bytes:
    """The body that goes with STOW_TYPE."""
    head = b"--next-part\r\nContent-Type: application/dicom\r\n\r\n"
    parts = (each if isinstance(each, bytes) else encoded(each) for each in instances)
    return b"".join(head + part + b"\r\n" for part in parts) + b"--next-part--\r\n"
