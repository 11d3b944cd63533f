"""The emulator plugin that counts each core's instructions."""

import shlex
import tarfile
from dataclasses import dataclass
from pathlib import Path

from rushmore_board import files, paths, sources
from rushmore_board.machine import escaped
from rushmore_board.steps import output_of

SOURCE = Path(__file__).parent.parent / "count.c"
HEADER = "include/qemu/qemu-plugin.h"


@dataclass(frozen=True)
class Window:
    """What ran between the guest's two marks."""

    longest_masked: int
    cores: list[int]


def counting_emulator(emulator: Path, folder: Path, log: Path) -> Path:
    """A script in `folder` that runs the emulator with the plugin."""
    plugin = folder / "count.so"
    glib = output_of("pkg-config", "--cflags", "glib-2.0").decode().split()
    flags = ["-O2", "-Wall", "-Werror", "-shared", "-fPIC", f"-I{_header_folder()}", *glib]
    output_of("cc", *flags, SOURCE, "-o", plugin)
    words = [str(emulator), "-L", str(emulator.parent)]
    words += ["-plugin", f"{escaped(plugin)},out={escaped(log)}"]
    script = folder / "emulator"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
    script.chmod(0o755)
    return script


def last_window(log: Path) -> Window:
    longest_masked, *cores = map(int, log.read_text().splitlines()[-1].split())
    return Window(longest_masked, cores)


def _header_folder() -> Path:
    archive = sources.fetch("qemu")
    header = paths.cache() / "generated" / sources.identity(archive) / Path(HEADER).name
    if not header.exists():
        with tarfile.open(archive) as tar:
            member = next(m for m in tar if m.name.partition("/")[2] == HEADER)
            if file := tar.extractfile(member):
                files.write_if_changed(header, file.read())
    return header.parent
