"""TIFF in each sample type, byte order and layout. libtiff's own tools rewrite the files."""

import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import tifffile
from picture_samples import ORIENTATION, encoded, tiff, with_entry, written
from PIL import Image
from server_support import assert_shows, noise, stretched

RGB = noise(20, 36, 3)
GREY = RGB[..., 0]
LAYOUTS = [
    ["-c", "none", "-r", "7"],
    ["-c", "zip", "-t", "-w", "16", "-l", "16"],
    ["-c", "lzw:2"],
    ["-c", "packbits", "-8"],
]


def by_libtiff(data: bytes, *options: str) -> Path:
    subprocess.run(["tiffcp", *options, written(data), "copy.tif"], check=True)
    return Path("copy.tif")


def as_libtiff_shows(path: Path) -> np.ndarray:
    subprocess.run(["tiff2rgba", "-n", "-c", "none", path, "shown.tif"], check=True)
    return tifffile.imread("shown.tif")


@pytest.mark.parametrize("dtype", ["i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"])
def test_grey_of_every_type_shows_its_whole_range(rushmore, dtype):
    values = (GREY / 64 - 2).astype(dtype) if "f" in dtype else noise(20, 36, dtype=dtype)
    for order, layout in product(["-L", "-B"], LAYOUTS):
        shown = rushmore.preview(by_libtiff(tiff(values), order, *layout))
        assert_shows(shown, stretched(values), 0.51)


@pytest.mark.parametrize(
    ("dtype", "white"), [("u1", 255), ("u2", 65535), ("u4", 2**32 - 1), ("f4", 1)]
)
def test_colour_of_every_type_interleaved_or_in_planes(rushmore, dtype, white):
    samples = (RGB * (white / 255)).astype(dtype)
    for order, compression in product("<>", [None, "zlib"]):
        options = {"photometric": "rgb", "byteorder": order, "compression": compression}
        assert_shows(rushmore.preview(written(tiff(samples, **options))), RGB)
        planes = tiff(np.moveaxis(samples, 2, 0), planarconfig="separate", **options)
        assert_shows(rushmore.preview(written(planes)), RGB)


@pytest.mark.parametrize("bits", [2, 4, 12])
def test_packed_samples(rushmore, bits):
    values = np.arange(720).reshape(20, 36) * 2**bits // 720
    values[-1, -1] = 2**bits - 1
    rows = np.packbits((values[..., None] >> np.arange(bits)[::-1] & 1).reshape(20, -1), axis=1)
    data = with_entry(with_entry(tiff(rows), 256, value=36), 258, value=bits)
    assert_shows(rushmore.preview(written(data)), stretched(values), 0.51)


