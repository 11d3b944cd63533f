"""An app's own pixels and text, on the booted board."""

import contextlib
import os
import shlex
import subprocess
from importlib import resources

import numpy as np
import pytest
from board_state import eventually
from PIL import Image, ImageDraw, ImageFont

from rushmore_board import Board, paths

APP = paths.GUEST / "drawing-app"
PAPER = (0x20, 0x40, 0x60)


def rushmore(*arguments) -> subprocess.CompletedProcess:
    command = [paths.RUSHMORE, "-d", paths.DEFAULT_DEPLOYMENT, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def board(boot_for_module) -> Board:
    return boot_for_module(put=[APP], check_caches=True)


def words(width: int, height: int, seed: int) -> np.ndarray:
    y, x = np.indices((height, width), np.uint32)
    return (y * np.uint32(4099) + x + np.uint32(seed)) * np.uint32(0x9E3779B9)


def picture(width: int, height: int, seed: int) -> np.ndarray:
    return words(width, height, seed)[..., None].view(np.uint8)[..., 2::-1].copy()


@contextlib.contextmanager
def running(board: Board, *steps: str, app: str = APP.name):
    """Gives the statuses that are not OK, and the panel."""
    with board.start(shlex.join(["exec", f"./{app}", *steps])) as job:
        job.wait_for("done")
        frames = board.emulator_property("/machine/ipu1", "frames")
        eventually(lambda: board.emulator_property("/machine/ipu1", "frames") > frames + 1)
        yield [w for w in job.text.split()[:-1] if w != "OK"], np.array(board.screenshot())
    eventually(lambda: not board.screenshot().getbbox())


def assert_shows(board: Board, steps: list[str], expected: np.ndarray, x: int, y: int) -> None:
    panel = Image.new("RGB", (1280, 800))
    panel.paste(Image.fromarray(expected), (x, y))
    with running(board, *steps) as (errors, shown):
        assert errors == []
        assert np.array_equal(shown, np.array(panel))


@pytest.mark.parametrize(
    ("width", "height", "x", "y"),
    [(1280, 800, 0, 0), (1280, 90, 0, -7), (301, 77, -13, 750), (2048, 40, -500, 9), (1, 1, 5, 5)],
)
def test_a_canvas_reaches_the_panel_exactly(board, width, height, x, y):
    steps = [f"new {width} {height}", f"paint 0 0 {width} {height} 1", f"show {x} {y}"]
    assert_shows(board, steps, picture(width, height, 1), x, y)


@pytest.mark.parametrize("count", [1, 3, 40])
def test_damage_updates_both_buffers_and_survives_a_fork_and_a_move(board, count):
    steps, expected = ["new 400 300", "paint 0 0 400 300 1", "show 0 0"], picture(400, 300, 1)
    steps += ["fork", "move 50 60"]
    for seed in (2, 3, 4):
        for n in range(count):
            x, y = 9 * n + seed, 7 * n + 3 * seed
            steps += [f"paint {x} {y} 11 5 {seed}", f"damage {x} {y} 11 5"]
            expected[y : y + 5, x : x + 11] = picture(400, 300, seed)[y : y + 5, x : x + 11]
        steps += ["damage -9 -9 5 5", "draw"]
    assert_shows(board, steps, expected, 50, 60)


def test_a_page_that_was_never_touched_is_black(board):
    expected = np.zeros((100, 1024, 3), np.uint8)
    expected[50] = picture(1024, 100, 1)[50]
    assert_shows(board, ["new 1024 100", "paint 0 50 1024 1 1", "show 0 0"], expected, 0, 0)


def test_a_surface_goes_from_pixels_to_content_and_back(board, tmp_path):
    Image.fromarray(picture(60, 40, 9)).save(tmp_path / "a.png")
    options = "--app", APP.name, "--format", "rgb888", "-o", tmp_path / "a.rsm"
    rushmore("seal", tmp_path / "a.png", *options).check_returncode()
    board.put(tmp_path / "a.rsm")
    steps = ["new 90 70", "paint 0 0 90 70 1", "show 10 20", "file a.rsm"]
    assert_shows(board, steps, picture(60, 40, 9), 10, 20)
    assert_shows(board, [*steps, "damage 0 0 1 1", "draw"], picture(90, 70, 1), 10, 20)


def test_drawn_pixels_are_not_in_the_normal_worlds_ram(board):
    row = words(400, 300, 1)[150, :16].tobytes()
    with running(board, "new 400 300", "paint 0 0 400 300 1", "show 0 0"):
        assert board.search_ram(row) == {}
    with running(board, "shared 400 300", "paint 0 0 400 300 1"):
        assert row in board.search_ram(row)


@pytest.mark.parametrize(
    ("steps", "error"),
    [
        (["shared 9 9", "paint 0 0 9 9 1", "show 0 0"], "E_BAD_ARGUMENT"),
        (["new 2049 1", "show 0 0"], "E_BAD_SIZE"),
        (["new 9 9", "paint 0 0 9 9 1", "show 0 0 2"], "E_BAD_VIEW"),
        (["new 9 9", "show 0 0", "play"], "E_WRONG_KIND"),
        (["new 9 9", "show 0 0", "seek"], "E_WRONG_KIND"),
        (["label 0 0 0 40"], "E_BAD_ARGUMENT"),
    ],
)
def test_what_is_refused_shows_nothing(board, steps, error):
    with running(board, *steps) as (errors, shown):
        assert (errors, shown.any()) == ([error], False)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ([], "E_CANNOT_DRAW"),
        (["--unshielded"], "E_CANNOT_DRAW"),
        (["--draw", "--area", "0,0,8,8"], "E_OUTSIDE_AREA"),
    ],
)
def test_an_app_draws_only_within_its_rights(board, tmp_path, options, error):
    rushmore("sign-app", APP, "-o", tmp_path / "other", *options).check_returncode()
    board.put(tmp_path / "other")
    with running(board, "new 9 9", "paint 0 0 9 9 1", "show 0 0", app="other") as (errors, shown):
        assert (errors, shown.any()) == ([error], False)


