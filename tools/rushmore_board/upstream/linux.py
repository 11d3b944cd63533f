"""The kernels and the device tree."""

import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from .. import paths
from ..common import files
from ..common.errors import BuildError
from ..common.steps import JOBS, Step
from ..common.variant import Variant
from . import cache, sources
from .cache import Component, Inputs
from .tree import Tree

OURS = "rushmore"
MIRRORED = ["abi", "nw-trampolines", "eval/attacks/driver", f"platform/{paths.SOC}/include"]
OPTION = re.compile(r"^(?:(CONFIG_\w+)=(.*)|# (CONFIG_\w+) is not set)$", re.MULTILINE)

# A third of the tree, and no i.MX6 kernel reads it.
NOT_UNPACKED = "*/drivers/gpu/drm/amd/include"

# The same inputs give the same kernel, whoever builds it and whenever.
REPRODUCIBLE = [
    "KBUILD_BUILD_USER=rushmore",
    "KBUILD_BUILD_HOST=rushmore",
    "KBUILD_BUILD_VERSION=1",
    "KBUILD_BUILD_TIMESTAMP=1970-01-01",
]


class LinuxComponent(Component):
    """Something built from Debian's kernel source."""

    package = "linux-source-6.12"

    def unpack(self, step: Step, archive: Path, folder: Path) -> None:
        """Unpacks the tarball that is inside the package."""
        with tempfile.TemporaryDirectory() as scratch:
            sources.unpack(archive, Path(scratch))
            tarball = Path(scratch) / f"usr/src/{self.package}.tar.xz"
            options = ["--strip-components=1", "--no-same-owner", f"--exclude={NOT_UNPACKED}"]
            step.run("tar", "-I", "xz -T0", "-xf", tarball, "-C", folder, *options)


class Kernel(LinuxComponent):
    """Makes Image, vmlinux, System.map and config."""

    def __init__(self, variant: Variant) -> None:
        flavour = "guarded" if variant.guarded else "stock"
        self.fragments = ["common", flavour, "release" if variant.release else "dev"]
        self.name = f"linux-{flavour}-{'release' if variant.release else 'dev'}"
        self._objects_name = self.name

    def inputs(self) -> Inputs:
        """Our patches, our sources and this variant's config fragments."""
        return Inputs(
            cache.patches_in("board/linux/patches"),
            files.mirror(MIRRORED, OURS),
            cache.read(*(f"board/linux/{name}.config" for name in self.fragments)),
        )

    def configure(self, step: Step, tree: Tree, inputs: Inputs) -> list[str | Path]:
        """Returns the make command."""
        tree.overlay(inputs.patches, inputs.ours)
        return _configure(step, tree, inputs, self._objects(step, tree))

    def build(self, step: Step, tree: Tree, inputs: Inputs, product: Path) -> None:
        """Configures and compiles the kernel."""
        step.run(*self.configure(step, tree, inputs), JOBS, "Image")
        objects = self._objects(step, tree)
        for made in ("arch/arm/boot/Image", "vmlinux", "System.map", ".config"):
            shutil.copy(objects / made, product / Path(made).name.lstrip("."))

    def _objects(self, step: Step, tree: Tree) -> Path:
        """A new variant starts from a copy of another, and recompiles only what differs."""
        objects = tree.folder / self._objects_name
        if not objects.exists():
            with files.staged(objects) as staging:
                # More of the other flavour's objects would be compiled again.
                flavour = self._objects_name.rpartition("-")[0]
                for pattern in (f"{flavour}-*/vmlinux", "linux-*/vmlinux"):
                    if sibling := next(tree.folder.glob(pattern), None):
                        step.run("cp", "-aT", sibling.parent, staging)
                        break
        return objects


class DeviceTree(LinuxComponent):
    """Makes board.dtb."""

    name = "device-tree"

    def lock(self, tree: Tree) -> Path:
        """It only reads an unpacked tree, and takes a moment, so it need not queue."""
        return tree.folder / "device-tree.lock" if tree.source.exists() else super().lock(tree)

    def inputs(self) -> Inputs:
        """Our device tree sources, and the headers that they include."""
        found = (paths.ROOT / "board/linux").glob("*.dts*")
        settings = cache.read(*(f"board/linux/{path.name}" for path in found))
        for folder in ("abi", f"platform/{paths.SOC}"):
            settings |= files.snapshot(paths.ROOT / folder / "include")
        return Inputs(settings=settings)

    def build(self, step: Step, tree: Tree, inputs: Inputs, product: Path) -> None:
        """Preprocesses and compiles the device tree against the kernel's own includes."""
        dts = tree.source / "arch/arm/boot/dts"
        includes = [".", dts / "nxp/imx", dts, tree.source / "scripts/dtc/include-prefixes"]
        with tempfile.TemporaryDirectory() as scratch:
            for name, content in inputs.settings.items():
                files.write_if_changed(Path(scratch) / name, content)
            cpp = ["cpp", "-nostdinc", "-undef", "-D__DTS__", "-x", "assembler-with-cpp"]
            cpp += [f"-I{folder}" for folder in includes]
            step.run(*cpp, "board/linux/rushmore.dts", "board.dts", cwd=Path(scratch))
            step.run("dtc", "-q", "-o", product / "board.dtb", "board.dts", cwd=Path(scratch))


