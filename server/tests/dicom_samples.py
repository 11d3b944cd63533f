"""Makes DICOM files, and renders them with pydicom or DCMTK alone."""

import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from pydicom import Dataset, FileMetaDataset, encaps, pixels, uid
from pydicom.dataelem import RawDataElement
from pydicom.tag import Tag
from server_support import stretched

AXIAL = [1, 0, 0, 0, 1, 0]
PATIENT = {"PatientName": "Lovelace^Augusta", "PatientID": "MRN-18151210"}
RAMP = np.arange(-1000, 3096, dtype=np.int16).reshape(64, 64)
UNSIGNED = (RAMP + 1000).astype(np.uint16)
BYTES = (UNSIGNED >> 4).astype(np.uint8)
WINDOW = {"WindowCenter": 40, "WindowWidth": 400}
CURVE = (np.sqrt(np.linspace(0, 1, 1500)) * 4095).astype(int)
# Smooth, so that lossy compression changes it little.
COLOURS = np.dstack([BYTES, BYTES.T, 255 - BYTES])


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


def table(values, first, bits, form="US") -> list[Dataset]:
    """`form` is US for numbers, OW for words, or "packed" for two entries to a word."""
    entry = item()
    count = len(values) % 0x10000
    entry.add_new("LUTDescriptor", "SS" if first < 0 else "US", [count, first, bits])
    if form == "US":
        entry.add_new("LUTData", "US", values.tolist())
    else:
        entry.add_new("LUTData", "OW", values.astype("u1" if form == "packed" else "<u2").tobytes())
    return [entry]


def add_palette(dataset: Dataset, entries: np.ndarray, first=0, bits=16) -> Dataset:
    """The entries are stored in their own type."""
    for channel, name in enumerate(["Red", "Green", "Blue"]):
        descriptor = [len(entries) % 0x10000, first, bits]
        dataset.add_new(f"{name}PaletteColorLookupTableDescriptor", "US", descriptor)
        dataset.add_new(f"{name}PaletteColorLookupTableData", "OW", entries[:, channel].tobytes())
    return dataset


def add_overlay(dataset: Dataset, marks, origin=(1, 1), kind="G", group=0x6000, first=None):
    """`marks` is one plane, or a stack of them that begins at the frame `first`."""
    packed = np.packbits(marks, bitorder="little").tobytes()
    elements = {
        0x10: ("US", marks.shape[-2]),
        0x11: ("US", marks.shape[-1]),
        0x40: ("CS", kind),
        0x50: ("SS", list(origin)),
        0x100: ("US", 1),
        0x102: ("US", 0),
        0x3000: ("OW", packed + bytes(len(packed) % 2)),
    }
    if first:
        elements |= {0x15: ("IS", len(marks)), 0x51: ("US", first)}
    for number, (vr, value) in elements.items():
        dataset.add_new((group, number), vr, value)
    return dataset


def spoil(dataset: Dataset, keyword: str, vr: str, value: bytes) -> Dataset:
    """Stores bytes that pydicom would not write."""
    value += b" " * (len(value) % 2)
    dataset[keyword] = RawDataElement(Tag(keyword), vr, len(value), value, 0, False, True)
    dataset.set_original_encoding(False, True, dataset._character_set)
    return dataset


def encapsulate(dataset: Dataset, syntax: uid.UID, frames: list[bytes], **options) -> Dataset:
    """Replaces the pixels, and leaves the rest of the header as it is."""
    dataset.file_meta.TransferSyntaxUID = syntax
    dataset.add_new("PixelData", "OB", encaps.encapsulate(list(map(bytes, frames)), **options))
    return dataset


def converted(path: Path, command: str) -> Path:
    """By one of DCMTK's programs."""
    subprocess.run([*command.split(), path, "converted"], check=True, capture_output=True)
    return Path("converted")


def by_dcmtk(path: Path, options="", frame=0, program="dcmj2pnm") -> np.ndarray:
    """It is asked for every frame, because it misreads some files when asked for one."""
    for earlier in Path().glob("converted.*"):
        earlier.unlink()
    converted(path, f"{program} +Fa {options}")
    [picture] = Path().glob(f"converted.{frame}.p?m")
    with Image.open(picture) as image:
        return np.asarray(image.convert("RGB"))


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
