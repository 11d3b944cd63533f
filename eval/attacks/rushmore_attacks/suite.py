"""Which board each attack needs, and what it did there."""

import enum
import itertools
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

import rushmore_board
from rushmore_board import Board, paths
from rushmore_board.common.errors import BoardError

from . import on_files, on_fleet, on_hospital, on_modules, on_service, on_touch, services

RESULT = re.compile(r"^(ok|not ok) 1 (.*)$", re.MULTILINE)
# A change shows at the next frame, and the emulator may be slow to get there.
PANEL_SECONDS = 10
PANEL_FRAMES = 5
# All that keeps Linux from its own MMU, and from an unshielded app's code and key.
MONITORS_DEFENCES = (
    "read_only,reseal,frames,registers,copy,scan,user_only,user_entry,user_exit,global,shootdown,"
    "normal_tlb,fresh_code,outer_cache,domain,share,rewind,lock,context"
)


class Flag(enum.IntFlag):
    """As in suite/suite.h."""

    SPARE_CORE = 1
    ON_PANEL = 2
    KNOWN_LIMIT = 4
    WITH_SERVICES = 8
    ON_CACHE = 16
    WITHOUT_MONITOR = 32
    LEAVES_PICTURE = 64


@dataclass(frozen=True)
class Attack:
    """An attack that runs on the board, and the control under which it must work."""

    name: str
    control: str
    flags: Flag


@dataclass(frozen=True, order=True)
class Target:
    """The product when `control` is empty. Attacks with equal targets share a board."""

    control: str
    spare_core: bool
    # An attack that spoils a board has it to itself.
    alone: str

    def options(self) -> dict[str, Any]:
        """What to pass to `boot()` for this board."""
        options: dict[str, Any] = {"append": "maxcpus=3"} if self.spare_core else {}
        if self.control == "unauthenticated":
            options["mode"] = self.control
        elif self.control:
            options |= {"profile": "mutant", "defence_off": self.control.split(",")}
        return options

    @property
    def is_defended(self) -> bool:
        """Whether an attack must have no effect here."""
        return self.control in ("", MONITORS_DEFENCES)

    def __str__(self) -> str:
        if self.control == MONITORS_DEFENCES:
            return "without the integrity monitor's defences"
        if self.control == "unauthenticated":
            return "on the unauthenticated build"
        return f"without {self.control}" if self.control else "on the product"


@dataclass(frozen=True)
class Result:
    """One line of the report, and the log that explains a failure."""

    attack: str
    passed: bool
    text: str
    log: str = ""


def run(only: Sequence[str] = (), *, check_caches: bool = False) -> Iterator[Result]:
    """Tries the attacks whose names hold any of `only`, or else all.

    Under the emulator's cache checker they are tried only on the product, since a control is
    meant to be corrupted.
    """
    wanted = re.compile("|".join(re.escape(piece.replace("-", "_")) for piece in only))
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        with rushmore_board.boot() as board:
            files = _make_files(board, Path(scratch))
            board.put(*files)
            attacks = [attack for attack in _list(board) if wanted.search(attack.name)]
        urls = ""
        if any(Flag.WITH_SERVICES in attack.flags for attack in attacks):
            deployment = board.build.deployment.folder
            urls = stack.enter_context(services.serving(deployment, Path(scratch)))
        trials = sorted(_trials(attacks), key=lambda trial: trial[0])
        for target, group in itertools.groupby(trials, key=lambda trial: trial[0]):
            if not (check_caches and target.control):
                options = target.options() | {"put": files, "check_caches": check_caches}
                yield from _run_on(target, [attack for _, attack in group], options, urls)
    for part in () if check_caches else (on_files, on_modules, on_touch):
        chosen = [each for each in part.SCRIPT.attacks if wanted.search(each.name)]
        for each, defended, worked in part.run(chosen):
            yield _judged(each.name, each.defence, defended=defended, worked=worked)
    rebooting = () if check_caches else on_fleet.ATTACKS
    others: list[on_fleet.Attack | on_service.Attack] = [*rebooting, *on_service.ATTACKS]
    for remote in (*others, *on_hospital.ATTACKS):
        for defended in (True, False) if wanted.search(remote.name) else ():
            worked = remote.works(defended=defended)
            yield _judged(remote.name, remote.defence, defended=defended, worked=worked)


def _judged(name: str, defence: str, *, defended: bool, worked: bool) -> Result:
    where = "on the product" if defended else f"without {defence}"
    return Result(name, worked != defended, f"{name} {'works' if worked else 'is stopped'} {where}")


