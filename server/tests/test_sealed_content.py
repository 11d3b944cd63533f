"""The stored format, read with PyCryptodome and libsodium; the package seals with OpenSSL."""

import struct
from pathlib import Path

import numpy as np
import pytest
from independent_reader import open_independently
from server_support import DEVICE_SECRET, assert_shows, noise

from rushmore import api
from rushmore.api import Cipher, Format, RushmoreError

FILE = Path("content.rsm")


@pytest.fixture
def seal(rushmore):
    def seal(frames, **options):
        api.seal_array(frames, FILE, api.recipient(rushmore.deployment, app="viewer"), **options)
        return api.open_sealed(FILE, DEVICE_SECRET, rushmore.deployment)

    return seal


@pytest.mark.parametrize(
    "cipher", [Cipher.CHACHA20_POLY1305, Cipher.AES_256_GCM, Cipher.AES_256_CCM]
)
@pytest.mark.parametrize("shape", [(1, 1), (128, 256), (99, 331), (300, 301)])
def test_another_library_opens_it(rushmore, seal, cipher, shape):
    frames = [noise(*shape, seed=seed) for seed in range(2)]
    opened = seal(frames, cipher=cipher, fps=25)
    signer = rushmore.public_key("content")
    plain = open_independently(FILE.read_bytes(), signer, frames[0].size, 40_000)
    assert plain == [frame.tobytes() for frame in frames] == [opened.plain(0), opened.plain(1)]


def test_visual_cryptography_carries_one_bit_a_pair(rushmore, seal):
    black = noise(400, 803) < 128
    picture = np.where(black, 0, 255).astype(np.uint8).repeat(2, axis=0)
    opened = seal([picture, picture], cipher=Cipher.VISUAL, fps=25)
    rows = [
        sum(int(bit) << x for x, bit in enumerate(row)).to_bytes(101, "little") for row in black
    ]
    signer = rushmore.public_key("content")
    assert open_independently(FILE.read_bytes(), signer, 400 * 101, 40_000) == [b"".join(rows)] * 2
    assert (opened.stored() == black).all()


@pytest.mark.parametrize(
    ("form", "window"),
    [(1, "0,0"), (2, "0,0"), (3, "0,255"), (4, "7,900"), (5, "0,0")],
)
def test_the_firmware_reads_the_header(seal, firmware_view, form, window):
    cipher = Cipher.VISUAL if form == Format.PAIRS else Cipher.AES_256_CCM
    frames = [noise(200, 333, dtype=np.uint16)] * 6
    seal(frames, format=Format(form), cipher=cipher, window=(7, 900), slices=3)
    expected = f"1 {cipher.value} {form} 333x200 6 {window} 3 1 viewer"
    assert firmware_view("content", FILE.read_bytes()) == expected.split()


def test_pixel_formats(seal):
    colour = np.array([[[255, 0, 0], [0, 255, 0], [0, 0, 255], [0x87, 0x47, 0x2F]]], np.uint8)
    opened = seal(colour, format=Format.RGB565)
    assert opened.plain() == struct.pack("<4H", 0xF800, 0x07E0, 0x001F, 0x8225)
    assert opened.on_panel().tolist() == [[*colour[0, :3].tolist(), [0x84, 0x45, 0x29]]]
    assert seal(colour).plain() == colour.tobytes()
    assert list(seal(colour, format=Format.GREY8).plain()) == [76, 150, 29, 87]
    opened = seal(np.array([[0, 100, 101, 355, 610, 0x1234]], np.uint16), window=(100, 610))
    assert opened.plain() == struct.pack("<6H", 0, 100, 101, 355, 610, 0x1234)
    assert_shows(opened.on_panel(), [[0, 0, 1, 128, 255, 255]])


@pytest.mark.parametrize("form", [Format.GREY8, Format.GREY16, Format.RGB888])
def test_grey_keeps_all_256_levels(seal, form):
    ramp = np.arange(256, dtype=np.uint8)[None]
    assert_shows(seal(ramp, format=form).on_panel(), ramp)


def test_every_sealing_is_fresh(seal):
    seen = []
    for _ in range(2):
        opened = seal(np.zeros((8, 8), np.uint8))
        file = FILE.read_bytes()
        seen += [opened.key, opened.header.salt, file[192:224], file[352:416]]
    assert len(set(seen)) == 8


def test_no_byte_can_change_unnoticed(rushmore, seal):
    seal(noise(2, 3))
    good = FILE.read_bytes()
    for at in range(len(good)):
        FILE.write_bytes(good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :])
        with pytest.raises(RushmoreError):
            api.open_sealed(FILE, DEVICE_SECRET, rushmore.deployment).plain()


def test_another_device_cannot_open_it(seal):
    seal(noise(2, 3))
    with pytest.raises(RushmoreError, match="another device"):
        api.open_sealed(FILE, b"x" * 32)


def test_data_is_padded_to_whole_rows(rushmore):
    data = noise(5000).tobytes()
    Path("table").write_bytes(data)
    assert rushmore.seal("table", "--format", "data").plain() == data.ljust(3 * 2048, b"\0")


def test_inspect(rushmore, seal):
    seal([noise(20, 30)] * 4, slices=2, fps=25)
    said = " ".join(rushmore("inspect", FILE).split())
    for fact in ("30x20", "grey8", "frames: 4", "40 ms", "viewer", "(emulated)", "never expires"):
        assert fact in said
    rushmore("-d", "other", "init")
    assert "NOT this deployment's" in rushmore.refuses("-d", "other", "inspect", FILE, lines=None)
    FILE.write_bytes(FILE.read_bytes()[:-1])
    assert "truncated" in rushmore.refuses("inspect", FILE)
    api.seal_array(noise(2, 2), FILE, None)
    assert "grant: none" in " ".join(rushmore("inspect", FILE).split())
    assert "is not a signed app" in rushmore.refuses("inspect", "deployment/signer.key")


@pytest.mark.parametrize("offset", [6, 12, 31])
def test_inspect_refuses_a_grant_whose_reserved_bytes_a_device_would(rushmore, seal, offset):
    seal([noise(20, 30)])
    data = bytearray(FILE.read_bytes())
    data[64 + offset] ^= 2
    FILE.write_bytes(data)
    assert "damaged grant" in rushmore.refuses("inspect", FILE)


@pytest.mark.parametrize(
    ("frames", "options", "cause"),
    [
        (np.zeros((2, 2)), {}, "cannot seal float64"),
        ([], {}, "at least one"),
        (noise(1, 2049), {}, "outside the limits"),
        (np.zeros((1400, 1000, 3), np.uint8), {}, "outside the limits"),
        (noise(2, 2), {"window": (5, 5)}, "not a window"),
        (noise(2, 2), {"format": Format.PAIRS}, "only together"),
        (noise(3, 2), {"cipher": Cipher.VISUAL}, "even height"),
        ([noise(2, 2)] * 3, {"slices": 2}, "not volumes of 2"),
    ],
)
def test_the_api_refuses(seal, frames, options, cause):
    with pytest.raises(RushmoreError, match=cause):
        seal(frames, **options)
    assert not FILE.exists()
