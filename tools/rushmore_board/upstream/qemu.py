"""The emulator: QEMU with our models of the i.MX6."""

import os
import shutil
from pathlib import Path

from .. import paths
from ..common import files
from ..common.errors import BuildError
from ..common.steps import JOBS, Step
from . import cache
from .cache import Component, Inputs
from .tree import Tree

OURS = "hw/rushmore/"
BINARY = "qemu-system-arm"
ARGUMENTS = "board/qemu/configure.args"
DEVICES = "configs/devices/arm-softmmu/rushmore.mak"


class Qemu(Component):
    """Makes qemu-system-arm."""

    package = "qemu"
    name = "qemu"

    def inputs(self) -> Inputs:
        """Our patches, our models and the arguments for configure."""
        ours = files.snapshot(paths.ROOT / "board/qemu/models", OURS)
        ours[DEVICES] = (paths.ROOT / "board/qemu/devices.mak").read_bytes()
        return Inputs(cache.patches_in("board/qemu/patches"), ours, cache.read(ARGUMENTS))

    def configure(self, step: Step, tree: Tree, inputs: Inputs) -> Path:
        """Runs configure if its arguments changed, and returns the folder of objects."""
        tree.overlay(inputs.patches, inputs.ours)
        objects = tree.folder / "objects"
        stamp = objects / "configured-with"
        arguments = inputs.settings[ARGUMENTS]
        if not stamp.exists() or stamp.read_bytes() != arguments:
            objects.mkdir(exist_ok=True)
            stamp.unlink(missing_ok=True)
            lines = [line.strip() for line in arguments.decode().splitlines()]
            words = [line for line in lines if line and not line.startswith("#")]
            step.run(tree.source / "configure", *words, cwd=objects)
            stamp.write_bytes(arguments)
        return objects

    def build(self, step: Step, tree: Tree, inputs: Inputs, product: Path) -> None:
        """Keeps the emulator, and the keymap that its VNC server needs."""
        objects = self.configure(step, tree, inputs)
        step.run("ninja", JOBS, BINARY, cwd=objects)
        shutil.copy(objects / BINARY, product)
        # The VNC server refuses to start without its keyboard layout.
        (product / "keymaps").mkdir()
        shutil.copy(tree.source / "pc-bios/keymaps/en-us", product / "keymaps")


def binary() -> Path:
    """Ours, unless RUSHMORE_QEMU names another build."""
    if named := os.environ.get("RUSHMORE_QEMU"):
        if not os.access(named, os.X_OK):
            raise BuildError(f"RUSHMORE_QEMU names {named}, which is not a program")
        return Path(named).resolve()
    return Qemu().product() / BINARY
