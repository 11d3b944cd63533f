"""The Python interface to a booted board."""

import random
import signal
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rushmore_board import BoardError, BoardTimeoutError
from rushmore_board.common import headers, memory_map

EV_KEY, EV_ABS = 1, 3


def test_a_command_runs_as_root_in_data_on_four_cores(board):
    assert board.run("id -u; pwd; nproc").text.split() == ["0", "/data", "4"]


def test_streams_and_status_are_kept_apart(board):
    job = board.run("echo out; echo err >&2; echo noise >/dev/kmsg; exit 7")
    assert (job.stdout, job.stderr, job.status) == (b"out\n", b"err\n", 7)
    assert "noise" in board.kernel_log()


def test_a_long_command_arrives_whole(board):
    text = random.Random(1).randbytes(20_000).hex()
    assert board.run(f"echo {text}").text == text + "\n"


def test_jobs_run_side_by_side_and_take_signals(board):
    with board.start("trap 'echo caught' USR1; echo ready; while :; do sleep 0.1; done") as job:
        job.wait_for("ready")
        board.run(f"kill -USR1 {job.pid}", check=True)
        job.wait_for("caught")
    assert job.status == 128 + signal.SIGKILL


def test_a_command_ends_although_its_child_holds_its_output(board):
    assert board.run("sleep 600 & echo left", timeout=30).text == "left\n"


def test_many_commands_from_many_threads(board):
    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(lambda n: board.run(f"echo {n}").text, range(150)))
    assert texts == [f"{n}\n" for n in range(150)]


def test_a_timeout_kills_the_command_and_spares_the_board(board):
    with pytest.raises(BoardTimeoutError, match="kernel console"):
        board.run("sleep 601", timeout=0.5)
    board.run("while ps | grep -q 'sleep 60[1]'; do sleep 0.1; done", timeout=30, check=True)


def test_waiting_for_text_fails_as_soon_as_the_job_ends(board):
    with pytest.raises(BoardError, match="ended without printing 'shown'"):
        board.start("echo refused").wait_for("shown")


def test_files_go_in_and_come_out(board, tmp_path):
    content = random.Random(2).randbytes(3 << 20)
    (tmp_path / "a folder/inner").mkdir(parents=True)
    (tmp_path / "a folder/inner/it's").write_bytes(content)
    (tmp_path / "a folder/inner/it's").chmod(0o751)
    board.put(tmp_path / "a folder")
    board.get("a folder", tmp_path / "back")
    assert (tmp_path / "back/inner/it's").read_bytes() == content
    assert (tmp_path / "back/inner/it's").stat().st_mode & 0o777 == 0o751


def test_a_copy_that_fails_says_why(board):
    with pytest.raises(BoardError, match="No such file"):
        board.read_file("absent")
    with pytest.raises(BoardError, match="nonexistent directory"):
        board.write_file("/absent/file", bytes(1 << 20))


def test_ram_holds_what_linux_holds(board):
    held, absent = (random.Random(seed).randbytes(32) for seed in (3, 4))
    board.write_file("held", held)
    found = board.search_ram(held, absent)
    assert list(found) == [held]
    assert found[held] in memory_map.DRAM


def test_a_screenshot_shows_what_linux_draws(board):
    board.write_file("/dev/fb0", bytes([0x30, 0x20, 0x10, 0]) * 1280)
    panel = board.screenshot()
    assert (panel.size, panel.getpixel((1279, 0))) == ((1280, 800), (0x10, 0x20, 0x30))


def test_a_denied_read_is_counted(boot):
    board = boot(mode="unauthenticated")
    before = board.denials()
    board.run(f"devmem {headers.OPTEE_RAM_BASE:#x}")
    assert board.denials() - before == {"tzasc-cpu-reads": 1}


def test_a_tap_reaches_linux_at_its_pixel(board):
    with board.start("exec </dev/input/event0; echo open >&2; cat; ") as reader:
        reader.wait_for("open")
        board.pointer.tap(1279, 123)
        release = struct.pack("<HHi", EV_KEY, 0x14A, 0)
        board.emulator.wait(lambda: release in reader.stdout, 30, "the release")
    events = list(struct.iter_unpack("<8xHHi", reader.stdout[: len(reader.stdout) // 16 * 16]))
    axes = {code: value for kind, code, value in events if kind == EV_ABS}
    assert (axes[0], axes[1]) == (1279, 123)
    assert [value for kind, _, value in events if kind == EV_KEY] == [1, 0]


def test_the_network_has_no_route_beyond_the_host(board):
    assert [line.split()[0] for line in board.run("ip route").text.splitlines()] == ["10.0.2.0/24"]


def test_the_emulator_listens_nowhere_but_for_gdb_on_loopback(boot):
    board = boot(gdb=0)
    held = {
        link.readlink().name for link in Path(f"/proc/{board.emulator.process.pid}/fd").iterdir()
    }
    sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    assert [s[1] for s in sockets if f"socket:[{s[9]}]" in held] == [
        f"0100007F:{board.gdb_port:04X}"
    ]
    with socket.create_connection(("127.0.0.1", board.gdb_port), 30) as gdb:
        gdb.sendall(b"$?#3f")
        assert b"$T" in gdb.makefile("rb").read(4)


def test_a_power_off_ends_a_wait_at_once(boot):
    with pytest.raises(BoardError, match="shut down"):
        boot().run("poweroff -f")
