"""`--readable` and `--format file`. The numbers here are those of abi/content.h, spelt out."""

import os
import struct
import tracemalloc
from pathlib import Path

import pytest
from independent_reader import STRIPE, open_independently
from PIL import Image
from server_support import DEVICE_SECRET, noise

from rushmore import api
from rushmore.api import Cipher, Format, RushmoreError
from rushmore.content.header import Header
from rushmore.content.stripes import FrameCipher

FIELDS = struct.Struct("<4sHBBHHIHHIII")
AS_FILE = ("--format", "file", "--readable")
GIB = 1 << 30
PICTURE = noise(6, 8)


@pytest.fixture(autouse=True)
def picture(rushmore):
    Image.fromarray(PICTURE).save("in.png")


def plain_file(size: int) -> bytes:
    data = noise(size, seed=size).tobytes()
    Path("plain").write_bytes(data)
    return data


def sparse_file(size: int) -> None:
    Path("plain").touch()
    os.truncate("plain", size)


def size_and_flags(path="sealed.rsm") -> tuple[int, int]:
    return FIELDS.unpack_from(Path(path).read_bytes())[-2:]


def overwrite(offset: int, field: bytes) -> None:
    with Path("sealed.rsm").open("r+b") as file:
        file.seek(offset)
        file.write(field)


@pytest.mark.parametrize(("cipher", "number"), [("chacha20", 1), ("aes", 2), ("caam", 3)])
@pytest.mark.parametrize(
    ("size", "frames"),
    [(0, 1), (1, 1), (32767, 1), (32768, 1), (32769, 2), (4 * 32768, 4), (200_001, 7)],
)
def test_another_library_opens_a_file(rushmore, cipher, number, size, frames):
    data = plain_file(size)
    rushmore.seal("plain", *AS_FILE, "--cipher", cipher)
    assert f"a file of {size:,} bytes" in rushmore.said and "warning" not in rushmore.said
    sealed = Path("sealed.rsm").read_bytes()
    assert FIELDS.unpack_from(sealed) == (b"RMSC", 1, number, 7, 256, 128, frames, 0, 0, 1, size, 1)
    plain = open_independently(sealed, rushmore.public_key("content"), STRIPE, 0)
    assert b"".join(plain) == data + bytes(frames * STRIPE - size)


@pytest.mark.parametrize("form", ["rgb565", "rgb888", "grey8", "grey16", "data"])
def test_any_format_is_readable_only_when_asked(rushmore, form):
    expected = rushmore.seal("in.png", "--format", form).plain()
    assert size_and_flags() == (0, 0) and "readable" not in rushmore.said
    rushmore.seal("in.png", "--format", form, "--readable")
    assert size_and_flags() == (0, 1) and "It is readable" in rushmore.said
    sealed, signer = Path("sealed.rsm").read_bytes(), rushmore.public_key("content")
    assert open_independently(sealed, signer, len(expected), 0) == [expected]


@pytest.mark.parametrize(
    ("seal", "content", "size"),
    [(api.seal_array, PICTURE, 0), (api.seal_data, b"text", 0), (api.seal_any_file, "plain", 5)],
)
def test_the_api_is_readable_only_when_asked(seal, content, size):
    plain_file(5)
    seal(content, "shut.rsm", None)
    seal(content, "open.rsm", None, readable=True)
    assert (size_and_flags("shut.rsm"), size_and_flags("open.rsm")) == ((size, 0), (size, 1))


def test_a_grant_cannot_gain_the_flag(rushmore):
    rushmore.seal("in.png")
    overwrite(28, b"\1")
    with pytest.raises(RushmoreError, match="grant for other content"):
        api.open_sealed("sealed.rsm", DEVICE_SECRET)
    assert "header was changed" in rushmore.refuses("inspect", "sealed.rsm", lines=None)


def test_a_file_that_is_not_readable_draws_a_warning(rushmore):
    plain_file(5)
    rushmore.seal("plain", "--format", "file")
    assert "warning: no app can read this file" in rushmore.said
    assert size_and_flags() == (5, 0)


def test_inspect(rushmore):
    plain_file(70_000)
    rushmore.seal("plain", *AS_FILE)
    said = " ".join(rushmore("inspect", "sealed.rsm").split())
    assert "size: 70,000 bytes format: file readable: yes" in said
    for options, answer in (([], "no"), (["--readable"], "yes")):
        rushmore.seal("in.png", *options)
        assert f"readable: {answer}" in " ".join(rushmore("inspect", "sealed.rsm").split())


