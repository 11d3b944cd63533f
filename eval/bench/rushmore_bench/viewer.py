"""What reading a study costs: its first view, a finger's step, and the next slice."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from pydicom import Dataset, FileMetaDataset, uid

from rushmore import api, sealing
from rushmore.content.pixels import Pixels
from rushmore.render.rendering import Options
from rushmore_board import paths

from .lab import Findings, Lab
from .results import Check, Table

APP = paths.GUEST / "bench-viewer"
MILLION = 1_000_000
STEPS = ("pan", "zoom", "window")


def _write_scan(path: Path, stored: Pixels) -> None:
    """With all that the viewer would write around a real one."""
    scan = Dataset()
    scan.file_meta = FileMetaDataset()
    scan.file_meta.TransferSyntaxUID, scan.SOPClassUID = (
        uid.ExplicitVRLittleEndian,
        uid.CTImageStorage,
    )
    scan.set_pixel_data(stored, "MONOCHROME2", 16)
    scan.PatientName, scan.PatientID, scan.SeriesDescription = (
        "King^Ada",
        "18151210",
        "Thorax 1.0 B31f",
    )
    scan.Modality, scan.StudyDate, scan.RescaleIntercept = "CT", "20260314", -1024
    scan.ImageOrientationPatient, scan.ImagePositionPatient = [1, 0, 0, 0, 1, 0], [0, 0, 0]
    scan.save_as(path, enforce_file_format=True)


def _seal_samples(folder: Path) -> list[Path]:
    chance = np.random.default_rng(1)
    _write_scan(folder / "x-ray", chance.integers(0, 1 << 16, (2500, 3000), np.uint16))
    _write_scan(folder / "ct", chance.integers(0, 1 << 12, (30, 512, 512), np.uint16))
    Image.fromarray(chance.integers(0, 256, (2500, 3000, 3), np.uint8)).save(
        folder / "photo", "BMP"
    )
    to = api.recipient(api.Deployment(paths.DEFAULT_DEPLOYMENT), app=APP.name)
    sealed = [folder / f"{name}.rsm" for name in ("x-ray", "photo", "ct")]
    for path in sealed:
        sealing.seal_file(path.with_suffix(""), path, to, Options(study_only=True))
    return sealed


def viewer(lab: Lab) -> Findings:
    """An X-ray and a photograph of 3000x2500, and a CT of 512x512."""
    rig = lab.rig()
    with tempfile.TemporaryDirectory(prefix="rushmore-bench-") as folder:
        x_ray, photo, ct = _seal_samples(Path(folder))
        grey, colour = (
            rig.run(APP, "panel", each) | rig.run(APP, "viewer", each) for each in (x_ray, photo)
        )
        slices = rig.run(APP, "slices", ct)
    work = "The viewer's first view of a 3000x2500 X-ray, from connecting to the flip"
    yield Check("study_first_view", work, grey["first"], None, 150 * MILLION)
    steps = [f"{where}_{step}" for where in ("panel", "viewer") for step in STEPS]
    work = "A step of pan, zoom or window, in grey or colour, up to the full panel: the worst"
    worst = max(found[step] for found in (grey, colour) for step in steps)
    yield Check("study_step", work, worst, None, 15 * MILLION)
    work = "The next 512x512 CT slice, fitted to the panel or in the viewer: the worst"
    yield Check(
        "study_slice", work, max(slices["panel_slice"], slices["viewer_slice"]), None, 12 * MILLION
    )
    rows = {
        "The first view": "first",
        **{f"A step of {step}, over the full panel": f"panel_{step}" for step in STEPS},
        **{f"A step of {step}, in the viewer": f"viewer_{step}" for step in STEPS},
        "The full detail, once a zoom into a new level stops": "sharpen",
    }
    yield Table(
        "Reading a study",
        "Each is the worst of its steps, with its flip. While a finger moves, a step decrypts at"
        " most six stripes, and enlarges coarser tiles in place of the rest.",
        ["Work", "16-bit grey", "Colour"],
        [[name, grey[key], colour[key]] for name, key in rows.items()],
    )