@pytest.mark.parametrize("dtype", ["?", "u1", "u2", "f4"])
def test_white_at_zero(rushmore, dtype):
    values = (np.arange(256).reshape(16, 16) // (128 if dtype == "?" else 1)).astype(dtype)
    shown = rushmore.preview(written(tiff(values, photometric="miniswhite")))
    assert_shows(shown, 255 - stretched(values), 0.5)


@pytest.mark.parametrize("scale", [1, 256, 257])
def test_a_palette_however_its_entries_were_widened(rushmore, scale):
    palette = noise(256, 3, seed=2)
    data = tiff(GREY, photometric="palette", colormap=palette.T.astype("u2") * scale)
    assert_shows(rushmore.preview(written(data)), palette[GREY])


@pytest.mark.parametrize("use", ["assocalpha", "unassalpha"])
@pytest.mark.parametrize(("model", "channels"), [("minisblack", 1), ("rgb", 3)])
def test_alpha_multiplied_in_or_not(rushmore, use, model, channels):
    alpha = noise(20, 36, 1, seed=3)
    multiplied = RGB[..., :channels] * (alpha / 255)
    samples = np.rint(multiplied).astype("u1") if use == "assocalpha" else RGB[..., :channels]
    data = tiff(np.dstack([samples, alpha]), photometric=model, extrasamples=[use])
    expected = np.broadcast_to(multiplied + (255 - alpha), RGB.shape)
    assert_shows(rushmore.preview(written(data), "--background", "white"), expected, 1.5)


@pytest.mark.parametrize("compression", ["g3", "g4", "jpeg", "jpeg:r"])
def test_fax_and_jpeg_compression(rushmore, compression):
    plain = tiff(GREY > 127) if compression[0] == "g" else tiff(RGB)
    path = by_libtiff(plain, "-c", compression, "-r", "16")
    assert_shows(rushmore.preview(path), as_libtiff_shows(path), 1)


def test_jpeg_compression_in_planes(rushmore):
    planes = tiff(np.moveaxis(RGB, 2, 0), photometric="rgb", planarconfig="separate")
    path = by_libtiff(planes, "-c", "jpeg:r:100", "-r", "16")
    assert_shows(rushmore.preview(path), RGB, 2)


@pytest.mark.parametrize(("dtype", "scale"), [("u1", 1), ("u2", 256)])
def test_cielab(rushmore, dtype, scale):
    """White, middle grey and sRGB's red, under D50. The last two channels are signed."""
    lab = (np.array([[[255, 0, 0], [137, 0, 0], [138, 81, 70], [128, -20, -20]]]) * scale).astype(
        dtype
    )
    shown = rushmore.preview(written(tiff(lab, photometric="cielab")))
    assert_shows(shown[:, :3], [[[255] * 3, [128] * 3, [255, 0, 0]]], 3)
    assert shown[0, 3, 0] < shown[0, 3, 1] < shown[0, 3, 2]


@pytest.mark.parametrize("code", range(1, 9))
def test_luma_and_chroma_in_each_orientation(rushmore, code):
    turn = {"extratags": [(ORIENTATION, "H", 1, code)]}
    expected = rushmore.preview(written(tiff(RGB, **turn)))
    samples = np.asarray(Image.fromarray(RGB).convert("YCbCr"))
    data = tiff(samples, photometric="ycbcr", subsampling=(1, 1), **turn)
    assert_shows(rushmore.preview(written(data)), expected, 3)


@pytest.mark.parametrize("options", [{}, {"imagej": True, "truncate": True}, {"truncate": True}])
def test_a_stack_with_a_directory_for_each_image_or_one_for_all(rushmore, options):
    stack = noise(5, 6, 7, dtype=np.uint16)
    data = tiff(stack, byteorder=">", **options)
    sealed = rushmore.seal(written(data))
    assert sealed.header.frame_count == 5
    assert all((sealed.stored(n) == stack[n]).all() for n in range(5))
    assert "truncated" in rushmore.refuses_to_seal(written(data[:500]))


def test_a_thumbnail_is_not_a_frame(rushmore):
    tifffile.imwrite("two.tif", RGB[:4, :4], subfiletype=1)
    tifffile.imwrite("two.tif", RGB, append=True)
    sealed = rushmore.seal("two.tif")
    assert sealed.header.frame_count == 1
    assert_shows(sealed.on_panel(), RGB)


def test_a_channel_that_cannot_be_shown_is_said(rushmore):
    data = tiff(RGB, photometric="minisblack", planarconfig="contig")
    assert_shows(rushmore.preview(written(data)), GREY)
    assert "2 of its 3 channels" in rushmore.said


@pytest.mark.parametrize(
    ("tag", "change", "note"),
    [
        (305, {"count": 99, "value": 1 << 30}, None),
        (305, {"kind": 99}, None),
        (282, {"value": 1 << 30}, "resolution is damaged"),
        (ORIENTATION, {"value": 9}, "orientation is damaged"),
        (ORIENTATION, {"kind": 99}, "orientation is damaged"),
    ],
)
def test_a_damaged_tag_costs_no_pixels(rushmore, tag, change, note):
    data = tiff(RGB, extratags=[(ORIENTATION, "H", 1, 1)])
    assert_shows(rushmore.preview(written(with_entry(data, tag, **change))), RGB)
    assert note in rushmore.said if note else "Warning" not in rushmore.said


@pytest.mark.parametrize("resolution", [(72, 1), (72, 0)])
def test_an_absurd_resolution_stretches_nothing(rushmore, resolution):
    assert_shows(rushmore.preview(written(tiff(RGB, resolution=resolution))), RGB)
    assert "resolution is damaged" in rushmore.said


def test_what_would_show_wrong_pixels_is_refused(rushmore):
    signed = with_entry(tiff(GREY.astype("i2")), 339, kind=99)
    assert "SampleFormat tag cannot be read" in rushmore.refuses_to_seal(written(signed))
    strips = tiff(RGB, rowsperstrip=4, compression="zlib")
    assert "lacks pixels" in rushmore.refuses_to_seal(written(strips[:-9]))
    assert "lacks pixels" in rushmore.refuses_to_seal(written(with_entry(strips, 257, value=40)))
    assert "damaged" in rushmore.refuses_to_seal(written(encoded(RGB, "TIFF")[:-9]))
    assert "colour model CFA" in rushmore.refuses_to_seal(written(tiff(GREY, photometric="cfa")))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", [1.7e308, 1e300, 1e-300, 1e-310])
def test_grey_at_the_ends_of_float64_shows_its_whole_range(rushmore, unit):
    ramp = np.tile(np.linspace(-1, 1, 36), (20, 1))
    path = written(tiff(ramp * unit))
    assert_shows(rushmore.preview(path), stretched(ramp), 0.51)
    assert_shows(rushmore.preview(path, f"--window=0,{unit}"), stretched(ramp, 0, 1), 0.51)


@pytest.mark.filterwarnings("error")
def test_colour_at_the_ends_of_float64_shows_its_whole_range(rushmore):
    path = written(tiff((RGB / 127.5 - 1) * 1.7e308, photometric="rgb"))
    assert_shows(rushmore.preview(path, "--format", "rgb888"), stretched(RGB), 1)
