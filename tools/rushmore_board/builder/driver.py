"""Links one more of Linux's drivers against the shim, from files outside the checkout."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .. import paths
from ..common.errors import BuildError
from ..upstream import linux
from . import guest

SHIM = "modules/drivers/shim"
KINDS = {"sensors": "driver-lm75.rmm", "touch": "driver-touch.rmm"}
# Of Linux's own, what any driver of that kind may need.
_SHARED = ("i2c/busses/i2c-imx.c", "i2c/i2c-core-smbus.c", "input/touchscreen.c")


def link(output: Path, own: Sequence[Path], theirs: Sequence[str], kind: str) -> None:
    """`theirs` are paths in Linux's drivers/. The checkout's programs have been built."""
    kit = linux.DriverKit().product()
    for name in theirs:
        if not (kit / "drivers" / name).is_file():
            folders = ", ".join(linux.DriverKit.DRIVERS)
            raise BuildError(f"Linux has no drivers/{name} here; give a file under {folders}")
    built = paths.OUT / "objects" / KINDS[kind]
    shared = [built / f"out/linux/{kit.name}/drivers/{name}.o" for name in _SHARED]
    done = subprocess.run(
        [
            *(f"{paths.CROSS_COMPILE}gcc", *guest.compile_commands()[f"{SHIM}/probe.c"]),
            *(path.absolute() for path in own),
            *(kit / "drivers" / name for name in theirs),
            *sorted((built / SHIM).glob("*.o")),
            *(path for path in shared if path.exists()),
            *(*guest.MODULE_LDFLAGS.split(), "-T", "modules/sdk/module.ld"),
            *(guest.MODULE_LIBRARY, "-lgcc", "-o", output.absolute()),
        ],
        cwd=paths.ROOT,
        capture_output=True,
        text=True,
        check=False,
    )
    if missing := sorted(set(re.findall(r"undefined reference to .(\w+)'", done.stderr))):
        raise BuildError(f"the shim lacks {', '.join(missing)}; define each in a file of your own")
    if done.returncode:
        raise BuildError(done.stderr.rstrip())
