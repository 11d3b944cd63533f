"""The monitor's own source on the host, under the sanitizers, against random calls."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from nacl.signing import SigningKey

ROOT = Path(__file__).parents[2]
PARTS = "monitor", "integrity-monitor", "secret-channel"
ON_THE_BOARD_ONLY = "pta.c", "request.c"
KEYS = {"DEVICE_SECRET": "01" * 32, "DEPLOYMENT_KEY": bytes(SigningKey(bytes(32)).verify_key).hex()}
STEPS = "40000"


class Firmware:
    """A copy of the source, so that a test can spoil it and rebuild only that file."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for part in (*PARTS, "board/hal"):
            shutil.copytree(ROOT / part, folder / part)
        found = [source for part in PARTS for source in (folder / part).glob("*.c")]
        self.sources = [source for source in found if source.name not in ON_THE_BOARD_ONLY]
        self.sources += [folder / "monitor/tests/hostile_kernel.c"]
        self.sources += [folder / f"board/hal/host/{name}.c" for name in ("machine", "crypto")]
        self.objects = {source: self.compile(source, "good") for source in self.sources}

    def cc(self, *arguments) -> None:
        options = ["-g", "-O1", "-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers"]
        options += ["-DRM_HOST", "-DCFG_RM_GUARD", "-fsanitize=address,undefined"]
        options += [f"-I{path}" for path in (*ROOT.glob("*/include"), ROOT / "board/hal/include")]
        subprocess.run(["cc", *options, "-fno-sanitize-recover=all", *arguments], check=True)

    def compile(self, source: Path, kind: str) -> Path:
        self.cc("-c", "-w" if kind == "bad" else "-g", source, "-o", f"{source}.{kind}.o")
        return Path(f"{source}.{kind}.o")

    def run(self, seed: int, replaced=None) -> subprocess.CompletedProcess:
        program = self.folder / "program"
        self.cc(*(self.objects | (replaced or {})).values(), "-lsodium", "-o", program)
        command = [program, str(seed), STEPS]
        return subprocess.run(command, env=os.environ | KEYS, capture_output=True, text=True)


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    return Firmware(tmp_path_factory.mktemp("monitor"))


@pytest.mark.parametrize("seed", range(3))
def test_the_rules_hold_after_every_call(firmware, seed):
    done = firmware.run(seed)
    assert done.returncode == 0, done.stderr
    assert min(map(int, done.stdout.split())) > 20, "it reached every kind of state"


@pytest.mark.parametrize(
    ("name", "line", "spoilt"),
    [
        ("integrity-monitor/tables.c", "\t\tflush_page(space, address);", ";"),
        ("integrity-monitor/tables.c", "publish_group(group_address(table, group), chosen);", ""),
        ("integrity-monitor/code_pool.c", "\tim_code_sync_icache();", ""),
        (
            "integrity-monitor/space.c",
            "\tim_tables_drop(space, 0, RM_USER_END - 1);\n\tim_c",
            "im_c",
        ),
        ("monitor/gate.c", "im_close_key_domain();", ""),
        ("monitor/trap.c", "\trewrite_banked(vector, &core->regs);", ""),
        ("secret-channel/session.c", "hal_pool_publish(page, CH_KEYS * RM_GATE_KEY_SIZE);", ""),
        ("secret-channel/app.c", "*app = find(", "hal_write_icialluis(0); *app = find("),
    ],
    ids=["tlb", "d-cache", "i-cache", "lock", "dacr", "flags", "wipe", "cp15-in-a-yielding-call"],
)
def test_a_planted_fault_is_found(firmware, name, line, spoilt):
    source = firmware.folder / name
    text = (ROOT / name).read_text()
    assert line in text
    source.write_text("#include <hal/cpu.h>\n" + text.replace(line, spoilt))
    done = firmware.run(0, {source: firmware.compile(source, "bad")})
    assert "Assertion" in done.stderr
