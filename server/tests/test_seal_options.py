import random
import shutil
from pathlib import Path

import nibabel
import numpy as np
import pytest
from dicom_samples import make, save
from nacl.bindings import crypto_scalarmult_base
from PIL import Image
from pydicom import uid
from pydicom.data import get_testdata_file
from server_support import assert_shows, noise

from rushmore import api


def png(pixels) -> str:
    Image.fromarray(pixels).save("in.png", compress_level=1)
    return "in.png"


def flat(width, height) -> str:
    return png(np.full((height, width), 90, np.uint8))


def test_seal_names_its_recipient_and_says_that_the_grant_never_expires(rushmore):
    key = crypto_scalarmult_base(b"d" * 32).hex()
    said = rushmore("seal", flat(2, 2), "-o", "out", "--device", key, "--app", "viewer")
    assert "never expires" in said and "viewer" in said
    assert api.open_sealed("out", b"d" * 32).plain() == bytes([90] * 4)


def test_a_large_image_is_shrunk_for_good_only_on_request(rushmore):
    assert "pass --fit 1280x800" in rushmore.refuses_to_seal(flat(1281, 400), "--app", "other")
    assert "pass --fit 1280x800" in rushmore.refuses_to_seal(flat(400, 801), "--format", "grey8")
    assert rushmore.preview(flat(3000, 1000), "--full-size").shape == (1000, 3000, 3)
    assert_shows(rushmore.seal("in.png", "--fit", "1280x800").on_panel(), np.full((427, 1280), 90))
    assert "Shrunk from 3000x1000 to 1280x427" in rushmore.said
    assert rushmore.seal(flat(1280, 800)).stored().shape == (800, 1280)
    assert rushmore.seal(flat(30, 20), "--fit", "1280x800").stored().shape == (20, 30)


@pytest.mark.parametrize("form", ["rgb565", "rgb888", "grey8", "grey16", "pairs"])
@pytest.mark.parametrize(
    "pixels", [noise(31, 41, 3), noise(31, 41, dtype=np.uint16)], ids=["rgb", "deep"]
)
def test_preview_is_what_was_sealed(rushmore, pixels, form):
    options = [png(pixels), "--format", form, "--dither", "--caption", "A", "--fit", "40x61"]
    shown = rushmore.preview(*options)
    assert_shows(shown, rushmore.seal(*options).on_panel())
    assert shown.shape[0] <= 61 and shown.shape[1] <= 40 and len(np.unique(shown)) > 1


def test_dithering_keeps_the_average_colour(rushmore):
    source = png(np.full((16, 16, 3), (13, 130, 201), np.uint8))
    errors = [
        np.abs(
            rushmore.preview(source, "--format", "rgb565", *option).mean((0, 1)) - (13, 130, 201)
        )
        for option in ([], ["--dither"])
    ]
    assert errors[0].max() > 4 and errors[1].max() < 1


@pytest.mark.parametrize(
    ("name", "cipher"), [("chacha20", 1), ("aes", 2), ("aes-256-ccm", 3), ("caam", 3), ("vc", 4)]
)
def test_cipher_names(rushmore, name, cipher):
    assert rushmore.seal(flat(3, 3), "--cipher", name).header.cipher == cipher


def test_a_caption_goes_under_every_frame_and_covers_nothing(rushmore):
    stored = noise(2, 64, 200, dtype=np.uint16) // 16
    sealed = rushmore.seal(save(make(stored)), "--caption", "Zoë Łoś, Жуков")
    frames = np.stack([sealed.stored(0), sealed.stored(1)])
    assert (frames[:, :64] == stored).all() and (frames[0, 64:] == frames[1, 64:]).all()
    assert (frames[0, 64:].min(), frames[0, 64:].max()) == (0, 65535)
    other = rushmore.seal("scan", "--caption", "Zoe Łoś, Жуков").stored()
    assert (other != frames[0]).any()


