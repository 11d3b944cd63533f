"""`make lint` and `make format`."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

from .. import paths
from ..builder import bindings
from ..common.errors import BuildError
from ..common.steps import environment, output_of, say
from . import analysis, layers


def check() -> int:
    """Runs every check, even after one has failed."""
    checks: dict[str, Callable[[], object]] = {
        "clang-format": lambda: _run("clang-format", "--dry-run", "-Werror", *_files(".c", ".h")),
        "ruff": lambda: _run("ruff", "check", "--quiet", *_files(".py")),
        "ruff format": lambda: _run("ruff", "format", "--check", "--quiet", *_files(".py")),
        "mypy": lambda: _run("mypy", "--no-error-summary", *_packages()),
        "generated Python": bindings.check,
        "layers": _check_layers,
        "shellcheck": lambda: _run("shellcheck", *_shell_scripts()),
        "clang-tidy, programs": analysis.check_programs,
        "clang-tidy, secure world": analysis.FirmwareAnalysis().product,
        "clang-tidy, runtime": analysis.check_runtime,
        "clang-tidy, emulator": analysis.EmulatorAnalysis().product,
        "sparse, kernel": analysis.KernelAnalysis().product,
    }
    failed = [name for name, run in checks.items() if not _passes(name, run)]
    say(f"Lint failed: {'; '.join(failed)}" if failed else "Lint passed")
    return 1 if failed else 0


def repair() -> int:
    """Formats C and Python, and generates the Python that comes from C headers."""
    _run("clang-format", "-i", *_files(".c", ".h"))
    bindings.write()
    _run("ruff", "check", "--quiet", "--fix-only", *_files(".py"))
    _run("ruff", "format", "--quiet", *_files(".py"))
    return 0


def _check_layers() -> None:
    names = _files(*layers.C_SUFFIXES, ".py", ".mk")
    if found := layers.faults({name: (paths.ROOT / name).read_text() for name in names}):
        raise BuildError("\n".join([*found, f"{layers.THIS_FILE} gives the order"]))


def _passes(name: str, run: Callable[[], object]) -> bool:
    say(f"Lint: {name}")
    try:
        run()
    except BuildError as error:
        say(str(error))
        return False
    return True


def _run(*command: str) -> None:
    if subprocess.call(command, cwd=paths.ROOT, env=environment()) != 0:
        raise BuildError(f"{command[0]} found the problems above")


def _files(*suffixes: str) -> list[str]:
    """Those that git tracks, or would."""
    git = ["git", "-c", f"safe.directory={paths.ROOT}", "ls-files", "-coz", "--exclude-standard"]
    names = os.fsdecode(output_of(*git, cwd=paths.ROOT)).split("\0")
    return [n for n in names if Path(n).suffix in suffixes and (paths.ROOT / n).is_file()]


def _packages() -> list[str]:
    packages = [Path(name).parent for name in _files(".py") if name.endswith("/__init__.py")]
    return [str(p) for p in packages if p.parent not in packages and "tests" not in p.parts]


def _shell_scripts() -> list[str]:
    def is_shell(name: str) -> bool:
        first_line = (paths.ROOT / name).read_bytes().partition(b"\n")[0]
        return first_line.startswith(b"#!") and first_line.endswith(b"sh")

    return _files(".sh") + [name for name in _files("") if is_shell(name)]
