"""Builds the shield's runtime and its harness into a libFuzzer program of their own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rushmore_board import paths
from rushmore_board.builder import host_build
from rushmore_board.builder.host_build import SANITIZERS, Unit

from .program import COVERAGE, KIT

TARGET = "runtime"
ABOUT = "a shielded app's system calls and signals, under a kernel that lies"

ARM_HEADERS = f"/usr/{paths.CROSS_COMPILE.removesuffix('-')}/include"
AS_ON_ARM = ("-ffreestanding", "-nostdlibinc", "-idirafter", ARM_HEADERS, "-D__ARM_EABI__")
# With a dev firmware's crash report. An unset variable holds the harness's marker.
OPTIONS = (*AS_ON_ARM, "-DCFG_RM_PROBE", "-ftrivial-auto-var-init=pattern")
# Each thread has a stack of its own, so a stack's depth says nothing.
TRACED = ("-fsanitize=fuzzer-no-link", "-fno-sanitize-coverage=stack-depth")
# runtime/main.c zeroes this section, and runtime/threads.c watches the lock.
RENAMES = ["--rename-section=.bss=runtime_state"]
WRAPS = "-Wl,--wrap=rt_lock,--wrap=rt_unlock"


def sources() -> list[Path]:
    """What the fuzzer tests."""
    return host_build.sources("sandbox/runtime")


@dataclass(frozen=True)
class RuntimeProgram:
    """With `coverage` it counts lines and has no sanitizer. `replaced` gives files other text."""

    coverage: bool = False
    replaced: Mapping[Path, str] = field(default_factory=dict)

    def build(self) -> Path:
        """Returns the executable."""
        tested = [*OPTIONS, *(COVERAGE if self.coverage else (*SANITIZERS, *TRACED))]
        ours = ["-idirafter", ARM_HEADERS, *(() if self.coverage else SANITIZERS)]
        harness = host_build.sources(KIT / "runtime", KIT / "input.c")
        units = [Unit(path, tested, self.replaced.get(path), RENAMES) for path in sources()]
        units += [Unit(path, ours, objcopy=RENAMES) for path in harness]
        return host_build.build(
            units, ["-fsanitize=fuzzer", WRAPS, *(COVERAGE if self.coverage else SANITIZERS)]
        )
