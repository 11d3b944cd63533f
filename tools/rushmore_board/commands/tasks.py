"""The Makefile's targets."""

import argparse
import glob
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from .. import paths
from ..builder import build, sdk
from ..checks import lint, testing
from ..common import cli, files
from ..common.deployment import Deployment
from ..common.errors import BuildError
from ..common.steps import say
from ..common.variant import Variant
from ..images import image
from ..runner import console, launch
from ..runner.options import Options
from ..showcase import demo

KEPT_BY_CLEAN = {"deployment", "device"}


def build_all(arguments: argparse.Namespace) -> int:
    """`make`."""
    done = build.build(Variant(arguments.mode, arguments.profile), Deployment(arguments.deployment))
    if not done.variant.release:
        launch.enrol(done)
    say(f"Built {done.variant.name}. Try `make demo`, or `make help`.\n{sdk.usage()}")
    return 0


def run(arguments: argparse.Namespace) -> int:
    """`make run`."""
    options = _options(arguments, put=_put(arguments))
    if not arguments.app:
        return console.run(options)
    from ..showcase import live

    return live.run(options, arguments.app)


def demo_app(arguments: argparse.Namespace) -> int:
    """`make demo-NAME`."""
    from ..showcase import confirm, darkroom, demos, hospital, unchanged, viewer

    own_scripts = {
        "confirm": confirm.run,
        "darkroom": darkroom.run,
        "viewer": viewer.run,
        "hospital": hospital.run,
    }
    if whole := own_scripts.get(arguments.app):
        return whole(_options(arguments, put=[]))
    story = unchanged.run if arguments.app in unchanged.PROGRAMS else demos.run
    return story(_options(arguments, put=[]), arguments.app)


def make_image(arguments: argparse.Namespace) -> int:
    """`make image`."""
    if not re.fullmatch(r"([1-9]\d{0,9})?", arguments.version):
        raise BuildError("IMAGE_VERSION is a whole number, from 1")
    contents = image.Contents(
        start=arguments.start,
        put=_put(arguments),
        data=arguments.data,
        service=arguments.service,
        check=arguments.check,
        version=int(arguments.version or 0) or None,
    )
    variant = Variant(arguments.mode, arguments.profile)
    return image.run(variant, Deployment(arguments.deployment), contents)


def attacks(arguments: argparse.Namespace) -> int:
    """`make attacks`."""
    only = arguments.only.replace(",", " ").split()
    return subprocess.call([sys.executable, "-P", "-m", "rushmore_attacks", *only])


def bench(arguments: argparse.Namespace) -> int:
    """`make bench`."""
    words = [f"--input={arguments.input}"] if arguments.input else []
    words += arguments.only.replace(",", " ").split()
    return subprocess.call([sys.executable, "-P", "-m", "rushmore_bench", *words])


def profile(arguments: argparse.Namespace) -> int:
    """`make profile`."""
    given = [name for name in ("mode", "profile", "deployment", "world") if vars(arguments)[name]]
    words = [f"--{name}={vars(arguments)[name]}" for name in given]
    words += [*(f"--put={path}" for path in _put(arguments)), "--", arguments.command]
    return subprocess.call([sys.executable, "-P", "-m", "rushmore_bench.profile", *words])


def install(arguments: argparse.Namespace) -> int:
    """`make install`."""
    prefix = Path(arguments.prefix).expanduser().absolute()
    build.build_programs(Deployment())
    sdk.install(prefix)
    say(f"Installed in {prefix}.\n{sdk.usage(prefix)}")
    return 0


def clean(_: argparse.Namespace) -> int:
    """`make clean`, which keeps the keys and the cache."""
    for entry in paths.OUT.glob("[!.]*"):
        if entry.is_symlink() or entry.is_file():
            entry.unlink()
        elif entry.name not in KEPT_BY_CLEAN:
            files.remove(entry)
    say(f"Kept the keys in out/, and the upstream builds in {paths.cache()}")
    return 0


TASKS: dict[str, Callable[[argparse.Namespace], int]] = {
    "build": build_all,
    "demo": lambda arguments: demo.run(_options(arguments, put=[]), arguments.image),
    "demo-app": demo_app,
    "run": run,
    "image": make_image,
    "test": lambda arguments: testing.run(arguments.only, long=False),
    "test-long": lambda arguments: testing.run(arguments.only, long=True),
    "attacks": attacks,
    "bench": bench,
    "profile": profile,
    "lint": lambda _: lint.check(),
    "format": lambda _: lint.repair(),
    "install": install,
    "clean": clean,
}


def _options(arguments: argparse.Namespace, put: list[Path]) -> Options:
    return Options(
        mode=arguments.mode,
        profile=arguments.profile,
        deployment=arguments.deployment,
        image=arguments.card,
        put=put,
    )


def _put(arguments: argparse.Namespace) -> list[Path]:
    whole = Path(arguments.put).expanduser()
    names = [whole] if arguments.put and whole.exists() else shlex.split(arguments.put)
    return [path for name in names for path in _expand(name)]


def _expand(name: str | Path) -> list[Path]:
    """No shell has seen the names in PUT=."""
    pattern = os.path.expanduser(name)
    matches = [] if os.path.exists(pattern) else sorted(glob.glob(pattern))
    return [Path(match) for match in matches or [pattern]]


def _default_profile(arguments: argparse.Namespace) -> str:
    """A card with real keys may be shipped, so it gets a root agent only by request."""
    may_ship = arguments.task == "image" and not Deployment(arguments.deployment).is_default
    return "release" if may_ship else "dev"


def _optional_path(text: str) -> Path | None:
    return Path(text).expanduser() if text else None


def main() -> int:
    """Runs the task that the Makefile names, and returns the exit status."""
    parser = argparse.ArgumentParser(prog="make")
    parser.add_argument("task", choices=TASKS)
    for name in (
        "mode",
        "profile",
        "only",
        "put",
        "prefix",
        "app",
        "command",
        "world",
        "service",
        "version",
    ):
        parser.add_argument(f"--{name}", default="")
    for name in ("deployment", "image", "card", "start", "data", "check", "input"):
        parser.add_argument(f"--{name}", type=_optional_path)
    arguments = parser.parse_args()
    arguments.profile = arguments.profile or _default_profile(arguments)
    return TASKS[arguments.task](arguments)


if __name__ == "__main__":
    cli.exit_with(main)
