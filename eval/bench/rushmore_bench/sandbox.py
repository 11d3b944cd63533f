"""What modules cost, and Darkroom's figures by size and by transform."""

import functools
import re
from pathlib import Path

import numpy as np

from rushmore import abi
from rushmore.darkroom import chain
from rushmore.darkroom.item import Item
from rushmore.modules.signed import SignedModule
from rushmore_board import paths
from rushmore_board.builder import guest
from rushmore_board.common.steps import output_of

from . import papers, programs
from .lab import Findings, Lab
from .results import Cell, Check, Plot, Table
from .rig import Rig

APP, LENDER = paths.GUEST / "bench-sandbox", paths.GUEST / "lender.rmm"
FOLDER = programs.FOLDER / "darkroom"
SIDES = (128, 256, 512, 1024)
PAPERS_STEPS = ("grey", "invert", "swap", "rotate90", "rotate180", "mirror")
OTHER_STEPS = (
    "resize:640x480",
    "crop:0:0:1024:768",
    "blank:256:256:512:512",
    "blur:256:256:512:512",
)


def _load(rig: Rig) -> None:
    rig.run("rushmore-device", "load", LENDER)
    rig.execute("rushmore-device load /usr/share/darkroom/*.rmm").check()


def calls(lab: Lab) -> Findings:
    """An empty call, and what modules that are not running cost Linux."""
    rig = lab.rig()
    rig.execute("rushmore-device unload faces-labels")
    alone = rig.run(APP, "alone")["work"]
    _load(rig)
    work = "A fixed loop, with twelve modules loaded and an instance waiting, against none"
    yield Check("idle_modules", work, rig.run(APP, "idle")["work"], alone, 1.001)
    costs = rig.run(APP, "call")
    work = f"What an empty call of a module adds to an empty request, of {costs['request']:,}"
    yield Check("module_call_added", work, costs["call"] - costs["request"], None, 3_000)


@functools.cache
def _process(name: str) -> Path:
    """The transform's source with the module's own options, in an ordinary program."""
    source, program = f"modules/transforms/{name}.c", FOLDER / f"bench-tf-{name}"
    options = [word for word in guest.compile_commands()[source] if not word.startswith("-W")]
    output_of(
        *(f"{paths.CROSS_COMPILE}gcc", *options, "-DDARKROOM_IN_A_PROGRAM", "-Iout/openssl"),
        *(source, "eval/bench/guest/transform.c", "eval/bench/guest/measure.c"),
        # The C library's memcpy is slower, which would flatter the sandbox.
        *("sandbox/bare/string.c", "-fno-tree-loop-distribute-patterns"),
        *(
            "modules/darkroom/cipher.c",
            "out/openssl/chacha-armv4.S",
            "out/openssl/poly1305-armv4.S",
        ),
        *("-static", "out/sodium/lib/arm-linux-gnueabihf/libsodium.a", "-o", program),
        cwd=paths.ROOT,
    )
    return program


def _file(name: str, content: bytes) -> Path:
    (FOLDER / name).write_bytes(content)
    return FOLDER / name


def _measure(rig: Rig, item: Item, sealed: Path, step: str) -> tuple[int, int, int, int]:
    """The transform in a process and in the sandbox, and then the job in each."""
    name, *arguments = re.split("[:x]", step)
    module, side = SignedModule.read(paths.GUEST / f"tf-{name}.rmm"), item.header.width
    request = abi.DarkroomRequest(
        magic=abi.DARKROOM_REQUEST_MAGIC,
        version=abi.DARKROOM_VERSION,
        action=abi.DarkroomAction.PROCESS,
        step_count=1,
        item=item.id,
        chain=chain.parse(step, [module])[0].pack(),
    )
    asked = _file(f"{name}-{side}.request", item.seal_request(request.pack()))
    process = rig.run(_process(name), side, "work", *arguments)
    transform = rig.run(APP, "transform", _file(f"{name}.hash", module.hash), "work")["transform"]
    return (
        process["transform"],
        transform,
        process["job"],
        rig.run(APP, "job", sealed, asked)["job"],
    )


def darkroom(lab: Lab) -> Findings:
    """Darkroom's Figure 3 and Table II."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    _load(rig := lab.rig())
    box_key, costs = bytes(rig.run(APP, "key").values()), {}
    for side in SIDES:
        item = Item.new(side, side, box_key)
        pixels = np.random.default_rng(side).integers(0, 256, (side, side, 3), np.uint8)
        sealed = _file(f"{side}.item", item.seal(pixels))
        for step in PAPERS_STEPS + OTHER_STEPS * (side == SIDES[-1]):
            costs[side, step] = _measure(rig, item, sealed, step)

    largest = {step: cost for (side, step), cost in costs.items() if side == SIDES[-1]}
    step, cost = max(largest.items(), key=lambda row: row[1][1] / row[1][0])
    work = f"A transform in the sandbox, 1024x1024, against a process: the worst, {step}"
    yield Check("transform_vs_process", work, cost[1], cost[0], 1.03)
    step, cost = max(largest.items(), key=lambda row: row[1][3] / row[1][2])
    work = (
        f"A whole job, 1024x1024, against a process that decrypts and encrypts: the worst, {step}"
    )
    yield Check("darkroom_vs_process", work, cost[3], cost[2], 1.10)
    yield Table(
        "Each transform at 1024x1024 (Darkroom's Figure 3)",
        "Instructions. A job runs from one file to another, with no network. Only the sandbox's"
        " unwraps a key and signs a history.",
        ["Transform", "Alone: process", "Alone: sandbox", "Job: process", "Job: sandbox"],
        [[step, *cost] for step, cost in largest.items()],
        Plot(["Job: process", "Job: sandbox"], "Instructions"),
    )
    rows: list[list[Cell]] = []
    for side in SIDES:
        _, _, process, ours = np.mean([costs[side, step] for step in PAPERS_STEPS], axis=0)
        added = f"{ours / process - 1:.1%}"
        rows.append([f"{side}x{side}", round(process), round(ours), added, papers.DARKROOM[side]])
    yield Table(
        "What the sandbox adds to a job, by size (Darkroom's Table II)",
        "The mean of the paper's six transforms, in instructions. The paper's is of time on an"
        " i.MX53. Our public-key work is a fixed cost, which weighs most on a small picture.",
        ["Size", "Process", "Sandbox", "Added", "In the paper"],
        rows,
        Plot(["Process", "Sandbox"], "Instructions"),
    )
