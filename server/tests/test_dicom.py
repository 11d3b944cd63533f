import gzip
from pathlib import Path

import numpy as np
import pydicom
import pytest
from dicom_samples import (
    AXIAL,
    CURVE,
    PATIENT,
    RAMP,
    UNSIGNED,
    WINDOW,
    item,
    make,
    rendered,
    save,
    table,
)
from pydicom import uid
from server_support import assert_shows, noise, stretched

GREY_CASES = {
    "no window": (RAMP, {}),
    "eight bits": (noise(8, 8) // 3, {}),
    "window": (RAMP, WINDOW),
    "odd window": (RAMP, {"WindowCenter": 35, "WindowWidth": 35}),
    "threshold": (RAMP, {"WindowCenter": 40, "WindowWidth": 1}),
    "window past the data": (UNSIGNED, {"WindowCenter": 0, "WindowWidth": 100_000}),
    "several windows": (RAMP, {"WindowCenter": [40, 900], "WindowWidth": [400, 50]}),
    "empty window": (RAMP, {"WindowCenter": None, "WindowWidth": None}),
    "zero window": (RAMP, {"WindowCenter": 0, "WindowWidth": 0}),
    "exact": (RAMP, {"WindowCenter": 4, "WindowWidth": 9, "VOILUTFunction": "LINEAR_EXACT"}),
    "sigmoid": (RAMP, {**WINDOW, "VOILUTFunction": "SIGMOID"}),
    "rescale": (UNSIGNED, {**WINDOW, "RescaleSlope": 1, "RescaleIntercept": -1024}),
    "fraction": (RAMP, {**WINDOW, "RescaleSlope": 0.37, "RescaleIntercept": 2.5}),
    "negative slope": (RAMP, {"RescaleSlope": -40, "RescaleIntercept": 0}),
    "whole range": (noise(32, 32, dtype=np.int16), {}),
    "voi table": (RAMP, {**WINDOW, "VOILUTSequence": table(CURVE, -200, 12)}),
    "voi words": (UNSIGNED, {"VOILUTSequence": table(CURVE * 16, 10, 16, "OW")}),
    "modality table": (UNSIGNED, {"ModalityLUTSequence": table(CURVE, 100, 16)}),
}


@pytest.mark.parametrize("photometric", ["MONOCHROME2", "MONOCHROME1"])
@pytest.mark.parametrize("case", GREY_CASES)
def test_grey(rushmore, case, photometric):
    stored, attributes = GREY_CASES[case]
    path = save(make(stored, photometric, **attributes))
    with np.errstate(divide="ignore", invalid="ignore"):
        assert_shows(rushmore.preview(path), rendered(pydicom.dcmread(path))[0], 1)


@pytest.mark.parametrize("photometric", ["MONOCHROME1", "MONOCHROME2"])
def test_an_inverse_presentation_inverts_once(rushmore, photometric):
    path = save(make(RAMP, photometric, PresentationLUTShape="INVERSE"))
    assert_shows(rushmore.preview(path), 255 - stretched(RAMP), 1)


def test_values_outside_the_window_survive_sealing(rushmore):
    stored = noise(32, 32, dtype=np.uint16)
    sealed = rushmore.seal(save(make(stored, WindowCenter=300, WindowWidth=200)))
    assert (sealed.stored() == stored).all() and sealed.header.window == (200, 399)
    assert (rushmore.seal(save(make(RAMP, **WINDOW))).stored() == UNSIGNED).all()


def test_a_chosen_window_replaces_the_files(rushmore):
    path = save(make(RAMP, **WINDOW, VOILUTFunction="SIGMOID"))
    assert_shows(rushmore.preview(path, "--window", "-500,10"), stretched(RAMP, -500, 10), 0.5)


@pytest.mark.parametrize("syntax", [uid.RLELossless, uid.JPEGLSLossless, uid.JPEG2000Lossless])
def test_compressed_frames_share_one_range(rushmore, syntax):
    stored = np.stack([UNSIGNED // 4, UNSIGNED, UNSIGNED.T // 2])
    dataset = make(stored, FrameTime=40)
    dataset.compress(syntax)
    sealed = rushmore.seal(save(dataset))
    for number, expected in enumerate(stretched(stored)):
        assert_shows(sealed.on_panel(number), expected, 0.5)
        assert_shows(rushmore.preview("scan", "--frame", number), expected, 0.5)
        assert sealed.duration_us(number) == 40_000


@pytest.mark.parametrize("syntax", [None, uid.RLELossless, uid.JPEGLSLossless])
def test_ybr_is_converted_once_in_every_frame(rushmore, syntax):
    rgb = noise(3, 8, 8, 3)
    dataset = make(pydicom.pixels.convert_color_space(rgb, "RGB", "YBR_FULL"), "YBR_FULL")
    if syntax:
        dataset.compress(syntax)
    sealed = rushmore.seal(save(dataset))
    for number in range(3):
        assert_shows(sealed.on_panel(number), rgb[number], 2)
        assert_shows(rushmore.preview("scan", "--frame", number), rgb[number], 2)


@pytest.mark.parametrize("scale", [257, 1], ids=["16-bit", "8-bit in words"])
def test_palette(rushmore, scale):
    palette, indices = noise(256, 3), noise(8, 8, seed=2)
    dataset = make(indices, "PALETTE COLOR")
    for channel, name in enumerate(["Red", "Green", "Blue"]):
        words = palette[:, channel].astype("<u2") * scale
        dataset.add_new(f"{name}PaletteColorLookupTableDescriptor", "US", [256, 0, 16])
        dataset.add_new(f"{name}PaletteColorLookupTableData", "OW", words.tobytes())
    assert_shows(rushmore.preview(save(dataset)), palette[indices])


def test_float_pixels(rushmore):
    values = np.linspace(-1e-3, 2e-3, 64, dtype="<f4").reshape(8, 8)
    dataset = make(noise(8, 8), BitsAllocated=32, FloatPixelData=values.tobytes())
    del dataset.PixelData, dataset.BitsStored, dataset.HighBit, dataset.PixelRepresentation
    assert_shows(rushmore.preview(save(dataset)), stretched(values), 0.51)


def region(unit_across, across, down):
    """3 is centimetres, and 4 is seconds."""
    units = {"PhysicalUnitsXDirection": unit_across, "PhysicalUnitsYDirection": 3}
    return item(**units, PhysicalDeltaX=across, PhysicalDeltaY=down)


@pytest.mark.parametrize("groups", ["Shared", "PerFrame"])
@pytest.mark.parametrize(
    ("sequence", "keyword"),
    [
        ("PixelMeasuresSequence", "PixelSpacing"),
        ("FramePixelDataPropertiesSequence", "ImagerPixelSpacing"),
        ("ProjectionPixelCalibrationSequence", "ObjectPixelSpacingInCenterOfBeam"),
    ],
)
def test_enhanced_pixels_are_made_square(rushmore, groups, sequence, keyword):
    stated = [item(**{sequence: [item(**{keyword: [0.4, 0.2]})]})]
    dataset = make(RAMP, **{f"{groups}FunctionalGroupsSequence": stated})
    assert rushmore.preview(save(dataset)).shape[:2] == (128, 64)


@pytest.mark.parametrize(
    ("attributes", "shape"),
    [
        ({"PixelSpacing": [2, 1]}, (128, 64)),
        ({"ImagerPixelSpacing": [0.2, 0.3]}, (64, 96)),
        ({"PixelAspectRatio": [3, 2]}, (96, 64)),
        ({"PixelSpacing": [0, 0]}, (64, 64)),
        ({"PixelSpacing": [0, 0], "ImagerPixelSpacing": [2, 1]}, (128, 64)),
        ({"PixelSpacing": [1, 1], "ImagerPixelSpacing": [2, 1]}, (64, 64)),
        ({"NominalScannedPixelSpacing": [2, 1]}, (128, 64)),
        ({"ImagePlanePixelSpacing": [2, 1]}, (128, 64)),
        ({"SequenceOfUltrasoundRegions": [region(4, 9, 1), region(3, 0.01, 0.02)]}, (128, 64)),
        ({"SequenceOfUltrasoundRegions": [region(4, 9, 1)]}, (64, 64)),
    ],
)
def test_pixels_are_made_square(rushmore, attributes, shape):
    assert rushmore.preview(save(make(RAMP, **attributes))).shape[:2] == shape


@pytest.mark.parametrize("how", ["gzip", "deflated", "no preamble", "tiff preamble"])
def test_containers(rushmore, how):
    stored = np.stack([RAMP, RAMP.T])
    dataset = make(stored)
    if how == "deflated":
        dataset.file_meta.TransferSyntaxUID = uid.DeflatedExplicitVRLittleEndian
    dataset.preamble = (b"II*\0" if how == "tiff preamble" else b"").ljust(128, b"\0")
    path = save(dataset, "misnamed.png")
    if how == "gzip":
        path.write_bytes(gzip.compress(path.read_bytes()))
    if how == "no preamble":
        dataset.preamble, dataset.file_meta = None, pydicom.FileMetaDataset()
        dataset.save_as(path, implicit_vr=True, little_endian=True)
    assert_shows(rushmore.preview(path, "--frame", 1), stretched(RAMP.T), 0.5)


def test_a_file_that_inflates_past_the_limit_is_refused(rushmore, monkeypatch):
    monkeypatch.setattr("rushmore.sources.dicom.file.MAX_EXPANDED_SIZE", 4096)
    dataset = make(RAMP)
    dataset.file_meta.TransferSyntaxUID = uid.DeflatedExplicitVRLittleEndian
    assert "inflates to over" in rushmore.refuses_to_seal(save(dataset))


@pytest.mark.parametrize(
    ("syntax", "marker", "distance"),
    [(uid.JPEG2000Lossless, b"\xff\x4f\xff\x51", 14), (uid.JPEGLSLossless, b"\xff\xf7", 5)],
)
def test_a_frame_that_claims_another_size_is_not_decoded(rushmore, syntax, marker, distance):
    dataset = make(np.stack([UNSIGNED] * 2))
    dataset.compress(syntax)
    damaged = bytearray(save(dataset).read_bytes())
    damaged[damaged.rindex(marker) + distance] = 1
    Path("scan").write_bytes(damaged)
    assert "claims 64x320x1" in rushmore.refuses_to_seal("scan")


def test_frame_time_vector(rushmore):
    sealed = rushmore.seal(save(make(noise(3, 4, 4), FrameTimeVector=[0, 20, 70])))
    assert [sealed.duration_us(n) for n in range(3)] == [20_000, 70_000, 70_000]


def test_enhanced_frames_have_their_own_place_rescale_and_window(rushmore):
    heights, slopes, centres = [5, -5, 0], [1, 2, 0.5], [40, 500, -100]
    groups = [
        item(
            PlanePositionSequence=[item(ImagePositionPatient=[0, 0, height])],
            PixelValueTransformationSequence=[item(RescaleSlope=slope, RescaleIntercept=3)],
            FrameVOILUTSequence=[item(WindowCenter=centre, WindowWidth=600)],
        )
        for height, slope, centre in zip(heights, slopes, centres, strict=True)
    ]
    shared = item(PlaneOrientationSequence=[item(ImageOrientationPatient=AXIAL)])
    dataset = make(np.stack([RAMP] * 3), PerFrameFunctionalGroupsSequence=groups)
    dataset.SharedFunctionalGroupsSequence = [shared]
    sealed = rushmore.seal(save(dataset))
    for number, stored in enumerate([1, 2, 0]):
        alone = make(RAMP, RescaleSlope=slopes[stored], RescaleIntercept=3)
        alone.update({"WindowCenter": centres[stored], "WindowWidth": 600})
        assert_shows(sealed.on_panel(number), rendered(alone)[0], 1)


def test_no_patient_field_leaves(rushmore):
    path = save(make(RAMP))
    rushmore.seal(path, "--caption", PATIENT["PatientName"])
    said = rushmore.said + rushmore("inspect", "sealed.rsm")
    rushmore.preview(path)
    written = said.encode() + Path("sealed.rsm").read_bytes() + Path("preview.png").read_bytes()
    for field in PATIENT.values():
        assert field.encode() in path.read_bytes() and field.encode() not in written
