"""Headers that disagree with their pixels, values that cannot be read, and random damage."""

import io
import random
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
from dicom_samples import (
    AXIAL,
    BYTES,
    COLOURS,
    CURVE,
    RAMP,
    UNSIGNED,
    WINDOW,
    add_overlay,
    add_palette,
    converted,
    encapsulate,
    item,
    make,
    save,
    spoil,
    table,
)
from PIL import Image
from pydicom import uid
from server_support import assert_shows, noise, stretched

JPEG, EXTENDED = uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit
GREY_JPEG = imagecodecs.jpeg8_encode(BYTES, 100)
DEEP_JPEG = imagecodecs.jpeg8_encode(UNSIGNED, 100, bitspersample=12)
COLOUR_JPEG = imagecodecs.jpeg8_encode(COLOURS, 100, subsampling="444")
RGB_JPEG = imagecodecs.jpeg8_encode(COLOURS, 100, outcolorspace="RGB")
J2K = imagecodecs.jpeg2k_encode(UNSIGNED, codecformat="j2k", bitspersample=12)
GREY = stretched(UNSIGNED)
AS_JPEG = np.asarray(Image.open(io.BytesIO(COLOUR_JPEG)))


def with_no_scan_range(jpeg: bytes) -> bytes:
    """A sequential scan's last coefficient is 63, and some makers write 0."""
    end = jpeg.index(b"\xff\xda") + 8
    assert jpeg[end] == 63
    return jpeg[:end] + b"\0" + jpeg[end + 1 :]


def colour(photometric, **attributes):
    return make(COLOURS, "RGB", PhotometricInterpretation=photometric, **attributes)


# The header, its transfer syntax, the frame, the right picture, and any warning.
DISAGREEMENTS = {
    "8 bits in 16": (make(UNSIGNED), JPEG, GREY_JPEG, BYTES, None),
    "12 bits in 8": (make(BYTES), EXTENDED, DEEP_JPEG, GREY, "BitsAllocated is too small"),
    "scan range": (make(UNSIGNED, bits=12), EXTENDED, with_no_scan_range(DEEP_JPEG), GREY, None),
    "no end marker": (make(BYTES), JPEG, GREY_JPEG[:-2], BYTES, None),
    "planar": (colour("YBR_FULL", PlanarConfiguration=1), JPEG, COLOUR_JPEG, AS_JPEG, None),
    "ybr called rgb": (colour("RGB"), JPEG, COLOUR_JPEG, AS_JPEG, "own colour model"),
    "rgb called ybr": (colour("YBR_FULL_422"), JPEG, RGB_JPEG, COLOURS, "own colour model"),
    "colour called grey": (make(BYTES), JPEG, COLOUR_JPEG, AS_JPEG, "does not fit the pixels"),
    "grey called colour": (colour("RGB"), JPEG, GREY_JPEG, BYTES, "does not fit the pixels"),
    "whole blocks": (make(BYTES[:60, :61]), JPEG, GREY_JPEG, BYTES, "header says 61x60"),
    "another codec": (make(UNSIGNED), JPEG, J2K, GREY, None),
    "jp2 boxes": (make(UNSIGNED), uid.JPEG2000, imagecodecs.jpeg2k_encode(UNSIGNED), GREY, None),
    "sign not told": (
        make(RAMP),
        uid.JPEG2000Lossless,
        imagecodecs.jpeg2k_encode(RAMP.view("u2") & 0x1FFF, codecformat="j2k", bitspersample=13),
        GREY,
        "sign differs",
    ),
}


def assert_warns(said: str, warning: str | None) -> None:
    assert warning in said if warning else "Warning" not in said, said


@pytest.mark.parametrize("case", DISAGREEMENTS)
def test_a_compressed_frame_knows_its_own_form(rushmore, case):
    dataset, syntax, frame, expected, warning = DISAGREEMENTS[case]
    assert_shows(rushmore.preview(save(encapsulate(dataset, syntax, [frame]))), expected, 3)
    assert_warns(rushmore.said, warning)


