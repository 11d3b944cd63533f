"""How a board is to be booted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..common import headers
from ..common.errors import BoardError
from ..common.variant import MODES, PROFILES, Variant

MAX_CORES = headers.CORES
MAX_APPEND_BYTES = 512
PACKAGE_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]+")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `boot()`, most of which are also options of board/run."""

    mode: str = MODES[0]
    profile: str = PROFILES[0]
    deployment: Path | None = None
    image: Path | None = None
    """A card from `make image`, to boot in place of the build that those three pick."""
    flash: Path | None = None
    """The SPI flash that holds U-Boot. By default spi.img beside the card, or else the card."""
    cores: int | None = None
    """By default four, or one when counting instructions."""
    icount: bool = False
    """A nanosecond of the board's time is one instruction."""
    check_caches: bool = False
    """Stop the board, with the cause, if real caches could give anything stale data."""
    machine: Sequence[str] = ()
    """Properties of the emulated board, as NAME=VALUE. docs/emulator.md lists them."""
    devices: Sequence[str] = ()
    """More of QEMU's devices, each as its -device option takes it."""
    defence_off: Sequence[str] = ()
    append: str = ""
    put: Sequence[Path] = ()
    debian: Sequence[str] = ()
    """Debian's armhf packages to boot with, by name."""
    forward: Sequence[int] = ()
    """The board's TCP ports to offer on this machine's loopback, under the same numbers."""
    state: Path | None = None
    gdb: int | None = None
    """The debugger's port on loopback; 0 picks a free one."""
    gdb_wait: bool = False
    secure_log: Path | None = None
    command: str | None = None
    """Started as the board comes up, at a repeatable moment. See Board.first_job."""
    boot_timeout: float | None = 120

    def __post_init__(self) -> None:
        Variant(self.mode, self.profile)
        for name in ("defence_off", "debian", "machine"):
            if isinstance(listed := getattr(self, name), str):
                object.__setattr__(self, name, listed.split(","))
        for package in self.debian:
            if not PACKAGE_NAME.fullmatch(package):
                raise BoardError(f"{package!r} is not the name of a Debian package")
        if self.flash and not self.image:
            raise BoardError("U-Boot needs a card to boot; add --image")
        if self.image and self.debian:
            raise BoardError("an image's root filesystem is signed; leave out --debian")
        if self.defence_off and self.profile != "mutant":
            raise BoardError("only the mutant profile can turn a defence off; add --profile mutant")
        if self.image and (self.append or self.defence_off or self.core_count != MAX_CORES):
            raise BoardError(
                "an image's command line and device tree are signed;"
                " leave out --append, --defence-off, --cores and --icount"
            )
        if self.cores is not None and not 1 <= self.cores <= MAX_CORES:
            raise BoardError(f"the board has 1 to {MAX_CORES} cores, not {self.cores}")
        if self.gdb is not None and not 0 <= self.gdb <= 0xFFFF:
            raise BoardError(f"{self.gdb} is not a port; use 1 to 65535, or 0 for any")
        for port in self.forward:
            if not 1 <= port <= 0xFFFF:
                raise BoardError(f"{port} is not a port; use 1 to 65535")
        if self.gdb_wait and self.gdb is None:
            raise BoardError("there is no debugger to wait for; add --gdb PORT")
        if len(self.append.encode()) > MAX_APPEND_BYTES:
            raise BoardError(f"at most {MAX_APPEND_BYTES} bytes fit on the kernel's command line")

    @property
    def variant(self) -> Variant:
        """The build that `mode` and `profile` pick."""
        return Variant(self.mode, self.profile)

    @property
    def core_count(self) -> int:
        """`cores`, or its default."""
        return self.cores or (1 if self.icount else MAX_CORES)
