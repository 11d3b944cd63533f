"""The secure world's firmware."""

import shutil
from pathlib import Path

from . import cache, files, openssl, paths
from .cache import Component, Inputs
from .steps import JOBS, Step
from .tree import Tree
from .variant import Variant

OURS = "core/rushmore"
MIRRORED = [
    "board/optee",
    "board/hal",
    "monitor",
    "integrity-monitor",
    "secret-channel",
    "rushmore-core",
    "crypto-reg-only",
]
PRODUCTS = ["tee-raw.bin", "tee.elf"]


class Firmware(Component):
    """Makes tee-raw.bin and tee.elf."""

    package = "optee-os"

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.name = f"optee-{variant.name}"

    def inputs(self) -> Inputs:
        ours = files.mirror(MIRRORED, OURS) | files.snapshot(openssl.assembly(), f"{OURS}/openssl/")
        return Inputs(cache.patches_in("board/optee/patches"), ours)

    def compile(self, step: Step, tree: Tree, inputs: Inputs) -> Path:
        tree.overlay(inputs.patches, inputs.ours)
        objects = tree.folder / f"optee-{self.variant.name}"
        step.run(
            *("make", JOBS, "-f", f"{OURS}/board/optee/conf.mk", "-f", "Makefile"),
            f"RM_MODE={self.variant.mode}",
            f"RM_PROFILE={self.variant.profile}",
            f"O={objects}",
            f"CROSS_COMPILE={paths.CROSS_COMPILE}",
            *(objects / "core" / name for name in PRODUCTS),
            cwd=tree.source,
        )
        return objects

    def build(self, step: Step, tree: Tree, inputs: Inputs, product: Path) -> None:
        objects = self.compile(step, tree, inputs)
        for name in PRODUCTS:
            shutil.copy(objects / "core" / name, product)
