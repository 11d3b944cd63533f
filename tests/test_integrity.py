"""Ordinary Linux under the integrity monitor, and kernels that it must refuse."""

import hashlib
import random
import re
import subprocess

import pytest
from board_state import counters, eventually

from rushmore_board import Board, paths, unpacked
from rushmore_board.common import headers
from rushmore_board.common.errors import BoardError
from rushmore_board.runner import machine

# The agent and the shell that run a command have pages of their own, which come and go.
IDLE_TABLES = 60
IDLE_COPIES = 150

LOOK_ALIKES = [
    "constant-beside-code",
    "the-write-itself-is-undefined",
    "next-page-changes",
    "code-writes-its-own-page",
    "code-writes-other-code",
    "protection-and-unmapping",
    "fork-copies-on-write",
    "registers-survive-signals-and-threads",
    "threads-map-and-unmap",
    "more-processes-than-spaces",
    "a-debugger-changes-it",
]


@pytest.fixture(scope="module")
def board(boot_for_module) -> Board:
    programs = "ordinary-app", "look-alike-app", "attested-app"
    return boot_for_module(put=[paths.GUEST / name for name in programs])


@pytest.mark.parametrize(
    "case",
    [
        "jit-with-mprotect",
        "jit-in-one-page",
        "jit-with-two-views",
        "file-changes-under-its-copy",
        "copy-on-write-and-protection",
        "threads-map-and-unmap",
        "more-processes-than-spaces",
        "more-tables-than-the-pool",
        "more-code-than-the-pool",
    ],
)
def test_an_ordinary_program_works(board, case):
    board.run(f"./ordinary-app {case}", check=True)
    after = counters(board)
    assert after["tables"] < IDLE_TABLES
    assert after["copies_mapped"] < IDLE_COPIES


@pytest.mark.parametrize("case", LOOK_ALIKES)
def test_code_that_fails_the_scan_runs(board, case):
    before = counters(board)
    board.run(f"./look-alike-app {case}", check=True)
    after = counters(board)
    assert after["calls_refused"] == before["calls_refused"]
    assert after["tables"] < IDLE_TABLES


def test_that_code_behaves_so_on_the_stock_kernel(boot):
    stock = boot(mode="unauthenticated", put=[paths.GUEST / "look-alike-app"])
    for case in LOOK_ALIKES:
        stock.run(f"./look-alike-app {case}", check=True)


def test_such_a_page_is_not_scanned_at_every_visit(board):
    board.run("./look-alike-app constant-beside-code", check=True)
    before = counters(board)
    board.run("./look-alike-app constant-beside-code", check=True)
    assert (counters(board) - before)["copies_made"] < 10


def test_an_app_that_such_code_starts_is_attested(board):
    board.run("PROGRAM=./attested-app ARGUMENT=signals ./look-alike-app exec", check=True)


@pytest.mark.parametrize("cycles", [200, pytest.param(10_000, marks=pytest.mark.long)])
def test_the_pools_drain_after_fork_and_exec(board, cycles):
    board.run("./ordinary-app fork-and-exec", check=True)
    before = counters(board)
    board.run(f"CYCLES={cycles} ./ordinary-app fork-and-exec", timeout=1500, check=True)
    after = counters(board)
    # Address randomisation can put a stack astride two tables.
    assert after["tables"] <= before["tables"] + 4
    assert after["copies_mapped"] <= before["copies_mapped"] + 4
    assert after["copies_made"] - before["copies_made"] < 20, "the copies were shared"


def test_dynamically_linked_programs_run(board):
    board.put(unpacked("busybox") / "bin/busybox", into="/data/dynamic")
    script = (
        "seq 1000 | sort -rn | awk '{ sum += $1 } END { print sum }'; grep -c libc /proc/$$/maps"
    )
    board.write_file("script", script.encode())
    total, mappings = board.run("dynamic/busybox sh script", check=True).text.split()
    assert total == "500500"
    assert int(mappings) > 0