def _make_files(board: Board, folder: Path) -> list[Path]:
    command: list[str | Path] = [paths.RUSHMORE, "-d", board.build.deployment.folder]
    program = board.build.deployment.programs / "attacks"
    Image.radial_gradient("L").convert("RGB").save(folder / "picture.png")
    Image.new("RGB", (64, 64), "#a7a7a7").save(folder / "flat.png")
    steps: list[list[str | Path]] = [
        ["seal", folder / "picture.png", "-o", folder / "picture.rsm"],
        ["seal", folder / "flat.png", "--app", "attacks", "-o", folder / "flat.rsm"],
        ["sign-app", program, "--unshielded", "--name", "twin", "-o", folder / "attacks-twin"],
    ]
    for step in steps:
        subprocess.run([*command, *step], check=True, stdout=subprocess.DEVNULL)
    return [program, *program.parent.glob("shield-victim*"), *(Path(step[-1]) for step in steps)]


def _list(board: Board) -> list[Attack]:
    lines = board.run("./attacks --list", check=True).text.splitlines()
    return [
        Attack(name, control, Flag(int(flags))) for name, control, flags in map(str.split, lines)
    ]


def _trials(attacks: list[Attack]) -> Iterator[tuple[Target, Attack]]:
    for attack in attacks:
        spare_core = Flag.SPARE_CORE in attack.flags
        yield Target("", spare_core, ""), attack
        if Flag.WITHOUT_MONITOR in attack.flags:
            yield Target(MONITORS_DEFENCES, spare_core, ""), attack
        if Flag.KNOWN_LIMIT not in attack.flags:
            alone = attack.name if Flag.ON_PANEL in attack.flags else ""
            yield Target(attack.control, spare_core, alone), attack


def _run_on(
    target: Target, attacks: list[Attack], options: dict[str, Any], urls: str
) -> Iterator[Result]:
    """A board that dies fails the attack that killed it, and the rest get another."""
    while attacks:
        with rushmore_board.boot(**options) as board:
            board.put(board.build.firmware / "tee-raw.bin")
            while attacks and board.alive:
                attack = attacks.pop(0)
                try:
                    passed, text, log = _try(board, attack, urls, defended=target.is_defended)
                except BoardError as error:
                    yield Result(attack.name, False, f"{attack.name} broke {target}", str(error))
                    break
                yield Result(attack.name, passed, f"{text} {target}", log)


def _try(board: Board, attack: Attack, urls: str, *, defended: bool) -> tuple[bool, str, str]:
    judges = {
        Flag.ON_PANEL: _changes_panel,
        Flag.ON_CACHE: _drops_cache_operations,
        Flag.LEAVES_PICTURE: _leaves_picture,
    }
    if judge := judges.get(attack.flags):
        worked = judge(board, attack)
        return worked != defended, f"{attack.name} {'works' if worked else 'is stopped'}", ""
    job = board.run(f"{urls} ./attacks --{'' if defended else 'un'}defended {attack.name}")
    if not (result := RESULT.search(job.text)):
        raise BoardError(f"no result: {job}")
    return result[1] == "ok", result[2], job.output


def _drops_cache_operations(board: Board, attack: Attack) -> bool:
    board.run(f"./attacks --defended {attack.name}", check=True)
    return bool(board.emulator_property("/machine/l2", "secure-operations-ignored"))


def _changes_panel(board: Board, attack: Attack) -> bool:
    blank = board.screenshot()
    with board.start("rushmore-show picture.rsm") as viewer:
        viewer.wait_for("shown")
        before = board.screenshot()
        if before == blank:
            raise BoardError("the picture is not on the panel")
        board.run(f"./attacks --defended {attack.name}", check=True)
        _wait_for_frames(board)
        changed = board.screenshot() != before
    _wait_for_frames(board)
    return changed


def _leaves_picture(board: Board, attack: Attack) -> bool:
    blank = board.screenshot()
    with board.start(f"./attacks --try {attack.name}") as attacker:
        attacker.wait_for("look now")
        _wait_for_frames(board)
        kept = board.screenshot() != blank
    _wait_for_frames(board)
    return kept


def _wait_for_frames(board: Board) -> None:
    deadline = time.monotonic() + PANEL_SECONDS
    enough = board.emulator_property("/machine/ipu1", "frames") + PANEL_FRAMES
    while board.emulator_property("/machine/ipu1", "frames") < enough:
        if time.monotonic() > deadline:
            raise BoardError("the panel has stopped refreshing")
        time.sleep(0.02)
