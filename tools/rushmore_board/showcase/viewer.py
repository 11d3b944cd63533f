"""`make demo-viewer`: a study goes from the service's worklist to the panel, and is read by touch.

Each line of the story is printed only after the board has been seen to do what it says.
"""

import os

from ..common.errors import BoardError
from ..runner.board import Board
from ..runner.options import Options
from . import demo, person, studies
from .clinician import Clinician, find_text
from .demo import tell
from .stage import stage

FOLDER = demo.FOLDER / "viewer"


def _photograph(board: Board, name: str, heading: str, story: str) -> None:
    board.screenshot().save(FOLDER / f"{name}.png")
    tell(heading, story)


def _read_head(user: Clinician) -> None:
    user.choose_preset("Brain")
    user.read("W 80  L 40 HU")
    user.press("Ruler")
    user.drag((548, 335), (876, 335))
    user.press("Region")
    user.drag((692, 396), (736, 432))
    user.read("Mean", "font_body")
    _photograph(user.board, "panel", "CT", "the brain's window, a ruler and a region")


def _read_the_rest(user: Clinician) -> None:
    user.press("Pan")
    user.choose_series(1)
    user.read("Zoom 224%")
    user.pinch(((650, 400), (750, 400)), ((620, 400), (780, 400)))
    user.read("Zoom 358%")
    _photograph(user.board, "pinch", "MR", "enlarged with two fingers")
    user.choose_series(2)
    user.press("Compare")
    user.drag((400, 300), (400, 396))
    user.read("Image 17 of 24")
    user.read("Image 9 of 12")
    _photograph(user.board, "compare", "Compared", "two series, scrolled together by their depths")
    user.press("Compare")
    user.choose_series(4)
    user.press("Cine")
    user.read("Lossy compression")
    person.watch(user.board, lambda panel: not find_text(panel, "Image 1 of 30"), "the cine")
    _photograph(user.board, "cine", "Played", "an echocardiogram, marked as lossy")
    user.drag((72, 600), (72, 300))
    user.board.pointer.tap(72, 660)
    user.read("Page 1 of 3")
    _photograph(user.board, "report", "Report", "a PDF inside DICOM")


def run(options: Options) -> int:
    """Runs the story, and saves its pictures under out/demo."""
    done = demo.begin(options, FOLDER)
    with stage(done) as scene, Board(done, options) as board:
        board.start("rushmore-desktop")
        app, user = board.start(scene.viewer()).wait_for("listed"), Clinician(board)
        spy = board.start("cat /dev/input/event0")
        _photograph(board, "worklist", "Worklist", "what the service has granted to this device")
        board.pointer.tap(640, 115)
        app.wait_for("shown")
        _read_head(user)
        _read_the_rest(user)
        secrets = (studies.PATIENT[key] for key in ("PatientID", "StudyDescription"))
        if board.search_ram(*map(str.encode, secrets)) or spy.stdout:
            raise BoardError("Linux has a touch, or something of the patient's")
        tell("Searched", "Linux read no touch, and its RAM holds nothing of the banner")
        person.linux_screen(board).save(FOLDER / "linux.png")
        viewed = [entry for entry in scene.service.admin.audit() if entry["event"] == "viewed"]
        tell("Logged", f"{viewed[0]['item']} was viewed, under the device's signature")
    print(f"\nThe screenshots: {os.path.relpath(FOLDER)}")
    print("To try it:       make run APP=viewer")
    return 0
