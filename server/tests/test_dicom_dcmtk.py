"""Generated files show as DCMTK shows them. Each difference has a test that gives its reason.

DCMTK truncates to 8 bits where we round, so that equal pictures may differ by one level.
"""

from itertools import product

import imagecodecs
import numpy as np
import pydicom
import pytest
from dicom_samples import (
    BYTES,
    COLOURS,
    CURVE,
    RAMP,
    UNSIGNED,
    WINDOW,
    add_overlay,
    add_palette,
    by_dcmtk,
    converted,
    encapsulate,
    make,
    save,
    table,
)
from pydicom import uid
from server_support import assert_shows, noise, stretched

FIRST_WINDOW, FIRST_TABLE, DATA_RANGE = "+Wi 1", "+Wl 1", "+Wm"
PLAIN = {
    "implicit": "dcmconv +ti",
    "explicit": "dcmconv +te",
    "big-endian": "dcmconv +tb",
    "deflated": "dcmconv +td",
}
LOSSLESS = PLAIN | {
    "rle": "dcmcrle",
    "jpeg lossless sv1": "dcmcjpeg +e1",
    "jpeg lossless": "dcmcjpeg +el +sv 7",
    "jpeg point transform": "dcmcjpeg +el +pt 2",
    "jpeg fragments": "dcmcjpeg +e1 +fs 1 -ot",
    "jpeg-ls": "dcmcjpls +el",
}
LOSSY = {
    "jpeg baseline": "dcmcjpeg +eb",
    "jpeg extended": "dcmcjpeg +ee",
    "jpeg spectral": "dcmcjpeg +es",
    "jpeg progressive": "dcmcjpeg +ep",
    "jpeg-ls near": "dcmcjpls +en",
}
# Bits allocated, and bits stored.
DEPTHS = [(8, 8), (8, 6), (16, 10), (16, 12), (16, 16)]
SIGNS = pytest.mark.parametrize("signed", [False, True], ids=["unsigned", "signed"])
MARKS = noise(13, 21) > 128


def assert_as_dcmtk(rushmore, path, options="", frame=0, tolerance=1):
    is_ls = pydicom.dcmread(path).file_meta.TransferSyntaxUID in uid.JPEGLSTransferSyntaxes
    shown = rushmore.preview(path, "--frame", frame)
    assert "Warning" not in rushmore.said
    expected = by_dcmtk(path, options, frame, "dcml2pnm" if is_ls else "dcmj2pnm")
    assert len(np.unique(expected)) > 1
    assert_shows(shown, expected, tolerance)


def scan(allocated, bits, signed, photometric="MONOCHROME2"):
    """Two frames of an odd size, with values of every size, under a window of half of them."""
    values = noise(2, 31, 33, dtype=np.dtype(f"{'i' if signed else 'u'}{allocated // 8}"))
    window = {"WindowCenter": 0 if signed else 2 ** (bits - 1), "WindowWidth": 2 ** (bits - 1)}
    dataset = make(noise(2, 31, 33), photometric, **window, PixelRepresentation=int(signed))
    dataset.update({"BitsAllocated": allocated, "BitsStored": bits, "HighBit": bits - 1})
    dataset.add_new("PixelData", "OW", (values >> (allocated - bits)).tobytes())
    return dataset


@SIGNS
@pytest.mark.parametrize("syntax", LOSSLESS)
def test_lossless_grey(rushmore, syntax, signed):
    for allocated, bits in DEPTHS:
        path = converted(save(scan(allocated, bits, signed)), LOSSLESS[syntax]).rename("coded")
        assert_as_dcmtk(rushmore, path, FIRST_WINDOW, frame=1)


@pytest.mark.parametrize(
    ("syntax", "signed"),
    # DCMTK will not write signed values as near-lossless JPEG-LS.
    [case for case in product(LOSSY, [False, True]) if case != ("jpeg-ls near", True)],
)
def test_lossy_grey(rushmore, syntax, signed):
    for allocated, bits in [(8, 8), (16, 12), (16, 16)]:
        path = converted(save(scan(allocated, bits, signed)), LOSSY[syntax]).rename("coded")
        assert_as_dcmtk(rushmore, path, FIRST_WINDOW, frame=1)


