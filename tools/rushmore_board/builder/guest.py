"""The library and programs that run on the board, through tools/guest.mk."""

import os
import subprocess
from importlib import resources
from pathlib import Path

from .. import paths
from ..common import files, steps
from ..common.deployment import Deployment
from ..upstream import linux, openssl, sources
from ..upstream.curl import Curl
from . import glyphs, headers

LIBRARY = paths.OUT / "objects/librushmore.a"
SHARED_LIBRARY = paths.OUT / "objects/librushmore.so.0"
MODULE_LIBRARY = paths.OUT / "objects/librushmore-module.a"
MODULE_CFLAGS = "-mcpu=cortex-a9 -mfpu=neon -fno-pie -U_FORTIFY_SOURCE"
MODULE_LDFLAGS = "-nostdlib -static -no-pie -Wl,--gc-sections,--build-id,-z,noexecstack"


def build(deployment: Deployment, *, release: bool) -> None:
    """The caller holds the checkout's lock."""
    make = _make(deployment)
    goal = "release-programs" if release else "programs"
    question = subprocess.run(
        [*make, "-q", goal], env=steps.environment(), capture_output=True, check=False
    )
    if question.returncode != 0:
        with steps.step("programs") as step:
            step.run(*make, steps.JOBS, "--keep-going", "--output-sync", goal)
    listing = steps.output_of(*make, "list-programs")
    files.write_if_changed(deployment.records / "programs.txt", listing)


def installed(deployment: Deployment, *, release: bool) -> list[Path]:
    """The programs and modules that belong on the board."""
    wanted = {"always"} if release else {"always", "dev"}
    return [deployment.programs / n for n, when in programs(deployment).items() if when in wanted]


def programs(deployment: Deployment) -> dict[str, str]:
    """The `.install` setting of each program."""
    return dict(map(str.split, (deployment.records / "programs.txt").read_text().splitlines()))


def compile_commands() -> dict[str, list[str]]:
    """The compiler's options for each source file, in the first program that has it."""
    listing = steps.output_of(*_make(Deployment()), "list-sources").decode().splitlines()
    return {source: options for source, *options in map(str.split, reversed(listing))}


def _make(deployment: Deployment) -> list[str]:
    # Make cannot name a file with a space in its path, so it sees only links under out/.
    files.link(paths.OUT / "openssl", openssl.assembly())
    files.link(paths.OUT / "kselftest", linux.KselftestHeader().product())
    files.link(paths.OUT / "jansson", sources.unpacked("libjansson-dev") / "usr")
    files.link(paths.OUT / "sodium", sources.unpacked("libsodium-dev") / "usr")
    files.link(paths.OUT / "libevent", sources.unpacked("libevent-dev") / "usr")
    files.link(paths.OUT / "stb", sources.unpacked("libstb-dev") / "usr")
    files.link(paths.OUT / "roboto", Path(str(resources.files("font_roboto"))) / "files")
    # Named for its build, so that make sees a change even to one that is older.
    curl = Curl().product()
    files.link(paths.OUT / "curl" / curl.name, curl)
    kit = linux.DriverKit().product()
    files.link(paths.OUT / "linux" / kit.name, kit)
    files.link(deployment.records / "keys", deployment.folder)
    headers.write()
    return [
        *("make", "--no-print-directory", "-C", str(paths.ROOT), "-f", "tools/guest.mk"),
        f"SDK_HEADERS={headers.SDK_FOLDER.relative_to(paths.ROOT)}",
        f"SOC={paths.SOC}",
        "OPENSSL=out/openssl",
        "KSELFTEST=out/kselftest",
        "JANSSON=out/jansson",
        "SODIUM=out/sodium",
        "LIBEVENT=out/libevent",
        f"GLYPHS={glyphs.source().relative_to(paths.ROOT)}",
        f"MODULE_CFLAGS={MODULE_CFLAGS}",
        f"MODULE_LDFLAGS={MODULE_LDFLAGS}",
        "STB=out/stb",
        "ROBOTO=out/roboto",
        f"CURL=out/curl/{curl.name}",
        f"LINUX_DRIVERS=out/linux/{kit.name}/drivers",
        f"DRIVER_CFLAGS={linux.DriverKit.options(f'out/linux/{kit.name}')}",
        f"DEPLOYMENT={os.path.relpath(deployment.records / 'keys', paths.ROOT)}",
        f"SIGNED={os.path.relpath(deployment.programs, paths.ROOT)}",
    ]
