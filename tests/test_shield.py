"""Shielded apps on the booted board. eval/attacks has the kernel that lies to them."""

import re
import signal
import struct
import subprocess
import sys

import pytest
from board_state import counters, eventually, peek
from PIL import Image

from rushmore_attacks.suite import MONITORS_DEFENCES
from rushmore_board import Board, paths

RELEASED = "3fdd476"
PROGRAMS = [paths.GUEST / name for name in ("posix-app", "shielded-app", "shield-victim")]
POSIX_CASES = re.findall(r'{ "(.*)", ', (paths.ROOT / "tests/guest/posix_app.c").read_text())
OUT_OF_MEMORY = "ended: the secure memory for shielded apps ran out"

# As in eval/attacks/victim/victim.h.
PLACES = ("heap", "stack", "globals", "thread-local storage", "NEON", "registers")
SECRETS = {
    struct.pack("<4I", *(0x9E3779B9 * (1000 + 4 * n + i) % 2**32 for i in range(4))): place
    for n, place in enumerate(PLACES)
}
MOMENTS = ("hold_in_call", "hold_in_handler", "hold_on_every_core", "hold_after_fork")


def rushmore(*arguments) -> None:
    command = [paths.RUSHMORE, "-d", paths.DEFAULT_DEPLOYMENT, *arguments]
    subprocess.run(command, check=True, capture_output=True)


@pytest.fixture(scope="module")
def board(boot_for_module) -> Board:
    booted = boot_for_module(put=PROGRAMS)
    booted.put(paths.GUEST / "unsigned/posix-app", into="/data/unsigned")
    booted.run("./posix-app; ./shielded-app", check=True)
    return booted


@pytest.fixture(autouse=True)
def no_page_is_lost(request):
    """The copies of apps that have run before stay, so the board has run each once."""
    if "board" not in request.fixturenames:
        yield
        return
    board = request.getfixturevalue("board")
    before = counters(board)
    yield

    def is_as_before() -> bool:
        now = counters(board)
        return all(now[name] == before[name] for name in ("shield_pages", "shielded", "sessions"))

    eventually(is_as_before)


@pytest.mark.parametrize("case", POSIX_CASES)
def test_a_shielded_program_gets_what_linux_gives_any_other(board, case):
    board.run(f"unsigned/posix-app {case}", check=True)
    board.run(f"./posix-app {case}", check=True)


def found_in_ram(board: Board) -> set[str]:
    return {SECRETS[secret] for secret in board.search_ram(*SECRETS)}


def found_at(board: Board, moment: str) -> set[str]:
    with board.start(f"exec ./shield-victim {moment}") as victim:
        victim.wait_for("ready")
        # Linux saves a thread's NEON registers, if it has them, when it stops that thread.
        board.run(f"sleep 0.3; kill -STOP {victim.pid}; sleep 0.1", check=True)
        return found_in_ram(board)


def in_shield_ram(board: Board) -> set[str]:
    memory = peek(board, "SHIELD_RAM")
    return {place for secret, place in SECRETS.items() if secret in memory}


@pytest.mark.parametrize(
    "options",
    [{}, {"profile": "mutant", "defence_off": MONITORS_DEFENCES.split(",")}],
    ids=["product", "without the integrity monitor"],
)
def test_no_secret_of_a_shielded_app_is_in_the_normal_worlds_ram(boot, options):
    board = boot(put=PROGRAMS, **options)
    for moment in MOMENTS:
        assert found_at(board, moment) == set(), moment
    board.run("./shield-victim hold_and_exit")
    assert found_in_ram(board) == set()
    eventually(lambda: not counters(board)["shielded"])
    assert in_shield_ram(board) == set()


@pytest.mark.parametrize("moment", MOMENTS)
def test_the_search_finds_an_unshielded_apps_secrets(boot, moment):
    board = boot(put=PROGRAMS, profile="mutant", defence_off=["shield"])
    assert found_at(board, moment) == set(PLACES)


@pytest.mark.parametrize("defence_off", [[], ["shield_ram"]], ids=["product", "control"])
def test_no_secret_is_found_after_a_warm_reset(boot, defence_off):
    board = boot(put=PROGRAMS, profile="mutant" if defence_off else "dev", defence_off=defence_off)
    board.start("./shield-victim hold_in_call").wait_for("ready")
    board.run("sleep 0.3")
    board.emulator.qmp.call("set-action", reboot="reset")
    board.emulator.qmp.call("system_reset")
    eventually(lambda: board.secure_log().count("Primary CPU switching to normal world") == 2)
    assert in_shield_ram(board) == set(PLACES), "the reset must leave the RAM as it was"
    assert found_in_ram(board) == (set(PLACES) if defence_off else set())


def test_an_app_can_read_only_its_own_pages(board):
    readable = [int(line, 16) for line in board.run("./shielded-app sweep").check().text.split()]
    # As in abi/shield.h: its private pages; then its shadow's, and the runtime's.
    own = range(0x4E00_0000), range(0x5000_0000, 0x7F40_0000)
    assert 0x7F00_0000 in readable
    assert [hex(at) for at in readable if not any(at in part for part in own)] == []