def test_files_cross_the_network_and_the_card_and_survive_reclaim(board):
    content = random.Random(1).randbytes(3 << 20)
    board.run("mke2fs /dev/mmcblk1 && mkdir /card && mount /dev/mmcblk1 /card", check=True)
    board.write_file("/card/file", content)
    board.put(paths.GUEST / "ordinary-app", into="/card")
    for _ in range(2):
        board.run("sync && echo 3 >/proc/sys/vm/drop_caches", check=True)
        digest = board.run("sha256sum /card/file", check=True).text.split()[0]
        assert digest == hashlib.sha256(content).hexdigest()
        board.run("/card/ordinary-app jit-in-one-page", check=True)
    assert board.read_file("/card/file") == content


def test_usb_input_arrives(board):
    eventually(lambda: board.run("test -e /dev/input/event0").status == 0)
    with board.start("exec 3</dev/input/event0; echo open; head -c 16 <&3 | wc -c") as reader:
        reader.wait_for("open")
        board.pointer.tap(100, 100)
        assert reader.wait().text.split() == ["open", "16"]


def test_refusals_are_counted_and_logged_at_a_bounded_rate(boot):
    board = boot()
    board.run("for i in $(seq 100); do devmem 0x4e000000; done 2>/dev/null")
    assert counters(board)["calls_refused"] >= 100
    assert 16 <= board.secure_log().count("refused a mapping") <= 20


def test_the_firmware_offers_linux_one_service_and_loads_none(board):
    symbols = subprocess.check_output(
        [f"{paths.CROSS_COMPILE}nm", board.build.firmware / "tee.elf"], text=True
    )
    assert symbols.count("__scattered_array_0pseudo_tas") == 1
    assert "ldelf_data" not in symbols


@pytest.mark.parametrize(
    "flaw", ["arm-write", "thumb-write", "vector", "writable-text", "executable-data", "secure-ram"]
)
def test_a_kernel_that_breaks_a_rule_is_refused(boot, flaw):
    with pytest.raises(BoardError, match="refused the handover") as refusal:
        boot(append=f"attack.flaw={flaw}")
    planted = re.search(r"planted \S+ at (0x\w+)", str(refusal.value))
    assert planted
    assert re.search(f"refused the handover: .* at {planted[1]}", str(refusal.value))


TZASCS = 0x021D0000, 0x021D4000
OPEN_REGION_0 = [(tzasc + 0x108, 0xF0000000) for tzasc in TZASCS]
LOCK_TZASCS = [
    *((tzasc + 0x08, 0x8000000F) for tzasc in TZASCS),
    *((tzasc + 0x0C, 7) for tzasc in TZASCS),
    (0x020E000C, 0x1800),
]
GPR9, CSU_SA, PLL1 = 0x020E0024, 0x021C0218, 0x020C8000


@pytest.mark.parametrize(
    ("writes", "complaint"),
    [
        ([(GPR9, 1), *OPEN_REGION_0], "left the TZASC bypassed"),
        ([(GPR9, 3), *OPEN_REGION_0, *LOCK_TZASCS], "leaves the aliases of DRAM open"),
        ([(GPR9, 3), *OPEN_REGION_0, (CSU_SA, 2 << 16)], "left the CSU locked"),
        ([(GPR9, 3), *OPEN_REGION_0, (PLL1, 0x2000 | 100)], "the cores must run from PLL1"),
    ],
    ids=["bypassed", "alias-open", "secure-ethernet", "1200-mhz"],
)
def test_the_firmware_refuses_a_careless_boot_loader(
    boot, monkeypatch, tmp_path, writes, complaint
):
    lines = [f"ldr r0, ={at:#x}; ldr r1, ={value:#x}; str r1, [r0]" for at, value in writes]
    lines += [f"ldr r2, ={headers.DEVICE_TREE_ADDRESS:#x}"]
    lines += [f"ldr pc, ={headers.OPTEE_RAM_BASE:#x}", ""]
    loader = tmp_path / "boot"
    assemble = [f"{paths.CROSS_COMPILE}as", "-o", loader]
    subprocess.run(assemble, input="\n".join(lines), text=True, check=True)
    subprocess.run([f"{paths.CROSS_COMPILE}objcopy", "-Obinary", loader], check=True)
    monkeypatch.setattr(machine, "BOOT_LOADER", loader)
    with pytest.raises(BoardError, match=complaint):
        boot()