@SIGNS
@pytest.mark.parametrize(
    "syntax", [uid.JPEG2000Lossless, uid.JPEG2000, uid.HTJ2KLossless], ids=lambda s: s.name
)
def test_jpeg_2000(rushmore, syntax, signed):
    """DCMTK has no JPEG 2000, so it is given what pydicom's own decoder makes of the file."""
    for allocated, bits in DEPTHS:
        dataset = scan(allocated, bits, signed)
        if syntax == uid.HTJ2KLossless:
            frames = [imagecodecs.htj2k_encode(f, reversible=True) for f in dataset.pixel_array]
            plain = save(dataset, "plain")
            save(encapsulate(dataset, syntax, frames))
        else:
            frames = [
                imagecodecs.jpeg2k_encode(
                    frame, 40 * (syntax == uid.JPEG2000), codecformat="j2k", bitspersample=bits
                )
                for frame in dataset.pixel_array
            ]
            dataset = pydicom.dcmread(save(encapsulate(dataset, syntax, frames)))
            dataset.decompress(decoding_plugin="pylibjpeg")
            plain = save(dataset, "plain")
        assert_shows(rushmore.preview("scan"), by_dcmtk(plain, FIRST_WINDOW), 1)


@SIGNS
@pytest.mark.parametrize("syntax", [*PLAIN, "rle", "jpeg lossless sv1"])
def test_values_anywhere_in_a_word_of_other_bits(rushmore, syntax, signed):
    for high in (11, 13, 15):
        dataset = scan(16, 12, signed)
        dataset.HighBit, dataset.PixelData = high, noise(2, 31, 33, dtype=np.uint16).tobytes()
        path = converted(save(dataset), LOSSLESS[syntax]).rename("coded")
        assert_as_dcmtk(rushmore, path, FIRST_WINDOW)


@SIGNS
@pytest.mark.parametrize("syntax", ["implicit", "explicit", "deflated"])
def test_32_bits(rushmore, syntax, signed):
    path = converted(save(scan(32, 24, signed)), PLAIN[syntax]).rename("coded")
    assert_as_dcmtk(rushmore, path, FIRST_WINDOW, frame=1)


@pytest.mark.parametrize("syntax", PLAIN)
def test_one_bit(rushmore, syntax):
    dataset = make(noise(2, 31, 33), BitsAllocated=1, BitsStored=1, HighBit=0)
    dataset.PixelData = pydicom.pixels.pack_bits(noise(2, 31, 33) >> 7)
    path = converted(save(dataset), PLAIN[syntax]).rename("coded")
    assert_as_dcmtk(rushmore, path, DATA_RANGE, frame=1)


@pytest.mark.parametrize("planar", [0, 1])
@pytest.mark.parametrize(
    "command",
    [
        *LOSSLESS.values(),
        *LOSSY.values(),
        *(f"dcmcjpeg +eb {option}" for option in ("+cr", "+s4", "+n1", "+np")),
        *(f"dcmcjpls {option}" for option in ("+in", "+is", "+pz")),
        "dcmcjpeg +ee +bt",
    ],
)
def test_colour(rushmore, command, planar):
    dataset = make(COLOURS, "RGB", PlanarConfiguration=planar)
    if planar:
        dataset.PixelData = COLOURS.transpose(2, 0, 1).tobytes()
    assert_as_dcmtk(rushmore, converted(save(dataset), command).rename("coded"))


@pytest.mark.parametrize("photometric", ["YBR_FULL", "YBR_FULL_422", "YBR_PARTIAL_422"])
def test_plain_ybr(rushmore, photometric):
    """DCMTK truncates each term of its sums, and takes 127.5 for a chroma of zero."""
    ybr = pydicom.pixels.convert_color_space(COLOURS, "RGB", "YBR_FULL")
    dataset = make(ybr, "YBR_FULL", PhotometricInterpretation=photometric)
    if photometric.endswith("422"):
        dataset.PixelData = ybr.reshape(-1, 6)[:, [0, 3, 1, 2]].tobytes()
    assert_as_dcmtk(rushmore, save(dataset), tolerance=2)


