"""rushmore-selftest passes on the emulator, and each line fails there when its cause is planted."""

import re
import time
from contextlib import closing

import pytest
from gate_debugger import Debugger

from rushmore_board import paths
from rushmore_board.common import headers

NEEDS_A_PERSON = ["picture", "identity", "hab", "jtag"]
USB = ["usb-tablet,bus=usb-bus.1"]
DENIED_TO_ALL = [(0x021D01F0, headers.DISPLAY_RAM_BASE), (0x021D01F8, 0x1D)]


def mutant(*defences: str) -> dict:
    return {"profile": "mutant", "defence_off": defences}


# How to boot the board, and what then to write to it from behind every firewall.
CAUSES = {
    "memory": ({}, [(headers.LINUX_FB_BASE + headers.LINUX_FB_SIZE - 4, 0)]),
    "cores": ({"append": "maxcpus=3"}, []),
    "errata": ({"machine": ["stuck-diagnostic=on"]}, []),
    "timer": ({}, [(headers.IMX6_ANATOP, 0x80002000 | 67)]),
    "tlb": (mutant("normal_tlb"), []),
    "caches": (mutant("fresh_code"), []),
    "l2": (mutant("outer_cache"), []),
    "encodings": ({"machine": ["dacr-alias=on"]}, []),
    "debug": (mutant("debug"), []),
    "locks": (mutant("lockdown"), []),
    "secure-ram": (mutant("secure_ram"), []),
    "shield-ram": (mutant("shield_ram"), []),
    "aliases": (mutant("alias"), []),
    "pools": (mutant("read_only"), []),
    "devices": (mutant("csu"), []),
    "dma-mode": (mutant("csu"), []),
    "bus-errors": (mutant("csu"), []),
    "flash": ({}, [(headers.IMX6_IOMUXC + 0x98, 5)]),
    "pixel-clock": ({}, [(headers.IMX6_CCM + 0x34, 0)]),
    "flips": ({}, [(0x026000C4, 0)]),
    "planes": (mutant("lockdown"), DENIED_TO_ALL),
    "backlight": ({}, [(0x0208C000, 0)]),
    "ethernet": ({"append": "initcall_blacklist=fec_driver_init"}, []),
    "ethernet-dma": (mutant("masters"), []),
    "usb": ({"append": "usbcore.nousb"}, []),
    "usb-dma": (mutant("masters"), []),
}


def verdicts(text: str) -> dict[str, str]:
    return {name: verdict for verdict, name, *_ in map(str.split, text.splitlines())}


def test_it_passes_and_leaves_the_board_working(boot):
    board = boot(devices=USB)
    job = board.run("rushmore-selftest", 600)
    expected = dict.fromkeys(CAUSES, "ok") | dict.fromkeys(NEEDS_A_PERSON, "ask")
    assert (verdicts(job.text), job.status) == (expected, 0), job.output
    assert board.run("rushmore-device identity").text.strip() in job.text
    board.run("rushmore-selftest usb && ping -c 1 -w 20 10.0.2.2", check=True)


def test_the_manual_lists_the_same_checks():
    page = (paths.ROOT / "docs/silicon.md").read_text()
    rows = re.findall(r"^\| `([a-z0-9-]+)` \|", page, re.MULTILINE)
    assert rows == [*CAUSES, *NEEDS_A_PERSON]


def test_a_wrong_name_is_refused_before_any_check(board):
    job = board.run("rushmore-selftest cores corse")
    assert (job.status, job.text) == (2, "") and "no check is named corse" in job.output


@pytest.mark.long
@pytest.mark.parametrize("name", CAUSES)
def test_a_check_fails_when_its_cause_is_planted(boot, name):
    options, writes = CAUSES[name]
    board = boot(gdb=0, devices=USB, **options)

    def plant():
        with closing(Debugger(board.gdb_port)) as debugger:
            for address, word in writes:
                debugger.write_physical(address, word)

    plant()
    job = board.start(f"rushmore-selftest {name}")
    while name == "memory" and not job.ended:
        plant()
        time.sleep(0.05)
    job.wait()
    assert (verdicts(job.text), job.status) == ({name: "FAIL"}, 1), job.output
    assert job.text.rstrip().endswith(".") and "signal" not in job.text
    assert "cannot try" not in job.text or name == "ethernet"
