"""The boot loader."""

import shutil
import tarfile
from pathlib import Path

from .. import paths
from ..common import files
from ..common.files import Snapshot
from ..common.steps import JOBS, Step
from . import cache, linux, sources
from .cache import Component, Inputs
from .tree import Tree

OURS = "board/rushmore/sabrelite"
DEFCONFIG = "configs/rushmore_defconfig"
PLACED = {
    "board/u-boot/defconfig": DEFCONFIG,
    "board/u-boot/rushmore.h": "include/configs/rushmore.h",
    **{f"abi/include/abi/{name}.h": f"{OURS}/abi/{name}.h" for name in ("card", "flash", "trust")},
    "platform/include/hal/flash.h": f"{OURS}/hal/flash.h",
    "platform/imx6q/flash/spi_nor.c": f"{OURS}/spi_nor.c",
    "platform/imx6q/include/hal/memory_map.h": f"{OURS}/memory_map.h",
}
PRODUCTS = ["u-boot", "u-boot-nodtb.bin", "u-boot.dtb", "u-boot-dtb.cfgout", "tools/mkimage"]


class UBoot(Component):
    """Makes the pieces of u-boot.imx, which hold no key yet, and the mkimage that joins them."""

    package = "u-boot"
    name = "u-boot"

    def inputs(self) -> Inputs:
        """Debian's patches and ours, our board's files and the headers that they include."""
        ours = files.snapshot(paths.ROOT / "board/u-boot/sabrelite", f"{OURS}/")
        ours |= {PLACED[name]: content for name, content in cache.read(*PLACED).items()}
        return Inputs(_debian_patches() | cache.patches_in("board/u-boot/patches"), ours)

    def compile(self, step: Step, tree: Tree, inputs: Inputs) -> Path:
        """Configures and compiles U-Boot, and returns the folder of objects."""
        tree.overlay(inputs.patches, inputs.ours)
        objects = tree.folder / "objects"
        make: list[str | Path] = ["env", "SOURCE_DATE_EPOCH=0", "make", "-C", tree.source]
        make += [f"O={objects}", f"CROSS_COMPILE={paths.CROSS_COMPILE}"]
        step.run(*make, Path(DEFCONFIG).name)
        requested = linux.parse_options([inputs.ours[DEFCONFIG].decode()])
        linux.check_options(requested, (objects / ".config").read_text())
        step.run(*make, JOBS)
        return objects

    def build(self, step: Step, tree: Tree, inputs: Inputs, product: Path) -> None:
        """Keeps the pieces, and mkimage."""
        objects = self.compile(step, tree, inputs)
        for name in PRODUCTS:
            shutil.copy(objects / name, product)


def _debian_patches() -> Snapshot:
    """Named so that they are applied in Debian's order, and before ours."""
    with tarfile.open(sources.fetch("u-boot-patches")) as tar:
        found = {
            member.name.removeprefix("debian/patches/"): file.read()
            for member in tar
            if member.isfile() and (file := tar.extractfile(member))
        }
    lines = [line.partition("#")[0].strip() for line in found["series"].decode().splitlines()]
    return {f"{number:03}-{name}": found[name] for number, name in enumerate(lines) if name}
