"""The emulator's command line, and the images that it loads."""

from pathlib import Path

from rushmore import abi

from ..bootfiles import card, flash, initramfs
from ..bootfiles.boot_rom import Loader
from ..bootfiles.device_tree import DeviceTree
from ..builder import guest, sysroot
from ..builder.build import BOOT_LOADER, Build, assemble
from ..common import headers, memory_map
from ..upstream import debian, qemu
from . import device, link
from .options import MAX_CORES, Options

FIRST_JOB = 1
# The two worlds share these, or the secure world shares them with the display.
CACHE_CHECKED = (
    (headers.POOLS_BASE, headers.POOLS_SIZE),
    (headers.SHARED_POOL_BASE, headers.SHARED_POOL_SIZE),
    (headers.DISPLAY_RAM_BASE, 2 * 4 * abi.PANEL_WIDTH * abi.PANEL_HEIGHT),
)


def arguments(build: Build | None, options: Options, scratch: Path) -> list[str]:
    """All but the connections to the host. With no build, it boots Options.image."""
    if build:
        emulator, images = build.emulator, _from_build(build, options, scratch)
        sd_card = device.sd_card(Path(options.state or scratch))
        spi = options.state and device.flash(Path(options.state) / "flash.img")
    else:
        assert options.image
        spi = device.flash(Path(options.state or scratch) / "image-flash.img")
        sd_card = device.flashed_card(Path(options.state or scratch), Path(options.image))
        emulator, images = qemu.binary(), _from_loader(_boot_loader(options, sd_card), scratch)
    words = [str(emulator), "-L", str(emulator.parent), "-nodefaults", "-no-reboot"]
    words += ["-M", ",".join(["sabrelite", *_properties(options)])]
    words += ["-smp", str(options.core_count), "-display", "none"]
    for address, image in images.items():
        words += ["-device", f"loader,file={escaped(image)},addr={address:#x},force-raw=on"]
    words += ["-device", f"loader,addr={memory_map.BOOT_LOADER:#x},cpu-num=0"]
    # With one core QEMU leaves CBAR at 0, and Linux would map the boot ROM as the SCU.
    words += ["-global", f"cortex-a9-arm-cpu.reset-cbar={headers.IMX6_MPCORE:#x}"]
    if options.icount:
        words += ["-icount", "shift=0,sleep=off"]
    if spi:
        words += ["-drive", f"if=mtd,format=raw,file={escaped(spi)}"]
    if options.debian:
        words += _debian_card(debian.root(options.debian) / debian.IMAGE)
    return words + _peripherals(sd_card, options)


def escaped(path: Path) -> str:
    """A path as the value of one of QEMU's options."""
    return str(path.absolute()).replace(",", ",,")


def _properties(options: Options) -> list[str]:
    properties = [f"device-secret={escaped(device.secret(options.state))}", *options.machine]
    if options.check_caches:
        ranges = (f"{start:#x}+{size:#x}" for start, size in CACHE_CHECKED)
        properties.append(f"check-caches={':'.join(ranges)}")
    return properties


def _from_build(build: Build, options: Options, scratch: Path) -> dict[int, Path]:
    """What to load, by address: all that a boot loader would, with nothing verified."""
    initrd = _write_initrd(build, options, scratch / "initrd")
    return {
        memory_map.BOOT_LOADER: BOOT_LOADER,
        headers.KERNEL_ADDRESS: build.kernel / "Image",
        headers.DEVICE_TREE_ADDRESS: _write_device_tree(
            build, options, initrd, scratch / "board.dtb"
        ),
        headers.INITRD_ADDRESS: initrd,
        headers.OPTEE_RAM_BASE: build.firmware / "tee-raw.bin",
    }


def _boot_loader(options: Options, sd_card: Path) -> Loader:
    """From the flash, as on a retail board. With none, from the card, as other fuses would say."""
    assert options.image
    path = Path(options.flash or Path(options.image).with_name(flash.NAME))
    if options.flash or path.exists():
        return Loader.parse(flash.read_loader(path))
    return Loader.parse(card.read(sd_card, card.LOADER))


def _from_loader(loader: Loader, scratch: Path) -> dict[int, Path]:
    """Only what the boot ROM would load. U-Boot reads the rest itself."""
    (scratch / "rom").write_bytes(assemble("board/boot/rom.S") + loader.table())
    (scratch / "u-boot").write_bytes(loader.content)
    return {memory_map.BOOT_LOADER: scratch / "rom", loader.address: scratch / "u-boot"}


def _peripherals(sd_card: Path, options: Options) -> list[str]:
    return [
        *("-drive", f"if=none,id=card,format=raw,file={escaped(sd_card)}"),
        *("-device", "sd-card,drive=card"),
        *("-device", "tmp105,id=thermometer,bus=i2c-bus.1,address=0x48"),
        *(word for each in options.devices for word in ("-device", each)),
        *("-nic", "user,ipv6=off" if options.icount else "user"),
    ]


def _debian_card(image: Path) -> list[str]:
    """Boards share the image, so what one writes is kept aside and then lost."""
    return [
        *("-drive", f"if=none,id=debian,format=raw,snapshot=on,file={escaped(image)}"),
        *("-device", "sd-card,drive=debian,bus=/usdhc3/sd-bus"),
    ]


def _write_initrd(build: Build, options: Options, path: Path) -> Path:
    programs = guest.installed(build.deployment, release=build.variant.release)
    requests = b""
    if options.command is not None:
        requests = link.start(FIRST_JOB, options.command)
    with path.open("wb") as file:
        archive = initramfs.Archive(file)
        initramfs.add_system(archive, build.busybox, programs, sysroot.FOLDER / sysroot.LIBRARIES)
        if options.state:
            initramfs.add_card(archive)
        if options.debian:
            initramfs.add_boot_step(archive, "35-debian.sh")
        initramfs.add_agent(archive, build.deployment.programs / "board-agent", requests)
        archive.add_paths("data", map(Path, options.put))
        archive.finish()
    return path


def _write_device_tree(build: Build, options: Options, initrd: Path, path: Path) -> Path:
    tree = DeviceTree(build.device_tree, path)
    tree.set_initrd(headers.INITRD_ADDRESS, initrd.stat().st_size)
    tree.set_trust(build.deployment.trust(is_image=False, release=build.variant.release))
    tree.name_secure_console()
    tree.enable_agent_port()
    tree.remove_cores(range(options.core_count, MAX_CORES))
    if options.icount:
        # IPv6 sends its first packets at random times, so counts would not repeat.
        tree.append_arguments("ipv6.disable_ipv6=1")
    if options.append:
        tree.append_arguments(options.append)
    if options.defence_off:
        tree.turn_off(options.defence_off)
    tree.finish()
    return path
