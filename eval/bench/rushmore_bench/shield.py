"""What the shield costs an app."""

from . import programs, system
from .lab import Findings, Lab
from .results import Cell, Check, Plot, Table

WORK = system.WORK | {
    "read_piece": "Read 64 KiB of a cached file",
    "touch": "Touch a new page, and free it",
    "sqlite": "SQLite: fill, index, change and query 10,000 rows",
    "gzip": "gzip: pack 1 MiB of text with zlib",
    "request": "A request and its reply",
}
BOUNDS = {
    "syscall_shielded": ("null", 7),
    "read_shielded": ("read_piece", 2.2),
    "first_touch_shielded": ("touch", 1.3),
    "sqlite_shielded": ("sqlite", 1.05),
    "gzip_shielded": ("gzip", 1.05),
}


def _measure(lab: Lab, *, shielded: bool) -> dict[str, int]:
    rig = lab.rig() if shielded else lab.stock()
    calls = programs.SYSTEM if shielded else programs.unsigned_system()
    return (
        system.figures_of(rig, calls, attested=shielded)
        | system.figures_of(rig, programs.work(shielded=shielded), attested=shielded)
        | rig.run(programs.CHANNEL, "request", system.REQUESTS_IN_A_RUN)
    )


def shield(lab: Lab) -> Findings:
    """Checks and tabulates a shielded app's work against the same program on the stock kernel."""
    stock, shielded = _measure(lab, shielded=False), _measure(lab, shielded=True)
    stock["null"] -= system.alignment_check(lab.stock().build.kernel / "vmlinux")
    for key, (name, bound) in BOUNDS.items():
        work = f"{WORK[name]}, shielded, against the stock kernel"
        yield Check(key, work, shielded[name], stock[name], bound)
    rows: list[list[Cell]] = [
        [title, stock[name], shielded[name], shielded[name] / stock[name]]
        for name, title in WORK.items()
    ]
    yield Table(
        "A shielded app",
        "Instructions for one, in all three of the app, the secure world and Linux. SQLite and"
        " zlib are Debian's static libraries, on files in RAM; a launch is not counted.",
        ["Work", "Stock", "Shielded", "Ratio"],
        rows,
        Plot(["Ratio"], "Times the stock kernel"),
    )


def drawing(lab: Lab) -> Findings:
    """Checks and tabulates the cost of showing an app's own pixels."""
    figures = lab.rig().run(programs.DRAW)
    copy = figures.pop("copy")
    work = "Drawing the whole panel, against libc's memcpy() of it"
    yield Check("draw_vs_copy", work, figures["1280x800"], copy, 1.3)
    yield Table(
        "Drawing",
        "Instructions from the call to its return, for one damaged rectangle of a canvas that"
        " fills the panel. The text is a number in a 300x80 box, and includes setting its type.",
        ["Change", "Instructions"],
        [[name, cost] for name, cost in figures.items()],
        Plot(["Instructions"], "Instructions"),
    )