@pytest.mark.parametrize(
    ("options", "offset", "field", "cause"),
    [
        ([], 28, b"\2", "unknown flags 0x2"),
        (AS_FILE, 31, b"\x80", "unknown flags 0x80000000"),
        (["--cipher", "visual"], 28, b"\1", "damaged header"),
        ([], 24, b"\1", "damaged header"),
        (AS_FILE, 24, struct.pack("<I", STRIPE + 1), "damaged header"),
        (AS_FILE, 12, b"\2", "damaged header"),
        (AS_FILE, 8, struct.pack("<HH", 128, 256), "damaged header"),
        (AS_FILE, 18, b"\1", "damaged header"),
        (AS_FILE, 12, struct.pack("<IHHII", 2, 0, 0, 2, STRIPE + 1), "damaged header"),
        (AS_FILE, 12, struct.pack("<IHHII", 65537, 0, 0, 1, 2 * GIB + 1), "damaged header"),
    ],
)
def test_a_header_that_the_format_forbids_is_refused(rushmore, options, offset, field, cause):
    rushmore.seal("in.png", *options)
    overwrite(offset, field)
    assert cause in rushmore.refuses("inspect", "sealed.rsm")


@pytest.mark.parametrize(
    "option",
    [
        *("--fit 9x9", "--caption a", "--font a.ttf", "--background red", "--series 1"),
        *("--window 0,9", "--plane axial", "--orientation neurological", "--dither"),
        *("--fps 5", "--frame 0"),
    ],
)
def test_a_file_takes_no_picture_option(rushmore, option):
    said = rushmore.refuses_to_seal("in.png", *AS_FILE, *option.split())
    assert f"{option.split()[0]} is for pictures" in said


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("in.png --readable --cipher visual", "leave out --readable"),
        ("in.png --readable --format pairs", "leave out --readable"),
        ("in.png --format file --cipher visual", "only together"),
        ("deployment --format file", "is a folder"),
        ("pipe --format file", "is a pipe"),
        ("missing --format file", "missing: No such file"),
        ("in.png --format file -o in.png", "is the input"),
    ],
)
def test_refusals(rushmore, arguments, cause):
    os.mkfifo("pipe")
    assert cause in rushmore.refuses_to_seal(*arguments.split())


def test_a_file_is_not_a_picture(rushmore):
    assert "no preview" in rushmore.refuses("preview", "in.png", "-o", "a.png", "--format", "file")
    with pytest.raises(RushmoreError, match="not for pictures"):
        api.seal_array(PICTURE, "out", None, format=Format.FILE)


def test_the_limit_is_2_gib(rushmore, monkeypatch):
    largest = Header.of_file(Cipher.AES_256_GCM, 2 * GIB, readable=True)
    assert FIELDS.unpack_from(largest.pack())[6:] == (65536, 0, 0, 1, 2 * GIB, 1)
    assert Header.unpack(largest.pack()) == largest
    monkeypatch.setattr(FrameCipher, "seal", lambda *_: pytest.fail("it sealed a frame"))
    for size in (2 * GIB + 1, 4 * GIB, 40 * GIB):
        sparse_file(size)
        assert "limit for a sealed file is 2 GiB" in rushmore.refuses_to_seal("plain", *AS_FILE)


def test_a_file_is_never_held_whole():
    sparse_file(16 << 20)
    tracemalloc.start()
    try:
        api.seal_any_file("plain", "out", None)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert Path("out").stat().st_size > 16 << 20 > 8 * peak


@pytest.mark.parametrize(
    ("before", "after"),
    [(0, 1), (100, 101), (2 * STRIPE, 2 * STRIPE + 1), (70_000, 69_999), (70_000, 0), (9, 9)],
)
def test_a_file_that_changes_meanwhile_is_refused(rushmore, monkeypatch, before, after):
    plain_file(before)
    os.utime("plain", (1, 1))
    seal = FrameCipher.seal

    def change_then_seal(*arguments):
        Path("plain").write_bytes(bytes(after))
        if before != after:
            os.utime("plain", (1, 1))  # as on a file system with a coarse clock
        return seal(*arguments)

    monkeypatch.setattr(FrameCipher, "seal", change_then_seal)
    assert rushmore.status("seal", "plain", "-o", "out", *AS_FILE) == 1
    assert "plain: changed while it was being read" in rushmore.said
    assert sorted(os.listdir()) == ["deployment", "in.png", "plain"]
