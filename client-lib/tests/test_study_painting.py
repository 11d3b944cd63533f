"""What the library paints and measures of a study, against Pillow, NumPy and the source."""

import random
from contextlib import closing

import numpy as np
import pytest
from dicom_samples import AXIAL, CURVE, RAMP, WINDOW, add_overlay, item, make, save, table
from PIL import Image
from server_support import assert_shows, noise, stretched
from study_support import AT_DETECTOR, MILLIMETRES, PIXELS, Probe, in_ellipse, plain_study, waves

from rushmore import abi

CT = {"Modality": "CT", "RescaleSlope": 1, "RescaleIntercept": -1024, **WINDOW}
TURNS = [(rotation, mirror) for rotation in (0, 90, 180, 270) for mirror in (0, 1)]


def picture(pixels, name="picture.png"):
    Image.fromarray(pixels).save(name, compress_level=1)
    return name


def turned(pixels, rotation, mirror):
    return np.rot90(np.fliplr(pixels) if mirror else pixels, -rotation // 90)


@pytest.mark.parametrize("shape", [(1, 1), (3, 700), (128, 128), (129, 257), (700, 641)])
@pytest.mark.parametrize("channels", [(), (3,)])
def test_one_to_one_is_the_source_in_every_turn(study, shape, channels):
    source = noise(*shape, *channels)
    opened, centre = study(picture(source)), (shape[1] / 2, shape[0] / 2)
    for rotation, mirror in TURNS:
        wanted = turned(source, rotation, mirror)
        look = {"size": wanted.shape[1::-1], "rotation": rotation, "mirror": mirror}
        assert_shows(opened.paint(zoom=1, centre=centre, **look), wanted)
    assert_shows(opened.whole(invert=1), 255 - source)
    assert_shows(opened.whole(window=(50, 180)), stretched(source, 50, 180), 0.5)


@pytest.mark.parametrize("is_colour", [False, True])
def test_any_pan_and_zoom_is_pillows_bilinear_picture(study, is_colour):
    smooth, chance = waves(1300, 1700), random.Random(1)
    planes = [smooth, 1 - smooth, smooth[::-1]] if is_colour else [smooth] * 3
    source = np.uint8(np.dstack(planes) * 255) if is_colour else np.uint16(smooth * 65535)
    opened = study(picture(source))
    for rotation, mirror in TURNS * 3:
        zoom, centre = (
            2 ** chance.uniform(-2.5, 4),
            (chance.uniform(0, 1700), chance.uniform(0, 1300)),
        )
        size = (chance.randint(100, 500),) * 2
        look = {"zoom": zoom, "centre": centre, "rotation": rotation, "mirror": mirror}
        shown = opened.paint(size=size, window=(0, 255 if is_colour else 65535), **look)
        left, top = (middle - size[0] / 2 / zoom for middle in centre)
        matrix = (1 / zoom, 0, left, 0, 1 / zoom, top)
        how = (Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
        each = (Image.fromarray(plane * 255).transform(size, *how) for plane in planes)
        errors = np.abs(shown - turned(np.dstack(list(each)), rotation, mirror))
        # A coarse level's last pixel is a mean, and Pillow's is the edge itself.
        assert np.percentile(errors, 98) < 2 and errors.max() < 12, look


def test_shrinking_filters_what_would_alias(study):
    stripes = np.tile(np.uint8([0, 255]), (2000, 1000))
    shown = study(picture(stripes)).paint(size=(333, 333))
    assert np.abs(shown.astype(int) - 128).max() <= 1


def test_a_view_decrypts_only_what_it_shows_and_a_moving_one_only_a_little(study):
    source = np.uint16(waves(2500, 3000, 400) * 4095)
    opened, panel = study(save(make(source, **WINDOW))), {"size": (1280, 800), "window": (0, 4095)}
    fitted = opened.paint(**panel)
    # At a zoom of 0.32 that is the second level, which is a quarter, and the records.
    assert opened.last.stripes < 4 + 0.25 * source.nbytes / abi.STRIPE_SIZE
    assert_shows(
        fitted[:, 160:-160],
        np.asarray(Image.fromarray(source / np.float32(4095 / 255)).resize((960, 800))),
        2,
    )

    close = {"zoom": 1, "centre": (1500, 1200), **panel}
    wanted = stretched(source[800:1600, 860:2140], 0, 4095)
    assert_shows(opened.paint("quick", **close), wanted, 6)
    assert not opened.last.sharp
    for _ in range(20):
        shown = opened.paint("quick", **close)
        assert opened.last.stripes <= 6
    assert opened.last.sharp and not opened.last.stripes
    assert_shows(shown, wanted, 0.6)


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("size", [(1000, 700), (450, 400)])
def test_a_stand_in_is_of_the_same_place_and_is_never_measured(study, rotation, size):
    source = np.uint8(np.dstack([waves(1500, 1900, 500)] * 3) * (255, 200, 100))
    look = {"zoom": 1, "centre": (1500, 1200), "size": size, "rotation": rotation}
    opened = study(picture(source))
    coarse = opened.paint("quick", **look)
    assert not opened.last.sharp
    assert_shows(coarse, opened.paint(**look), 5)

    grainy = noise(1500, 1900, dtype=np.uint16)
    opened, corners = study(picture(grainy)), ((1000.2, 900.2), (1800.3, 1400.3), (0, 0))
    opened.paint("quick", **look)
    wanted = grainy[in_ellipse(grainy.shape, *corners[:2])].std()
    assert opened.ask("measure", places=corners).deviation == pytest.approx(wanted)


def test_windows_are_in_real_units_and_match_the_preview(rushmore, study):
    path = save(make(noise(200, 300, dtype=np.uint16) >> 4, **CT))
    opened = study(path)
    said = opened.ask("describe")
    assert (said.window, said.units) == ([-160, 239], "HU")
    assert_shows(opened.whole(), rushmore.preview(path))
    for window in ((0, 80), (-1350, 150), (2000, 9000), (-9000, -5000), (5000, 6000)):
        wanted = rushmore.preview(path, "--window", "{},{}".format(*window))
        assert_shows(opened.whole(window=window), wanted, 1)


@pytest.mark.parametrize(
    "attributes",
    [
        {"PhotometricInterpretation": "MONOCHROME1", **WINDOW},
        {"VOILUTSequence": table(CURVE, -200, 12)},
        {"VOILUTFunction": "SIGMOID", "PhotometricInterpretation": "MONOCHROME1", **WINDOW},
        {"RescaleSlope": 0.0137, "RescaleIntercept": 3.5},
        {"PixelPaddingValue": -1000, "PixelPaddingRangeLimit": -900},
        {"PixelPaddingValue": -1000, "PhotometricInterpretation": "MONOCHROME1"},
    ],
)
def test_by_default_it_looks_as_the_frames_do_and_any_window_is_of_its_values(
    rushmore, study, attributes
):
    marks = np.eye(64, dtype=bool)
    path = save(add_overlay(make(RAMP, **attributes), marks))
    opened = study(path)
    assert_shows(opened.whole(), rushmore.preview(path), 1)
    assert_shows(opened.whole(window=(0, 30)), rushmore.preview(path, "--window", "0,30"), 1)

    corners = ((5.2, 10.1), (60.3, 55.4), (0, 0))
    values = RAMP * attributes.get("RescaleSlope", 1) + attributes.get("RescaleIntercept", 0)
    inside = in_ellipse(RAMP.shape, *corners[:2])
    found = opened.ask("measure", places=corners)
    assert (found.count, found.masked) == ((inside & ~marks).sum(), (inside & marks).sum())
    assert found.mean == pytest.approx(values[inside & ~marks].mean(), rel=1e-4)
    assert found.deviation == pytest.approx(values[inside & ~marks].std(), rel=1e-4)


def test_each_slice_keeps_its_own_window_and_its_true_values(study):
    slices = [noise(300, 280, dtype=np.int16, seed=n) >> (2 * n) for n in range(3)]
    for n, stored in enumerate(slices):
        place = {"ImageOrientationPatient": AXIAL, "ImagePositionPatient": [0, 0, n]}
        window = {"WindowCenter": 0, "WindowWidth": 1000 * (n + 1), "RescaleSlope": n + 1}
        save(make(stored, **place, **window), f"study/{n}")
    opened, chance = study("study"), random.Random(2)
    for n, stored in enumerate(slices):
        assert opened.ask("describe", frame=n).window == [-500 * (n + 1), 500 * (n + 1) - 1]
        for _ in range(5):
            places = [(chance.uniform(-40, 320), chance.uniform(-40, 340)) for _ in range(3)]
            values = stored[in_ellipse(stored.shape, *places[:2])] * float(n + 1)
            found = opened.ask("measure", frame=n, places=places)
            assert found.count == values.size
            if values.size:
                assert (found.mean, found.deviation) == pytest.approx((values.mean(), values.std()))


def region(**corners):
    units = {"PhysicalUnitsXDirection": 3, "PhysicalUnitsYDirection": 3}
    where = {
        "RegionLocationMinX0": 0,
        "RegionLocationMinY0": 0,
        "RegionLocationMaxX1": 63,
        "RegionLocationMaxY1": 63,
    }
    sizes = {"PhysicalDeltaX": 0.05, "PhysicalDeltaY": 0.2}
    return {"SequenceOfUltrasoundRegions": [item(**units, **sizes, **where | corners)]}


@pytest.mark.parametrize(
    ("attributes", "unit"),
    [
        ({"PixelSpacing": [2, 0.5]}, MILLIMETRES),
        ({"ImagerPixelSpacing": [2, 0.5]}, AT_DETECTOR),
        ({"Modality": "DX", "PixelSpacing": [2, 0.5], "ImagerPixelSpacing": [2, 0.5]}, AT_DETECTOR),
        ({"Modality": "DX", "PixelSpacing": [2, 0.5], "ImagerPixelSpacing": [4, 1]}, MILLIMETRES),
        (region(), MILLIMETRES),
        (region(RegionLocationMaxX1=20), PIXELS),
        (region(RegionLocationMaxX1=127), PIXELS),
        ({"PixelAspectRatio": [4, 1]}, PIXELS),
    ],
)
def test_a_ruler_and_an_angle_follow_the_files_spacing(study, attributes, unit):
    opened = study(save(make(RAMP, **attributes)))
    found = opened.ask("measure", places=((10, 10), (40, 20), (40, 10)))
    assert (found.unit, found.length) == (
        unit,
        pytest.approx(np.hypot(30, 10) if unit == PIXELS else 25),
    )
    assert found.angle == pytest.approx(np.degrees(np.arctan2(15, 20)))
    lit = opened.paint(size=(400, 400), window=(-5000, 0)).any(axis=2)
    assert (lit.any(axis=0).sum(), lit.any(axis=1).sum()) == (100, 400)


def test_a_shrunk_study_says_so_and_still_measures_in_millimetres(study):
    opened = study(
        save(make(np.uint16(waves(400, 600) * 999), PixelSpacing=[0.5, 0.5])), "--fit", "300x300"
    )
    said = opened.ask("describe")
    assert (said.size, said.shrunk) == ([300, 200], 1)
    assert opened.ask("measure", places=((0, 0), (300, 0), (0, 0))).length == pytest.approx(300)


@pytest.mark.parametrize(
    ("attributes", "sides"),
    [
        ({"ImageOrientationPatient": AXIAL}, ("R", "L", "A", "P")),
        ({"ImageOrientationPatient": [0, 0.8, -0.6, 0, -0.6, -0.8]}, ("AH", "PF", "HP", "FA")),
        ({"PatientOrientation": ["A", "FR"]}, ("P", "A", "HL", "FR")),
    ],
)
def test_each_letter_stays_with_the_edge_that_it_names(study, attributes, sides):
    """Each edge of the picture has a grey of its own, by which it is found again."""
    edged = np.zeros((9, 9), np.uint8)
    edges = {"left": (4, 0), "right": (4, 8), "top": (0, 4), "bottom": (8, 4)}
    for grey, place in enumerate(edges.values()):
        edged[place] = grey
    opened = study(save(make(edged, **attributes)))
    for rotation, mirror in TURNS:
        look = {"rotation": rotation, "mirror": mirror, "window": (0, 255)}
        shown, said = opened.whole(**look)[..., 0], opened.ask("describe", **look)
        assert [getattr(said, edge) for edge in edges] == [
            sides[shown[at]] for at in edges.values()
        ]


def test_linked_series_meet_at_the_nearest_depth_if_they_share_coordinates(study):
    backwards = [-1, 0, 0, 0, 1, 0]
    plans = [
        ("1.5", AXIAL, range(20)),
        ("1.5", backwards, range(2, 30, 5)),
        ("1.6", AXIAL, range(9)),
    ]
    for number, (space, axes, depths) in enumerate(plans):
        for depth in depths:
            place = {"ImageOrientationPatient": axes, "ImagePositionPatient": [0, 0, depth]}
            series = {"SeriesInstanceUID": f"1.{number}", "SeriesNumber": number}
            save(
                make(RAMP, FrameOfReferenceUID=space, **place, **series), f"study/{number}-{depth}"
            )
    opened = study("study")
    for depth in range(20):
        frame = opened.ask("match", frame=depth, other=1).frame
        nearest = min(plans[1][2], key=lambda other: abs(other - depth))
        assert opened.ask("describe", series=1, frame=frame).depth == -nearest
    assert opened.status("match", other=2) == "E_WRONG_KIND"


def test_a_look_out_of_range_is_refused(study):
    opened = study(save(make(RAMP)))
    for look in ({"zoom": 0.4}, {"zoom": 2000}, {"rotation": 45}, {"window": (5, 5)}):
        assert opened.status("paint", **look) == "E_BAD_VIEW"
    assert opened.status("paint", zoom=1, centre=(np.nan, 0)) == "E_BAD_VIEW"
    assert opened.status("paint", frame=1) == opened.status("paint", series=1) == "E_NO_FRAME"
    assert not opened.paint(zoom=1, centre=(5000, 0)).any()


def test_damaged_records_give_a_refusal_or_a_picture_and_never_a_fault(study):
    study(save(make(np.uint16(waves(600, 300) * 999), **CT)))
    plain, chance, seen = plain_study(), random.Random(3), set()
    series = abi.StudyHead.unpack(plain).series
    frames = abi.StudySeries.unpack(plain, series).frames
    for _ in range(150):
        damaged = bytearray(plain)
        for _ in range(3):
            damaged[chance.choice([0, series, frames]) + chance.randrange(128)] = chance.choice(
                [0, 1, 127, 255]
            )
        with closing(Probe(damaged)) as opened:
            look = {"rotation": chance.choice([0, 90]), "places": ((0, 0), (200, 200), (5, 5))}
            seen |= {
                opened.status(verb, **look) for verb in ("describe", "quick", "paint", "measure")
            }
    assert {"OK", "E_BAD_STUDY"} <= seen


@pytest.mark.long
@pytest.mark.parametrize("shape", [(5120, 4096), (5792, 8688, 3)])
def test_a_mammogram_and_a_photograph_of_50_megapixels_are_whole(rushmore, study, shape):
    source = noise(*shape, dtype=np.uint16 if len(shape) == 2 else np.uint8)
    path = save(make(source)) if len(shape) == 2 else picture(source)
    assert rushmore.seal(path).header.height == 800
    opened, (height, width) = study(path), shape[:2]
    corner = opened.paint(zoom=1, centre=(width - 640, height - 400), size=(1280, 800))
    assert_shows(corner, stretched(source[-800:, -1280:]), 1)
    assert opened.last.stripes < 200
