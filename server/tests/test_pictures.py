import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps, ImageSequence
from server_support import assert_shows, noise, stretched

RGB = noise(12, 20, 3)
RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)


def save(image, kind="PNG", **options) -> Path:
    """The name never tells the type."""
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    image.save("picture.dcm", kind, **options)
    return Path("picture.dcm")


def by_pillow(path) -> np.ndarray:
    with Image.open(path) as image:
        return np.asarray(ImageOps.exif_transpose(image).convert("RGB"))


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *((kind, "RGB") for kind in ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF")),
        *(("PNG", mode) for mode in ("1", "L", "P")),
        *(("TIFF", mode) for mode in ("1", "P", "CMYK")),
        *(("JPEG", mode) for mode in ("L", "CMYK")),
        ("BMP", "P"),
        ("GIF", "L"),
    ],
)
def test_still(rushmore, kind, mode):
    path = save(Image.fromarray(RGB).convert(mode), kind)
    assert_shows(rushmore.preview(path), by_pillow(path))
    sealed = rushmore.seal(path)
    assert_shows(sealed.on_panel(), by_pillow(path))
    assert sealed.duration_us() == 0


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_exif_rotation(rushmore, kind):
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        shown = rushmore.preview(save(RGB, kind, exif=exif))
        assert shown.shape[:2] == ((20, 12) if orientation > 4 else (12, 20))
        assert_shows(shown, by_pillow("picture.dcm"))


@pytest.mark.parametrize(
    ("kind", "dtype"), [("PNG", "<u2"), ("TIFF", ">u2"), ("TIFF", "<i4"), ("TIFF", "<f4")]
)
def test_deep_grey_keeps_its_values_and_shows_their_range(rushmore, kind, dtype):
    values = (noise(12, 20, dtype=np.uint16) // 16 + 300).astype(dtype)
    sealed = rushmore.seal(save(values, kind))
    assert (sealed.stored() == values).all()
    assert_shows(sealed.on_panel(), stretched(values), 0.5)


@pytest.mark.parametrize("level", [0, 128, 255])
def test_flat_deep_grey_keeps_its_brightness(rushmore, level):
    assert_shows(rushmore.preview(save(np.full((1, 1), level * 257, np.uint16))), [[level]])


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP"])
def test_transparency_shows_the_background(rushmore, kind):
    rgba = noise(12, 20, 4)
    path, alpha = save(rgba, kind, lossless=True), rgba[..., 3:] / 255
    assert_shows(rushmore.preview(path), rgba[..., :3] * alpha, 1)
    assert "--background" in rushmore.said
    expected = rgba[..., :3] * alpha + np.array([255, 128, 0]) * (1 - alpha)
    assert_shows(rushmore.preview(path, "--background", "#ff8000"), expected, 1)


@pytest.mark.parametrize("mode", ["P", "L"])
def test_one_transparent_value(rushmore, mode):
    path = save(Image.fromarray(np.array([[7, 9]], np.uint8)).convert(mode), transparency=7)
    assert rushmore.preview(path, "--background", "red").tolist() == [[list(RED), [9] * 3]]


def test_a_phones_second_image_is_not_a_frame(rushmore):
    path = save(RGB, "MPO", save_all=True, append_images=[Image.new("RGB", (4, 4))])
    assert rushmore.seal(path).header.frame_count == 1


def dots() -> list[Image.Image]:
    frames = [Image.new("RGBA", (3, 1)) for _ in range(3)]
    for x, colour in enumerate([RED, GREEN, BLUE]):
        frames[x].putpixel((x, 0), colour)
    return frames


@pytest.mark.parametrize(("disposal", "last"), [(1, [RED, GREEN, BLUE]), (2, [BLACK, BLACK, BLUE])])
def test_gif_disposal_and_timing(rushmore, disposal, last):
    first, *rest = dots()
    options = {"duration": [50, 0, 2000], "disposal": disposal}
    sealed = rushmore.seal(save(first, "GIF", save_all=True, append_images=rest, **options))
    assert_shows(sealed.on_panel(2), [last])
    assert_shows(rushmore.preview("picture.dcm", "--frame", 2), [last])
    assert [sealed.duration_us(n) for n in range(3)] == [50_000, 100_000, 2_000_000]
    assert rushmore.seal("picture.dcm", "--fps", 25).duration_us(2) == 40_000


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF"])
def test_animation(rushmore, kind):
    first, *rest = (Image.fromarray(noise(6, 8, 3, seed=seed)) for seed in range(3))
    sealed = rushmore.seal(
        save(first, kind, save_all=True, append_images=rest, duration=[30, 60, 90])
    )
    with Image.open("picture.dcm") as image:
        for number, frame in enumerate(ImageSequence.Iterator(image)):
            assert_shows(sealed.on_panel(number), frame.convert("RGB"))
    assert [sealed.duration_us(n) for n in range(3)] == [30_000, 60_000, 90_000]


def test_an_apngs_default_image_is_not_a_frame(rushmore):
    first, *rest = (Image.new("RGB", (1, 1), colour) for colour in (RED, GREEN, BLUE))
    sealed = rushmore.seal(save(first, save_all=True, append_images=rest, default_image=True))
    assert [sealed.plain(n) for n in range(2)] == [bytes(GREEN), bytes(BLUE)]


def test_tiff_pages_of_different_sizes_are_centred(rushmore):
    sealed = rushmore.seal(
        save(RGB, "TIFF", save_all=True, append_images=[Image.new("L", (2, 2), 9)])
    )
    assert_shows(sealed.on_panel(0), RGB)
    assert_shows(sealed.on_panel(1), np.pad(np.full((2, 2), 9), [(5, 5), (9, 9)]))


def test_a_fax_gets_square_pixels(rushmore):
    assert rushmore.preview(save(RGB, "TIFF", dpi=(200, 100))).shape == (24, 20, 3)


def test_a_huge_claim_is_refused_before_decoding(rushmore):
    path = save(RGB, "BMP")
    path.write_bytes(path.read_bytes().replace(struct.pack("<2i", 20, 12), b"\0\0\1\0" * 2))
    assert "too large" in rushmore.refuses_to_seal(path, "--fit", "100x100")
