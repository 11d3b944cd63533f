"""Profiles, orientation and damage. Metadata never costs the pixels, and is never lost unsaid."""

import zlib

import imagecodecs
import numpy as np
import pytest
from picture_samples import ORIENTATION, chunk, encoded, exif, png, segment, written
from PIL import Image, ImageCms
from server_support import assert_shows, noise, stretched

RGB = noise(48, 64, 3)
JPEG = encoded(RGB, "JPEG")
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
LINEAR_GREY = imagecodecs.cms_profile("gray", gamma=1.0)
QUARTER_TURN = (ORIENTATION, 3, 1, 6)
XMP = b"XML:com.adobe.xmp\0"


def to_srgb(light: np.ndarray) -> np.ndarray:
    """The formula of IEC 61966-2-1."""
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def decoded(data: bytes) -> np.ndarray:
    with Image.open(written(data)) as image:
        return np.asarray(image)


def jpeg_with(*segments: bytes) -> bytes:
    return b"".join([JPEG[:2], *segments, JPEG[2:]])


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP"])
def test_a_profile_counts_by_its_effect_and_not_by_its_name(rushmore, kind):
    stored = decoded(encoded(RGB, kind))
    assert_shows(rushmore.preview(written(encoded(RGB, kind, icc_profile=SRGB))), stored)
    swapped = SRGB.replace(b"rXYZ", b"_XYZ").replace(b"bXYZ", b"rXYZ").replace(b"_XYZ", b"bXYZ")
    shown = rushmore.preview(written(encoded(RGB, kind, icc_profile=swapped)))
    assert_shows(shown, stored[..., ::-1], 1)
    assert "Warning" not in rushmore.said
    assert_shows(rushmore.preview(written(encoded(RGB, kind, icc_profile=SRGB[:150]))), stored)
    assert "profile is damaged" in rushmore.said


@pytest.mark.parametrize(
    ("kind", "dtype"),
    [("PNG", "u1"), ("JPEG", "u1"), ("TIFF", "u1"), ("PNG", "u2"), ("TIFF", "u2")],
)
def test_a_grey_profile_is_applied(rushmore, kind, dtype):
    white = np.iinfo(dtype).max
    ramp = np.linspace(0, white, 256).reshape(16, 16).astype(dtype)
    data = encoded(ramp, kind, icc_profile=LINEAR_GREY)
    assert_shows(rushmore.preview(written(data)), to_srgb(decoded(data) / white), 1)


@pytest.mark.parametrize("samples", [RGB, RGB[..., 0], RGB.astype("u2") * 257])
def test_a_pngs_gamma_is_applied_unless_it_stands_for_srgb(rushmore, samples):
    levels = samples / np.iinfo(samples.dtype).max
    linear, usual, zero = (chunk(b"gAMA", n.to_bytes(4)) for n in (100_000, 45_455, 0))
    assert_shows(rushmore.preview(written(png(samples, linear))), to_srgb(levels), 1.5)
    for chunks in (usual, linear + chunk(b"sRGB", b"\0"), zero):
        assert_shows(rushmore.preview(written(png(samples, chunks))), levels * 255, 0.01)
        assert ("gamma is damaged" in rushmore.said) == (chunks == zero)


def test_deep_grey_with_alpha_is_windowed(rushmore):
    values = noise(8, 8, dtype=np.uint16) >> 4
    alpha = np.full_like(values, 0xFFFF)
    sealed = rushmore.seal(written(png(np.dstack([values, alpha]))))
    assert (sealed.stored() == values).all()
    assert_shows(sealed.on_panel(), stretched(values), 0.5)
    alpha[0], values[0] = 0, 0xFFFF
    shown = rushmore.preview(written(png(np.dstack([values, alpha]))))
    assert not shown[0].any()
    assert_shows(shown[1:], stretched(values[1:]), 0.5)


