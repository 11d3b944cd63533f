"""A module's data and text, through label_service.c, which shows sealed text."""

import re
import struct

import numpy as np
import pytest
from core_driver import DEFAULT_SERVICE, LABEL_SERVICE, VIEWER, App, Sealed, pack_view
from display_model import View, noise
from PIL import Image, ImageDraw

from rushmore import api, font
from rushmore_board.builder import glyphs

INK, PAPER = (0xFF, 0xE0, 0xA0, 0xFF), (0x10, 0x20, 0x30, 0xFF)


@pytest.fixture
def app(core):
    return App(core, services=(DEFAULT_SERVICE, LABEL_SERVICE))


def label(app: App, sealed: Sealed, size: int, offset: int = 0, x: int = 0, zoom=1) -> str:
    assert app.open(sealed) == "OK"
    args = sealed.id() + struct.pack("<II", offset, size) + pack_view(View(x, zoom=zoom))
    return app.call(1, args, sealed.frame(), LABEL_SERVICE)


@pytest.fixture
def seal_text(tmp_path):
    def seal(text: bytes) -> Sealed:
        key = api.seal_data(text, tmp_path / "text.rsm", VIEWER)
        return Sealed((tmp_path / "text.rsm").read_bytes(), key)

    return seal


def coverage(core, count: int, zoom: int = 2) -> np.ndarray:
    """How much ink each pixel has, having checked that nothing lies outside the line."""
    overlay = core.overlay()
    box = overlay[: 16 * zoom, : (6 * count + 4) * zoom]
    assert np.count_nonzero(overlay[..., 3]) == box[..., 3].size and (box[..., 3] == 255).all()
    return (box[..., 0].astype(float) - PAPER[0]) / (INK[0] - PAPER[0])


@pytest.mark.parametrize("text", ["Tél. 12 (gate 7)", "Ωμέγα, Жуков", "Nguyễn Thị Ánh"])
def test_text_is_what_pillow_draws_in_the_sealers_font(core, app, seal_text, text):
    sealed = seal_text(f"..{text}..".encode())
    assert label(app, sealed, len(text.encode()), offset=2, zoom=2) == "OK"
    drawn, face = coverage(core, len(text)), font.at_size(glyphs.SIZE)
    wanted, pen = np.zeros_like(drawn), 4
    for character in text:
        alone = Image.new("L", drawn.shape[::-1])
        ImageDraw.Draw(alone).text((pen, glyphs.BASELINE), character, 255, face, "ls")
        wanted = np.maximum(wanted, np.asarray(alone) / 255)
        pen += round(face.getlength(character))
    assert np.abs(drawn - wanted).max() < 0.02


@pytest.mark.parametrize("zoom", [1, 2, 3, 16])
def test_a_line_of_wide_letters_is_narrowed_and_not_cut(core, app, seal_text, zoom):
    assert label(app, seal_text("ЖWЖWЖW|".encode()), 10, zoom=zoom) == "OK"
    columns = coverage(core, 7, zoom).sum(axis=0) > zoom
    assert not columns[0] and not columns[-1] and columns[-4 * zoom :].any()
    assert label(app, seal_text(b"a" * 21), 21, zoom=16) == "E_BAD_TEXT"
    assert label(app, seal_text(b"a"), 1, zoom=0) == "E_BAD_VIEW"


def test_every_character_of_the_sealers_font_has_a_glyph(core, app, seal_text):
    characters = [*filter(font.has, map(chr, range(0x20000)))]
    assert {*"AßŁΩЖӜễ€"} < {*characters}
    listed = re.findall(r"^\{(\d+),", glyphs.source().read_text(), re.MULTILINE)
    assert {*map(ord, characters)} < {*map(int, listed)}

    def drawn(character: str) -> bytes:
        assert label(app, seal_text(character.encode()), len(character.encode()), zoom=2) == "OK"
        return coverage(core, 1).tobytes()

    box = drawn("漢")
    assert drawn("\U0001f600") == box
    assert box not in map(drawn, (*characters[::197], characters[-1]))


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


def test_a_service_acts_within_its_callers_rights(core, app, seal_text):
    app.area = (0, 0, 100, 100)
    text = seal_text(b"name")
    assert label(app, text, 4, x=90) == "E_OUTSIDE_AREA"
    assert (label(app, text, 4), label(app, text, 4), app.result) == ("OK", "OK", b"\2")
    app.release()
    assert core.is_blank()
