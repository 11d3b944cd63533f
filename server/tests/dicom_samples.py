"""Makes DICOM files, and renders them with pydicom alone."""

from pathlib import Path

import numpy as np
from pydicom import Dataset, FileMetaDataset, pixels, uid
from server_support import stretched

AXIAL = [1, 0, 0, 0, 1, 0]
PATIENT = {"PatientName": "Lovelace^Augusta", "PatientID": "MRN-18151210"}


def item(**attributes) -> Dataset:
    dataset = Dataset()
    dataset.update(attributes)
    return dataset


def make(stored: np.ndarray, photometric="MONOCHROME2", bits=None, **attributes) -> Dataset:
    dataset = item(SOPClassUID=uid.CTImageStorage, SeriesInstanceUID="1.2.3", **PATIENT)
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    dataset.set_pixel_data(stored, photometric, bits or 8 * stored.itemsize)
    dataset.update(attributes)
    return dataset


def save(dataset: Dataset, path="scan") -> Path:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    dataset.save_as(path, enforce_file_format=True)
    return Path(path)


def rendered(dataset: Dataset) -> np.ndarray:
    """Every frame, from 0 to 255."""
    stored = dataset.pixel_array
    frames = stored if int(dataset.get("NumberOfFrames") or 1) > 1 else stored[None]
    if dataset.PhotometricInterpretation == "PALETTE COLOR":
        colours = pixels.apply_color_lut(frames, dataset)
        return colours / np.iinfo(colours.dtype).max * 255
    if dataset.SamplesPerPixel == 3:
        return frames / (2**dataset.BitsStored - 1) * 255
    grey = _grey(pixels.apply_modality_lut(frames, dataset), dataset)
    return 255 - grey if dataset.PhotometricInterpretation == "MONOCHROME1" else grey


def _grey(values: np.ndarray, dataset: Dataset) -> np.ndarray:
    if "VOILUTSequence" in dataset:
        white = 2 ** dataset.VOILUTSequence[0].LUTDescriptor[2] - 1
        return stretched(pixels.apply_voi_lut(values.astype(int), dataset), 0, white)
    if not dataset.get("WindowWidth"):
        return stretched(values)
    with np.errstate(over="ignore"):
        black, white = pixels.apply_windowing(np.array([-1e12, 1e12]), dataset)
    return stretched(pixels.apply_windowing(values, dataset), black, white)
