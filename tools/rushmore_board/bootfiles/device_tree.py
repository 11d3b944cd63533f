"""What a boot loader adds to the device tree."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from ..common.steps import output_of

ROOM_FOR_OPTEE = 64 << 10
SECURE_CONSOLE_ALIAS = "serial0"
AGENT_PORT_ALIAS = "serial2"


class DeviceTree:
    """A device tree blob in a file, which each method changes in place."""

    def __init__(self, original: Path, copy: Path) -> None:
        self.path = copy
        shutil.copyfile(original, copy)

    def set_initrd(self, start: int, size: int) -> None:
        """Tells Linux where its initramfs is."""
        self._put("/chosen", "linux,initrd-start", "x", f"{start:x}")
        self._put("/chosen", "linux,initrd-end", "x", f"{start + size:x}")

    def append_arguments(self, arguments: str) -> None:
        """Adds to the kernel's command line."""
        self._put("/chosen", "bootargs", "s", f"{self._get('/chosen', 'bootargs')} {arguments}")

    def set_trust(self, trust: bytes) -> None:
        """Gives the secure world its image's version, its keys and its revocation list."""
        self._put("/secure-chosen", "rushmore,trust", "bx", *(f"{byte:x}" for byte in trust))

    def name_secure_console(self) -> None:
        """OP-TEE switches its console off if /secure-chosen names none."""
        self._put("/secure-chosen", "stdout-path", "s", SECURE_CONSOLE_ALIAS)

    def remove_cores(self, absent: range) -> None:
        """Linux would wait seconds for each."""
        for core in absent:
            self._put(f"/cpus/cpu@{core}", "status", "s", "fail")

    def turn_off(self, defences: Sequence[str]) -> None:
        """Names the defences that a mutant firmware is to go without."""
        self._put("/secure-chosen", "rushmore,defence-off", "s", *defences)

    def enable_agent_port(self) -> None:
        """Turns on the UART through which the runner reaches its agent."""
        node = self._get("/aliases", AGENT_PORT_ALIAS)
        self._put(node, "status", "s", "okay")
        # No DMA channel gets a name, so the driver does without: SDMA is not emulated.
        self._put(node, "dma-names", "s", "none")

    def finish(self) -> None:
        """Leaves room for the nodes that OP-TEE adds. Call it last."""
        padded = output_of("dtc", "-q", "-Idtb", "-Odtb", f"-p{ROOM_FOR_OPTEE}", self.path)
        self.path.write_bytes(padded)

    def _get(self, node: str, name: str) -> str:
        return output_of("fdtget", "-ts", "-d", "", self.path, node, name).decode().strip()

    def _put(self, node: str, name: str, kind: str, *values: str) -> None:
        output_of("fdtput", "-p", f"-t{kind}", "--", self.path, node, name, *values)
