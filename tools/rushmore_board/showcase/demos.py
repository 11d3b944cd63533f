"""`make demo-NAME`: one app, used by scripted touches.

Each line of the story is printed only after the board has been seen to do what it says.
"""

import dataclasses
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PIL import ImageChops

from ..common import files
from ..common.errors import BoardError, ToolError
from ..common.variant import Variant
from ..runner import launch
from ..runner.board import Board
from ..runner.job import Job
from ..runner.options import Options
from . import demo, person, reading
from .demo import tell
from .stage import OWN_PICTURES, PEOPLE, PIN, USER, Stage, stage


@dataclass(frozen=True)
class Demo:
    """One app, running on a board with its sample content."""

    name: str
    scene: Stage
    board: Board
    app: Job

    def photograph(self) -> None:
        """Saves the panel and Linux's framebuffer, which must differ."""
        panel, linux = self.board.screenshot(), person.linux_screen(self.board)
        if not ImageChops.difference(panel, linux).getbbox():
            raise BoardError("the panel shows nothing but Linux's framebuffer")
        panel.save(demo.FOLDER / self.name / "panel.png")
        linux.save(demo.FOLDER / self.name / "linux.png")

    def logged(self, event: str) -> dict[str, object]:
        """The detail of the first such event in the content service's audit log."""
        for entry in self.scene.service.admin.audit():
            if entry["event"] == event:
                return dict(entry["detail"])
        raise BoardError(f"the service's log has no {event!r}")

    def sign_in(self, cells: Sequence[reading.Box], button: reading.Box) -> None:
        """Touches the cells and then the button, and waits to be accepted."""
        spy = self.board.start("cat /dev/input/event0")
        person.enter(self.board, self.app, cells)
        self.photograph()
        person.touch(self.board, self.app, "accepted", reading.middle(button))
        if spy.stdout:
            raise BoardError("Linux read a touch")
        tell("Linux", f"none of the {len(cells) + 1} touches")
        tell("Signed in", f"{USER}; the service's log says {self.logged('answer')['verdict']!r}")


def _fmri(show: Demo) -> None:
    tell("Released", f"a 4-D scan, to fmri on this device, for {show.logged('released')['ttl']} s")
    tell("Receipt", f"the secure world signed for {show.logged('shown')['pixels']:,} pixels")
    x, y = person.FMRI_PICTURE
    for action, path in {
        "Paused": [person.FMRI_PLAY],
        "Stepped": [person.FMRI_NEXT_SLICE],
        "Dragged": [(x, y), (x - 120, y - 20)],
    }.items():
        tell(action, person.touch(show.board, show.app, "paused", *path).partition(": ")[2])
    show.photograph()


def _keypad(show: Demo) -> None:
    keys = reading.digits(show.board.screenshot())
    tell("Panel", f"a pad with the digits {' '.join(keys)}")
    cells = [keys[digit] for digit in PIN]
    show.sign_in(cells, reading.ENTER_KEY)


def _twofactor(show: Demo) -> None:
    tiles = reading.tiles(show.board.screenshot())
    tell("Panel", ", ".join(tiles))
    cells = [tiles[name] for name in OWN_PICTURES]
    show.sign_in(cells, reading.CONFIRM_BUTTON)


def _faces(show: Demo) -> None:
    first = person.watch(show.board, reading.labels, "a label")
    person.watch(show.board, lambda panel: reading.labels(panel) != first, "a label that moves")
    person.touch(show.board, show.app, "paused", person.FACES_PLAY)
    tell("Labelled", f"{len(reading.labels(show.board.screenshot()))} moving faces, by name")
    show.photograph()
    names = [line.split(b",")[1] for line in PEOPLE.read_bytes().splitlines()[1:]]
    if found := show.board.search_ram(*names):
        raise BoardError(f"Linux's RAM holds {found}")
    tell("Searched", "no name is in any RAM that Linux can read")


_STORIES: dict[str, Callable[[Demo], None]] = {
    "fmri": _fmri,
    "keypad": _keypad,
    "twofactor": _twofactor,
    "faces": _faces,
}


def run(options: Options, name: str) -> int:
    """Runs one app's script, and saves its pictures under out/demo."""
    if options.variant != Variant():
        raise ToolError("the demo runs on the default build; leave out MODE and PROFILE")
    done = launch.prepare(options.variant, options.deployment)
    folder = demo.FOLDER / name
    with stage(done) as scene:
        command = scene.prepare(name)
        files.remove(folder)
        folder.mkdir(parents=True)
        with Board(done, dataclasses.replace(options, put=scene.put)) as board:
            app = board.start(command).wait_for("shown")
            tell("Started", command)
            _STORIES[name](Demo(name, scene, board, app))
    print(f"\nThe panel:       {os.path.relpath(folder / 'panel.png')}")
    print(f"What Linux sees: {os.path.relpath(folder / 'linux.png')}")
    print(f"To try it:       make run APP={name}")
    return 0
