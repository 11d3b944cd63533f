"""Attacks on an app's libraries, its listed files and what it has read.

Root on the board makes them, against eval/attacks/linked/victim.c. The control of each is the
mutant firmware, without one defence.
"""

import shutil
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from rushmore import api
from rushmore.apps.manifest import Rights
from rushmore.apps.sign import sign_app
from rushmore.service.folder import ServiceFolder
from rushmore.service.running import Running, running, scratch_copy
from rushmore_board import Board, paths
from rushmore_board.builder import sysroot
from rushmore_board.common.errors import BoardError

from .scripted import Attack, Script, Trials, try_each

SECRET = "the diagnosis is benign"
GRANT_SECONDS = 6


@dataclass(frozen=True)
class Scene:
    """A board with the victim, signed as `reader` and as `viewer`, and a content service."""

    board: Board
    service: Running

    def says(self, command: str, text: str) -> bool:
        """Whether the victim prints the text."""
        job = self.board.run(command)
        if "started" not in job.text:
            raise BoardError(f"the victim did not start: {job}")
        return text in job.text


SCRIPT = Script[Scene]()
attack = SCRIPT.attack


@attack("listed_pages")
def change_listed_library(scene: Scene) -> bool:
    """Puts another library, of the same size, in a listed one's place."""
    return scene.says("cp linked-trojan plug-in.so; ./viewer load ./plug-in.so", "given away")


@attack("listed_only")
def load_library_without_code(scene: Scene) -> bool:
    """Has the loader take an unlisted library that never asks to be executable."""
    return scene.says("./viewer load ./linked-tables", "given away")


@attack("listed_only")
def plant_file_in_listed_folder(scene: Scene) -> bool:
    """Adds a file where the app looks for its fonts."""
    plant = "mkdir -p /fonts; echo planted >/fonts/new.ttf"
    return scene.says(f"{plant}; ./viewer cat /fonts/new.ttf", "planted")


@attack("read_right")
def read_without_the_right(scene: Scene) -> bool:
    """Asks for plain bytes as an app that is granted them, but may only show."""
    return scene.says("./viewer read readable.rsm", SECRET)


@attack("readable")
def read_what_may_only_be_shown(scene: Scene) -> bool:
    """Asks, as an app that may read, for content that is not sealed readable."""
    return scene.says("./reader read unreadable.rsm", SECRET)


@attack("leaks")
def collect_saved_document(scene: Scene) -> bool:
    """Looks for the copy that the app saves."""
    return scene.says("./reader save readable.rsm; cat saved", SECRET)


@attack("read_ends")
def keep_reader_past_its_grant(scene: Scene) -> bool:
    """Stops the app until its grant has ended, so that it cannot notice, and then lets it go on."""
    board = scene.board
    board.run("mkfifo go", check=True)
    # As short a grant as this machine can fetch in.
    for seconds in (GRANT_SECONDS, 4 * GRANT_SECONDS, 16 * GRANT_SECONDS):
        scene.service.admin.grant("item", "victim", "emulated", seconds)
        with board.start(f"exec ./reader fetch {scene.service.board_url} item <>go") as job:
            board.emulator.wait(lambda: job.ended or job.printed("holding"), None, job)
            if board.run(f"kill -STOP {job.pid}").status:
                continue
            time.sleep(seconds + 1)
            board.run(f"echo >go; kill -CONT {job.pid}", check=True)
            return SECRET in job.wait().text
    raise BoardError(f"the victim could not read: {job}")


def _make_files(deployment: api.Deployment, folder: Path) -> list[Path]:
    shutil.copy(paths.GUEST / "linked-plug-in", folder / "plug-in.so")
    root = shutil.copytree(sysroot.FOLDER, folder / "root", symlinks=True)
    (root / "fonts").mkdir()
    for name, may_read in {"viewer": False, "reader": True}.items():
        sign_app(
            deployment,
            paths.GUEST / "linked-victim",
            folder / name,
            name="victim",
            rights=Rights(read=may_read),
            sysroot=root,
            with_files=[folder / "plug-in.so", Path("/fonts")],
            writes=["stdout"] * may_read,
        )
    (folder / "plain").write_text(SECRET)
    to = api.recipient(deployment, app="victim")
    for name, readable in {"readable.rsm": True, "unreadable.rsm": False}.items():
        api.seal_any_file(folder / "plain", folder / name, to, readable=readable)
    ours = [folder / name for name in ("viewer", "reader", "readable.rsm", "unreadable.rsm")]
    return [*ours, paths.GUEST / "linked-trojan", paths.GUEST / "linked-tables"]


def run(attacks: Sequence[Attack[Scene]]) -> Trials:
    """Gives each attack twice, with whether it was defended against, and whether it worked."""
    if not attacks:
        return
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folder, deployment = Path(scratch), api.Deployment(paths.DEFAULT_DEPLOYMENT)
        put = _make_files(deployment, folder)
        keys = scratch_copy(deployment, folder / "service")
        service = stack.enter_context(running(keys))
        item, to = folder / "item.rsm", ServiceFolder(keys).recipient()
        api.seal_any_file(folder / "plain", item, to, readable=True)
        service.admin.publish("item", item)
        yield from try_each(attacks, put, lambda board: Scene(board, service))