CT = {"RescaleSlope": 1, "RescaleIntercept": -1024}
LONG_CURVE = np.arange(0x10000) * 16 % 0x10000
STAGES = {
    "no window": (RAMP, {}),
    "window": (RAMP, WINDOW),
    "threshold": (RAMP, {"WindowCenter": 40, "WindowWidth": 1}),
    "sigmoid": (RAMP, {**WINDOW, "VOILUTFunction": "SIGMOID"}),
    "rescale": (UNSIGNED, {**CT, **WINDOW}),
    "negative slope": (RAMP, {"RescaleSlope": -2, "RescaleIntercept": 100, **WINDOW}),
    "modality table": (UNSIGNED, {"ModalityLUTSequence": table(CURVE * 16, 100, 16)}),
    "modality 12": (UNSIGNED, {"ModalityLUTSequence": table(CURVE, 100, 12, "OW"), **WINDOW}),
    "modality signed": (RAMP, {"ModalityLUTSequence": table(CURVE, -500, 16, "OW")}),
    "modality packed": (UNSIGNED, {"ModalityLUTSequence": table(CURVE >> 4, 9, 8, "packed")}),
    "voi numbers": (UNSIGNED, {"VOILUTSequence": table(CURVE, 10, 12)}),
    "voi words": (UNSIGNED, {"VOILUTSequence": table(CURVE * 16, 10, 16, "OW")}),
    "voi bytes in words": (UNSIGNED, {"VOILUTSequence": table(CURVE >> 4, 10, 8, "OW")}),
    "voi packed": (UNSIGNED, {"VOILUTSequence": table(CURVE >> 4, 10, 8, "packed")}),
    "voi signed": (RAMP, {"VOILUTSequence": table(CURVE, -200, 12, "OW")}),
    "voi below zero": (UNSIGNED, {**CT, "VOILUTSequence": table(CURVE, -1024, 12, "OW")}),
    "voi above 32767": (UNSIGNED + 39000, {"VOILUTSequence": table(CURVE, 40000, 12, "OW")}),
    "voi of 65536": (UNSIGNED, {"VOILUTSequence": table(LONG_CURVE, 0, 16, "OW")}),
    "both tables": (
        RAMP,
        {"ModalityLUTSequence": table(CURVE, -500, 16), "VOILUTSequence": table(CURVE, 900, 12)},
    ),
}


@pytest.mark.parametrize("syntax", ["implicit", "explicit", "big-endian"])
@pytest.mark.parametrize("case", STAGES)
def test_stages(rushmore, case, syntax):
    stored, attributes = STAGES[case]
    options = FIRST_WINDOW if "WindowWidth" in attributes else DATA_RANGE
    options = FIRST_TABLE if "VOILUTSequence" in attributes else options
    for photometric in ("MONOCHROME1", "MONOCHROME2"):
        path = converted(save(make(stored, photometric, **attributes)), PLAIN[syntax])
        assert_as_dcmtk(rushmore, path.rename("coded"), options)


@pytest.mark.parametrize("relationship", ["LOG", "DISP"])
def test_an_angiograms_table_is_not_for_display(rushmore, relationship):
    dataset = make(BYTES, SOPClassUID=uid.XRayAngiographicImageStorage, WindowCenter=128)
    dataset.update({"WindowWidth": 256, "PixelIntensityRelationship": relationship})
    dataset.ModalityLUTSequence = table(np.arange(256) ** 2, 0, 16)
    assert_as_dcmtk(rushmore, save(dataset), FIRST_WINDOW)
    assert_shows(rushmore.preview("scan"), BYTES)


@pytest.mark.parametrize("syntax", ["implicit", "big-endian", "rle"])
@pytest.mark.parametrize(
    ("stored", "count", "first", "dtype"),
    [
        (BYTES, 256, 0, np.uint16),
        (BYTES, 100, 50, np.uint16),
        (BYTES, 256, 0, np.uint8),
        (UNSIGNED, 4096, 0, np.uint8),
        (UNSIGNED * 16, 0x10000, 0, np.uint16),
    ],
    ids=["words", "part", "bytes", "4096 bytes", "65536 words"],
)
def test_palette(rushmore, stored, count, first, dtype, syntax):
    entries = noise(count, 3, dtype=dtype)
    dataset = add_palette(make(stored, "PALETTE COLOR"), entries, first, 8 * entries.itemsize)
    assert_as_dcmtk(rushmore, converted(save(dataset), LOSSLESS[syntax]).rename("coded"))


@pytest.mark.parametrize("syntax", ["implicit", "big-endian", "jpeg lossless sv1"])
@pytest.mark.parametrize("origin", [(1, 1), (9, 30), (60, 55)], ids=str)
def test_overlays(rushmore, origin, syntax):
    dataset = add_overlay(make(RAMP, **WINDOW), MARKS, origin)
    add_overlay(dataset, MARKS.T, (3, 2), group=0x601E)
    path = converted(save(dataset), LOSSLESS[syntax]).rename("coded")
    assert_as_dcmtk(rushmore, path, FIRST_WINDOW)


def test_an_overlay_with_frames_of_its_own(rushmore):
    dataset = add_overlay(make(np.stack([RAMP] * 4), **WINDOW), np.stack([MARKS, ~MARKS]), first=2)
    for frame in range(4):
        assert_as_dcmtk(rushmore, save(dataset), FIRST_WINDOW, frame)


def test_an_overlay_in_a_spare_bit(rushmore):
    marks = noise(64, 64) > 200
    dataset = add_overlay(make(UNSIGNED, bits=12, WindowCenter=2048, WindowWidth=4096), marks)
    del dataset[0x6000, 0x3000]
    dataset[0x6000, 0x100].value, dataset[0x6000, 0x102].value = 16, 14
    dataset.PixelData = (UNSIGNED | marks.astype(np.uint16) << 14).tobytes()
    assert_as_dcmtk(rushmore, save(dataset), FIRST_WINDOW)


