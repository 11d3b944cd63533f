"""The cost at ten times the usual frames, threads and size of app."""

from . import elf, programs, system
from .lab import Findings, Lab
from .results import Cell, Plot, Table

FRAMES = 30
THREADS = 12
SIZE = (200, 200)


def scale(lab: Lab) -> Findings:
    """Measures each cost at its usual size and at ten times that."""
    rig = lab.rig()
    app = elf.executable(programs.CLIENT).loaded_size
    played, threaded, launched = [], [], []
    for times in (1, 10):
        sealed = lab.content.sealed(SIZE, frames=times * FRAMES)
        # Linux counts no pages of a shielded app's.
        played.append(rig.run(programs.unshielded(programs.DISPLAY), sealed, "sweep"))
        threaded.append(rig.run(programs.CHANNEL, "threads", times * THREADS))
        client = programs.signed_client(f"client-times-{times}", (times - 1) * app)
        launched.append(system.launch(rig, client, "gate"))

    frames, size = f"{FRAMES} frames", f"{app // system.KIB} KiB app"
    rows: list[list[Cell]] = [
        [usual, work, both[0][name], both[1][name], both[1][name] / both[0][name]]
        for usual, work, both, name in [
            (frames, "opening", played, "open"),
            (frames, "each frame", played, "frame"),
            (frames, "the app's peak KiB", played, "resident_kib"),
            (f"{THREADS} threads", "each request", threaded, "request"),
            (size, "first run", launched, "first"),
            (size, "later run", launched, "later"),
        ]
    ]
    yield Table(
        "Ten times the usual",
        "Instructions, but for the memory. The frames are 200x200, each read and shown once. The"
        " threads share one core and one channel. The app is the SeCReT paper's client.",
        ["The usual", "Cost", "Usual", "Ten times", "Ratio"],
        rows,
        Plot(["Ratio"], "Times the usual cost", label_columns=2),
    )
