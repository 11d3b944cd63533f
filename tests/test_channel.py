"""Attestation and the channel, on the booted board."""

import signal
import struct
import subprocess
from pathlib import Path

import pytest
from board_state import counters, eventually, peek
from elftools.elf.elffile import ELFFile
from PIL import Image

from rushmore_board import Board, paths

PICTURE = "picture.rsm"
EITHER_WAY = pytest.mark.parametrize("twin", ["", "-unshielded"], ids=["shielded", "unshielded"])


def rushmore(board: Board, *arguments, deployment=None) -> None:
    folder = deployment or board.build.deployment.folder
    subprocess.run([paths.RUSHMORE, "-d", folder, *arguments], check=True, capture_output=True)


def seal(board: Board, folder: Path, name=PICTURE, *options) -> None:
    Image.radial_gradient("L").resize((100, 100)).save(folder / "picture.png")
    rushmore(board, "seal", folder / "picture.png", "-o", folder / name, *options)
    board.put(folder / name)


def sign_viewer(board: Board, folder: Path, name, *options, deployment=None) -> bytes:
    unsigned = paths.GUEST / "unsigned/rushmore-show"
    rushmore(board, "sign-app", unsigned, "-o", folder / name, *options, deployment=deployment)
    board.put(folder / name)
    return (folder / name).read_bytes()


@pytest.fixture(scope="module")
def board(boot_for_module, tmp_path_factory) -> Board:
    booted = boot_for_module()
    seal(booted, tmp_path_factory.mktemp("channel"))
    booted.put(*paths.GUEST.glob("attested-*"), paths.GUEST / "channel-probe-unshielded")
    return booted


@pytest.fixture
def blank(board):
    eventually(lambda: counters(board)["sessions"] == 0)
    eventually(lambda: not board.screenshot().getbbox())
    return board.screenshot()


def assert_refused(board, blank, program: str, error: str) -> None:
    job = board.run(f"{program} {PICTURE}", timeout=60)
    assert job.status == 1
    assert error in job.output
    assert "shown" not in job.text
    assert board.screenshot() == blank


def test_a_genuine_request_changes_the_panel(board, blank):
    with board.start(f"channel-probe genuine {PICTURE} --hold") as probe:
        probe.wait_for("OK")
        assert board.screenshot() != blank


@pytest.mark.parametrize(("how", "error"), [("forged-mac", "E_BAD_MAC"), ("replay", "E_REPLAY")])
def test_a_spoilt_request_is_refused_and_has_no_effect(board, blank, how, error):
    before = counters(board)
    with board.start(f"channel-probe {how} {PICTURE} --hold") as probe:
        probe.wait_for("\n")
        assert probe.text.startswith(error)
        assert board.screenshot() == blank
    assert (counters(board) - before)["requests_refused"] == 1


def test_an_unsigned_app_is_refused(board, blank):
    board.write_file("unsigned", (paths.GUEST / "unsigned/rushmore-show").read_bytes(), 0o755)
    assert_refused(board, blank, "./unsigned", "E_UNSIGNED")


def test_another_deployments_app_is_refused(board, blank, tmp_path):
    rushmore(board, "init", deployment=tmp_path / "other")
    sign_viewer(board, tmp_path, "foreign", deployment=tmp_path / "other")
    assert_refused(board, blank, "./foreign", "E_BAD_SIGNATURE")


def harmless_bytes(path: Path) -> dict[str, tuple[int, int]]:
    """For each segment, the offset and address of a byte that the program never uses."""
    with path.open("rb") as file:
        elf = ELFFile(file)
        code, data = elf.iter_segments("PT_LOAD")
        note = elf.get_section_by_name(".note.gnu.build-id")
        # The first word of .data is the C runtime's data_start, which only marks a place.
        start = elf.get_section_by_name(".data")
        assert code.section_in_segment(note)
        assert data.section_in_segment(start)
        return {
            "E_CODE_CHANGED": (note["sh_offset"] + 20, note["sh_addr"]),
            "E_DATA_CHANGED": (start["sh_offset"], start["sh_addr"]),
        }


@pytest.mark.parametrize("launched_before", [False, True])
@pytest.mark.parametrize("error", ["E_CODE_CHANGED", "E_DATA_CHANGED"])
def test_one_changed_byte_is_refused(board, blank, tmp_path, error, launched_before):
    """A first launch hashes, and a later one compares. A version of its own makes each first."""
    version = str(100 + launched_before + 2 * ("DATA" in error))
    options = "--name", "rushmore-show", "--app-version", version
    app = bytearray(sign_viewer(board, tmp_path, "intact", *options))
    if launched_before:
        board.run(f"./intact {PICTURE} --hold 0", check=True)
        eventually(lambda: board.screenshot() == blank)
    offset, address = harmless_bytes(tmp_path / "intact")[error]
    app[offset] ^= 1
    board.write_file("changed", bytes(app), 0o755)

    assert_refused(board, blank, "./changed", error)
    assert f"at {address & -4096:#010x}" in board.secure_log().splitlines()[-1]


