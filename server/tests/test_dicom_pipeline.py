"""The stages that DCMTK cannot judge, against pictures worked out from the standard."""

import numpy as np
import pytest
from dicom_samples import (
    BYTES,
    CURVE,
    RAMP,
    UNSIGNED,
    WINDOW,
    add_overlay,
    add_palette,
    converted,
    item,
    make,
    save,
    table,
)
from server_support import assert_shows, noise, stretched

GREY = np.full((64, 64), 100, np.uint8)
AS_STORED = {"WindowCenter": 128, "WindowWidth": 256}
ROWS, COLUMNS = np.mgrid[1:65, 1:65]
CIRCLE = {"CenterOfCircularShutter": [30, 20], "RadiusOfCircularShutter": 15}
IN_CIRCLE = (ROWS - 30) ** 2 + (COLUMNS - 20) ** 2 <= 15**2
TRIANGLE = {"VerticesOfThePolygonalShutter": [1, 1, 1, 50, 50, 1]}
IN_TRIANGLE = ROWS + COLUMNS <= 51


@pytest.mark.parametrize("syntax", ["+ti", "+te"])
@pytest.mark.parametrize("photometric", ["MONOCHROME1", "MONOCHROME2"])
@pytest.mark.parametrize(
    ("dtype", "value", "limit"),
    [("i2", -2000, None), ("i2", -2000, -1990), ("i2", 30000, None), ("u2", 63536, None)],
)
def test_padding_is_black_and_has_no_say_in_the_window(
    rushmore, dtype, value, limit, photometric, syntax
):
    stored, vr = UNSIGNED.astype(dtype), "SS" if dtype == "i2" else "US"
    stored[~IN_CIRCLE], stored[0] = value, limit or value
    dataset = make(stored, photometric, RescaleSlope=2, RescaleIntercept=-1024)
    dataset.add_new("PixelPaddingValue", vr, value)
    dataset.add_new("PixelPaddingRangeLimit", vr, limit)
    tissue = stretched(np.where(IN_CIRCLE, stored, np.nan))
    expected = (255 - tissue if photometric == "MONOCHROME1" else tissue) * IN_CIRCLE
    assert_shows(rushmore.preview(converted(save(dataset), f"dcmconv {syntax}")), expected, 1)


def test_a_padding_value_among_the_tissues_blanks_nothing(rushmore):
    dataset = make(RAMP)
    dataset.add_new("PixelPaddingValue", "SS", 2000)
    assert_shows(rushmore.preview(save(dataset)), stretched(RAMP), 1)
    assert "PixelPaddingValue lies among" in rushmore.said


def test_a_slice_of_nothing_but_padding(rushmore):
    dataset = make(np.stack([np.full_like(RAMP, -2000), RAMP]))
    dataset.add_new("PixelPaddingValue", "SS", -2000)
    sealed = rushmore.seal(save(dataset))
    assert not sealed.on_panel(0).any()
    assert_shows(sealed.on_panel(1), stretched(RAMP), 1)


@pytest.mark.parametrize("photometric", ["MONOCHROME1", "MONOCHROME2"])
@pytest.mark.parametrize(
    ("attributes", "opening", "level"),
    [
        ({"ShutterShape": "CIRCULAR", **CIRCLE}, IN_CIRCLE, 0),
        ({"ShutterShape": "CIRCULAR", **CIRCLE, "ShutterPresentationValue": 65535}, IN_CIRCLE, 255),
        ({"ShutterShape": "CIRCULAR", **CIRCLE, "ShutterPresentationValue": 16448}, IN_CIRCLE, 64),
        ({"ShutterShape": "POLYGONAL", **TRIANGLE}, IN_TRIANGLE, 0),
        (
            {"ShutterShape": ["CIRCULAR", "POLYGONAL"], **CIRCLE, **TRIANGLE},
            IN_CIRCLE & IN_TRIANGLE,
            0,
        ),
    ],
)
def test_shutters(rushmore, attributes, opening, level, photometric):
    shown = rushmore.preview(save(make(GREY, photometric, **AS_STORED, **attributes)))
    assert_shows(shown, np.where(opening, 155 if photometric == "MONOCHROME1" else 100, level))