def test_an_app_can_make_no_new_code(board):
    job = board.run("./shielded-app new-code")
    assert (job.text, job.status) == ("jumping\n", 128 + signal.SIGSEGV)


def holding(board: Board, case: str):
    return board.start(f"exec ./shielded-app {case}").wait_for("holding")


def release(*jobs) -> None:
    for job in jobs:
        job.kill(signal.SIGUSR1).check()


def test_sixteen_apps_run_at_once_and_one_has_128_mib(board):
    jobs = [holding(board, "hold-128"), *(holding(board, "unlisted") for _ in range(15))]
    assert counters(board)["shielded"] == 16
    assert counters(board)["shield_pages"] > 128 * 256
    release(*jobs)


@pytest.mark.parametrize("neighbour", ["hold-4", "hold-128"])
def test_running_out_of_memory_ends_only_that_app(board, neighbour):
    other = holding(board, neighbour)
    job = board.run("./shielded-app grow")
    assert job.status == 128 + signal.SIGKILL
    assert f"shielded-app: {OUT_OF_MEMORY}" in job.output
    release(other)


def test_forked_copies_cannot_take_a_small_apps_memory(board):
    with board.start("./shielded-app grow-in-children") as family:
        release(holding(board, "hold-4"))
        family.wait_for(OUT_OF_MEMORY)


def launch(board: Board, times: int) -> None:
    before = counters(board)
    line = f"for i in $(seq {times // 4}); do ./shielded-app nothing || exit; done"
    for job in [board.start(line) for _ in range(4)]:
        job.wait(3000).check()
    assert (counters(board) - before)["launches"] == times


def test_launches_lose_no_page(board):
    launch(board, 100)


@pytest.mark.long
def test_ten_thousand_launches_lose_no_page(board):
    launch(board, 10_000)


def test_the_environment_is_the_manifests(board):
    given = "WARD=9 BED=12 PATH=/bin LC_ALL=C LD_PRELOAD=x.so OTHER=1"
    lines = board.run(f"env -i {given} ./shielded-app environment", check=True).text.split()
    assert lines == ["WARD=7", "BED=12", "PATH=/bin", "LC_ALL=C"]


def test_status_says_shielded_and_names_an_unlisted_call(board):
    job = holding(board, "unlisted")
    assert board.run(f"rushmore-status {job.pid}", check=True).text.splitlines() == [
        *("attested", "shielded", "refused as unlisted: system call 115 (swapoff)")
    ]
    release(job)


@pytest.mark.parametrize(
    ("case", "number", "first_line", "functions"),
    [
        ("crash", signal.SIGSEGV, "SIGSEGV at 0x00000124", ["read_chart", "crash"]),
        ("abort", signal.SIGABRT, "SIGABRT at", ["abort", "give_up"]),
    ],
)
def test_a_crash_gives_its_signal_address_and_backtrace(board, case, number, first_line, functions):
    job = board.run(f"./shielded-app {case}")
    assert job.status == 128 + number
    assert first_line in job.output
    addresses = job.output.partition("backtrace:")[2].splitlines()[0].split()
    command = [f"{paths.CROSS_COMPILE}addr2line", "-f", "-e", paths.GUEST / "shielded-app"]
    names = subprocess.check_output([*command, *addresses], text=True).split("\n")[::2]
    assert [name for name in names if name in functions] == functions


@pytest.mark.long
def test_an_app_built_and_signed_by_the_release_runs_shielded(boot, tmp_path):
    """It needs that commit in the checkout's history."""
    subprocess.run(["git", "-C", paths.ROOT, "archive", "-o", tmp_path / "t", RELEASED], check=True)
    subprocess.run(["tar", "-xf", "t"], cwd=tmp_path, check=True)
    patterns = "apps/rushmore-show/[lmo]*.c", "client-lib/src/*.c", "crypto-reg-only/gate/*.S"
    sources = [path for pattern in patterns for path in tmp_path.glob(pattern)]
    headers = [f"-I{folder}" for folder in tmp_path.rglob("include")]
    compiler = f"{paths.CROSS_COMPILE}gcc", "-static", "-O2", "-mfpu=neon", "-D_GNU_SOURCE"
    subprocess.run([*compiler, *headers, *sources, "-o", tmp_path / "viewer"], check=True)
    signer = "import sys; sys.path[:0] = 'server', 'crypto-reg-only'; import rushmore.__main__"
    options = "-d", paths.DEFAULT_DEPLOYMENT, "sign-app", "viewer"
    said = subprocess.check_output([sys.executable, "-c", signer, *options], cwd=tmp_path)
    assert b"shielded" not in said, "today's signer has run"

    Image.new("RGB", (64, 64), "white").save(tmp_path / "white.png")
    rushmore("seal", tmp_path / "white.png", "--app", "viewer", "-o", tmp_path / "white.rsm")
    board = boot(put=[tmp_path / "viewer", tmp_path / "white.rsm"])
    viewer = board.start("exec ./viewer white.rsm").wait_for("shown")
    assert board.screenshot().getpixel((640, 400)) == (255, 255, 255)
    assert board.run(f"rushmore-status {viewer.pid}").text == "attested\nshielded\n"