@pytest.mark.parametrize(
    "odd",
    [(282, 2, 4, 0x3237), (270, 2, 999, 1 << 30), (271, 99, 1, 0), (34665, 4, 1, 8)],
    ids=["mistyped", "beyond the end", "unknown type", "a loop"],
)
def test_a_turn_is_found_beside_a_damaged_exif_entry(rushmore, odd):
    block = exif(odd, QUARTER_TURN)
    expected = np.rot90(decoded(JPEG), -1)
    assert_shows(rushmore.preview(written(jpeg_with(segment(0xE1, b"Exif\0\0" + block)))), expected)
    assert_shows(rushmore.preview(written(png(RGB, chunk(b"eXIf", block)))), np.rot90(RGB, -1))


@pytest.mark.parametrize("block", [b"junk", exif(QUARTER_TURN)[:14], exif((ORIENTATION, 3, 1, 9))])
def test_an_orientation_that_cannot_be_read_is_said(rushmore, block):
    expected = decoded(JPEG)
    assert_shows(rushmore.preview(written(jpeg_with(segment(0xE1, b"Exif\0\0" + block)))), expected)
    assert "orientation is damaged" in rushmore.said


def test_large_compressed_metadata_is_read(rushmore):
    text = b" " * (3 << 20) + b'<x tiff:Orientation="3"/>'
    data = png(RGB, chunk(b"iTXt", XMP + b"\1\0\0\0" + zlib.compress(text)))
    assert_shows(rushmore.preview(written(data)), RGB[::-1, ::-1])


@pytest.mark.parametrize(
    ("damaged", "note"),
    [
        (chunk(b"tEXt", b"Title\0x")[:-4] + bytes(4), "tEXt chunk is damaged"),
        (chunk(b"iCCP", b"name\0\0junk"), "profile is damaged"),
        (chunk(b"zTXt", XMP + b"\0junk"), "orientation is damaged"),
        (chunk(b"pHYs", b"\1"), ""),
    ],
)
def test_a_damaged_png_chunk_costs_no_pixels(rushmore, damaged, note):
    assert_shows(rushmore.preview(written(png(RGB, damaged))), RGB)
    assert note in rushmore.said


def test_a_png_needs_all_its_pixels_but_no_end_chunk(rushmore):
    data = png(RGB)
    assert_shows(rushmore.preview(written(data[:-12])), RGB)
    assert "cut short" in rushmore.refuses_to_seal(written(data[:-30]))
    assert "checksum" in rushmore.refuses_to_seal(written(data[:99] + bytes(4) + data[103:]))
    half = png(RGB[:24])
    assert "damaged" in rushmore.refuses_to_seal(written(data[:33] + half[33:]))


def test_damaged_jpeg_segments_cost_no_pixels(rushmore):
    bodies = {0xE0: b"JFIF\0", 0xE2: b"MPF\0junk", 0xED: b"Photoshop 3.0\08BIM\4", 0xEE: b"Adobe"}
    expected = decoded(JPEG)
    data = jpeg_with(*(segment(marker, body) for marker, body in bodies.items()))
    assert_shows(rushmore.preview(written(data)), expected)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_blocks": 2}])
def test_a_jpeg_needs_all_its_pixels_but_no_end_marker(rushmore, options):
    data = encoded(RGB, "JPEG", **options)
    expected = decoded(data)
    for whole in (data[:-2], data[:-1], data[:-2] + bytes(500), data + b"trailer"):
        assert_shows(rushmore.preview(written(whole)), expected)
        assert "Warning" not in rushmore.said
    for length in range(len(data) - 20, 700, -97):
        assert "truncated" in rushmore.refuses_to_seal(written(data[:length]))
        assert "truncated" in rushmore.refuses_to_seal(written(data[:length] + bytes(9000)))


def test_a_jpeg_that_was_cut_and_then_closed_is_refused(rushmore):
    assert "truncated" in rushmore.refuses_to_seal(written(JPEG[: len(JPEG) // 2] + b"\xff\xd9"))


def test_a_twelve_bit_jpeg_is_refused_as_one(rushmore):
    data = imagecodecs.jpeg8_encode(noise(8, 8, dtype=np.uint16) >> 4, bitspersample=12)
    assert "12-bit JPEG" in rushmore.refuses_to_seal(written(data))