class KselftestHeader(LinuxComponent):
    """Makes kselftest.h, with which the attack suite reports."""

    name = "kselftest-header"

    def inputs(self) -> Inputs:
        """Nothing of ours."""
        return Inputs()

    def build(self, step: Step, tree: Tree, inputs: Inputs, product: Path) -> None:
        """Copies the header out of the kernel's tree."""
        shutil.copy(tree.source / "tools/testing/selftests/kselftest.h", product)


class DriverKit(LinuxComponent):
    """The kernel's headers, configured for the sandbox, and drivers that the shim can serve."""

    name = "driver-kit"
    DRIVERS = ("hwmon", "i2c", "input")

    def inputs(self) -> Inputs:
        """Our patches change no driver, and nothing that this config reads."""
        return Inputs(settings=cache.read("board/linux/drivers.config"))

    def build(self, step: Step, tree: Tree, inputs: Inputs, product: Path) -> None:
        """Copies the sources, and adds the headers that Kbuild generates."""
        headers = ("include", "arch/arm/include")
        copied = (*headers, *(f"drivers/{name}" for name in self.DRIVERS))
        step.run("cp", "-r", "--parents", *copied, product, cwd=tree.source)
        with tempfile.TemporaryDirectory() as objects:
            step.run(*_configure(step, tree, inputs, Path(objects)), JOBS, "prepare")
            step.run("cp", "-r", "--parents", *headers, product, cwd=Path(objects))

    @staticmethod
    def options(kit: str) -> str:
        """The compiler's, given where the product is."""
        roots = ("arch/arm/include", "arch/arm/include/generated", "include", "include/generated")
        folders = (*roots[:3], *(f"{root}/uapi" for root in roots))
        quiet = ("unused-parameter", "sign-compare", "pointer-sign", "missing-field-initializers")
        return " ".join(
            [
                "-nostdinc -std=gnu11 -marm -mgeneral-regs-only -fno-stack-protector -Uarm",
                "-fno-strict-aliasing -fno-strict-overflow -fno-delete-null-pointer-checks",
                "-ffunction-sections -fdata-sections -D__KERNEL__ -D__LINUX_ARM_ARCH__=7",
                "-DKBUILD_MODNAME=__FILE__ -DKBUILD_MODFILE=__FILE__",
                *(f"-Wno-{warning}" for warning in quiet),
                *(f"-isystem {kit}/{folder}" for folder in folders),
                "-include linux/kconfig.h -include linux/compiler_types.h",
            ]
        )


def _configure(step: Step, tree: Tree, inputs: Inputs, objects: Path) -> list[str | Path]:
    """Returns the make command."""
    make: list[str | Path] = ["make", "-C", tree.source, f"O={objects}", "ARCH=arm"]
    make += [f"CROSS_COMPILE={paths.CROSS_COMPILE}", *REPRODUCIBLE]

    requested = parse_options(text.decode() for text in inputs.settings.values())
    lines = "".join(f"{name}={value}\n" for name, value in requested.items())
    (objects / "requested.config").write_text(lines)
    step.run(*make, "KCONFIG_ALLCONFIG=requested.config", "allnoconfig")
    check_options(requested, (objects / ".config").read_text())
    return make


def parse_options(fragments: Iterable[str]) -> dict[str, str]:
    """A later fragment overrides an earlier one. An option that is not set has the value n."""
    return {
        name or unset: value if name else "n"
        for fragment in fragments
        for name, value, unset in OPTION.findall(fragment)
    }


def check_options(requested: dict[str, str], config: str) -> None:
    """Refuses a config in which Kconfig has dropped or changed a requested option."""
    actual = parse_options([config])
    lost = [
        f"  {name}={value} became {actual.get(name, 'n')}"
        for name, value in requested.items()
        if actual.get(name, "n") != value
    ]
    if lost:
        advice = "Check their spelling, what they depend on and what selects them."
        raise BuildError("\n".join(["options did not stick:", *lost, advice]))
