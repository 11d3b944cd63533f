"""The service interface, through label_service.c, which shows sealed text."""

import struct
import unicodedata

import numpy as np
import pytest
from core_driver import DEFAULT_SERVICE, LABEL_SERVICE, VIEWER, App, Sealed, pack_view
from display_model import View, noise

from rushmore import api

INK, PAPER = (0xFF, 0xE0, 0xA0, 0xFF), (0x10, 0x20, 0x30, 0xFF)


@pytest.fixture
def app(core):
    return App(core, services=(DEFAULT_SERVICE, LABEL_SERVICE))


def label(app: App, sealed: Sealed, size: int, offset: int = 0, x: int = 0) -> str:
    assert app.open(sealed) == "OK"
    args = sealed.id() + struct.pack("<II", offset, size) + pack_view(View(x))
    return app.call(1, args, sealed.frame(), LABEL_SERVICE)


@pytest.fixture
def seal_text(tmp_path):
    def seal(text: bytes) -> Sealed:
        key = api.seal_data(text, tmp_path / "text.rsm", VIEWER)
        return Sealed((tmp_path / "text.rsm").read_bytes(), key)

    return seal


def cells(core, count: int) -> list[np.ndarray]:
    """Each character's ink, having checked that the rest is paper and then nothing."""
    overlay = core.overlay()
    box = overlay[:16, : 6 * count + 4]
    ink = (box == INK).all(axis=2)
    assert (box[~ink] == PAPER).all()
    assert np.count_nonzero(overlay[..., 3]) == ink.size
    return [ink[2:14, 2 + 6 * i : 8 + 6 * i] for i in range(count)]


def test_a_service_draws_sealed_text(core, app, seal_text):
    assert label(app, seal_text("..Té..".encode()), size=3, offset=2) == "OK"
    rows = np.hstack(cells(core, 2))
    assert ["".join(".#"[int(pixel)] for pixel in row) for row in rows[2:10]] == [
        ".........#..",
        "#####...#...",
        "..#.........",
        "..#....###..",
        "..#...#...#.",
        "..#...#####.",
        "..#...#.....",
        "..#....####.",
    ]


def test_ascii_and_accented_letters_all_look_different(core, app, seal_text):
    accented = [chr(c) for c in range(0xC0, 0x180) if len(unicodedata.normalize("NFD", chr(c))) > 1]
    characters = [*map(chr, range(32, 127)), *accented, *"ßÆæØøŁłĐđŒœ\u0131", "漢"]
    drawn = []
    for start in range(0, len(characters), 128):
        line = "".join(characters[start : start + 128])
        assert label(app, seal_text(line.encode()), len(line.encode())) == "OK"
        drawn += cells(core, len(line))
    assert len({cell.tobytes() for cell in drawn}) == len(characters)


@pytest.mark.parametrize(
    "text", [b"\x80", b"a\xc3", b"\xc3a", b"\xc0\xaf", b"\xed\xa0\x80", b"\xff", b"a" * 129]
)
def test_bad_text_leaves_the_last_label_up(core, app, seal_text, text):
    assert label(app, seal_text(b"ok"), 2) == "OK"
    before = core.overlay()
    assert label(app, seal_text(text), len(text)) == label(app, seal_text(text), 0) == "E_BAD_TEXT"
    assert np.array_equal(core.overlay(), before)


def test_data_and_pictures_do_not_mix(app, seal, seal_text):
    data = seal_text(b"secret")
    assert label(app, data, 2, offset=5) == label(app, data, 1, 2**32 - 1) == "E_BAD_ARGUMENT"
    assert app.show(data, View()) == label(app, seal(noise("grey8", 4, 4)), 1) == "E_WRONG_KIND"


def test_a_service_acts_within_its_callers_rights_and_hears_of_its_end(core, app, seal_text):
    app.area = (0, 0, 100, 100)
    text = seal_text(b"name")
    assert label(app, text, 4, x=90) == "E_OUTSIDE_AREA"
    assert (label(app, text, 4), label(app, text, 4), app.result) == ("OK", "OK", b"\2")
    app.release()
    assert core.is_blank()
    assert (label(app, text, 4), app.result) == ("OK", b"\1")
