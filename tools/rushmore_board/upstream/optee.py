"""The secure world's firmware."""

import shutil
from pathlib import Path

from .. import paths
from ..common import files
from ..common.steps import JOBS, Step
from ..common.variant import Variant
from . import cache, openssl, sources
from .cache import Component, Inputs
from .tree import Tree

OURS = "core/rushmore"
MIRRORED = [
    "abi",
    *(f"platform/{name}" for name in ("include", "optee", "armv7", "sodium", paths.SOC)),
    "crypto-reg-only",
    "trust",
    "integrity-monitor",
    "monitor",
    "secret-channel",
    "sandbox",
    "rushmore-core",
]
PRODUCTS = ["tee-raw.bin", "tee.elf"]
# OP-TEE would record the date, and the commit of whatever repository lies above the cache.
REPRODUCIBLE = ["SOURCE_DATE_EPOCH=0", "GIT_DIR=/dev/null"]


class Firmware(Component):
    """Makes tee-raw.bin, an ELF file of each program, and conf.mk, which lists every option."""

    package = "optee-os"
    revision = 2

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.name = f"optee-{variant.name}"

    def inputs(self) -> Inputs:
        """Our patches and sources, OpenSSL's assembly, and libsodium for the keeper."""
        sodium = sources.unpacked("libsodium-dev") / "usr"
        ours = files.mirror(MIRRORED, OURS) | files.snapshot(openssl.assembly(), f"{OURS}/openssl/")
        ours |= files.snapshot(sodium / "include", f"{OURS}/libsodium/include/")
        archive = sodium / "lib/arm-linux-gnueabihf/libsodium.a"
        ours[f"{OURS}/libsodium/{archive.name}"] = archive.read_bytes()
        ours[f"{OURS}/platform/sub.mk"] = (paths.ROOT / "platform/sub.mk").read_bytes()
        return Inputs(cache.patches_in("board/optee/patches"), ours)

    def compile(self, step: Step, tree: Tree, inputs: Inputs) -> Path:
        """Compiles OP-TEE, and returns the folder of objects."""
        tree.overlay(inputs.patches, inputs.ours)
        objects = tree.folder / f"optee-{self.variant.name}"
        settings = ["conf.mk", "release.mk"] if self.variant.release else ["conf.mk"]
        (objects / "core/.buildcount").unlink(missing_ok=True)
        step.run(
            *("env", *REPRODUCIBLE, "make", JOBS),
            *(f"--file={OURS}/platform/optee/{name}" for name in settings),
            "--file=Makefile",
            f"RM_SOC={paths.SOC}",
            f"RM_MODE={self.variant.mode}",
            f"RM_PROFILE={self.variant.profile}",
            f"O={objects}",
            f"CROSS_COMPILE={paths.CROSS_COMPILE}",
            *(objects / "core" / name for name in PRODUCTS),
            cwd=tree.source,
        )
        return objects

    def build(self, step: Step, tree: Tree, inputs: Inputs, product: Path) -> None:
        """Keeps the binaries, and the record of the options that they were built with."""
        objects = self.compile(step, tree, inputs)
        for name in PRODUCTS:
            shutil.copy(objects / "core" / name, product)
        shutil.copy(objects / "conf.mk", product)
        shutil.copy(objects / OURS / "sandbox/keeper.elf", product)
        shutil.copy(objects / OURS / "sandbox/starter.elf", product)
        if self.variant.guarded:
            shutil.copy(objects / OURS / "sandbox/runtime.elf", product)
