"""A damaged picture or volume is sealed, or refused in one line. It never gives a traceback."""

import gzip
import random
import zlib
from pathlib import Path

import nibabel
import numpy as np
import pytest
from picture_samples import ORIENTATION, chunk, encoded, exif, png, tiff, written
from PIL import Image, ImageCms
from server_support import noise

from rushmore import sealing
from rushmore.errors import RushmoreError
from rushmore.render.layout import Size
from rushmore.render.rendering import Options

pytestmark = pytest.mark.filterwarnings("ignore")

RGB = noise(10, 12, 3)
DEEP = noise(2, 10, 12, dtype=np.int16)
TURNED = exif((ORIENTATION, 3, 1, 6))
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
ANIMATED = {"save_all": True, "append_images": [Image.fromarray(~RGB)], "duration": 40}
SCALED = nibabel.Nifti1Image(DEEP.T / 7, np.diag([1, 2, 3, 1]), dtype=np.int16)
SCALED.set_qform(SCALED.affine, code=1)
SAMPLES = {
    "png": png(RGB[:2], chunk(b"eXIf", TURNED), chunk(b"gAMA", (100_000).to_bytes(4))),
    "deep png": png(
        noise(3, 4, 2, dtype=np.uint16), chunk(b"iCCP", b"a\0\0" + zlib.compress(PROFILE))
    ),
    "animated png": encoded(RGB, "PNG", **ANIMATED),
    "jpeg": encoded(RGB, "JPEG", exif=b"Exif\0\0" + TURNED, icc_profile=PROFILE),
    "progressive jpeg": encoded(RGB[..., 0], "JPEG", progressive=True),
    "gif": encoded(RGB, "GIF", **ANIMATED),
    "bmp": encoded(RGB, "BMP"),
    "webp": encoded(RGB, "WEBP", exif=TURNED, **ANIMATED),
    "tiff": tiff(DEEP, byteorder=">", compression="lzw", predictor=True, resolution=(2, 3)),
    "float tiff": tiff(DEEP / 3, bigtiff=True),
    "tiled tiff": tiff(noise(10, 12, 4), tile=(16, 16), compression="zlib"),
    "palette tiff": tiff(RGB[..., 0] % 4, colormap=noise(3, 256, dtype=np.uint16)),
    "jpeg tiff": tiff(RGB, compression="jpeg"),
    "luma tiff": tiff(RGB, photometric="ycbcr", subsampling=(1, 1)),
    "imagej tiff": tiff(DEEP, imagej=True, truncate=True),
    "nifti": SCALED.to_bytes(),
    "nifti-2": nibabel.Nifti2Image(DEEP.T / 3, np.eye(4)).to_bytes(),
}
# The ends of the integers, and the largest, smallest and non-numbers among the floats.
EDGES = [b"\0", b"\1", b"\xff", b"\0" * 4, b"\xff" * 4, b"\xff\x7f", b"\x7f\x7f", b"\x80\x7f"]
EDGES += [b"\xef\x7f", b"\xef\xff", b"\1" + b"\0" * 7]


def mutated(data: bytes, chance: random.Random) -> bytes:
    changed = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        place = chance.randrange(chance.choice([len(data), min(len(data), 350)]))
        new = chance.choice(EDGES) if chance.random() < 0.5 else chance.randbytes(1)
        changed[place : place + len(new)] = new
    return bytes(changed[: chance.randrange(len(data)) if chance.random() < 0.1 else None])


def with_checksums(data: bytes) -> bytes:
    """Otherwise the damage in a PNG would never reach a decoder."""
    mended, rest = data[:8], data[8:]
    while len(rest) >= 12 + (length := int.from_bytes(rest[:4])):
        mended, rest = mended + chunk(rest[4:8], rest[8 : 8 + length]), rest[12 + length :]
    return mended + rest


@pytest.mark.parametrize("rounds", [60, pytest.param(1500, marks=pytest.mark.long)])
@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_a_picture_or_a_refusal(tmp_path, monkeypatch, name, rounds):
    monkeypatch.chdir(tmp_path)
    # A sound header that claims a huge picture only makes the test slow.
    monkeypatch.setattr("rushmore.sources.source.MAX_PIXELS", 1 << 20)
    chance, refused = random.Random(name), 0
    for _ in range(rounds):
        data = mutated(SAMPLES[name], chance)
        data = with_checksums(data) if "png" in name else data
        data = gzip.compress(data) if "nifti" in name and chance.random() < 0.2 else data
        try:
            sealing.seal_file(written(data), Path("out"), None, Options(fit=Size(64, 64)))
        except RushmoreError as error:
            assert "\n" not in str(error)
            refused += 1
    assert 0 < refused < rounds
