"""`make demo-hospital`: a study goes from Orthanc to the viewer, and is logged in the console.

Each line of the story is printed only after what it says has been seen.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.names import VIEWER
from rushmore.service.folder import ServiceFolder
from rushmore.service.running import Running, running, scratch_copy

from ..common.errors import ToolError
from ..neighbours.browser import browser
from ..neighbours.daemon import LOOPBACK, wait_until
from ..neighbours.orthanc import TITLE, orthanc
from ..neighbours.postgres import postgres
from ..runner.board import Board
from ..runner.options import Options
from . import demo, person, studies
from .clinician import Clinician
from .demo import tell
from .stage import DEVICE

FOLDER = demo.FOLDER / "hospital"


@contextmanager
def _service(deployment: Deployment, scratch: Path) -> Iterator[Running]:
    copy = scratch_copy(deployment, scratch / "deployment")
    with postgres() as database:
        options = ("--database", database.new_database(), "--workers", 2, "--dicom-port", 0)
        with running(copy, 0, LOOPBACK, *options) as service:
            service.command("group", "radiology", "--add", DEVICE)
            service.command("sender", TITLE, "--address", LOOPBACK, "--keep", "30d")
            service.command("rule", "ct", "--modality", "CT", "--group", "radiology", "--ttl", 600)
            tell("Serving", "two workers on PostgreSQL, and a rule that grants CT to radiology")
            yield service


def _send_study(service: Running, scratch: Path) -> str:
    instances = sorted(studies.write_study(scratch / "study").iterdir())
    with orthanc(scratch / "orthanc") as pacs:
        pacs.know(service.ports["dicom"])
        pacs.send(pacs.upload(*instances))
    tell("Sent", f"Orthanc stored {len(instances)} instances in the service by C-STORE")

    def settled() -> list[dict[str, str]]:
        return [row for row in service.admin.listed("studies") if row["state"] != "arriving"]

    [study] = wait_until(settled, "the study to be sealed")
    if study["state"] != "sealed":
        raise ToolError(f"the study was not sealed: {study['note']}")
    kept = filter(Path.is_file, service.deployment.folder.rglob("*"))
    if any(studies.PATIENT["PatientID"].encode() in path.read_bytes() for path in kept):
        raise ToolError("the patient's id is in the service's folder")
    tell("Sealed", f"as {study['item']}, and the patient's id is in none of the service's files")
    return study["item"]


def _read(board: Board, service: Running) -> None:
    board.start("rushmore-desktop")
    app = board.start(f"{VIEWER} --from {service.board_url}").wait_for("listed")
    board.screenshot().save(FOLDER / "worklist.png")
    board.pointer.tap(640, 115)
    app.wait_for("shown")
    user = Clinician(board)
    user.choose_preset("Brain")
    user.read("W 80  L 40 HU")
    board.screenshot().save(FOLDER / "panel.png")
    person.linux_screen(board).save(FOLDER / "linux.png")
    tell("Read", "from the board's worklist, by touch")


def _find_receipt(service: Running, item: str, scratch: Path) -> None:
    wait_until(lambda: list(service.admin.audit(event="viewed")), "the device's receipt")
    with browser(scratch / "browser") as user:
        user.sign_in(service.url, ServiceFolder(service.deployment).token())
        user.press("Log")
        user.fill(search=item)
        user.press("Search")
        user.driver.save_screenshot(FOLDER / "console.png")
        if "viewed" not in user.texts("td.event"):
            raise ToolError("the console does not show the receipt")
    tell("Logged", "the console shows it as viewed, which the device has signed")
    tell("Verified", service.command("audit", "--verify").strip())


def run(options: Options) -> int:
    """Runs the story, and saves its pictures under out/demo."""
    done = demo.begin(options, FOLDER)
    try:
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rushmore-")))
            service = stack.enter_context(_service(Deployment(done.deployment.folder), scratch))
            item = _send_study(service, scratch)
            _read(stack.enter_context(Board(done, options)), service)
            _find_receipt(service, item, scratch)
    except RushmoreError as error:
        raise ToolError(str(error)) from None
    print(f"\nThe screenshots: {os.path.relpath(FOLDER)}")
    return 0
