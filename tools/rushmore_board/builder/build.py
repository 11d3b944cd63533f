"""Builds all that a board needs, and records under out/ where it is."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from .. import paths
from ..common import files, memory_map
from ..common.deployment import Deployment
from ..common.errors import BuildError
from ..common.steps import output_of
from ..common.variant import Variant
from ..upstream import linux, optee, qemu, sources
from . import bindings, guest, sdk, sysroot

BOOT_LOADER = paths.OUT / "boot.bin"


@dataclass(frozen=True)
class Build:
    """One variant, for one deployment. Its files in the cache never change."""

    variant: Variant
    deployment: Deployment
    emulator: Path
    kernel: Path
    device_tree: Path
    firmware: Path
    busybox: Path


PARTS = ("emulator", "kernel", "device_tree", "firmware", "busybox")


def build(variant: Variant, deployment: Deployment) -> Build:
    """The quick parts come first, so that a slip in one of them is reported at once."""
    if variant.release and deployment.is_default:
        raise BuildError(
            "a release needs your own keys, not the demo's; make them with `make` and"
            " `out/bin/rushmore -d DIR init`, and then name them with DEPLOYMENT=DIR"
        )
    build_programs(deployment, release=variant.release)
    done = Build(
        variant,
        deployment,
        firmware=optee.Firmware(variant).product(),
        kernel=linux.Kernel(variant).product(),
        device_tree=linux.DeviceTree().product() / "board.dtb",
        emulator=qemu.binary(),
        busybox=sources.unpacked("busybox-static") / "bin/busybox",
    )
    for part in PARTS:
        files.link(paths.OUT / variant.name / part, getattr(done, part))
    if variant.guarded:
        files.link(paths.OUT / "vmlinux", done.kernel / "vmlinux")
    return done


def build_programs(deployment: Deployment, *, release: bool = False) -> None:
    """All that lives in the checkout's out/ and not in the cache."""
    with files.locked(paths.OUT / ".lock"):
        bindings.check_board()
        sdk.write_command()
        deployment.prepare()
        guest.build(deployment, release=release)
        sdk.write()
        sysroot.write()
        files.write_if_changed(BOOT_LOADER, assemble("board/boot/boot.S"))


def last_build(variant: Variant, deployment: Deployment) -> Build:
    """What out/ records for this variant, with nothing built or checked for changes."""
    parts = {part: (paths.OUT / variant.name / part).resolve() for part in PARTS}
    if not all(path.exists() for path in (*parts.values(), deployment.records / "programs.txt")):
        raise BuildError(f"{variant.name} is not built for this deployment; leave out --no-build")
    return Build(variant, deployment, **parts)


def assemble(source: str) -> bytes:
    """A stand-in from board/boot, for on-chip RAM."""
    with tempfile.TemporaryDirectory() as scratch:
        elf, raw = Path(scratch) / "boot.elf", Path(scratch) / "boot.bin"
        output_of(
            *(f"{paths.CROSS_COMPILE}gcc", "-nostdlib", "-static", "-Wl,--build-id=none"),
            f"-Wl,-Ttext={memory_map.BOOT_LOADER:#x}",
            *(f"-Iplatform/{paths.SOC}/include", source, "-o", elf),
            cwd=paths.ROOT,
        )
        output_of(f"{paths.CROSS_COMPILE}objcopy", "-Obinary", elf, raw)
        return raw.read_bytes()
