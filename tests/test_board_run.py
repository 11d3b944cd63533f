"""board/run, as a user runs it."""

import hashlib
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image

from rushmore_board import paths
from rushmore_board.common.variant import Variant
from rushmore_board.runner import launch, ram_dump

RUN = [paths.ROOT / "board/run", "--no-build"]


@pytest.fixture(autouse=True)
def built_and_elsewhere(tmp_path, monkeypatch):
    launch.prepare(Variant())
    monkeypatch.chdir(tmp_path)


def run(*words):
    return subprocess.run([*RUN, *words], capture_output=True, timeout=300, check=False)


def test_only_the_commands_bytes_and_status_come_back():
    content = random.Random(1).randbytes(50_000)
    Path("noise").write_bytes(content)
    result = run("--put", "noise", "--", "echo x >/dev/kmsg; cat noise; echo oops >&2; exit 3")
    assert (result.stdout, result.stderr, result.returncode) == (content, b"oops\n", 3)


def test_words_stay_whole_and_options_take_effect():
    script = 'echo "$1"; nproc; cat /proc/cmdline'
    result = run("--cores", "2", "--append", "x.y=1", "--", "sh", "-c", script, "sh", "a  '$b")
    word, cores, command_line = result.stdout.decode().splitlines()
    assert (word, cores, command_line.split()[-1]) == ("a  '$b", "2", "x.y=1")


def test_a_large_folder_goes_in_with_its_modes_and_results_come_out():
    content = random.Random(2).randbytes(40 << 20)
    Path("kit").mkdir()
    Path("kit/large").write_bytes(content)
    Path("kit/link").symlink_to("large")
    Path("kit/tool").write_text("#!/bin/sh\nmd5sum <kit/link >sum\n")
    Path("kit/tool").chmod(0o755)
    assert run("--put", "kit/", "--get", "sum:new/sum", "--", "kit/tool").returncode == 0
    assert Path("new/sum").read_text().split()[0] == hashlib.md5(content).hexdigest()


def test_until_stops_a_command_and_the_state_at_the_stop_is_saved():
    Path("touches").write_text("wait open\ntap 10 10\n")
    result = run(
        *("--until", "touched 4242", "--touch", "touches", "--secure-log", "secure.log"),
        *("--screenshot", "panel.png", "--dump-ram", "ram", "--"),
        "until [ -e /dev/input/event0 ]; do sleep 0.1; done; exec </dev/input/event0; echo open;"
        "head -c 16 >/dev/null; echo touched $((4241 + 1)) | tee kept; sleep 600",
    )
    assert (result.returncode, result.stdout) == (0, b"open\ntouched 4242\n")
    assert Image.open("panel.png").size == (1280, 800)
    assert "OP-TEE version" in Path("secure.log").read_text()
    assert ram_dump.search(Path("ram"), [b"touched 4242"])
    Path("ram").unlink()


def test_until_fails_when_the_text_never_comes():
    result = run("--until", "shown", "--", "true")
    assert result.returncode == 1
    assert b"without printing 'shown'" in result.stderr


def test_a_hang_times_out_with_the_logs():
    result = run("--timeout", "12", "--cores", "1", "--", "sleep 600")
    assert result.returncode == 124
    assert b"timed out after 12 s" in result.stderr
    assert b"Linux version" in result.stderr or b"Run /init" in result.stderr


def test_a_kernel_panic_ends_the_run_with_its_log():
    result = run("--append", "rdinit=/bin/busybox", "--", "true")
    assert result.returncode == 125
    assert b"the kernel panicked" in result.stderr
    assert b"Attempted to kill init" in result.stderr


def test_a_state_folder_is_one_device_with_its_own_card():
    wait = "until card=$(ls /dev/mmcblk? 2>/dev/null); do sleep 0.1; done; rushmore-device identity"
    first = run("--state", "a,1", "--", f"{wait}; echo kept >$card").stdout.split()
    again = run("--state", "a,1", "--", f"{wait}; head -c 4 $card").stdout.split()
    default = run("--", f"{wait}; head -c 4 $card").stdout.split()
    assert again == [*first, b"kept"]
    enrolled = (paths.DEFAULT_DEPLOYMENT / "devices/emulated.pub").read_bytes().strip()
    assert default == [enrolled, bytes(4)]
    assert enrolled != first[0]
    assert Path("a,1/device.secret").stat().st_mode & 0o777 == 0o600


def test_instruction_counting_uses_one_core_and_virtual_time():
    assert run("--icount", "--timeout", "100", "--", "sleep 200; nproc").stdout == b"1\n"


def test_two_runs_at_once_do_not_collide():
    both = [subprocess.Popen([*RUN, "--", "echo", n], stdout=subprocess.PIPE) for n in "12"]
    assert [process.communicate(timeout=300)[0] for process in both] == [b"1\n", b"2\n"]


def processes_naming(text):
    def names_it(process):
        try:
            return text.encode() in (process / "cmdline").read_bytes()
        except OSError:
            return False

    return [process for process in Path("/proc").glob("[0-9]*") if names_it(process)]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_the_runner(tmp_path, monkeypatch, ending):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with subprocess.Popen([*RUN, "--", "echo up; sleep 600"], stdout=subprocess.PIPE) as runner:
        assert runner.stdout.readline() == b"up\n"
        assert processes_naming(str(tmp_path))
        runner.send_signal(ending)
    deadline = time.monotonic() + 30
    while processes_naming(str(tmp_path)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--put absent", "no such file"),
        ("--get only-a-path", "PATH:DEST"),
        ("--cores 5", "1 to 4 cores"),
        ("--timeout -1", "not a number of seconds"),
        ("--mode fast", "invalid choice"),
        ("--defence-off mac", "--profile mutant"),
        ("--deployment absent", "not built for this deployment"),
        ("--touch absent", "No such file"),
    ],
)
def test_a_bad_option_is_explained(options, message):
    result = run(*options.split(), "--", "true")
    assert result.returncode in (2, 125)
    assert message in result.stderr.decode()
    assert b"Traceback" not in result.stderr
