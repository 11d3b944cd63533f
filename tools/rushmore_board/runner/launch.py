"""From options to a booted board."""

import functools
from pathlib import Path
from typing import Any

from rushmore import certificates, keyfile
from rushmore.deployment import Deployment as Keys
from rushmore.errors import RushmoreError

from ..bootfiles import card, initramfs
from ..builder import build
from ..builder.build import Build
from ..common import files
from ..common.deployment import Deployment
from ..common.errors import BoardError
from ..common.steps import say
from ..common.variant import Variant
from . import device
from .board import Board
from .options import Options

ENROL_SECONDS = 60


def boot(**options: Any) -> Board:
    """Builds what is needed, and boots. The keywords are the fields of Options."""
    board = power_on(Options(**options))
    try:
        start_up(board)
        if board.has_agent:
            board.wait_until_up()
    except BaseException:
        board.close()
        raise
    return board


def power_on(options: Options, *, rebuild: bool = True) -> Board:
    """Builds what the options need and starts the board, without waiting for it to boot."""
    initramfs.entries(map(Path, options.put))
    if options.image:
        card.check(Path(options.image))
        return Board(None, options)
    if rebuild:
        return Board(prepare(options.variant, options.deployment), options)
    return Board(build.last_build(options.variant, Deployment(options.deployment)), options)


def start_up(board: Board) -> None:
    """A build boots with its files and its command. An image gets them once it is up."""
    options = board.options
    for port in options.forward:
        board.forward(port, port)
    if options.image and options.put:
        board.put(*options.put)
    if options.image and options.command is not None:
        board.first_job = board.start(options.command)


def prepare(variant: Variant, deployment: Path | None = None) -> Build:
    """Builds once in a process, so that all of a test run sees the same firmware."""
    return _prepare(variant, Deployment(deployment).folder)


@functools.cache
def _prepare(variant: Variant, deployment: Path) -> Build:
    done = build.build(variant, Deployment(deployment))
    try:
        enrol(done)
    except BoardError as error:
        # A board that cannot say who it is must still boot, or it could not be debugged.
        say(f"warning: the emulated device is not enrolled: {error}")
    return done


def enrol(done: Build) -> None:
    """Records the public key of the checkout's emulated device in the deployment."""
    deployment = done.deployment
    with files.locked(deployment.records / ".enrol.lock"):
        stamp = deployment.records / "enrolled"
        if stamp.exists() and stamp.read_bytes() == _enrolment(deployment):
            return
        say("Enrolling the emulated device")
        identity, receipt_key = _identity(done)
        path = deployment.emulated_device
        if path.exists() and path.read_text().strip().lower() != identity:
            raise BoardError(f"{path} is another checkout's device; remove it to enrol this one")
        try:
            files.write_if_changed(path, f"{identity}\n".encode())
            certificates.certify(Keys(deployment.folder), path.stem, receipt_key, development=True)
        except OSError as error:
            raise BoardError(f"cannot write {path}: {error.strerror}") from None
        except RushmoreError as error:
            raise BoardError(str(error)) from None
        stamp.write_bytes(_enrolment(deployment))


def _enrolment(deployment: Deployment) -> bytes:
    key = deployment.emulated_device
    kept = (device.secret(None), key, key.with_suffix(".crt"))
    return files.digest(
        {path.name: path.read_bytes() for path in kept if path.exists()} | {"for": b"development"}
    ).encode()


def _identity(done: Build) -> tuple[str, bytes]:
    """Its key in hex, and its receipt key."""
    with Board(done, Options(command="rushmore-device identity --full")) as board:
        said = board.first_job.wait(ENROL_SECONDS).check().text
    keys = [key for word in said.split() if (key := keyfile.parse_key(word))]
    if len(keys) != 2:
        raise BoardError(f"`rushmore-device identity --full` printed {said!r}, not two keys")
    return keys[0].hex(), keys[1]
