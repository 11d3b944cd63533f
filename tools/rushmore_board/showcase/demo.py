"""`make demo`: one sealed image from the server to the panel, and what is refused on the way.

Each line of the story is printed only after the board has been seen to do what it says.
"""

import dataclasses
import os
import signal
import subprocess
import time
from importlib import resources
from pathlib import Path

from PIL import Image, ImageChops

from rushmore import abi

from .. import paths
from ..builder.build import Build
from ..common import files
from ..common.errors import BoardError, ToolError
from ..common.variant import Variant
from ..runner import launch
from ..runner.board import Board
from ..runner.options import Options

FOLDER = paths.OUT / "demo"
PANEL = (abi.PANEL_WIDTH, abi.PANEL_HEIGHT)
SEALED = "scan.rsm"
WIPE_SECONDS = 10

FIRST_PIXEL = abi.ContentPreamble.SIZE + abi.StripeLabel.SIZE

# An abdominal MR slice among pydicom's examples.
SCAN = "data/test_files/examples_overlay.dcm"

REFUSALS = {
    "an unsigned app": (f"./unsigned {SEALED} --hold 0", "E_UNSIGNED"),
    "an app with one changed byte": (f"./changed {SEALED} --hold 0", "E_CODE_CHANGED"),
    "a forged MAC": (f"channel-probe forged-mac {SEALED}", "E_BAD_MAC"),
    "a replayed request": (f"channel-probe replay {SEALED}", "E_REPLAY"),
    "content with one flipped bit": ("rushmore-show flipped.rsm --hold 0", "E_BAD_TAG"),
}


def run(options: Options, image: Path | None) -> int:
    """Tells the story with that image, or with a sample scan."""
    if options.variant != Variant():
        raise ToolError("the demo runs on the default build; leave out MODE and PROFILE")
    if image and not image.exists():
        raise ToolError(f"there is no {image}; IMAGE is a path from {paths.ROOT}, or a full one")
    done = launch.prepare(options.variant, options.deployment)
    # The apps' demos keep their folders here too.
    for name in ("panel.png", "linux.png", SEALED):
        (FOLDER / name).unlink(missing_ok=True)
    files.remove(FOLDER / "refused")
    put = _make_files(done, image or Path(str(resources.files("pydicom") / SCAN)))
    with launch.power_on(dataclasses.replace(options, put=put)) as board:
        launch.start_up(board)
        if options.image:
            board.console.wait_for("rushmore: boot verified")
            tell("Verified", "U-Boot checked OP-TEE, the kernel, the device tree and the initramfs")
        desktop = board.start("rushmore-desktop").wait_for("drawn")
        # It stands still, so that the two pictures are of one moment.
        desktop.signal(signal.SIGSTOP)
        background = _show(board)
        for attempt, (command, error) in REFUSALS.items():
            _refuse(board, attempt, command, error, background)
    print(f"\nThe panel:       {os.path.relpath(FOLDER / 'panel.png')}")
    print(f"What Linux sees: {os.path.relpath(FOLDER / 'linux.png')}")
    return 0


def _make_files(done: Build, image: Path) -> list[Path]:
    FOLDER.mkdir(parents=True, exist_ok=True)
    seal: list[str | Path] = [
        "seal",
        "--fit",
        "{}x{}".format(*PANEL),
        "-o",
        FOLDER / SEALED,
        "--",
        image,
    ]
    command: list[str | Path] = [paths.RUSHMORE, "-d", done.deployment.folder, *seal]
    if subprocess.call(command, stdout=subprocess.DEVNULL) != 0:
        raise ToolError(f"cannot seal {image}")
    tell("Sealed", f"{image.name}, for one app on one device")

    app = (done.deployment.programs / "rushmore-show").read_bytes()
    sealed = (FOLDER / SEALED).read_bytes()
    tampered = {
        "unsigned": (paths.GUEST / "unsigned/rushmore-show").read_bytes(),
        "changed": _flip_bit(app, app.index(b"shown\0")),
        "flipped.rsm": _flip_bit(sealed, FIRST_PIXEL),
    }
    for name, content in tampered.items():
        files.write_if_changed(FOLDER / "refused" / name, content, 0o755)
    return [FOLDER / SEALED, *(FOLDER / "refused").iterdir()]


def _flip_bit(content: bytes, offset: int) -> bytes:
    return content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1 :]


def _show(board: Board) -> Image.Image:
    """Returns what Linux draws."""
    with board.start(f"rushmore-show {SEALED}") as viewer:
        viewer.wait_for("shown")
        board.run(f"rushmore-status {viewer.pid}", check=True)
        tell("Attested", "rushmore-show runs exactly the code that was signed")
        panel = board.screenshot()
        panel.save(FOLDER / "panel.png")
        linux = Image.frombytes("RGB", PANEL, board.read_file("/dev/fb0"), "raw", "BGRX")
        linux.save(FOLDER / "linux.png")
    if not (box := ImageChops.difference(panel, linux).getbbox()):
        raise BoardError("the panel shows nothing but Linux's framebuffer")
    size = f"{box[2] - box[0]}x{box[3] - box[1]}"
    tell("Shown", f"{size} pixels that are on the panel but not in Linux's framebuffer")
    _await_panel(board, linux, "the picture outlived its app")
    tell("Wiped", "the picture went when its app was killed")
    return linux


def _refuse(board: Board, attempt: str, command: str, error: str, background: Image.Image) -> None:
    job = board.run(command)
    if error not in job.output:
        raise BoardError(f"{attempt} was not refused with {error}: {job}")
    _await_panel(board, background, f"{attempt} changed the panel")
    tell("Refused", f"{attempt} ({error})")


def _await_panel(board: Board, expected: Image.Image, complaint: str) -> None:
    deadline = time.monotonic() + WIPE_SECONDS
    while ImageChops.difference(board.screenshot(), expected).getbbox():
        if time.monotonic() > deadline:
            raise BoardError(complaint)


def begin(options: Options, folder: Path) -> Build:
    """Builds the product, and empties the folder for a story's pictures."""
    if options.variant != Variant():
        raise ToolError("the demo runs on the default build; leave out MODE and PROFILE")
    done = launch.prepare(options.variant, options.deployment)
    files.remove(folder)
    folder.mkdir(parents=True)
    return done


def tell(outcome: str, detail: str) -> None:
    """Prints one line of the story."""
    print(f"{outcome:<9} {detail}", flush=True)
