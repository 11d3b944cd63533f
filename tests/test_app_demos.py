"""`make demo-NAME` and `make run APP=NAME`, as a user runs them."""

import os
import pty
import subprocess

import pytest
from PIL import Image, ImageChops
from test_board_console import Terminal

from rushmore_board import paths
from rushmore_board.showcase import unchanged
from rushmore_board.showcase.stage import APPS, PIN

pytestmark = pytest.mark.long


@pytest.mark.parametrize("app", [*APPS, *unchanged.PROGRAMS, "darkroom", "confirm", "hospital"])
def test_a_demo_writes_the_panel_and_what_linux_sees(app):
    subprocess.run(["make", "-C", paths.ROOT, f"demo-{app}"], check=True)
    folder = paths.OUT / "demo" / app
    with Image.open(folder / "panel.png") as panel, Image.open(folder / "linux.png") as linux:
        assert panel.size == linux.size == (1280, 800)
        assert ImageChops.difference(panel, linux).getbbox()


def test_make_run_starts_the_service_and_an_app_and_offers_the_others():
    ours, theirs = pty.openpty()
    command = ["make", "-C", paths.ROOT, "run", "APP=keypad"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        terminal = Terminal(ours, process)
        try:
            terminal.expect(f"PIN is {PIN}")
            other = terminal.expect(r"  (fmri --from .*)\r\n")[1]
            terminal.expect(r"\nshown\r")
            terminal.screen = ""
            terminal.type("\3")
            terminal.expect("/data # ")
            terminal.type(f"{other}\n")
            terminal.expect("shown brain")
        finally:
            terminal.type("\x1d")
        assert process.wait(60) == 0
    os.close(ours)


def test_an_unknown_app_is_refused_with_the_choices():
    for words in (["demo-chess"], ["run", "APP=chess"]):
        done = subprocess.run(["make", "-C", paths.ROOT, *words], capture_output=True, text=True)
        assert (done.returncode, "use one of fmri, keypad" in done.stderr) == (2, True)