def test_a_long_caption_wraps_and_is_never_cut(rushmore):
    words = ["Wolfeschlegel"] * 12
    wide, narrow = (rushmore.preview(flat(w, 2), "--caption", " ".join(words)) for w in (1280, 20))
    assert narrow.shape[1] <= 400 and narrow.shape[0] > wide.shape[0]
    assert narrow[2:].sum() == pytest.approx(wide[2:].sum(), rel=0.02)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--caption", "山田"], "--font"),
        (["--caption", " "], "1 to 500"),
        (["--caption", "a", "--fit", "100x20"], "no room"),
        (["--caption", "a", "--font", "in.png"], "not a TrueType"),
        (["--device", "ward-3"], "it has: emulated"),
        (["--device", "00" * 32], "low-order"),
        (["--app", "my app"], "cannot name an app"),
        (["--frame", "1"], "--frame 0 to 0"),
        (["--format", "yuv"], "use one of rgb565"),
        (["--format", "rgb565", "--cipher", "visual"], "only together"),
        (["--window", "0,9"], "in colour"),
        (["--series", "1"], "give the folder"),
        (["--plane", "axial"], "not NIfTI"),
        (["--background", "mauvish"], "not a colour"),
        (["-o", "in.png"], "is the input"),
        (["-o", "deployment"], "not an ordinary file"),
        (["-o", "missing/out.rsm"], "missing/out.rsm: No such file"),
    ],
)
def test_refuses_options(rushmore, options, cause):
    assert cause in rushmore.refuses_to_seal(png(noise(4, 4, 3)), *options)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is empty"), (b"Rar!", "an archive"), (b"RMSC", "already sealed"), (b"hi", "not PNG")],
)
def test_refuses_other_files(rushmore, content, cause):
    Path("in.png").write_bytes(content)
    assert cause in rushmore.refuses_to_seal("in.png")


def samples() -> list[bytes]:
    first, *rest = (Image.fromarray(noise(16, 16, 3, seed=seed)) for seed in range(3))
    for kind in ("png", "gif", "webp", "tiff"):
        first.save(f"sample.{kind}", save_all=True, append_images=rest, compression="tiff_lzw")
    for kind in ("jpeg", "bmp"):
        first.save(f"sample.{kind}")
    for syntax in (None, uid.RLELossless, uid.JPEGLSLossless, uid.JPEG2000Lossless):
        dataset = make(noise(3, 32, 32, dtype=np.uint16) // 4096, WindowCenter=5, WindowWidth=9)
        if syntax:
            dataset.compress(syntax)
        save(dataset, f"sample.{syntax}")
    shutil.copy(get_testdata_file("SC_rgb_jpeg_dcmtk.dcm", download=False), "sample.dcm")
    for name in ("sample.nii", "sample.nii.gz"):
        nibabel.Nifti1Image(noise(6, 6, 6), np.eye(4)).to_filename(name)
    return [path.read_bytes() for path in sorted(Path().glob("sample.*"))]


def test_a_truncated_file_leaves_the_earlier_output_alone(rushmore):
    Path("refused.rsm").write_text("earlier")
    for sample in samples():
        Path("cut").write_bytes(sample[: len(sample) * 3 // 4])
        assert "again" in rushmore.refuses_to_seal("cut")


@pytest.mark.parametrize("rounds", [10, pytest.param(400, marks=pytest.mark.long)])
def test_random_damage_gives_a_whole_file_or_one_line(rushmore, rounds):
    chance, refused = random.Random(rounds), 0
    for sample in samples() * rounds:
        damaged = bytearray(sample)
        for _ in range(3):
            damaged[chance.randrange(min(len(sample), chance.choice([200, 900, 2500])))] = (
                chance.randrange(256)
            )
        Path("damaged").write_bytes(damaged)
        if rushmore.status("seal", "damaged", "-o", "out.rsm"):
            refused += 1
            assert rushmore.said.count("\n") == 1 and not Path("out.rsm").exists()
        else:
            rushmore("inspect", "out.rsm")
            Path("out.rsm").unlink()
    assert refused > rounds and not list(Path().glob(".*"))
