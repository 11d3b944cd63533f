"""Every data file that pydicom and nibabel install either renders as they say, or is listed."""

import copy
import gzip
import warnings
from pathlib import Path

import nibabel
import numpy as np
import pydicom
import pytest
from dicom_samples import converted, rendered
from PIL import Image
from server_support import assert_shows, stretched

from rushmore.errors import RushmoreError
from rushmore.sources import sniff

pytestmark = pytest.mark.filterwarnings("ignore")

PYDICOM = Path(pydicom.__file__).parent / "data"
NIBABEL = Path(nibabel.__file__).parent
FILES = sorted(
    path
    for path in [*PYDICOM.rglob("*"), *NIBABEL.glob("**/tests/data/*")]
    if path.is_file() and path.suffix not in (".py", ".pyc")
)
NIFTI = [path for path in FILES if ".nii" in path.suffixes or path.name.startswith("nifti")]

SLOW = ["philips_mprage.dcm.gz"]
REFUSED = {
    "JPEG2000-embedded-sequence-delimiter.dcm": "a compressed frame claims",
    "MR_truncated.dcm": "is truncated",
    "meta_missing_tsyntax.dcm": "no Rows",
    "nested_priv_SQ.dcm": "no Rows",
    "nifti1.hdr": "without its .img",
    "nifti2.hdr": "without its .img",
    "row_major.dconn.nii": "CIFTI",
}


def read_dicom(path: Path) -> pydicom.Dataset | None:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        try:
            dataset = pydicom.dcmread(file, force=path.suffix == ".dcm")
        except pydicom.errors.InvalidDicomError:
            return None
    return dataset if "PixelData" in dataset else None


def dicom_frames(path: Path) -> tuple[np.ndarray, float]:
    """And a pixel's height over its width."""
    dataset = read_dicom(path)
    # pydicom's decoder for JPEG is under the GPL, and is not installed.
    if dataset.file_meta.get("TransferSyntaxUID") in pydicom.uid.JPEGTransferSyntaxes:
        # Reading each element gives it a VR, which one file lacks against its own word.
        list(dataset.iterall())
        dataset.save_as("explicit")
        dataset = read_dicom(converted(Path("explicit"), "dcmdjpeg"))
    if path.name == "badVR.dcm":
        dataset["NumberOfFrames"] = pydicom.DataElement("NumberOfFrames", "IS", 15)
    if groups := dataset.get("PerFrameFunctionalGroupsSequence"):
        dataset = copy.deepcopy(dataset)
        for name in ("PixelValueTransformationSequence", "FrameVOILUTSequence"):
            dataset.update((groups[0].get(name) or [{}])[0])
    down, across = dataset.get("PixelSpacing") or (1, 1)
    frames = rendered(dataset)
    if path.name.startswith("siemens_dwi"):
        frames = frames.reshape(7, 128, 7, 128).swapaxes(1, 2).reshape(49, 128, 128)[:48]
    if (0x6000, 0x3000) in dataset:
        frames[:, dataset.overlay_array(0x6000) == 1] = 255
    return frames, down / across


def nifti_frames(path: Path) -> tuple[np.ndarray, float]:
    image = nibabel.load(path)
    window = [float(image.header[end]) for end in ("cal_min", "cal_max")]
    canonical = nibabel.as_closest_canonical(image)
    volumes = canonical.get_fdata().reshape(*canonical.shape[:3], -1)
    frames = volumes[::-1, ::-1].T.reshape(-1, canonical.shape[1], canonical.shape[0])
    across, down = canonical.header.get_zooms()[:2]
    return stretched(frames, *(window if window[0] < window[1] else [])), down / across


def squared(frame: np.ndarray, aspect: float) -> np.ndarray:
    height, width = frame.shape[:2]
    size = round(width * max(1, 1 / aspect)), round(height * max(1, aspect))
    if size == (width, height):
        return frame
    return np.asarray(Image.fromarray(frame.astype("f4")).resize(size, Image.Resampling.BILINEAR))


def name(path: Path) -> str:
    return "/".join(path.parts[-2:])


with warnings.catch_warnings(action="ignore"):
    IMAGES = [path for path in FILES if path in NIFTI or path.name in SLOW or read_dicom(path)]


def test_the_packages_still_ship_their_images():
    assert len(IMAGES) > 120
    assert set(REFUSED) <= {path.name for path in IMAGES}


@pytest.mark.parametrize(
    "path",
    [pytest.param(path, marks=[pytest.mark.long] * (path.name in SLOW)) for path in IMAGES],
    ids=name,
)
def test_image(rushmore, path):
    if path.name in REFUSED:
        assert REFUSED[path.name] in rushmore.refuses_to_seal(path, "--fit", "2048x2048")
        return
    expected, aspect = nifti_frames(path) if path in NIFTI else dicom_frames(path)
    sealed = rushmore.seal(path, "--fit", "2048x2048")
    assert sealed.header.frame_count == len(expected)
    for number in range(0, len(expected), 1 + len(expected) // 64):
        assert_shows(sealed.on_panel(number), squared(expected[number], aspect), 1)


def test_every_other_file_is_refused_with_a_cause(rushmore):
    causes = ("no image", "no pixel data", "is not PNG, JPEG", "is an archive")
    # A DICOMDIR stands for its folder, and pydicom's hold several patients or no pixels.
    causes += ("mixes two patients",)
    for path in sorted(set(FILES) - set(IMAGES)):
        try:
            sniff.kind_of(path)
        except RushmoreError as error:
            said = str(error)
        else:
            said = rushmore.refuses_to_seal(path)
        assert any(cause in said for cause in causes), (path, said)
