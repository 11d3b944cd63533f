"""`make image`: a flash and an SD card that boot only what the deployment signed."""

import codecs
import mmap
import os
import re
import stat
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import paths
from ..bootfiles import boot_key, card, fit, flash, initramfs
from ..bootfiles.boot_key import SHIPPED, BootKey
from ..bootfiles.device_tree import DeviceTree
from ..bootfiles.fit import Parts
from ..builder import build, guest, sysroot
from ..builder.build import Build
from ..common import files, headers
from ..common.deployment import Deployment
from ..common.errors import BuildError
from ..common.steps import say
from ..common.variant import Variant
from ..runner import launch
from ..upstream.u_boot import UBoot
from . import hab, release, sbom, versions

VARIANTS = (Variant(), SHIPPED)
DEFAULT_START = paths.ROOT / "board/rootfs/default-start.sh"
MAX_START_BYTES = 1 << 20
SECRETS = ("*.key", "*.token")


@dataclass(frozen=True, kw_only=True)
class Contents:
    """What the deployer adds."""

    start: Path | None = None
    """A shell script, signed, that runs at each boot."""
    put: Sequence[Path] = ()
    """Files and folders, signed, for /data."""
    data: Path | None = None
    """A folder, not signed, for the data partition."""
    service: str = ""
    """The URL with which the device syncs, and from which it gets its updates."""
    check: Path | None = None
    """A shell script, signed, that must succeed before the image counts as good."""
    version: int | None = None
    """By default one more than the deployment's last."""


def run(variant: Variant, deployment: Deployment, contents: Contents) -> int:
    """Writes the card under out/image, and says how to boot it."""
    folder = paths.OUT / "image" / variant.profile
    version = make(variant, deployment, contents, folder)
    shown = os.path.relpath(folder / "sd.img")
    hint = "--until TEXT" if variant.release else "-- COMMAND"
    say(f"This image is version {version}.")
    say(f"Wrote {shown}, its SBOM, and {flash.NAME} for the board's flash.")
    say(f"Boot them with `board/run --image {shown} {hint}`.")
    if not variant.release:
        say("It holds the attack driver and a root agent, so no release's U-Boot will boot it.")
        say("PROFILE=release, with a DEPLOYMENT of your own, makes one to ship.")
    return 0


def make(variant: Variant, deployment: Deployment, contents: Contents, folder: Path) -> int:
    """Replaces the folder, only with a whole image that passes its checks. Returns the version."""
    _check_request(variant, contents)
    if variant.release and not deployment.is_default:
        boot_key.refuse_unprotected(deployment)
    # The emulated device's secret is only a file, so a release's deployment does not enrol it.
    if variant.release:
        done = build.build(variant, deployment)
    else:
        done = launch.prepare(variant, deployment.folder)
    key = BootKey(deployment, variant)
    with tempfile.TemporaryDirectory() as scratch:
        parts = gather(done, contents, Path(scratch))
        if variant.release:
            release.check(parts, key)
        signed = fit.sign(parts, key)
        with files.locked(folder.with_name(".lock")), files.staged(folder) as staging:
            card.write(staging / "sd.img", signed.loader, signed.fit, contents.data)
            _refuse_secrets(staging / "sd.img", deployment)
            (staging / "u-boot.imx").write_bytes(signed.loader)
            (staging / "boot.fit").write_bytes(signed.fit)
            (staging / flash.NAME).write_bytes(flash.image(signed.loader))
            (staging / "hab-blocks.txt").write_text(hab.blocks(signed.loader))
            (staging / "u-boot.csf").write_text(hab.command_file(signed.loader))
            (staging / "sbom.cdx.json").write_text(sbom.describe(parts, staging))
            files.remove(folder)
    return parts.version


def gather(done: Build, contents: Contents, scratch: Path) -> Parts:
    """Builds U-Boot, the initramfs and the device tree that a card needs."""
    archive = _write_initramfs(done, contents, scratch / "initramfs.cpio")
    tree = _write_device_tree(done, archive, scratch / "board.dtb", 0)
    parts = Parts(done, UBoot().product(), tree, archive)
    digest = files.digest(
        {role: part[1].read_bytes() for role, part in fit.contents(parts).items()}
    )
    version = versions.choose(done.deployment, digest, contents.version)
    _write_device_tree(done, archive, tree, version)
    return replace(parts, version=version)


def _check_request(variant: Variant, contents: Contents) -> None:
    if variant not in VARIANTS:
        raise BuildError("an image is of MODE=authenticated, and of PROFILE=dev or release")
    for script in filter(None, (contents.start, contents.check)):
        _read_script(script)
    if contents.service and not re.fullmatch(r"http://[!-~]+", contents.service):
        raise BuildError("SERVICE is the service's URL for devices, such as http://10.0.0.5:8700")
    if contents.service and variant.release and not contents.start:
        raise BuildError("SERVICE needs a START script that sets up the network")
    if contents.data and not contents.data.is_dir():
        raise BuildError(f"{contents.data} is not a folder; DATA names one to copy to the card")
    initramfs.entries(contents.put)


def _read_script(path: Path) -> bytes:
    if not path.is_file():
        raise BuildError(f"there is no file {path}; START and CHECK name shell scripts")
    if path.stat().st_size > MAX_START_BYTES or b"\0" in (script := path.read_bytes()):
        raise BuildError(f"{path} is not a shell script; PUT it, and run it from one")
    return script.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def _write_initramfs(done: Build, contents: Contents, path: Path) -> Path:
    is_release = done.variant.release
    with path.open("wb") as file:
        archive = initramfs.Archive(file)
        programs = guest.installed(done.deployment, release=is_release)
        initramfs.add_system(archive, done.busybox, programs, sysroot.FOLDER / sysroot.LIBRARIES)
        initramfs.add_card(archive)
        initramfs.add_boot_step(archive, "20-data.sh")
        if start := contents.start or (DEFAULT_START if is_release else None):
            archive.add("etc/start", stat.S_IFREG | 0o644, _read_script(start))
            initramfs.add_boot_step(archive, "30-start.sh")
        if contents.service:
            archive.add("etc/service", stat.S_IFREG | 0o644, contents.service.encode())
        if contents.check:
            archive.add("etc/check", stat.S_IFREG | 0o644, _read_script(contents.check))
        initramfs.add_boot_step(archive, "35-updates.sh")
        if not is_release:
            initramfs.add_agent(archive, done.deployment.programs / "board-agent", b"")
        archive.add_paths("data", contents.put)
        archive.finish()
    return path


def _write_device_tree(done: Build, archive: Path, path: Path, version: int) -> Path:
    tree = DeviceTree(done.device_tree, path)
    tree.set_initrd(headers.INITRD_ADDRESS, archive.stat().st_size)
    tree.set_trust(
        done.deployment.trust(is_image=True, release=done.variant.release, version=version)
    )
    if done.variant.release:
        tree.append_arguments(f"quiet {card.PARTITIONS_ARGUMENT}")
    else:
        tree.name_secure_console()
        tree.enable_agent_port()
    tree.finish()
    return path


def _refuse_secrets(image: Path, deployment: Deployment) -> None:
    with image.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
        for key in (key for kind in SECRETS for key in deployment.folder.rglob(kind)):
            if (secret := key.read_bytes().strip()) and content.find(secret) >= 0:
                raise BuildError(f"the image would hold {key}; keep it out of PUT and DATA")
