"""What listed libraries and sealed files cost an app."""

import random
from pathlib import Path

from rushmore import api
from rushmore.apps.manifest import Rights
from rushmore.apps.sign import sign_app
from rushmore_board import paths
from rushmore_board.common.steps import output_of

from . import programs
from .lab import Findings, Lab
from .results import Cell, Check, Table

MIB = 1 << 20
LIBRARY_MIB = 8
READER = paths.GUEST / "bench-read"


def _make_files(folder: Path) -> None:
    deployment = api.Deployment(paths.DEFAULT_DEPLOYMENT)
    noise = random.Random(1)
    (folder / "filler").write_bytes(noise.randbytes(LIBRARY_MIB * MIB))
    (folder / "large.s").write_text('.section .rodata\n.incbin "filler"\n')
    (folder / "empty.c").write_text("int main(void) { return 0; }\n")
    gcc = f"{paths.CROSS_COMPILE}gcc"
    output_of(gcc, "-shared", "-Wa,--noexecstack", "large.s", "-o", "liblarge.so", cwd=folder)
    linking = "-L.", "-Wl,--no-as-needed,-rpath,$ORIGIN", "-llarge"
    output_of(gcc, "empty.c", *linking, "-o", "linked-unsigned", cwd=folder)
    sign_app(deployment, folder / "linked-unsigned", folder / "linked")

    listed = folder / "listed"
    listed.write_bytes(noise.randbytes(MIB))
    to = api.recipient(deployment, app=READER.name)
    api.seal_any_file(listed, folder / "sealed", to, readable=True)
    rights = Rights(read=True)
    sign_app(
        deployment, READER, folder / "reader", rights=rights, with_files=[listed], writes=["stdout"]
    )


def files(lab: Lab) -> Findings:
    """Tabulates a dynamic app's launch and the reading of files, and checks the interrupts."""
    folder = programs.FOLDER / "files"
    folder.mkdir(parents=True, exist_ok=True)
    _make_files(folder)
    stock, ours = lab.stock(), lab.rig()
    launches = []
    for rig, name in ((stock, "linked-unsigned"), (ours, "linked")):
        rig.run("true", folder / "liblarge.so")
        launches.append(rig.run(programs.unsigned_system(), "launch", folder / name))
    title = f"Running an app with glibc and {LIBRARY_MIB} MiB more"
    rows: list[list[Cell]] = [
        [f"{title}, {when}", *(launch[when] for launch in launches)] for when in ("first", "later")
    ]

    plain, masked = stock.run(READER, folder / "listed")["read"], []
    for title, name in (("listed, first", "listed"), ("listed, later", "listed"), ("sealed",) * 2):
        cost = ours.run(folder / "reader", folder / name)["read"]
        rows.append([f"Reading 1 MiB: {title}", plain, cost])
        masked.append(ours.windows[0].longest_masked)
    work = "Longest run with Linux's interrupts masked, in reading a listed or a sealed file"
    yield Check("files_held_off", work, max(masked), None, 50_000)
    yield Table(
        "Libraries and files",
        "Instructions. A run is from fork to exit, and the stock kernel never reads the pages that"
        " are not used. It reads a plain file in each case.",
        ["Work", "Stock", "Shielded"],
        rows,
    )
