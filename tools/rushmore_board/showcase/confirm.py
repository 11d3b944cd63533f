"""`make demo-confirm`: a server asks, a person approves, and Linux can neither see nor forge it.

Each line of the story is printed only after the board has been seen to do what it says.
"""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

from PIL import ImageChops

from rushmore import abi

from .. import paths
from ..common.errors import BoardError
from ..common.steps import output_of
from ..runner import viewer
from ..runner.board import Board
from ..runner.options import Options
from . import demo, person
from .demo import tell
from .stage import DEVICE, stage

FOLDER = demo.FOLDER / "confirm"
TEXT = "Give 5 mg of morphine to bed 12?"


def _look(board: Board) -> None:
    panel, linux = board.screenshot(), person.linux_screen(board)
    if not ImageChops.difference(panel, linux).getbbox():
        raise BoardError("the panel shows nothing but Linux's framebuffer")
    panel.save(FOLDER / "panel.png")
    linux.save(FOLDER / "linux.png")
    if not viewer.led_is_lit(board.emulator.qmp):
        raise BoardError("the secure light is off")
    tell("Panel", "the prompt, with the secure light on")
    if board.search_ram(b"morphine", "morphine".encode("utf-32-le")):
        raise BoardError("Linux's RAM holds the text")
    tell("Searched", "the text is in no RAM that Linux can read")


def run(options: Options) -> int:
    """Runs the story, and saves its pictures and its evidence under out/demo."""
    done = demo.begin(options, FOLDER)
    with stage(done) as scene, ThreadPoolExecutor() as pool, Board(done, options) as board:
        board.start("rushmore-desktop")
        app = board.start(f"rushmore-confirm --from {scene.service.board_url}")
        spy = board.start("cat /dev/input/event0")
        asked = pool.submit(scene.service.admin.confirm, TEXT, DEVICE)
        tell("Asked", f"{TEXT!r}, of the device {DEVICE}")
        app.wait_for("shown")
        time.sleep(abi.CONFIRM_MOMENT_MS / 1000 + 0.5)
        _look(board)
        person.touch(board, app, "answered", person.CONFIRM_APPROVE)
        if not (answer := asked.result()) or spy.stdout:
            raise BoardError(f"the answer is {answer.answer}, and Linux read {spy.stdout!r}")
        tell("Touched", "Approve; Linux's touch screen said nothing")
        (FOLDER / "answer.json").write_text(json.dumps(answer.evidence, indent=2))
        keys = scene.service.deployment.folder
        said = output_of(paths.RUSHMORE, "-d", keys, "verify-confirmation", FOLDER / "answer.json")
        tell("Verified", f"offline: {said.decode().splitlines()[0]}")
        logged = [e for e in scene.service.admin.audit() if e["event"] == "confirmation"]
        tell("Logged", f"{logged[0]['detail']['answer']}, with the device's signature")
    print(f"\nThe panel:       {os.path.relpath(FOLDER / 'panel.png')}")
    print(f"What Linux sees: {os.path.relpath(FOLDER / 'linux.png')}")
    return 0