@pytest.mark.parametrize("ending", [b"", b"\xff\xd9"], ids=["open", "closed"])
@pytest.mark.parametrize("lossless", [False, True])
def test_a_jpeg_frame_that_is_cut_short_is_not_filled_in(rushmore, lossless, ending):
    frame = imagecodecs.jpeg8_encode(noise(64, 64), lossless=lossless)
    dataset = encapsulate(make(BYTES), JPEG, [frame[: len(frame) // 2] + ending])
    assert "is truncated" in rushmore.refuses_to_seal(save(dataset))


def test_frames_are_counted_in_the_stream(rushmore):
    dataset = encapsulate(make(BYTES), JPEG, [GREY_JPEG] * 3, fragments_per_frame=2)
    assert rushmore.seal(save(dataset)).header.frame_count == 3
    assert "counts 1 of the 3 frames" in rushmore.said
    dataset.NumberOfFrames = 4
    assert "is truncated" in rushmore.refuses_to_seal(save(dataset))


def test_rle_with_more_bytes_than_its_header_is_refused(rushmore):
    dataset = make(UNSIGNED)
    dataset.compress(uid.RLELossless)
    dataset.update({"BitsAllocated": 8, "BitsStored": 8, "HighBit": 7})
    assert "RLE frame has 2 bytes a pixel" in rushmore.refuses_to_seal(save(dataset))


def test_plain_pixels_under_a_compressed_syntax(rushmore):
    whole = save(make(UNSIGNED)).read_bytes()
    plain, rle = (f"{s}\0".encode() for s in (uid.ExplicitVRLittleEndian, uid.RLELossless))
    Path("scan").write_bytes(whole.replace(plain, rle))
    assert_shows(rushmore.preview("scan"), GREY, 1)
    assert "read as plain" in rushmore.said


def test_deep_big_endian_words_draw_a_warning(rushmore):
    dataset = make(BYTES, BitsAllocated=32, BitsStored=32, HighBit=31)
    dataset.add_new("PixelData", "OW", UNSIGNED.astype("<u4").tobytes())
    rushmore.preview(converted(save(dataset), "dcmconv +tb"))
    assert "export it as little-endian" in rushmore.said


def test_a_decimal_comma(rushmore):
    dataset = spoil(make(UNSIGNED, **WINDOW), "RescaleIntercept", "DS", b"-1024,0")
    assert_shows(rushmore.preview(save(dataset)), stretched(UNSIGNED, 864, 1263), 1)
    assert "RescaleIntercept has a comma" in rushmore.said


@pytest.mark.parametrize(
    ("keyword", "vr", "value"),
    [
        ("WindowCenter", "DS", b"wide"),
        ("WindowWidth", "DS", b"NaN"),
        ("WindowWidth", "DS", b"-5"),
        ("VOILUTFunction", "CS", b"CUBIC"),
        ("VOILUTSequence", "LO", b"table"),
        ("PresentationLUTShape", "CS", b"LIN OD"),
        ("PixelSpacing", "DS", b"0.5"),
        ("PixelSpacing", "DS", b"1\\-1"),
        ("ImagerPixelSpacing", "DS", b"1e999\\1"),
        ("SequenceOfUltrasoundRegions", "LO", b"sector"),
        ("PixelPaddingValue", "UL", b"ab"),
        ("ShutterShape", "CS", b"OVAL"),
        ("NumberOfFrames", "IS", b"1A"),
        ("NumberOfFrames", "IS", b"-1"),
        ("InstanceNumber", "IS", b"first"),
        ("ImagePositionPatient", "DS", b"1\\2"),
        ("FrameTime", "DS", b"fast"),
        ("BitsStored", "US", b"\x63\0"),
        ("HighBit", "US", b"\2\0"),
        ("PhotometricInterpretation", "CS", b""),
        ("SharedFunctionalGroupsSequence", "LO", b"groups"),
    ],
)
def test_sound_pixels_are_shown_and_the_bad_value_is_named(rushmore, keyword, vr, value):
    dataset = spoil(make(UNSIGNED, WindowCenter=2048, WindowWidth=4096), keyword, vr, value)
    assert_shows(rushmore.preview(save(dataset)), GREY, 1)
    assert f"Warning: {keyword}" in rushmore.said


@pytest.mark.parametrize(
    ("keyword", "vr", "value"),
    [
        ("StudyDate", "DA", b"yesterday"),
        ("PatientWeight", "DS", b"heavy"),
        ("PatientName", "PN", b"\xff\xfe\x1b$"),
        ("SeriesInstanceUID", "UI", b"not a uid"),
        ("AcquisitionMatrix", "UL", b"ab"),
    ],
)
def test_a_bad_value_that_the_picture_does_not_use_is_harmless(rushmore, keyword, vr, value):
    save(spoil(make(UNSIGNED), keyword, vr, value), "study/scan")
    assert_shows(rushmore.preview("study"), GREY, 1)


def test_an_unknown_character_set_is_harmless(rushmore):
    path = save(make(UNSIGNED, SpecificCharacterSet="ISO_IR 100"), "study/scan")
    path.write_bytes(path.read_bytes().replace(b"ISO_IR 100", b"Windows-12"))
    assert_shows(rushmore.preview("study"), GREY, 1)


def test_a_broken_header_is_not_quoted(rushmore):
    whole = save(make(UNSIGNED)).read_bytes()
    # The first element, of four bytes, now runs on over the patient's name.
    length = whole.index(b"MRN") - 140 | 1
    Path("scan").write_bytes(whole[:138] + length.to_bytes(2, "little") + whole[140:])
    said = rushmore.refuses_to_seal("scan")
    assert "its header cannot be read" in said and "Lovelace" not in said


def test_a_short_table_or_overlay_is_named(rushmore):
    dataset = add_overlay(make(UNSIGNED, VOILUTSequence=table(CURVE, 0, 12)), BYTES > 0)
    dataset.VOILUTSequence[0].LUTData = [1, 2, 3]
    dataset[0x6000, 0x3000].value = b"\xff\xff"
    assert_shows(rushmore.preview(save(dataset)), GREY, 1)
    assert "VOILUTSequence cannot be read" in rushmore.said
    assert "the overlay in group 6000 is not drawn" in rushmore.said


@pytest.mark.parametrize("keyword", ["RescaleSlope", "RescaleIntercept", "ModalityLUTSequence"])
def test_values_whose_meaning_is_lost_are_refused(rushmore, keyword):
    dataset = spoil(make(UNSIGNED, **WINDOW), keyword, "DS", b"Lovelace")
    said = rushmore.refuses_to_seal(save(dataset))
    assert f"its {keyword} cannot be read" in said and "Lovelace" not in said


def specimens() -> list[bytes]:
    """Small files that between them use every codec and every stage."""
    stored = np.stack([UNSIGNED[::8, ::8]] * 2)
    grey = make(stored, bits=12, RescaleSlope=2, RescaleIntercept=-9, **WINDOW, FrameTime=40)
    grey.update({"ImagePositionPatient": [0, 0, 0], "ImageOrientationPatient": AXIAL})
    grey.update({"PixelSpacing": [1, 2], "ShutterShape": ["CIRCULAR", "POLYGONAL"]})
    grey.update({"CenterOfCircularShutter": [4, 4], "RadiusOfCircularShutter": 4})
    grey.VerticesOfThePolygonalShutter = [1, 1, 1, 8, 8, 1]
    grey.add_new("PixelPaddingValue", "US", 0)
    add_overlay(grey, noise(2, 5, 5) > 128, first=1)
    tables = make(stored, PixelPresentation="COLOR")
    add_palette(tables, noise(4, 3, dtype=np.uint16), first=3000)
    for stage in ("Modality", "VOI", "Presentation"):
        tables.update({f"{stage}LUTSequence": table(CURVE[::100], 0, 12, "OW")})
    own = item(FrameVOILUTSequence=[item(**WINDOW, VOILUTFunction="SIGMOID")])
    enhanced = make(stored, PerFrameFunctionalGroupsSequence=[own, own])
    rgb = make(COLOURS[::8, ::8], "RGB")
    palette = add_palette(make(BYTES[::8, ::8], "PALETTE COLOR"), noise(16, 3, dtype=np.uint16))
    recipes = [
        *((grey, f"dcmconv {syntax}") for syntax in ("+te", "+ti", "+tb", "+td")),
        *((grey, command) for command in ("dcmcrle", "dcmcjpeg +e1", "dcmcjpeg +ee", "dcmcjpls")),
        *((dataset, "dcmconv -e") for dataset in (tables, enhanced, rgb, palette)),
        (tables, "dcmconv +ti"),
        (rgb, "dcmcjpeg +eb +un"),
    ]
    files = []
    for dataset, command in recipes:
        dataset.SOPInstanceUID = dataset.file_meta.MediaStorageSOPInstanceUID = "1.2.3.4"
        command = command.replace("+ee", "+ee +un")
        files.append(converted(save(dataset), command).read_bytes())
    frames = [imagecodecs.jpeg2k_encode(frame, codecformat="j2k") for frame in stored]
    return [*files, save(encapsulate(enhanced, uid.JPEG2000Lossless, frames)).read_bytes()]


def mutated(whole: bytes, chance: random.Random) -> bytes:
    data = bytearray(whole)
    for _ in range(chance.choice([1, 1, 2, 5])):
        at = chance.randrange(132, len(whole))
        data[at : at + chance.choice([1, 1, 1, 1, 1, 1, 0, 2, len(whole)])] = bytes(
            [chance.choice([0, 1, 0x7F, 0x80, 0xFF, *b"-.,\\e9", chance.randrange(256)])]
        )
    return bytes(data)


@pytest.mark.parametrize("rounds", [400, pytest.param(10_000, marks=pytest.mark.long)])
def test_no_damage_gives_a_traceback(rushmore, rounds):
    chance, files, statuses = random.Random(rounds), specimens(), []
    Path("study").mkdir()
    Path("study/whole").write_bytes(files[0])
    for number in range(rounds):
        Path("study/damaged").write_bytes(mutated(files[number % len(files)], chance))
        source = "study" if chance.random() < 0.2 else "study/damaged"
        statuses.append(rushmore.status("seal", source, "-o", "out", "--fit", "64x64"))
        assert statuses[-1] == 0 or rushmore.said.startswith("rushmore: study"), rushmore.said
        assert "Lovelace" not in rushmore.said
    assert set(statuses) == {0, 1} and statuses.count(0) > rounds / 4
