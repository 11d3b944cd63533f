"""The secure world's firmware."""

import os
import re
import shutil
from pathlib import Path

from .. import paths
from ..common import files
from ..common.errors import BuildError
from ..common.files import Snapshot
from ..common.steps import JOBS, Step
from ..common.variant import Variant
from . import cache, openssl
from .cache import Component, Inputs
from .tree import Tree

OURS = "core/rushmore"
MIRRORED = [
    "abi",
    *(f"platform/{name}" for name in ("include", "optee", "armv7", paths.SOC)),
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
SECURE_SERVICES = f"{OURS}/rushmore-core/services"
SECURE_SERVICES_VARIABLE = "RUSHMORE_SERVICES"
EXAMPLE_SECURE_SERVICE = f"{SECURE_SERVICES}/faces.c"


def extra_secure_services(ours: Snapshot) -> Snapshot:
    """The user's own services, from outside the checkout, to be built beside ours."""
    if not (named := os.environ.get(SECURE_SERVICES_VARIABLE)):
        return {}
    folder = Path(named).expanduser().absolute()
    sources = sorted(folder.glob("[!.]*.[ch]"))
    if not any(source.suffix == ".c" for source in sources):
        raise BuildError(
            f"there is no .c file in {folder}; correct or unset {SECURE_SERVICES_VARIABLE}"
        )
    for source in sources:
        if f"{SECURE_SERVICES}/{source.name}" in ours:
            raise BuildError(f"{source} has the name of a built-in service; rename it")
        if not re.fullmatch(r"[\w.-]+", source.name, re.ASCII):
            raise BuildError(f"make cannot build {source}; use only A-Z a-z 0-9 . _ - in its name")
    return {f"{SECURE_SERVICES}/{source.name}": source.read_bytes() for source in sources}


class Firmware(Component):
    """Makes tee-raw.bin, tee.elf, runtime.elf, and conf.mk, which lists every option."""

    package = "optee-os"
    revision = 2

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.name = f"optee-{variant.name}"

    def inputs(self) -> Inputs:
        """Our patches and sources, OpenSSL's assembly and the user's secure services."""
        ours = files.mirror(MIRRORED, OURS) | files.snapshot(openssl.assembly(), f"{OURS}/openssl/")
        ours[f"{OURS}/platform/sub.mk"] = (paths.ROOT / "platform/sub.mk").read_bytes()
        if self.variant.release and os.environ.get("RUSHMORE_FACES") != "yes":
            del ours[EXAMPLE_SECURE_SERVICE]
        return Inputs(cache.patches_in("board/optee/patches"), ours | extra_secure_services(ours))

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
        if self.variant.guarded:
            shutil.copy(objects / OURS / "sandbox/runtime.elf", product)
