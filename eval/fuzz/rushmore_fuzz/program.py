"""Builds the firmware's own source and the targets into one libFuzzer program."""

import hashlib
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from nacl.signing import SigningKey

from rushmore_board import files, paths, steps
from rushmore_board.steps import output_of

OUT = paths.OUT / "fuzz"
KIT = paths.ROOT / "eval/fuzz"
PARTS = ("monitor", "integrity-monitor", "secret-channel", "rushmore-core")
# They are made of OP-TEE's own types and calls.
NOT_PORTABLE = {"pta.c", "policy_boot.c"}

# host/apps.c signs with the key of this seed.
KEYS = {"DEVICE_SECRET": "01" * 32, "DEPLOYMENT_KEY": bytes(SigningKey(bytes(32)).verify_key).hex()}

COMMON = ["-g", "-DRM_HOST", "-DCFG_RM_GUARD", "-D_GNU_SOURCE", "-Wall", "-Wextra"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
COVERAGE = ["-fprofile-instr-generate", "-fcoverage-mapping"]
# These run over whole pages and rows. Tracing their comparisons would take most of the time.
UNTRACED = {"scan.c", "code_pool.c", "paint.c", "bulk.c", "memory.c"}


def firmware_sources() -> list[Path]:
    found = [path for part in PARTS for path in (paths.ROOT / part).rglob("*.c")]
    return sorted(p for p in found if "tests" not in p.parts[-3:] and p.name not in NOT_PORTABLE)


def harness_sources() -> list[Path]:
    hardware = (paths.ROOT / "board/hal/host").glob("*.c")
    siphash = paths.ROOT / "crypto-reg-only/siphash_host.c"
    return sorted([*KIT.glob("host/*.c"), KIT / "input.c", KIT / "calls.c", *hardware, siphash])


@dataclass(frozen=True)
class Program:
    """With `coverage` it counts lines and has no sanitizer. `replaced` gives files other text."""

    coverage: bool = False
    replaced: Mapping[Path, str] = field(default_factory=dict)

    def build(self) -> Path:
        """Each product is named by a digest of its inputs, so only what changed is compiled."""
        headers = b"".join(path.read_bytes() for path in _headers())
        jobs = [(path, True) for path in firmware_sources()]
        jobs += [(path, False) for path in harness_sources()]
        with ThreadPoolExecutor(steps.CORES) as pool:
            objects = list(pool.map(lambda job: self._compile(job[0], job[1], headers), jobs))
        program = _product("fuzzer", *(path.name.encode() for path in objects))
        if not program.exists():
            options = ["-fsanitize=fuzzer", *(COVERAGE if self.coverage else SANITIZERS)]
            new = program.with_suffix(f".{os.getpid()}")
            output_of("clang", *options, *objects, "-lsodium", "-lcrypto", "-o", new)
            new.rename(program)
        return program

    def _options(self, source: Path, is_firmware: bool) -> list[str]:
        options = [*COMMON, "-O2", *_includes(), "-iquote", str(source.parent)]
        options += ["-w" if source in self.replaced else "-Werror"]
        options += [] if self.coverage else SANITIZERS
        if is_firmware:
            options += ["-include", str(KIT / "host/hooks.h")]
            options += COVERAGE if self.coverage else ["-fsanitize=fuzzer-no-link"]
            if source.name in UNTRACED and not self.coverage:
                options += ["-fno-sanitize-coverage=trace-cmp"]
        return options

    def _compile(self, source: Path, is_firmware: bool, headers: bytes) -> Path:
        options = self._options(source, is_firmware)
        text = self.replaced.get(source, source.read_text()).encode()
        product = _product(source.stem, text, headers, " ".join(options).encode())
        if product.exists():
            return product
        if source in self.replaced:
            source = product.with_suffix(".c")
            files.write_if_changed(source, text)
        new = product.with_suffix(f".{os.getpid()}")
        output_of("clang", *options, "-c", source, "-o", new)
        if is_firmware:
            # host/state.c saves and restores these two.
            renames = [f"--rename-section=.{name}=firmware_{name}" for name in ("data", "bss")]
            output_of("objcopy", *renames, new)
        return new.rename(product)


def _includes() -> list[str]:
    folders = [*sorted(paths.ROOT.glob("*/include")), paths.ROOT / "board/hal/include"]
    return [f"-I{folder}" for folder in folders]


def _headers() -> list[Path]:
    folders = [*PARTS, "board/hal", "crypto-reg-only/include", "eval/fuzz"]
    return sorted(path for folder in folders for path in (paths.ROOT / folder).rglob("*.h"))


def _product(stem: str, *inputs: bytes) -> Path:
    (OUT / "objects").mkdir(parents=True, exist_ok=True)
    return OUT / "objects" / f"{stem}-{hashlib.sha256(b'/'.join(inputs)).hexdigest()[:16]}"
