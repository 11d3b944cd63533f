"""Where things are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OUT = ROOT / "out"
LOGS = OUT / "logs"
GUEST = OUT / "guest"
RUSHMORE = OUT / "bin/rushmore"
DEFAULT_DEPLOYMENT = OUT / "deployment"
SOC = "imx6q"
"""The folder of platform/ that this board uses."""
CROSS_COMPILE = "arm-linux-gnueabihf-"


def include_folders() -> list[Path]:
    """Every folder of headers that C in this checkout includes from."""
    return [*sorted(ROOT.glob("*/include")), ROOT / "platform" / SOC / "include"]


def cache() -> Path:
    """The folder that every checkout of this user shares."""
    if named := os.environ.get("RUSHMORE_CACHE"):
        return Path(named).resolve()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rushmore"
