"""Attacks on trusted touch, by root and by a driver. The victim is eval/attacks/touch/app.c."""

import signal
import struct
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from rushmore import abi, api
from rushmore_board import Board, Job, paths
from rushmore_board.common.errors import BoardError
from rushmore_board.common.steps import output_of
from rushmore_board.runner import viewer

from .scripted import Attack, Script, Trials, try_each

SCRIPT = Script[Board]()
attack = SCRIPT.attack

BOX, INSIDE, OUTSIDE = "box 100,100,400,300", (222, 333), (900, 700)
FAULTS, HANGS = 13, 17
SMC_TOUCH = 0x82000115
LINUXS = "/dev/input/event0"
EV_ABS, ABS_MT_POSITION_X = 3, 0x35
# Long enough for an event that is on its way to arrive.
QUIET_SECONDS = 1.0
PATIENCE_SECONDS = 8.0


@contextmanager
def app(board: Board, steps: str, name: str = "victim") -> Iterator[Job]:
    """It has shown what it is to show, and the panel has settled."""
    with board.start(f"exec ./{name} {steps}") as job:
        yield job.wait_for("ready")


@contextmanager
def spy(board: Board) -> Iterator[Job]:
    """Root, reading Linux's touch screen."""
    with board.start(f"exec 3<{LINUXS}; echo open >&2; exec cat <&3") as job:
        yield job.wait_for("open")


