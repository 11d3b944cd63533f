"""Follows the tutorials word for word, in a home folder of their own."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from display_model import assert_same, noise
from PIL import Image

from rushmore_board import paths

RELEASE = "3fdd476"
BLOCK = re.compile(r"(.*?)^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def read(page: str) -> str:
    return (paths.ROOT / "docs" / page).read_text()


def steps(page: str) -> list[tuple[str | None, str]]:
    """Each code block, with the file that the text before it says to save it as."""
    found = []
    for text, language, code in BLOCK.findall(page):
        name = re.search(r"Save this as\s`(.+?)`", text)
        expected = re.sub(r"^h$", "c", name[1].rpartition(".")[2]) if name else "sh"
        assert language in (expected, "text"), f"this block cannot be followed: {code}"
        if language != "text":
            found.append((name and name[1], code))
    return found


def follow(page: str, home: Path) -> str:
    return take(steps(read(page)), home)


def take(blocks: list[tuple[str | None, str]], home: Path) -> str:
    script = "".join(f"cat >{name} <<'END'\n{code}END\n" if name else code for name, code in blocks)
    variables = os.environ | {"HOME": str(home), "RUSHMORE_CACHE": str(paths.cache())}
    shell = ["sh", "-euc", script]
    return subprocess.check_output(shell, cwd=paths.ROOT, env=variables, text=True)


def test_drawing(tmp_path):
    assert follow("drawing.md", tmp_path).endswith("shown\n")
    panel = Image.open(tmp_path / "pulse/panel.png").convert("RGB")
    assert panel.getbbox() == (340, 240, 940, 560)
    colours = {colour for _, colour in panel.getcolors(1 << 16)}
    assert colours >= {(255, 255, 255), (0x40, 0xE0, 0xC0), (0x10, 0x20, 0x30)}


def test_writing_an_app(tmp_path):
    folder = tmp_path / "viewer"
    folder.mkdir()
    Image.fromarray(noise("rgb888", 320, 200)).save(folder / "photo.jpg")
    assert follow("writing-an-app.md", tmp_path).splitlines()[-1] == "shown"
    assert len((folder / "viewer.c").read_text().splitlines()) <= 20
    panel = np.asarray(Image.open(folder / "panel.png"))
    assert_same(panel[300:500, 480:800], np.asarray(Image.open(folder / "photo.jpg")))


@pytest.mark.long
def test_reading(tmp_path, capfd):
    assert follow("reading.md", tmp_path).endswith("5 notes.rsm\n")
    assert "refused a write to /data/copy" in capfd.readouterr().err


@pytest.mark.long
def test_bring_your_own_qt_app(tmp_path):
    follow("qt.md", tmp_path)
    panel = Image.open(tmp_path / "notes/panel.png").convert("RGB")
    assert panel.getbbox() == (340, 250, 940, 550)
    white = (np.asarray(panel) == 255).all(axis=2).any(axis=0).nonzero()[0]
    assert panel.getpixel((350, 260)) == (0x20, 0x40, 0x60)
    assert 200 < np.ptp(white) < 260, "it is as wide as the note, and not as an error or nothing"


def assert_banner(path: Path) -> None:
    panel = np.asarray(Image.open(path))
    rows, columns = np.nonzero((panel == (0x20, 0x30, 0x40)).all(axis=2))
    width, height = 3 * (6 * len("Drawn in the secure world") + 4), 3 * 16
    assert (columns.min(), columns.max()) == (100, 100 + width - 1)
    assert (rows.min(), rows.max()) == (200, 200 + height - 1)
    assert 0.05 < (panel[200 : 200 + height, 100 : 100 + width] > 160).all(axis=2).mean() < 0.3


def test_writing_a_service(tmp_path):
    assert follow("writing-a-service.md", tmp_path).splitlines()[-1] == "banner 1 shown"
    assert_banner(tmp_path / "banner/panel.png")


@pytest.mark.long
def test_a_service_from_the_first_releases_guide_is_a_module_with_no_change(tmp_path):
    git = [
        "git",
        "-c",
        f"safe.directory={paths.ROOT}",
        "show",
        f"{RELEASE}:docs/writing-a-service.md",
    ]
    old = dict(steps(subprocess.check_output(git, cwd=paths.ROOT, text=True)))
    assert ".release = release" in old["services/banner.c"]
    mixed = [
        (name, old[name] if name else code) for name, code in steps(read("writing-a-service.md"))
    ]
    assert take(mixed, tmp_path).splitlines()[-1] == "banner 1 shown"
    assert_banner(tmp_path / "banner/panel.png")


def test_modules_guide(tmp_path):
    assert follow("modules.md", tmp_path).splitlines()[-2:] == ["check: 0", "check: 1"]


@pytest.mark.long
def test_darkroom_guide(tmp_path):
    (folder := tmp_path / "darkroom").mkdir()
    Image.fromarray(noise("rgb888", 320, 200)).save(folder / "photo.jpg")
    assert "(100, 160, 3) ['resize:160:100', 'grey']" in follow("darkroom.md", tmp_path)
    photo = np.asarray(Image.open(folder / "photo.jpg"))
    assert_same(np.asarray(Image.open(folder / "corner.png")), ~photo[:80, :100])
    assert_same(np.asarray(Image.open(folder / "dark.png")), photo // 2)


def test_a_fourth_driver_by_its_guide(tmp_path, boot):
    lines = follow("drivers.md", tmp_path).splitlines()
    lacks = "of_device_is_available, of_get_next_child, of_property_read_string"
    assert f"error: the shim lacks {lacks}; define each in a file of your own" in lines
    assert lines[-1] == "0.0 degrees"
    built = [tmp_path / "sensor" / name for name in ("tmp421.rmm", "reader")]
    board = boot(put=built, devices=["tmp421,id=fourth,bus=i2c-bus.0,address=0x4c"])
    board.emulator.qmp.call("qom-set", path="fourth", property="temperature0", value=36_520)
    assert board.run("rushmore-device load tmp421.rmm && ./reader").text == "36.5 degrees\n"


@pytest.mark.long
def test_the_runbook(tmp_path):
    said = follow("deploying.md", tmp_path)
    rows = [line.split()[:7] for line in said.splitlines() if line.startswith("bed1  ")]
    assert [row[1] for row in rows] == ["1", "2", "2"]
    assert rows[0][2:] == rows[2][2:] == ["-", "release", "closed", "current", "no"]
    assert not (tmp_path / "sealer/apps.key").exists()
