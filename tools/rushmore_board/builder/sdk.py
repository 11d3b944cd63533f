"""What a user needs to build and sign an app: the SDK and the `rushmore` command."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from .. import paths
from ..common import files
from ..common.errors import BuildError
from ..common.steps import output_of, step
from . import guest

SDK = paths.OUT / "sdk"
NOT_PACKAGED = (".*", "out", "build", "deployment", "tests")
PUBLIC_HEADERS = (
    "client-lib/include/rushmore.h",
    "client-lib/include/rushmore/service.h",
    "client-lib/include/rushmore/widget.h",
)

PKG_CONFIG = b"""\
prefix=${pcfiledir}/../..

Name: rushmore
Description: Client library of the Rushmore secure display (static, arm-linux-gnueabihf)
Version: 0.1.0
Cflags: -I${prefix}/include
Libs: -L${prefix}/lib -lrushmore
"""


def write_command() -> None:
    deployment = shlex.quote(str(paths.DEFAULT_DEPLOYMENT))
    python = shlex.quote(str(paths.ROOT / "board/python"))
    script = (
        "#!/bin/sh\n"
        f'[ -n "${{RUSHMORE_DEPLOYMENT-}}" ] || export RUSHMORE_DEPLOYMENT={deployment}\n'
        f'exec {python} -m rushmore "$@"\n'
    )
    files.write_if_changed(paths.RUSHMORE, script.encode(), 0o755)


def write(prefix: Path = SDK) -> None:
    files.write_if_changed(prefix / "lib/librushmore.a", guest.LIBRARY.read_bytes())
    files.write_if_changed(prefix / "lib/pkgconfig/rushmore.pc", PKG_CONFIG)
    for name, header in _headers().items():
        files.write_if_changed(prefix / "include" / name, header.read_bytes())


def install(prefix: Path) -> None:
    """The SDK, and a `rushmore` command that no longer needs the checkout."""
    environment = prefix / "lib/rushmore"
    try:
        write(prefix)
        files.link(prefix / "bin/rushmore", environment / "bin/rushmore")
    except OSError as error:
        raise BuildError(f"cannot install in {prefix}: {error.strerror}; set PREFIX") from None
    with step("server", "Installing") as current:
        # pip builds inside the folder that it is given.
        copy = paths.OUT / "objects/package"
        files.remove(copy)
        shutil.copytree(paths.ROOT, copy, ignore=shutil.ignore_patterns(*NOT_PACKAGED))
        current.run(sys.executable, "-m", "venv", environment)
        current.run(environment / "bin/python", "-m", "pip", "install", copy)


def usage(prefix: Path = SDK) -> str:
    folder = shlex.quote(str(prefix / "lib/pkgconfig"))
    commands = shlex.quote(str(paths.RUSHMORE.parent if prefix == SDK else prefix / "bin"))
    return f'To build your own app:\n  export PKG_CONFIG_PATH={folder} PATH={commands}:"$PATH"'


def _headers() -> dict[str, Path]:
    """The public headers and ours that they include, by the names they are included by."""
    folders = [os.path.relpath(folder, paths.ROOT) for folder in paths.include_folders()]
    scan = [f"{paths.CROSS_COMPILE}gcc", "-MM", *(f"-I{folder}" for folder in folders)]
    rule = output_of(*scan, *PUBLIC_HEADERS, cwd=paths.ROOT).decode()
    found = [word for word in rule.split() if word.endswith(".h")]
    return {name.partition("/include/")[2]: paths.ROOT / name for name in found}
