"""`make demo-qt` and `make demo-document`: Debian's own programs, signed and not rebuilt.

Each runs twice. On the stock kernel it shows which files it needs and what it should draw. On the
product the panel must then match, step by step, while Linux holds none of it.
"""

import dataclasses
import os
import shlex
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from rushmore import abi

from .. import paths
from ..common import files
from ..common.errors import BoardError, ToolError
from ..common.steps import output_of
from ..common.variant import Variant
from ..runner import launch
from ..runner.board import Board
from ..runner.job import Job
from ..runner.options import Options
from ..upstream import debian, sources
from . import demo, person, report
from .demo import tell
from .reading import Point

POINTER = "/dev/input/event0"
ENVIRONMENT = {
    "HOME": "/tmp",
    "QT_QPA_FB_DISABLE_INPUT": "1",
    "QT_QPA_FB_HIDECURSOR": "1",
    "QT_QPA_PLATFORM": "linuxfb",
    "QT_QPA_GENERIC_PLUGINS": f"evdevtouch:{POINTER}",
}
DOCUMENT = "report.pdf"
START_SECONDS = 400
QUIET_SECONDS = 1
IDLE_TICKS = 10
NEEDLE_PIXELS = 24


@dataclass(frozen=True)
class Program:
    """One of Debian's, and what a person does with it. Points are within its window."""

    package: str
    path: str
    area: tuple[int, int, int, int]
    steps: dict[str, Sequence[Point]]
    blank: Point
    """A touch here does nothing, but that no button stays lit. Each step ends with one."""
    text: str
    """What it then has in its memory, and Linux must not."""
    document: bytes = b""

    @property
    def name(self) -> str:
        """Its file's."""
        return Path(self.path).name

    @property
    def arguments(self) -> str:
        """For the board's shell."""
        return DOCUMENT if self.document else ""

    def window(self, picture: Image.Image) -> Image.Image:
        """Its part of the panel."""
        x, y, width, height = self.area
        return picture.crop((x, y, x + width, y + height))


def _keys(labels: str) -> list[Point]:
    rows = ("789/", "456*", "123-", "0.~+=")
    places = {
        label: (110 + 63 * x, 168 + 63 * y)
        for y, row in enumerate(rows)
        for x, label in enumerate(row)
    }
    return [places[label] for label in labels]


PROGRAMS = {
    "qt": Program(
        "qtbase5-examples",
        "/usr/lib/arm-linux-gnueabihf/qt5/examples/widgets/widgets/calculator/calculator",
        (440, 200, 400, 400),
        {"Touched 8 7 x 6 =": _keys("87*6="), "Touched + 9 5 1 7 3 8 2 6": _keys("+95173826")},
        blank=(4, 396),
        text="95173826",
    ),
    "document": Program(
        "qpdfview",
        "/usr/bin/qpdfview",
        (240, 30, 800, 740),
        {
            "Turned two pages on": [(231, 43)] * 2,
            "Turned a page back": [(199, 43)],
            "Zoomed in twice": [(401, 43)] * 2,
        },
        blank=(700, 43),
        text=report.PATIENT,
        document=report.pdf(100),
    ),
}


def _settle(board: Board, job: Job, name: str) -> None:
    """Waits until the program does no more than blink a cursor, and is not waiting for the card."""
    look = f"sed 's/.*) //' /proc/$(pidof {name})/task/*/stat | cut -d' ' -f1,12,13"
    deadline, last = time.monotonic() + START_SECONDS, -IDLE_TICKS
    threads: list[list[str]] = []
    while not job.ended and time.monotonic() < deadline:
        threads = [line.split() for line in board.run(look).text.splitlines()]
        ticks = sum(int(user) + int(system) for _, user, system in threads)
        if 0 <= ticks - last < IDLE_TICKS and {state for state, *_ in threads} == {"S"}:
            return
        last = ticks
        time.sleep(QUIET_SECONDS)
    raise BoardError(f"{name} did not come to rest, and its threads are {threads}: {job}")