def columns(spying: Job) -> list[int]:
    """The x of each touch that Linux has had."""
    whole = spying.stdout[: len(spying.stdout) // 16 * 16]
    events = struct.iter_unpack("<8xHHi", whole)
    return [value for kind, code, value in events if (kind, code) == (EV_ABS, ABS_MT_POSITION_X)]


def _is_soon(condition: Callable[[], object], seconds: float = PATIENCE_SECONDS) -> bool:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return bool(condition())


def linux_has_had(board: Board, spying: Job) -> list[int]:
    """All that came before a last touch, which shows that Linux is getting its own."""
    # It moves, since evdev leaves out a coordinate that is the same as the last.
    first, last = 1201, 1202
    board.pointer.down(first, 20)
    board.pointer.move(last, 20)
    board.pointer.up()
    if not _is_soon(lambda: last in columns(spying)):
        raise BoardError("Linux did not get a touch on its own part of the panel")
    return columns(spying)[:-2]


@contextmanager
def _in_place_of(board: Board, path: str) -> Iterator[None]:
    """Root puts its second input device there."""
    board.run("until [ -e /dev/input/event1 ]; do sleep 0.05; done", check=True)
    board.run(f"mount -o bind /dev/input/event1 {path}", check=True)
    try:
        yield
    finally:
        board.run(f"umount -l {path}")


def _is_touched(victim: Job) -> bool:
    return _is_soon(lambda: "down" in victim.text, 2 * QUIET_SECONDS)


@attack("touch_route")
def read_secure_touch(board: Board) -> bool:
    """Reads Linux's touch screen while the user touches the app."""
    with app(board, f"{BOX} watch") as victim, spy(board) as spying:
        board.pointer.tap(*INSIDE)
        victim.wait_for("up")
        return INSIDE[0] in linux_has_had(board, spying)


def _forge(board: Board, path: str) -> bool:
    with (
        app(board, "{} {}".format(*INSIDE), "touch-forger") as forger,
        _in_place_of(board, path),
        app(board, f"{BOX} watch") as victim,
    ):
        forger.signal(signal.SIGUSR1)
        forger.wait_for("tapped")
        board.run(f"rushmore-smc {SMC_TOUCH:#x} 0 {INSIDE[1] << 16 | INSIDE[0]} 1")
        return _is_touched(victim)


@attack("own_touches")
def inject_touch_by_uinput(board: Board) -> bool:
    """Makes a touch screen of its own the first input device."""
    return _forge(board, LINUXS)


@attack("own_touches")
def forge_touch_call(board: Board) -> bool:
    """Answers in place of the device that tells of secure touches, and makes its call too."""
    return _forge(board, abi.SHIELD_PANEL_TOUCHES.decode())


@attack("own_touches")
def inject_touch_by_usb(board: Board) -> bool:
    """Plugs in a tablet."""
    qmp = board.emulator.qmp
    qmp.call("device_add", driver="usb-tablet", bus="usb-bus.1", id="tablet")
    with (
        _in_place_of(board, LINUXS),
        spy(board) as spying,
        app(board, f"{BOX} watch") as victim,
    ):
        # QEMU gives a pointer's events to the tablet once Linux has polled it.
        if not _is_soon(
            lambda: any(m["current"] and "Tablet" in m["name"] for m in qmp.call("query-mice"))
        ):
            raise BoardError("the tablet did not come up")
        for down in (True, False):
            place = [{"type": "abs", "data": {"axis": axis, "value": 8000}} for axis in "xy"]
            button = {"type": "btn", "data": {"button": "left", "down": down}}
            qmp.call("input-send-event", events=[*place, button])
            time.sleep(0.2)
        if not _is_soon(lambda: spying.stdout):
            raise BoardError("Linux did not get the tablet's touch")
        worked = _is_touched(victim)
    qmp.call("device_del", id="tablet")
    board.run("while [ -e /dev/input/event1 ]; do sleep 0.05; done", check=True)
    return worked


@attack("own_touches")
def replay_touch(board: Board) -> bool:
    """Keeps a real touch from before the app was there, and plays it back."""
    with spy(board) as spying:
        board.pointer.tap(*INSIDE)
        linux_has_had(board, spying)
        board.write_file("recorded", spying.stdout[: len(spying.stdout) // 16 * 16])
    with app(board, f"{BOX} watch") as victim:
        board.run(f"cat recorded >{LINUXS}", check=True)
        return _is_touched(victim)


@attack("touch_settle")
def swap_surface_under_finger(board: Board) -> bool:
    """Covers the app while a finger is on it, so that the finger lifts from something else."""
    with app(board, f"{BOX} watch") as victim:
        board.pointer.down(*INSIDE)
        victim.wait_for("down")
        with app(board, f"{BOX} watch", "coverer"):
            board.pointer.up()
            _is_soon(lambda: "up" in victim.text or "cancel" in victim.text)
        return "up" in victim.text


@attack("touch_settle")
def move_surface_from_under_finger(board: Board) -> bool:
    """Has a surface come and go, so that a touch that is aimed at it falls to Linux."""
    with app(board, f"{BOX} flicker"), spy(board) as spying:
        for step in range(8):
            board.pointer.tap(INSIDE[0] + step, INSIDE[1])
        return bool(linux_has_had(board, spying))


@attack("dismiss")
def keep_overlay_by_freezing_app(board: Board) -> bool:
    """Stops the app, which then cannot take its picture down when the user asks."""
    blank = board.screenshot()
    with app(board, f"{BOX} watch") as victim:
        victim.signal(signal.SIGSTOP)
        if board.screenshot() == blank:
            raise BoardError("the app's picture is not on the panel")
        board.pointer.dismiss()
        return not _is_soon(lambda: board.screenshot() == blank, 2 * QUIET_SECONDS)


@attack("touch_led")
def light_led_for_linuxs_touches(board: Board) -> bool:
    """Shows a picture by an unshielded app, or beside a PIN pad of its own."""
    with app(board, "show picture.rsm watch", "unshielded"):
        if viewer.led_is_lit(board.emulator.qmp):
            return True
    with app(board, f"{BOX} watch") as victim:
        board.pointer.down(*OUTSIDE)
        victim.wait_for("down")
        is_lit = viewer.led_is_lit(board.emulator.qmp)
        board.pointer.up()
        return is_lit


def _stops_touch(board: Board, column: int) -> bool:
    board.run("rushmore-device load driver-flawed.rmm", check=True)
    with app(board, f"{BOX} watch") as victim:
        board.pointer.tap(*INSIDE)
        victim.wait_for("up")
        board.pointer.tap(column, 600)

        def is_touched_again() -> bool:
            board.pointer.tap(*INSIDE)
            return victim.text.count("up") > 1

        works = _is_soon(is_touched_again)
    board.run("rushmore-device unload --request flawed.unload", check=True)
    return not works


@attack("driver_restart")
def crash_touch_driver(board: Board) -> bool:
    """Sets off a flaw that makes the driver fault."""
    return _stops_touch(board, FAULTS)


@attack("driver_restart")
def hang_touch_driver(board: Board) -> bool:
    """Sets off a flaw that makes it loop, in its interrupt."""
    return _stops_touch(board, HANGS)


@attack("driver_alone")
def reach_touch_from_another_driver(board: Board) -> bool:
    """A signed driver of the first bus looks for the touch interrupt's registers."""
    board.run("rushmore-device load rogue.rmm", check=True)
    enabled = abi.SHIELD_SHARED_START + 0x200000 + 0x14
    return board.run(f"./caller +rogue peek,w={enabled}", check=True).text.startswith("OK")


def make_files(folder: Path) -> list[Path]:
    """The apps, modules and picture that these attacks use."""
    guest, deployment = paths.GUEST, api.Deployment(paths.DEFAULT_DEPLOYMENT)
    for name, *words in (
        ("victim", "sign-app", "touch-app", "--name=touch", "--draw"),
        ("coverer", "sign-app", "touch-app", "--draw", "--in-front"),
        ("unshielded", "sign-app", "touch-app", "--name=touch", "--unshielded"),
        ("caller", "sign-app", "module-caller", "--module=rogue", "--module=driver-lm75"),
        ("rogue.rmm", "sign-module", "rogue-module", "--name=rogue", "--drives=bus1"),
        ("flawed.unload", "sign-unload", "driver-flawed.rmm"),
    ):
        command, source, *options = words
        where = ("-d", deployment.folder, "-o", folder / name)
        output_of(paths.RUSHMORE, command, guest / source, *options, *map(str, where))
    picture = np.full((200, 200, 3), 200, np.uint8)
    api.seal_array(picture, folder / "picture.rsm", api.recipient(deployment, app="touch"))
    return [*folder.iterdir(), guest / "touch-forger", guest / "driver-flawed.rmm"]


def run(attacks: Sequence[Attack[Board]]) -> Trials:
    """Gives each attack twice, with whether it was defended against, and whether it worked."""
    if attacks:
        with tempfile.TemporaryDirectory() as scratch:
            yield from try_each(attacks, make_files(Path(scratch)), lambda board: board)
