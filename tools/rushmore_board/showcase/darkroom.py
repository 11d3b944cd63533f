"""`make demo-darkroom`: a client has a scan processed on a board whose Linux sees none of it.

Each line of the story is printed only after the board has been seen to do what it says.
"""

import os
import signal
from collections.abc import Callable
from importlib import resources
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from rushmore.darkroom import Darkroom
from rushmore.deployment import Deployment

from .. import paths
from ..common.errors import BoardError, BuildError
from ..common.steps import output_of
from ..runner.board import Board
from ..runner.options import Options
from . import demo, person
from .demo import tell
from .stage import DEVICE

FOLDER = demo.FOLDER / "darkroom"
PORT = 8710
NAME = "Wilhelmina Okonkwo-Straub"
HIDE_NAME = "blank:0:0:484:28"
STEPS = (
    *("grey", "invert", "swap", "rotate90", "rotate180", "mirror"),
    *("resize:242x150", "crop:60:40:300:200", "blur:100:80:200:140:8", HIDE_NAME),
)
CELL = (320, 230)


def _make_photo() -> Image.Image:
    """The sample scan, tinted so that colours show, with a name burnt in."""
    scan = str(resources.files("pydicom") / demo.SCAN)
    output_of(paths.RUSHMORE, "preview", scan, "-o", FOLDER / "photo.png")
    grey = Image.open(FOLDER / "photo.png").convert("L")
    photo = ImageOps.colorize(grey, "#001030", "#fff0d0", mid="#d06020")
    ImageDraw.Draw(photo).text((8, 3), NAME, "white", font_size=18)
    photo.save(FOLDER / "photo.png")
    return photo


def _contact_sheet(device: Darkroom, photo: Image.Image) -> None:
    sheet = Image.new("RGB", (4 * CELL[0], 3 * CELL[1]), "#404040")
    made = {step: Image.fromarray(device.process(np.asarray(photo), step).pixels) for step in STEPS}
    for number, (step, picture) in enumerate({"the input": photo.copy(), **made}.items()):
        x, y = number % 4 * CELL[0] + 8, number // 4 * CELL[1] + 4
        picture.thumbnail((CELL[0] - 16, CELL[1] - 34))
        sheet.paste(picture, (x, y + 24))
        ImageDraw.Draw(sheet).text((x, y), step, "white", font_size=16)
    sheet.save(FOLDER / "transforms.png")
    tell("Ran", f"each of the {len(made)} transforms")


def _process(darkroom: Callable[..., str], photo: Image.Image) -> None:
    darkroom("process", "photo.png", "--chain", "grey,rotate90,mirror", "-o", "out.png")
    wanted = ImageOps.mirror(photo.convert("L").rotate(-90, expand=True)).convert("RGB")
    if not np.array_equal(np.asarray(Image.open(FOLDER / "out.png")), np.asarray(wanted)):
        raise BoardError("the result is not what Pillow makes")
    tell("Processed", "grey,rotate90,mirror: every pixel is as Pillow makes it")
    told = darkroom("history", "out.png", "--input", "photo.png")
    tell("History", "\n          ".join(told.splitlines()))


def _show(darkroom: Callable[..., str], board: Board, photo: Image.Image) -> None:
    darkroom("process", "photo.png", "--chain", HIDE_NAME, "--keep", "blanked.ticket")
    darkroom("process", "blanked.ticket", "--chain", "resize:968x600", "--keep", "large.ticket")
    tell("Kept", "the scan on the device with its name blanked, and processed it again")
    darkroom("show", "large.ticket", "--seconds", "600")
    linux = person.linux_screen(board)
    person.watch(board, lambda panel: panel != linux, "the item on the panel")
    (panel := board.screenshot()).save(FOLDER / "panel.png")
    linux.save(FOLDER / "linux.png")
    tell("Shown", "on the panel, and not in Linux's framebuffer")
    rows = (photo.crop((200, 150, 232, 151)), panel.crop((600, 400, 632, 401)).convert("RGB"))
    if found := board.search_ram(*(row.tobytes() for row in rows)):
        raise BoardError(f"Linux's RAM holds {found}")
    tell("Searched", "neither the scan nor the result is in Linux's RAM")


def _unload_and_load(darkroom: Callable[..., str], board: Board, module: Path) -> None:
    if not board.run("rushmore-device unload tf-swap").status:
        raise BoardError("root unloaded a transform with no signed request")
    tell("Refused", "root's request to unload the transform swap")
    darkroom("unload", "swap")
    try:
        darkroom("process", "photo.png", "--chain", "swap", "-o", "swapped.png")
    except BuildError:
        tell("Unloaded", "swap, by a signed request; a chain that names it is then refused")
    else:
        raise BoardError("a transform ran after it was unloaded")
    tell("Loaded", darkroom("load", module).strip().removeprefix("Loaded "))


def run(options: Options) -> int:
    """Tells the story, and saves its pictures under out/demo."""
    done = demo.begin(options, FOLDER)
    photo = _make_photo()
    with Board(done, options) as board:
        # It stands still, so that the two pictures are of one moment.
        board.start("exec rushmore-desktop").wait_for("drawn").signal(signal.SIGSTOP)
        board.start("exec rushmore-darkroom --listen 0.0.0.0").wait_for("listening")
        url = f"http://127.0.0.1:{board.forward(PORT)}"

        def darkroom(command: str, *words: str | Path) -> str:
            via = [] if command == "history" else ["--via", url]
            line = ("darkroom", command, "-d", done.deployment.folder, *words, *via)
            return output_of(paths.RUSHMORE, *line, cwd=FOLDER).decode()

        _process(darkroom, photo)
        _unload_and_load(darkroom, board, done.deployment.programs / "tf-swap.rmm")
        _contact_sheet(Darkroom(Deployment(done.deployment.folder), DEVICE, url), photo)
        _show(darkroom, board, photo)
    print(f"\nThe panel:       {os.path.relpath(FOLDER / 'panel.png')}")
    print(f"What Linux sees: {os.path.relpath(FOLDER / 'linux.png')}")
    print(f"Each transform:  {os.path.relpath(FOLDER / 'transforms.png')}")
    return 0
