"""Follows the tutorials word for word, in a home folder of their own."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from display_model import assert_same, noise
from PIL import Image

from rushmore_board import BuildError, paths
from rushmore_board.builder import host_build
from rushmore_board.common.variant import Variant
from rushmore_board.upstream import optee

BLOCK = re.compile(r"(.*?)^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def steps(page: str) -> list[tuple[str | None, str]]:
    """Each code block, with the file that the text before it says to save it as."""
    found = []
    for text, language, code in BLOCK.findall((paths.ROOT / "docs" / page).read_text()):
        name = re.search(r"Save this as\s`(.+?)`", text)
        expected = name[1].rpartition(".")[2].replace("h", "c") if name else "sh"
        assert language in (expected, "text"), f"{page} has a block that cannot be followed"
        if language != "text":
            found.append((name and name[1], code))
    return found


def follow(page: str, home: Path) -> str:
    script = "".join(
        f"cat >{name} <<'END'\n{code}END\n" if name else code for name, code in steps(page)
    )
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


@pytest.mark.long
def test_writing_a_service(tmp_path):
    assert follow("writing-a-service.md", tmp_path).splitlines()[-1] == "banner 1 shown"
    panel = np.asarray(Image.open(tmp_path / "banner/panel.png"))
    paper = (panel == (0x20, 0x30, 0x40)).all(axis=2)
    rows, columns = np.nonzero(paper)
    width, height = 3 * (6 * len("Drawn in the secure world") + 4), 3 * 16
    assert (columns.min(), columns.max()) == (100, 100 + width - 1)
    assert (rows.min(), rows.max()) == (200, 200 + height - 1)
    banner = np.s_[200 : 200 + height, 100 : 100 + width]
    assert np.unique(panel[banner][~paper[banner]]).tolist() == [255]

    plain = [paths.ROOT / "board/run", "--put", tmp_path / "banner/greeter", "--", "./greeter"]
    assert "no such service" in subprocess.run(plain, capture_output=True, text=True).stderr


def test_the_tutorials_service_still_compiles(tmp_path):
    (tmp_path / "services").mkdir()
    for name, code in steps("writing-a-service.md"):
        if name:
            (tmp_path / name).write_text(code)
    for name in ("services/banner.c", "greeter.c"):
        host_build.compile_unit(host_build.Unit(tmp_path / name))


def test_a_folder_of_services_joins_the_firmwares_inputs(tmp_path, monkeypatch):
    monkeypatch.setenv("RUSHMORE_SERVICES", str(tmp_path))
    for name in ("mine.c", "mine.h", "notes.txt", ".#mine.c"):
        (tmp_path / name).write_text(name)
    ours = optee.Firmware(Variant()).inputs().ours
    added = {name: text for name, text in ours.items() if b"mine." in text[:8] or ".txt" in name}
    assert added == {
        f"{optee.SECURE_SERVICES}/{name}": name.encode() for name in ("mine.c", "mine.h")
    }


@pytest.mark.parametrize(
    ("name", "cause"), [("a.h", "no .c file"), ("default.c", "built-in"), ("a b.c", "use only")]
)
def test_a_bad_folder_of_services_is_refused(tmp_path, monkeypatch, name, cause):
    monkeypatch.setenv("RUSHMORE_SERVICES", str(tmp_path))
    (tmp_path / name).touch()
    with pytest.raises(BuildError, match=cause):
        optee.Firmware(Variant()).inputs()
