"""Sample studies for the viewer, of public images that pydicom and nibabel install."""

import copy
from importlib import resources
from pathlib import Path

import nibabel
import numpy as np
import pydicom
from pydicom import uid
from pydicom.dataset import Dataset

from . import report

PYDICOM = Path(str(resources.files("pydicom") / "data"))
BRAIN = Path(str(resources.files("nibabel") / "tests/data/example4d.nii.gz"))
HEAD = PYDICOM / "test_files/J2K_pixelrep_mismatch.dcm"
ABDOMEN = PYDICOM / "test_files/examples_overlay.dcm"
ECHO = PYDICOM / "test_files/examples_ybr_color.dcm"
# As they are, under the names that their makers gave them.
OTHERS = {
    "arabic": PYDICOM / "charset_files/chrArab.dcm",
    "japanese": PYDICOM / "charset_files/chrH31.dcm",
    "functional": BRAIN,
    "ultrasound": PYDICOM / "test_files/examples_palette.dcm",
    "spine": PYDICOM / "test_files/CT_small.dcm",
}
PATIENT = {
    "SpecificCharacterSet": "ISO_IR 192",
    "PatientName": "^".join(report.PATIENT.split()[::-1]),
    "PatientID": "DEMO-4711",
    "PatientBirthDate": "19610412",
    "PatientSex": "F",
    "StudyDate": "20260314",
    "StudyDescription": "Public sample images",
}


def write_study(folder: Path) -> Path:
    """Images of several people, filed under one invented patient."""
    folder.mkdir()
    head, abdomen, echo = map(pydicom.dcmread, (HEAD, ABDOMEN, ECHO))
    space, study = uid.generate_uid(), uid.generate_uid()
    series: dict[str, list[pydicom.Dataset]] = {
        "Head": [head],
        "Abdomen": [abdomen],
        "EPI, every slice": _slices(abdomen, 0, 1, space),
        "EPI, 1 slice in 2": _slices(abdomen, 1, 2, space),
        "Echo": [echo],
        "Report": [_wrapped(abdomen, report.pdf(3))],
    }
    for number, (description, images) in enumerate(series.items(), 1):
        stated = {"SeriesNumber": number, "SeriesDescription": description, **PATIENT}
        stated |= {"StudyInstanceUID": study, "SeriesInstanceUID": uid.generate_uid()}
        for index, image in enumerate(images):
            own = {"SOPInstanceUID": uid.generate_uid(), "IssuerOfPatientID": ""}
            for keyword, value in (stated | own).items():
                setattr(image, keyword, value)
            image.save_as(folder / f"{number}-{index}.dcm")
    return folder


def _blank_like(model: Dataset, kind: uid.UID) -> Dataset:
    made = Dataset()
    made.file_meta, made.preamble = copy.deepcopy(model.file_meta), bytes(128)
    made.SOPClassUID = made.file_meta.MediaStorageSOPClassUID = kind
    return made


def _wrapped(model: Dataset, pdf: bytes) -> Dataset:
    made = _blank_like(model, uid.EncapsulatedPDFStorage)
    made.Modality, made.MIMETypeOfEncapsulatedDocument = "DOC", "application/pdf"
    made.EncapsulatedDocument = pdf
    return made


def _slices(model: Dataset, time: int, step: int, space: str) -> list[Dataset]:
    """Its axes run to the left, the front and the head."""
    volume = nibabel.Nifti1Image.from_filename(BRAIN).get_fdata()[..., time]
    images = []
    for index in range(0, volume.shape[2], step):
        made = _blank_like(model, uid.MRImageStorage)
        made.set_pixel_data(volume[:, ::-1, index].T.astype(np.uint16), "MONOCHROME2", 16)
        made.Modality, made.FrameOfReferenceUID, made.PixelSpacing = "MR", space, [2, 2]
        made.ImageOrientationPatient = [1, 0, 0, 0, 1, 0]
        made.ImagePositionPatient = [-128, -96, round(2.2 * index, 1)]
        images.append(made)
    return images