def test_a_bitmap_shutter_is_not_also_an_overlay(rushmore):
    dataset = make(GREY, **AS_STORED, ShutterShape="BITMAP", ShutterOverlayGroup=0x6002)
    add_overlay(dataset, ~IN_CIRCLE, group=0x6002)
    assert_shows(rushmore.preview(save(dataset)), GREY * IN_CIRCLE)


def test_each_enhanced_frame_has_its_own_shutter(rushmore):
    shutters = item(ShutterShape="CIRCULAR", **CIRCLE), item(ShutterShape="POLYGONAL", **TRIANGLE)
    dataset = make(np.stack([GREY] * 2), **AS_STORED)
    dataset.PerFrameFunctionalGroupsSequence = [
        item(FrameDisplayShutterSequence=[shutter]) for shutter in shutters
    ]
    sealed = rushmore.seal(save(dataset))
    assert_shows(sealed.on_panel(0), GREY * IN_CIRCLE)
    assert_shows(sealed.on_panel(1), GREY * IN_TRIANGLE)


def test_a_circular_shutter_is_round_on_oblong_pixels(rushmore):
    dataset = make(GREY, **AS_STORED, ShutterShape="CIRCULAR", **CIRCLE, PixelSpacing=[2, 1])
    opening = rushmore.preview(save(dataset))[..., 0] > 50
    assert opening.any(axis=0).sum() == 31 and opening.any(axis=1).sum() == 30


def test_an_overlay_lies_over_the_shutter_under_any_window(rushmore):
    marks = ROWS == COLUMNS
    dataset = add_overlay(make(RAMP, **WINDOW, ShutterShape="CIRCULAR", **CIRCLE), marks)
    stored = rushmore.seal(save(dataset)).stored()
    assert (stored[marks] == 0xFFFF).all() and not stored[~IN_CIRCLE & ~marks].any()
    assert (np.diff(stored[IN_CIRCLE & ~marks]) == np.diff(RAMP[IN_CIRCLE & ~marks])).all()


def test_an_overlay_may_begin_outside_the_image(rushmore):
    marks, expected = noise(20, 20) > 128, GREY.copy()
    expected[:15, :17][marks[5:, 3:]] = 255
    dataset = add_overlay(make(GREY, **AS_STORED), marks, (-4, -2))
    assert_shows(rushmore.preview(save(dataset)), expected)


def test_an_overlay_that_names_no_frame_is_on_all(rushmore):
    sealed = rushmore.seal(save(add_overlay(make(np.stack([GREY] * 2), **AS_STORED), IN_CIRCLE)))
    for frame in range(2):
        assert_shows(sealed.on_panel(frame), np.where(IN_CIRCLE, 255, 100))


def test_shrinking_keeps_a_thin_overlay_in_proportion(rushmore):
    dataset = add_overlay(make(GREY.astype(np.uint16), **AS_STORED), ROWS == 31)
    column = rushmore.preview(save(dataset), "--fit", "32x32")[:, 9, 0].astype(int)
    assert abs((column - 100).sum() - 155 / 2) <= 1


def test_an_empty_voi_item_leaves_the_window(rushmore):
    shown = rushmore.preview(save(make(RAMP, **WINDOW, VOILUTSequence=[item()])))
    assert_shows(shown, stretched(RAMP, -160, 239), 1)


def test_a_presentation_table_follows_a_voi_table(rushmore):
    dataset = make(UNSIGNED, VOILUTSequence=table(CURVE, 0, 12))
    dataset.PresentationLUTSequence = table(np.arange(4096)[::-1], 0, 12)
    expected = 255 - CURVE[UNSIGNED.clip(0, 1499)] / 4095 * 255
    assert_shows(rushmore.preview(save(dataset)), expected, 1)


def test_a_segmented_palette(rushmore):
    """Two entries, a line up to mid-grey, then those two segments again."""
    segments = np.array([0, 2, 0, 257, 1, 127, 128 * 257, 2, 2, 0, 0], "<u2")
    dataset = add_palette(make(BYTES, "PALETTE COLOR"), noise(256, 3, dtype=np.uint16))
    for name in ("Red", "Green", "Blue"):
        del dataset[f"{name}PaletteColorLookupTableData"]
        dataset.add_new(f"Segmented{name}PaletteColorLookupTableData", "OW", segments.tobytes())
    assert_shows(rushmore.preview(save(dataset)), BYTES % 129)
