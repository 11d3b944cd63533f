"""Builds the shield's runtime and one of its two harnesses into a libFuzzer program."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rushmore_board import paths
from rushmore_board.builder import host_build
from rushmore_board.builder.host_build import SANITIZERS, Unit

from .program import COVERAGE, KIT

TARGET, VIEW = "runtime", "view"
TARGETS = {
    TARGET: "a shielded app's system calls and signals, under a kernel that lies",
    VIEW: "the files and devices that a shielded app is shown, under a kernel that lies",
}

ARM_HEADERS = f"/usr/{paths.CROSS_COMPILE.removesuffix('-')}/include"
AS_ON_ARM = ("-ffreestanding", "-nostdlibinc", "-idirafter", ARM_HEADERS, "-D__ARM_EABI__")
# With a dev firmware's crash report. An unset variable holds the harness's marker.
OPTIONS = (*AS_ON_ARM, "-DCFG_RM_PROBE", "-ftrivial-auto-var-init=pattern")
# Each thread has a stack of its own, so a stack's depth says nothing.
TRACED = ("-fsanitize=fuzzer-no-link", "-fno-sanitize-coverage=stack-depth")
# runtime/main.c zeroes this section, and runtime/threads.c watches the lock.
RENAMES = ["--rename-section=.bss=runtime_state"]
WRAPS = "-Wl,--wrap=rt_lock,--wrap=rt_unlock"
# The view's harness has these of runtime/, and its monitor adds calls to that one's.
SHARED = ("lies.c", "main.c", "memory.c", "monitor.c", "random.c", "ranges.c", "threads.c")
VIEW_WRAPS = f"{WRAPS},--wrap=rt_call,--wrap=rt_call_for_four"


def sources(target: str) -> list[Path]:
    """What the target tests. Each is built with the whole runtime."""
    everything = host_build.sources("sandbox/runtime")
    return [path for path in everything if (path.parent.name == VIEW) == (target == VIEW)]


@dataclass(frozen=True)
class RuntimeProgram:
    """With `coverage` it counts lines and has no sanitizer. `replaced` gives files other text."""

    target: str = TARGET
    coverage: bool = False
    replaced: Mapping[Path, str] = field(default_factory=dict)

    def build(self) -> Path:
        """Returns the executable."""
        tested = [*OPTIONS, *(COVERAGE if self.coverage else (*SANITIZERS, *TRACED))]
        ours = ["-idirafter", ARM_HEADERS, *(() if self.coverage else SANITIZERS)]
        shared = [KIT / TARGET / name for name in SHARED if self.target == VIEW]
        harness = host_build.sources(KIT / self.target, KIT / "input.c", *shared)
        runtime = host_build.sources("sandbox/runtime")
        units = [Unit(path, tested, self.replaced.get(path), RENAMES) for path in runtime]
        units += [Unit(path, ours, objcopy=RENAMES) for path in harness]
        wraps = VIEW_WRAPS if self.target == VIEW else WRAPS
        return host_build.build(
            units, ["-fsanitize=fuzzer", wraps, *(COVERAGE if self.coverage else SANITIZERS)]
        )
