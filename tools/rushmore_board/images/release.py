"""Looks in the binaries of an image for what a release must not hold."""

import re
from collections.abc import Iterator
from pathlib import Path

from .. import paths
from ..bootfiles.boot_key import DEV_KEY, RELEASE_KEY, BootKey
from ..bootfiles.device_tree import AGENT_PORT_ALIAS
from ..bootfiles.fit import Parts
from ..builder import guest
from ..common.deployment import Deployment
from ..common.errors import BuildError
from ..common.steps import output_of

# What must be absent, and the symbols that would show it.
FIRMWARE = {
    "a secure console": r"trace_ext_puts|console_putc",
    "a switch for its defences": r"hal_defences_off",
    "the self-test's probes": r"hal_soc_probe",
    "a loader of trusted applications": r"ldelf_\w+|user_ta_\w+",
    "secure storage": r"ree_fs_\w+|rpmb_fs_\w+",
    "ciphers or hashes that nothing uses": r"des_setup|md5_init|sha1_init|sm3_init|sm4_setkey\w*",
}
KERNEL = {
    "the attack driver": r"attack_\w+",
    "/dev/mem": r"mem_fops|read_mem",
    "a parser for the card's partition table": r"(msdos|efi)_partition",
}
U_BOOT = {
    "a command line": r"cli_simple_\w+|cli_readline\w*|parse_stream_outer|_u_boot_list_2_cmd_2_\w+",
    "another way to boot": r"do_bootm\w*|do_bootz|efi_init_obj_list",
    "a stored environment": r"_u_boot_list_2_env_driver_2_(?!nowhere)\w+",
}
PSEUDO_TA = re.compile(r"__scattered_array_\d+pseudo_tas")
INSECURE_OPTIONS = re.compile(r"^(CFG_(?:INSECURE|TEE_CORE_DEBUG|RM_REHASH))=y$", re.MULTILINE)


def check(parts: Parts, key: BootKey) -> None:
    """Refuses an image about which there is any finding."""
    if found := findings(parts, key):
        raise BuildError("\n  ".join(["this is not fit to release:", *found]))


def findings(parts: Parts, key: BootKey) -> list[str]:
    """Each reason why the image is not fit to release."""
    return [
        *(f"OP-TEE has {it}" for it in in_firmware(parts.build.firmware)),
        *(f"Linux has {it}" for it in in_kernel(parts.build.kernel)),
        *(f"U-Boot has {it}" for it in matches(symbols(parts.u_boot / "u-boot"), U_BOOT)),
        *(f"the device tree has {it}" for it in _in_device_tree(parts.device_tree)),
        *(f"the initramfs has {it}" for it in _in_initramfs(parts)),
        *(f"the image trusts {it}" for it in _demo_keys(parts, key)),
    ]


def in_firmware(folder: Path) -> Iterator[str]:
    """What OP-TEE has that a release must not, or lacks that it must have."""
    names = symbols(folder / "tee.elf")
    yield from matches(names, FIRMWARE)
    if "mon_smc_entry" not in names:
        yield "no monitor"
    if (count := len(list(filter(PSEUDO_TA.fullmatch, names)))) != 1:
        yield f"{count} pseudo-TAs, not just ours"
    # These can leave no symbol, so take them from the record that the build wrote.
    yield from INSECURE_OPTIONS.findall((folder / "conf.mk").read_text())


def in_kernel(folder: Path) -> Iterator[str]:
    """What Linux has that a release must not, or lacks that it must have."""
    names = symbols(folder / "vmlinux")
    yield from matches(names, KERNEL)
    if "rushmore_hand_over" not in names:
        yield "no handover"


def symbols(elf: Path) -> list[str]:
    """Without the suffixes that the compiler gives its copies."""
    listing = output_of(f"{paths.CROSS_COMPILE}nm", "--just-symbols", elf).decode().split()
    if not listing:
        raise BuildError(f"{elf} has no symbols to check")
    return [name.partition(".")[0] for name in listing]


def matches(names: list[str], forbidden: dict[str, str]) -> Iterator[str]:
    """Each forbidden thing whose pattern matches a name, with the first such name."""
    for what, pattern in forbidden.items():
        if name := next(filter(re.compile(pattern).fullmatch, names), None):
            yield f"{what} ({name})"


def _in_device_tree(path: Path) -> Iterator[str]:
    secure = output_of("fdtget", "-p", path, "/secure-chosen").decode().split()
    for name in set(secure) - {"rushmore,trust"}:
        yield f"/secure-chosen/{name}"
    port = output_of("fdtget", path, "/aliases", AGENT_PORT_ALIAS).decode().strip()
    if output_of("fdtget", "-d", "okay", path, port, "status").strip() != b"disabled":
        yield "the test agent's serial port"


def _in_initramfs(parts: Parts) -> Iterator[str]:
    """By build id, so that a program is found under any name, stripped or signed."""
    archive, deployment = parts.initramfs.read_bytes(), parts.build.deployment
    shipped = {path.name for path in guest.installed(deployment, release=True)}
    for name in sorted(guest.programs(deployment).keys() - shipped):
        if _build_id(paths.GUEST / "unsigned" / name) in archive:
            yield f"{name}, which is for development"


def _build_id(program: Path) -> bytes:
    notes = output_of(f"{paths.CROSS_COMPILE}readelf", "--notes", program).decode()
    if not (found := re.search(r"Build ID: (\w+)", notes)):
        raise BuildError(f"{program} has no build id to look for; link it with --build-id")
    return bytes.fromhex(found[1])


def _demo_keys(parts: Parts, key: BootKey) -> Iterator[str]:
    demo = Deployment()
    if (demo.folder / "signer.pub").exists() and demo.signer() in parts.device_tree.read_bytes():
        yield "the demo's signing key"
    if any(key.is_in(demo, name) for name in (RELEASE_KEY, DEV_KEY)):
        yield "the demo's boot key"
