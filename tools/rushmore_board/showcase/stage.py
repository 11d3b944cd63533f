"""Sample content for each app, in a service and a deployment that last as long as the stage."""

import functools
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import resources
from pathlib import Path

from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.names import VIEWER
from rushmore.service.running import Running, running, scratch_copy

from .. import paths
from ..builder.build import Build
from ..common.errors import ToolError
from ..common.steps import output_of
from . import pictures, studies, track

APPS = ("fmri", "keypad", "twofactor", "faces", "viewer")
DEVICE = "emulated"
USER = "ada"
PIN = "2719"
OWN_PICTURES = ("boat", "moon", "cat")
PEOPLE = Path(__file__).with_name("people.csv")

# Two of the functional scans among nibabel's test data.
SCANS = {
    item: Path(str(resources.files("nibabel") / "tests/data" / name))
    for item, name in (("brain", "example4d.nii.gz"), ("time-series", "functional.nii"))
}


class Stage:
    """Each app's method prepares its content, and returns the command that runs it."""

    def __init__(self, done: Build, folder: Path, cleanup: ExitStack) -> None:
        self.folder = folder
        self.put: list[Path] = []
        self._deployment = Deployment(done.deployment.folder)
        self._cleanup = cleanup

    @functools.cached_property
    def service(self) -> Running:
        """The content service, which is started when it is first needed."""
        copy = scratch_copy(self._deployment, self.folder / "deployment")
        return self._cleanup.enter_context(running(copy))

    def prepare(self, app: str) -> str:
        """Makes an app's content, and returns the command that starts it on the board."""
        if app not in APPS:
            raise ToolError(f"there is no app {app!r}; use one of {', '.join(APPS)}")
        command: str = getattr(self, app)()
        return command

    def fmri(self) -> str:
        """Publishes and grants the sample scans, and returns the command."""
        for item, scan in SCANS.items():
            self.service.command("publish", scan, "--id", item, "--format", "grey16")
            self.service.admin.grant(item, "fmri", DEVICE, 600)
        return f"fmri --from {self.service.board_url} {' '.join(SCANS)}"

    def keypad(self) -> str:
        """Enrols the user's PIN, and returns the command."""
        self.service.admin.call("enrol-pin", {"user": USER, "pin": PIN})
        return self._allow("keypad")

    def twofactor(self) -> str:
        """Enrols the user's pictures, and returns the command."""
        files = {name: self.folder / f"{name}.png" for name in pictures.NAMES}
        for name, path in files.items():
            pictures.draw(name).save(path)
        own = [files.pop(name) for name in OWN_PICTURES]
        self.service.command("enrol-pictures", USER, "--own", *own, "--decoys", *files.values())
        return self._allow("twofactor")

    def faces(self) -> str:
        """Seals the table of people and writes a recording, and returns the command."""
        table, recording = self.folder / "people.rsm", self.folder / "track.jsonl"
        output_of(paths.RUSHMORE, "-d", self._deployment.folder, "seal-faces", PEOPLE, "-o", table)
        recording.write_text("".join(track.lines()))
        self.put += [table, recording]
        return f"faces --loop {table.name} {recording.name}"

    def viewer(self) -> str:
        """Publishes and grants the sample studies, and returns the command."""
        items = studies.OTHERS | {"study": studies.write_study(self.folder / "study")}
        for item, path in items.items():
            self.service.command("publish", path, "--id", item)
            self.service.admin.grant(item, VIEWER, DEVICE, 600)
        return f"{VIEWER} --from {self.service.board_url}"

    def _allow(self, app: str) -> str:
        self.service.admin.grant(f"{app}/{USER}", app, DEVICE, 120)
        return f"{app} --from {self.service.board_url} {USER}"


@contextmanager
def stage(done: Build) -> Iterator[Stage]:
    """A stage in a temporary folder, for the length of a `with` block."""
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="rushmore-apps-"))
        try:
            yield Stage(done, Path(folder), cleanup)
        except RushmoreError as error:
            raise ToolError(str(error)) from None
