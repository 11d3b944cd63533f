"""Linux's lm75 in the sandbox, on QEMU's own TMP105."""

import signal
import struct

import pytest
from board_state import counters

from rushmore import abi
from rushmore_attacks import on_touch
from rushmore_board import paths
from rushmore_board.common.steps import output_of
from rushmore_board.upstream import cache, linux, tree

HWMON_TEMP, TEMP_MAX, TEMP_CRIT = 1, 7, 9


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drivers")
    on_touch.make_files(folder)
    return folder


@pytest.fixture(scope="module")
def board(boot_for_module, folder):
    return boot_for_module(put=list(folder.iterdir()))


def set_temperature(board, thousandths):
    where = {"path": "/machine/peripheral/thermometer", "property": "temperature"}
    board.emulator.qmp.call("qom-set", **where, value=thousandths)


def call(board, *steps):
    return board.run(" ".join(["./caller +driver-lm75", *steps]), check=True).text.splitlines()


def test_it_reads_what_the_same_driver_reads_in_the_stock_kernel(board, boot):
    stock = boot(mode="unauthenticated")
    for thousandths in (36_625, -12_500, 0, 124_875):
        set_temperature(board, thousandths)
        set_temperature(stock, thousandths)
        theirs = int(stock.run("cat /sys/class/hwmon/hwmon0/temp1_input", check=True).text)
        assert abs(theirs - thousandths) < 63
        assert call(board, "temperature", "temperature,out=4") == [
            f"OK {theirs % 2**32}",
            f"OK 0 {struct.pack('<i', theirs).hex()}",
        ]
    limit = stock.run("cat /sys/class/hwmon/hwmon0/temp1_max", check=True).text.strip()
    assert call(board, f"read,w=0,w=0,w={HWMON_TEMP},w={TEMP_MAX}") == [f"OK {limit}"]
    stock.put(paths.GUEST / "driver-lm75.rmm")
    assert "E_DEVICE_TAKEN" in stock.run("rushmore-device load driver-lm75.rmm").output


def test_it_refuses_what_the_sensor_lacks(board):
    wrong = ("temperature,w=1", "temperature,w=0,w=1", f"read,w=0,w=0,w={HWMON_TEMP},w={TEMP_CRIT}")
    assert call(board, *wrong, "read,w=0,w=0,w=1,w=99") == ["E_DRIVER 0"] * 4
    assert call(board, "temperature,out=3") == ["E_BAD_ARGUMENT 0"]


def test_apps_share_one_instance_which_none_can_end(board):
    call(board, "temperature")
    before = counters(board)["instances"]
    with board.start("./caller +driver-lm75 temperature wait temperature") as first:
        first.wait_for("waiting")
        call(board, "temperature", "-")
        assert counters(board)["instances"] == before
        first.signal(signal.SIGUSR1)
        assert first.wait().text.count("OK") == 2


def test_a_device_has_one_driver_which_faults_alone_and_starts_again(board, folder):
    for name, bus in (("rival", "bus2"), ("thief", "touch")):
        words = ("sign-module", paths.GUEST / "rogue-module", "--name", name, "--drives", bus)
        output_of(paths.RUSHMORE, "-d", paths.DEFAULT_DEPLOYMENT, *words, "-o", folder / name)
        board.put(folder / name)
        assert "E_DEVICE_TAKEN" in board.run(f"rushmore-device load {name}").output
    board.run("rushmore-device load rogue.rmm", check=True)
    beyond = abi.SHIELD_SHARED_START + 0x1000
    said = board.run(f"./caller +rogue keep,in=x peek,w={beyond} tell,out=1").text.splitlines()
    assert said == ["OK 0", "E_MODULE_FAULT 0", "OK 0 00"]
    assert call(board, "temperature")[0].startswith("OK")


def test_no_line_of_a_driver_is_changed():
    patches = b"".join(cache.patches_in("board/linux/patches").values())
    patched = [name.decode() for name in tree.PATCHED_PATH.findall(patches)]
    assert patched
    kept = tuple(f"drivers/{folder}/" for folder in linux.DriverKit.DRIVERS)
    assert not [name for name in patched if name.startswith(kept)]