def _touch(board: Board, job: Job, program: Program, points: Sequence[Point]) -> None:
    _settle(board, job, program.name)
    for point in points:
        board.pointer.tap(*point)
        _settle(board, job, program.name)


def _await_pointer(board: Board) -> None:
    board.run(f"until [ -e {POINTER} ]; do sleep 0.1; done", check=True)


def _needles(program: Program, window: Image.Image) -> dict[str, list[bytes]]:
    """The text as C and Qt keep it, and the window's most varied run of pixels."""
    pixels, size = window.convert("RGBX").tobytes("raw", "BGRX"), 4 * NEEDLE_PIXELS
    runs = (pixels[at : at + size] for at in range(0, len(pixels), size))
    run = max(runs, key=lambda run: len(set(run)))
    opaque = bytes(0xFF if at % 4 == 3 else byte for at, byte in enumerate(run))
    return {
        "text": [program.text.encode(codec) for codec in ("ascii", "utf-16-le")],
        "pixels": [run, opaque],
    }


def _on_stock(program: Program, folder: Path) -> list[Image.Image]:
    """Returns its window after each step, and leaves the list of its files in the folder."""
    x, y, width, height = program.area
    variables = ENVIRONMENT | {"QT_QPA_PLATFORM": f"linuxfb:offset={x}x{y}:size={width}x{height}"}
    words = shlex.join(f"{name}={value}" for name, value in variables.items())
    command = f"exec env {words} rushmore-files files.txt {program.path} {program.arguments}"
    windows = []
    with launch.boot(mode="unauthenticated", debian=[program.package]) as board:
        board.write_file(DOCUMENT, program.document)
        _await_pointer(board)
        with board.start(command) as job:
            for points in ([program.blank], *program.steps.values()):
                # Qt spreads a touch screen's whole range over its window.
                spread = [
                    (across * abi.PANEL_WIDTH // width, down * abi.PANEL_HEIGHT // height)
                    for across, down in (*points, program.blank)
                ]
                _touch(board, job, program, spread)
                windows.append(program.window(board.screenshot()))
                windows[-1].save(folder / f"stock-{len(windows)}.png")
            board.get("files.txt", folder / "files.txt")
            for what, needles in _needles(program, windows[-1]).items():
                if not board.search_ram(*needles):
                    raise BoardError(f"the search missed its {what} even on the stock kernel")
    if len({window.tobytes() for window in windows}) < len(windows):
        raise BoardError("a step changed nothing, even on the stock kernel")
    return windows


def _sign(program: Program, folder: Path, deployment: Path) -> list[Path]:
    root = debian.root([program.package]) / debian.TREE
    rushmore: list[str | Path] = [paths.RUSHMORE, "-d", deployment]
    said = output_of(
        *(*rushmore, "sign-app", root / program.path.lstrip("/"), "-o", program.name),
        *("--sysroot", root, "--with-list", "files.txt", "--draw", "--read"),
        f"--area={','.join(map(str, program.area))}",
        *(f"--env={name}={value}" for name, value in ENVIRONMENT.items()),
        cwd=folder,
    )
    tell("Signed", said.decode().strip().removeprefix("Signed "))
    if not program.document:
        return [folder / program.name]
    (folder / "plain.pdf").write_bytes(program.document)
    sealing = ("--readable", "--format", "file", "--app", program.name)
    output_of(*rushmore, "seal", "plain.pdf", "-o", DOCUMENT, *sealing, cwd=folder)
    tell("Sealed", f"a PDF of 100 pages and {len(program.document):,} bytes")
    busybox = sources.unpacked("busybox") / "bin/busybox"
    signing = ("--name", program.name, "--read", "--sysroot", root)
    output_of(*rushmore, "sign-app", busybox, "-o", "busybox", *signing, cwd=folder)
    return [folder / name for name in (program.name, DOCUMENT, "busybox")]


def _sent(board: Board) -> tuple[int, str]:
    """The bytes written to the cards, as the emulator counts them, and those sent by Linux."""
    counts = board.run("sync; cat /sys/class/net/*/statistics/tx_bytes", check=True).text
    cards = board.emulator.qmp.call("query-blockstats")
    return sum(card["stats"]["wr_bytes"] for card in cards), counts


def _try_to_leak(board: Board) -> None:
    for command, refusal in {
        f"cp {DOCUMENT} /debian/copy.pdf": "a write to /debian/copy.pdf",
        f"dd if={DOCUMENT} of=/dev/kmsg": "a write to /dev/kmsg",
        f"wget -q --post-file {DOCUMENT} -O /tmp/answer http://127.0.0.1:9": "a connection",
    }.items():
        job = board.run(f"./busybox {command}")
        if not job.status or f"refused {refusal}" not in job.output:
            raise BoardError(f"{refusal} was not refused: {job}")
        tell("Refused", f"{refusal}, to BusyBox's {command.split()[0]} with the document")


def _await_window(board: Board, program: Program, window: Image.Image, folder: Path) -> None:
    """A cursor may be in the other half of its blink at first."""
    try:
        person.watch(board, lambda panel: program.window(panel) == window, "what stock drew")
    finally:
        board.screenshot().save(folder / "panel.png")


def _on_product(board: Board, program: Program, windows: list[Image.Image], folder: Path) -> None:
    _await_pointer(board)
    board.start("exec rushmore-desktop")
    sent = _sent(board)
    job = board.start(f"exec ./{program.name} {program.arguments}")
    steps: dict[str, Sequence[Point]] = {"Started": [], **program.steps}
    for (action, points), window in zip(steps.items(), windows, strict=True):
        left, top, *_ = program.area
        _touch(board, job, program, [(left + x, top + y) for x, y in (*points, program.blank)])
        _await_window(board, program, window, folder)
        tell(action.split()[0], f"{' '.join(action.split()[1:]) or program.name}: as on stock")

    panel = board.screenshot()
    person.watch(board, lambda now: now != panel, "Linux's desktop moving")
    status = board.run(f"rushmore-status {job.pid}", check=True).text.splitlines()
    tell("Status", "\n          ".join(status))
    if program.document:
        _try_to_leak(board)
    needles = [needle for some in _needles(program, windows[-1]).values() for needle in some]
    if found := board.search_ram(*needles):
        raise BoardError(f"Linux's RAM holds {found}")
    if (now := _sent(board)) != sent:
        raise BoardError(f"the cards and the network were at {sent}, and are at {now}")
    tell("Searched", "none of it is in Linux's RAM; nothing went to a card or the network")
    # Only now, since it comes over that network.
    person.linux_screen(board).save(folder / "linux.png")


def run(options: Options, name: str) -> int:
    """Runs one program's script, and saves its pictures under out/demo."""
    if options.variant != Variant():
        raise ToolError("the demo runs on the default build; leave out MODE and PROFILE")
    program, folder = PROGRAMS[name], demo.FOLDER / name
    done = launch.prepare(options.variant, options.deployment)
    files.remove(folder)
    folder.mkdir(parents=True)
    windows = _on_stock(program, folder)
    tell("Traced", f"Debian's {program.name} on the stock kernel, for its files and its pictures")
    put = _sign(program, folder, done.deployment.folder)
    # IPv6 would send packets of its own.
    quiet = "ipv6.disable_ipv6=1"
    options = dataclasses.replace(options, put=put, debian=[program.package], append=quiet)
    with Board(done, options) as board:
        _on_product(board, program, windows, folder)
    print(f"\nThe panel:       {os.path.relpath(folder / 'panel.png')}")
    print(f"What Linux sees: {os.path.relpath(folder / 'linux.png')}")
    return 0
