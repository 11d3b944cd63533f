"""What a user needs to build and sign an app: the SDK and the `rushmore` command."""

import shlex
import shutil
import sys
from pathlib import Path

from .. import paths
from ..common import files
from ..common.errors import BuildError
from ..common.steps import step
from . import guest, headers, sysroot

SDK = headers.SDK_FOLDER.parent
NOT_PACKAGED = (".*", "out", "build", "deployment", "tests")

PKG_CONFIG = b"""\
prefix=${pcfiledir}/../..

Name: rushmore
Description: Client library of the Rushmore secure display (arm-linux-gnueabihf)
Version: 0.1.0
Cflags: -I${prefix}/include
Libs: -L${prefix}/lib -lrushmore -lm
"""
MODULE_PKG_CONFIG = f"""\
prefix=${{pcfiledir}}/../..

Name: rushmore-module
Description: For modules that run in the Rushmore sandbox (arm-linux-gnueabihf)
Version: 0.1.0
Cflags: -I${{prefix}}/include/rushmore-module {guest.MODULE_CFLAGS}
Libs: {guest.MODULE_LDFLAGS} -T${{prefix}}/lib/rushmore-module.ld \
-L${{prefix}}/lib -lrushmore-module -lgcc
""".encode()


def write_command() -> None:
    """Writes out/bin/rushmore, which runs this checkout's code with the demo's keys."""
    deployment = shlex.quote(str(paths.DEFAULT_DEPLOYMENT))
    python = shlex.quote(str(paths.ROOT / "board/python"))
    script = (
        "#!/bin/sh\n"
        f'[ -n "${{RUSHMORE_DEPLOYMENT-}}" ] || export RUSHMORE_DEPLOYMENT={deployment}\n'
        f'exec {python} -m rushmore "$@"\n'
    )
    files.write_if_changed(paths.RUSHMORE, script.encode(), 0o755)


def write(prefix: Path = SDK) -> None:
    """Writes the library, its headers, and its pkg-config and CMake files under a prefix."""
    shared = prefix / "lib" / guest.SHARED_LIBRARY.name
    files.write_if_changed(shared, guest.SHARED_LIBRARY.read_bytes(), 0o755)
    files.link(shared.with_suffix(""), Path(shared.name))
    for source in (paths.ROOT / "client-lib/cmake").iterdir():
        files.write_if_changed(prefix / "lib/cmake/rushmore" / source.name, source.read_bytes())
    files.write_if_changed(prefix / "lib/librushmore.a", guest.LIBRARY.read_bytes())
    files.write_if_changed(prefix / "lib/pkgconfig/rushmore.pc", PKG_CONFIG)
    files.write_if_changed(prefix / "lib/pkgconfig/rushmore-module.pc", MODULE_PKG_CONFIG)
    script = paths.ROOT / "modules/sdk/module.ld"
    files.write_if_changed(prefix / "lib/rushmore-module.ld", script.read_bytes())
    files.write_if_changed(prefix / "lib/librushmore-module.a", guest.MODULE_LIBRARY.read_bytes())
    headers.write(prefix / "include")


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
        current.run(environment / "bin/python", "-m", "pip", "install", f"{copy}[hospital]")
    sysroot.write(environment / "sysroot")


def usage(prefix: Path = SDK) -> str:
    """What to tell a user who wants to build against that prefix."""
    folder = shlex.quote(str(prefix / "lib/pkgconfig"))
    commands = shlex.quote(str(paths.RUSHMORE.parent if prefix == SDK else prefix / "bin"))
    return f'To build your own app:\n  export PKG_CONFIG_PATH={folder} PATH={commands}:"$PATH"'