def test_the_right_is_shown_and_needs_the_shield(tmp_path):
    assert "draws:" in rushmore("inspect", APP).stdout
    refused = rushmore("sign-app", APP, "-o", tmp_path / "a", "--draw", "--unshielded")
    assert "leave out either --draw or --unshielded" in refused.stderr


def ink_of(panel: np.ndarray, width: int, height: int) -> Image.Image:
    """From 0 for the paper to 255 for the ink."""
    red = panel[:height, :width, 0].astype(int)
    return Image.fromarray(((red - PAPER[0]) * 255 // (255 - PAPER[0])).astype(np.uint8))


def likeness(ours: Image.Image, text: str) -> float:
    """To FreeType's drawing of that text, once both are cropped and brought to one size."""
    path = resources.files("font_roboto") / "files/Roboto-Regular.ttf"
    font = ImageFont.truetype(str(path), 200, layout_engine=ImageFont.Layout.BASIC)
    theirs = Image.new("L", (200 * len(text) + 200, 400))
    ImageDraw.Draw(theirs).text((50, 50), text, 255, font)
    both = [i.crop(i.getbbox()).resize((6 * len(text), 10), Image.BOX) for i in (ours, theirs)]
    return np.corrcoef(*(np.array(image).ravel() for image in both))[0, 1]


@pytest.mark.parametrize("text", ["118 bpm", "Zoë Łukasz", "Ελένη", "Ирина 100%s"])
def test_text_looks_as_freetype_draws_it(board, text):
    with running(board, "label 0 0 700 100", "text 888 old", f"text {text}") as (errors, shown):
        assert errors == []
        ink = ink_of(shown, 700, 100)
        assert likeness(ink, text) > 0.9 > likeness(ink, text[::-1])


@pytest.mark.parametrize(("alignment", "middle"), [(0, 100), (1, 350), (2, 600)])
def test_text_is_aligned(board, alignment, middle):
    with running(board, f"label 0 0 700 100 {alignment}", "text 1234") as (_, shown):
        left, _, right, _ = ink_of(shown, 700, 100).getbbox()
        assert abs((left + right) / 2 - middle) < 25


def test_long_text_is_made_smaller_and_not_cut(board):
    text = "Maria-Ângela de Souza Wolfeschlegel"
    with running(board, "label 0 0 600 100", f"text {text}") as (errors, shown):
        left, _, right, _ = ink_of(shown, 600, 100).getbbox()
        assert (errors, 0 < left < 20, 580 < right < 600) == ([], True, True)
        assert not shown[:, 600:].any()


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("李", "E_NO_GLYPH"),
        ("a\nb", "E_NO_GLYPH"),
        ("x" * 1025, "E_BAD_TEXT"),
        (b"\xff", "E_BAD_TEXT"),
    ],
    ids=["han", "newline", "long", "not UTF-8"],
)
def test_text_that_cannot_be_shown_leaves_the_old_line(board, text, error):
    with running(board, "label 0 0 300 60", "text 72") as (_, before):
        pass
    line = shlex.join(
        ["exec", "./drawing-app", "label 0 0 300 60", "text 72", f"text {os.fsdecode(text)}"]
    )
    board.write_file("script", os.fsencode(line), 0o755)
    with running(board, app="script") as (errors, after):
        assert errors == [error]
        assert np.array_equal(before, after)