@pytest.mark.parametrize("size", [0, 1, 360, 1 << 20, 0xFFFFFFFF])
def test_a_manifest_of_the_wrong_size_is_refused(board, blank, size):
    app = (board.build.deployment.programs / "rushmore-show").read_bytes()
    board.write_file("damaged", app[:-8] + struct.pack("<I", size) + app[-4:], 0o755)
    assert_refused(board, blank, "./damaged", "E_BAD_MANIFEST")


@EITHER_WAY
def test_reading_the_key_page_outside_the_gate_faults(board, twin):
    job = board.run(f"PATH=$PATH:. channel-probe{twin} read-key")
    assert len(job.text.split()) == 1, "it had a key, and read nothing"
    assert job.status == 128 + signal.SIGSEGV


def test_keys_differ_between_sessions_and_between_boots(boot):
    command = "channel-probe fingerprint; channel-probe fingerprint"
    tags = [tag for _ in range(2) for tag in boot().run(command, check=True).text.split()]
    assert len(set(tags)) == len(tags) == 4


def test_sigkill_wipes_the_key(board, blank):
    """The host's fuzzer checks the same of a shielded app's key page."""

    def key_pool() -> bytes:
        return peek(board, "KEY_POOL")

    assert not any(key_pool())
    with board.start(f"exec ./channel-probe-unshielded genuine {PICTURE} --hold") as viewer:
        viewer.wait_for("OK")
        assert any(key_pool())
        viewer.signal(signal.SIGKILL)
        viewer.wait()
    assert not any(key_pool())
    assert counters(board)["sessions"] == 0


def test_root_gets_nothing_from_secure_ram_or_the_ipu(board, boot):
    """The stock kernel may map them, so there the TZASC and the CSU must refuse."""
    stock = boot(mode="unauthenticated")
    assert int(stock.run("devmem 0x021e8080", check=True).text, 16), "UART2 can be read"
    for address, unit in ("0x4e000000", "tzasc"), ("0x48000000", "tzasc"), ("0x02600000", "csu"):
        before = stock.denials()
        for access in (address, f"{address} 32 1"):
            job = stock.run(f"devmem {access}")
            assert (job.text, job.status) == ("", 128 + signal.SIGBUS)
        assert stock.denials() - before == {f"{unit}-cpu-reads": 1, f"{unit}-cpu-writes": 1}

        job = board.run(f"devmem {address}")
        assert (job.text, job.status) == ("", 128 + signal.SIGSEGV)


def test_pages_are_hashed_once(board, tmp_path):
    app = sign_viewer(board, tmp_path, "new", "--name", "rushmore-show", "--app-version", "77")
    pages = (struct.unpack("<I", app[-8:-4])[0] - 264 - 64) // 32
    hashed = []
    for _ in range(2):
        before = counters(board)
        board.run(f"./new {PICTURE} --hold 0", check=True)
        hashed.append((counters(board) - before)["pages_hashed"])
    assert hashed == [pages, 0]


@pytest.mark.parametrize(
    "case",
    [
        "signals",
        "stacked-signals",
        "signal-stack",
        "long-jumps",
        "handler-in-absent-page",
        "restarted-calls",
        "stopped-and-continued",
        "threads-come-and-go",
        "thread-limit",
        "children",
        "exec-again",
    ],
)
@EITHER_WAY
def test_a_normal_program_stays_attested(board, case, twin):
    board.run(f"./attested-app{twin} {case}", check=True)


def test_an_app_stays_attested_when_its_pages_are_reclaimed(board):
    script = "mke2fs /dev/mmcblk1 && mkdir /card && mount /dev/mmcblk1 /card"
    board.run(f"{script} && cp attested-app-unshielded /card && sync", check=True)
    board.run("taskset 1 /card/attested-app-unshielded reclaim", check=True)


@EITHER_WAY
def test_a_static_pie_is_attested(board, twin):
    board.run(f"./attested-pie{twin}", check=True)