# The differences. Each test holds our picture to the standard's, and shows that DCMTK's is another.


def assert_differs(rushmore, dataset, options, expected):
    assert_shows(rushmore.preview(save(dataset)), expected, 1)
    with pytest.raises(AssertionError):
        assert_shows(by_dcmtk("scan", options), expected, 2)


def test_dcmtk_cuts_rescaled_values_to_whole_numbers(rushmore):
    dataset = make(UNSIGNED, RescaleSlope=0.001, RescaleIntercept=0)
    assert_differs(rushmore, dataset, DATA_RANGE, stretched(UNSIGNED))


def test_dcmtk_has_no_exact_linear_window(rushmore):
    dataset = make(RAMP, WindowCenter=4, WindowWidth=8, VOILUTFunction="LINEAR_EXACT")
    assert_differs(rushmore, dataset, FIRST_WINDOW, stretched(RAMP, 0, 8))


def test_dcmtk_counts_padding_in_the_range(rushmore):
    stored = np.where(RAMP < 0, -32000, RAMP).astype(np.int16)
    dataset = make(stored)
    dataset.add_new("PixelPaddingValue", "SS", -32000)
    assert_differs(rushmore, dataset, DATA_RANGE, stretched(stored, 0))


def test_dcmtk_has_no_shutters(rushmore):
    dataset = make(BYTES, WindowCenter=128, WindowWidth=256, ShutterShape="RECTANGULAR")
    dataset.update({"ShutterLeftVerticalEdge": 5, "ShutterRightVerticalEdge": 40})
    dataset.update({"ShutterUpperHorizontalEdge": 9, "ShutterLowerHorizontalEdge": 50})
    expected = np.zeros_like(BYTES)
    expected[8:50, 4:40] = BYTES[8:50, 4:40]
    assert_differs(rushmore, dataset, FIRST_WINDOW, expected)


def test_dcmtk_has_no_supplemental_palettes(rushmore):
    palette = noise(56, 3)
    dataset = make(BYTES, PixelPresentation="COLOR", WindowCenter=100, WindowWidth=200)
    add_palette(dataset, palette.astype(np.uint16) * 257, first=200)
    expected = np.dstack([stretched(BYTES, 0, 199)] * 3)
    expected[BYTES >= 200] = palette[BYTES[BYTES >= 200] - 200]
    assert_differs(rushmore, dataset, FIRST_WINDOW, expected)


def test_dcmtk_takes_a_presentation_table_only_from_a_presentation_state(rushmore):
    entries = (np.linspace(0, 1, 256) ** 2 * 4095).astype(int)
    dataset = make(BYTES, WindowCenter=128, WindowWidth=256)
    dataset.PresentationLUTSequence = table(entries, 0, 12)
    assert_differs(rushmore, dataset, FIRST_WINDOW, entries[BYTES] / 4095 * 255)


def test_dcmtk_lets_identity_undo_monochrome1(rushmore):
    """PS3.3 C.7.6.1 forbids the pair, so there is no right picture, and we warn."""
    dataset = make(BYTES, "MONOCHROME1", PresentationLUTShape="IDENTITY")
    assert_differs(rushmore, dataset, DATA_RANGE, 255 - BYTES)
    assert "MONOCHROME1 contradicts IDENTITY" in rushmore.said


def test_dcmtk_believes_a_table_that_overstates_its_depth(rushmore):
    dataset = make(UNSIGNED, VOILUTSequence=table(CURVE, 0, 16))
    assert_differs(rushmore, dataset, FIRST_TABLE, CURVE[UNSIGNED.clip(0, 1499)] / 4095 * 255)
    assert "12 bits, not the 16 stated" in rushmore.said


def test_dcmtk_dims_all_but_a_region_of_interest(rushmore):
    """The standard leaves the look open. An outline keeps the values on both sides."""
    dataset = add_overlay(make(BYTES), np.ones((10, 20), bool), (5, 7), "R")
    expected = BYTES.copy()
    expected[4:14, 6:26] = 255
    expected[5:13, 7:25] = BYTES[5:13, 7:25]
    assert_differs(rushmore, dataset, DATA_RANGE, expected)


def test_dcmtk_draws_no_overlay_on_colour(rushmore):
    expected = COLOURS.copy()
    expected[:13, :21][MARKS] = 255
    assert_differs(rushmore, add_overlay(make(COLOURS, "RGB"), MARKS), "", expected)