def test_status_says_why_and_where_attestation_was_lost(board, blank, tmp_path):
    sign_viewer(board, tmp_path, "unshielded", "--unshielded")
    with board.start(f"exec ./unshielded {PICTURE}") as viewer:
        viewer.wait_for("shown")
        said = board.run(f"rushmore-status {viewer.pid}", check=True).text
        assert said == "attested\nunshielded\n"
        # Another byte of the page in which it waits.
        pc = int(board.run(f"cat /proc/{viewer.pid}/syscall", check=True).text.split()[-1], 16)
        poke = f"printf x | dd of=/proc/{viewer.pid}/mem bs=1 seek={pc ^ 0x800} conv=notrunc"
        board.run(f"{poke} && kill -STOP {viewer.pid} && kill -CONT {viewer.pid}", check=True)

        eventually(lambda: board.run(f"rushmore-status {viewer.pid}").status == 1)
        said = board.run(f"rushmore-status {viewer.pid}").text
        assert "E_CODE_CHANGED" in said
        assert int(said.split()[-1], 16) >> 12 == pc >> 12
        eventually(lambda: board.screenshot() == blank)


def test_eight_apps_keep_to_their_own_surfaces(board, blank, tmp_path):
    places = [(150 * n, 200) for n in range(8)]
    for n, (x, y) in enumerate(places):
        sign_viewer(board, tmp_path, f"app{n}", "--name", f"app{n}", "--area", f"{x},{y},150,150")
        seal(board, tmp_path, f"app{n}.rsm", "--app", f"app{n}")
    jobs = [
        board.start(f"exec ./app{n} app{n}.rsm --at {x},{y}") for n, (x, y) in enumerate(places)
    ]
    try:
        for job in jobs:
            job.wait_for("shown")
        panel = board.screenshot()
        tiles = {panel.crop((x, y, x + 100, y + 100)).tobytes() for x, y in places}
        assert len(tiles) == 1
        assert any(tiles.pop())

        assert "E_WRONG_APP" in board.run("./app0 app1.rsm --at 0,200").output
        assert "E_OUTSIDE_AREA" in board.run("./app0 app0.rsm --at 150,200").output
        assert "E_OCCUPIED" in board.run(f"rushmore-show {PICTURE} --at 150,200").output
        assert board.screenshot() == panel

        jobs[3].kill()
        x, y = places[3]
        panel.paste(0, (x, y, x + 100, y + 100))
        eventually(lambda: board.screenshot() == panel)
    finally:
        for job in jobs:
            job.kill()


def test_the_seventeenth_app_is_refused(board, blank):
    jobs = [board.start(f"exec channel-probe forged-mac {PICTURE} --hold") for _ in range(16)]
    try:
        for job in jobs:
            job.wait_for("E_BAD_MAC")
        assert_refused(board, blank, "rushmore-show", "E_TOO_MANY_APPS")
    finally:
        for job in jobs:
            job.kill()


def test_revocation_ends_live_sessions(boot, tmp_path):
    keys = tmp_path / "deployment"
    subprocess.run([paths.RUSHMORE, "-d", keys, "init"], check=True, capture_output=True)
    board = boot(deployment=keys)
    seal(board, tmp_path, PICTURE, "--app", "viewer")
    for version in "1", "2":
        sign_viewer(board, tmp_path, f"v{version}", "--name", "viewer", "--app-version", version)
    blank = board.screenshot()

    def revoke(*options: str) -> bytes:
        rushmore(board, "revoke", "--app", "viewer", *options)
        return (keys / "revocations.rmr").read_bytes()

    def update(revocations: bytes) -> str:
        board.write_file("list", revocations)
        return board.run("rushmore-device update list").output

    first = revoke("--below-version", "2")
    for program, revocations, error in ("v1", first, "E_TOO_OLD"), ("v2", None, "E_REVOKED"):
        revocations = revocations or revoke()
        with board.start(f"exec ./{program} {PICTURE}") as viewer:
            viewer.wait_for("shown")
            forged = revocations[:-1] + bytes([revocations[-1] ^ 1])
            assert "E_BAD_SIGNATURE" in update(forged)
            assert "E_BAD_POLICY" in update(revocations[:-1])
            assert board.screenshot() != blank

            assert update(revocations) == "updated\n"
            eventually(lambda: board.screenshot() == blank)
            assert error in board.run(f"rushmore-status {viewer.pid}").text
        assert_refused(board, blank, f"./{program}", error)
    assert "E_STALE_POLICY" in update(first)
    assert_refused(board, blank, "./v2", "E_REVOKED")


def test_the_same_app_and_file_run_when_rehashing(boot, tmp_path):
    board = boot(mode="rehash")
    seal(board, tmp_path)
    board.put(paths.GUEST / "channel-probe-unshielded")
    board.run("./channel-probe-unshielded fingerprint", check=True)
    before = counters(board)
    board.run("./channel-probe-unshielded fingerprint", check=True)
    assert (counters(board) - before)["pages_hashed"] > 0
    assert board.run(f"rushmore-show {PICTURE} --hold 0", check=True).text == "shown\n"
