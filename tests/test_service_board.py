"""The content service and the booted board, over the emulated Ethernet."""

import signal
import time
from contextlib import closing

import numpy as np
import pytest
from gate_debugger import Debugger
from service_support import addresses, is_lit, serving, showing_for_a_while, shows, until
from wiretap import playback, wiretap

from rushmore import api, signature
from rushmore.apps import manifest
from rushmore.content.opened import OpenedFile
from rushmore.service.folder import ServiceFolder
from rushmore.service.running import running
from rushmore_board import paths
from rushmore_gatecheck import contract

SCAN, OTHER = np.random.default_rng(1).integers(0, 256, (2, 120, 160, 3), np.uint8)
FIQ_VECTOR = 0x1C
CHECK = paths.GUEST / "fetch-check"
LR = 14


@pytest.fixture(scope="module")
def service(board, tmp_path_factory):
    with serving(board, tmp_path_factory.mktemp("service"), SCAN) as started:
        yield started


def test_an_item_is_shown_and_its_receipt_logged(board, service):
    refused = board.run(f"rushmore-show --from {service.board_url} scan")
    assert refused.status == 1 and "not granted to rushmore-show" in refused.output

    service.admin.grant("scan", "rushmore-show", "board", 600)
    with board.start(f"exec rushmore-show --from {service.board_url} scan --at 0,0") as job:
        job.wait_for("shown")
        assert shows(board, SCAN, 0) and is_lit(board)
        folder = ServiceFolder(service.deployment)
        [item] = folder.items_path.iterdir()
        key = OpenedFile.as_device(item, folder.store_key(), None).key
        sealed = item.read_bytes()[400:464]
        found = board.search_ram(key, SCAN[60].tobytes()[:64], sealed)
        assert list(found) == [sealed]
    until(lambda: not is_lit(board))

    *_, released, shown = service.admin.audit()
    _, signed = manifest.detach((paths.GUEST / "rushmore-show").read_bytes())
    assert released["detail"]["measurement"] == signature.digest(signed).hex()
    assert released["detail"]["shielded"] is shown["detail"]["shielded"] is True
    assert (shown["event"], shown["device"], shown["app"]) == ("shown", "board", "rushmore-show")
    assert (shown["detail"]["frames"], shown["detail"]["pixels"]) == (1, 160 * 120)


def test_the_log_says_what_was_on_the_panel_and_for_how_long(board, service, tmp_path):
    slices = [np.arange(120 * 160, dtype=np.uint16).reshape(120, 160) + n for n in range(20)]
    recipient = ServiceFolder(service.deployment).recipient()
    api.seal_array(slices, tmp_path / "loop.rsm", recipient, fps=8)
    service.admin.publish("loop", tmp_path / "loop.rsm")
    service.admin.grant("loop", "rushmore-show", "board", 15)
    show = f"exec rushmore-show --from {service.board_url} loop --at 0,0"

    assert board.run(show, check=True).text == "shown\nexpired\n"
    *_, first, last = service.admin.audit()
    assert (first["event"], first["detail"]["still_up"]) == ("shown", True)
    assert (last["event"], last["detail"]["still_up"]) == ("shown", False)
    assert (last["detail"]["frames"], last["detail"]["frame_range"]) == (20, [0, 19])
    began = first["detail"]["age_ms"] - first["detail"]["shown_ms"]
    # A frame that is queued in the grant's last two refreshes is not counted. Rounding adds 2 ms.
    assert -34 - 2 <= began + last["detail"]["shown_ms"] - 15_000 <= 2

    with board.start(f"{show} --window 60000,65535") as job:
        job.wait_for("shown")
        assert shows(board, np.zeros((120, 160, 3), np.uint8), 0)
        job.signal(signal.SIGTERM)
        job.wait()
    *_, first, last = service.admin.audit()
    assert (first["event"], last["event"], last["detail"]["still_up"]) == ("blank", "blank", False)
    assert last["detail"]["view"]["window"] == [60000, 65535]


def test_a_grant_dies_at_reboot(boot, service):
    """Each boot of the same device does the same, so only fresh randomness tells them apart."""
    service.admin.grant("scan", "rushmore-show", "board", 600)
    with boot() as before, wiretap(service.url) as tap:
        before.run(f"rushmore-show --from {tap.board_url} scan --hold 0", check=True)
    with boot() as after, playback(tap) as url:
        replayed = after.run(f"rushmore-show --from {url} scan --hold 0")
        assert "E_BAD_HANDSHAKE" in replayed.output and "shown" not in replayed.text


def test_the_picture_goes_on_time_though_nobody_calls(board, service, tmp_path):
    recipient = api.recipient(service.deployment)
    api.seal_array(OTHER, tmp_path / "other.rsm", recipient)
    board.put(tmp_path / "other.rsm")
    with board.start("exec rushmore-show other.rsm --at 400,0") as other:
        other.wait_for("shown")
        board.run(f"kill -STOP {other.pid}", check=True)
        before = board.screenshot()
        with showing_for_a_while(board, service) as job:
            board.run("date -s 2001-01-01", check=True)
            until(lambda: board.screenshot() == before)
            assert shows(board, OTHER, 400) and is_lit(board)

            job.signal(signal.SIGCONT)
            assert job.wait().check().text == "shown\nexpired\n"
            assert is_lit(board) and board.screenshot() == before


@pytest.mark.parametrize("mhz", [792, 996])
def test_the_secure_timer_keeps_time_and_linux_cannot_stop_it(boot, service, mhz):
    board = boot(machine=[f"core-mhz={mhz}"])
    before = board.denials()
    board.run("devmem 0x00a00208 32 0")
    assert (board.denials() - before)["scu-cpu-writes"] == 1

    service.admin.grant("scan", "fetch-check", "board", 600)
    board.put(CHECK)
    lines = board.run(f"./fetch-check rate {service.board_url} scan", check=True).text
    (before_1, left_1, after_1), (before_2, left_2, after_2) = np.loadtxt(lines.splitlines())
    assert left_1 < 600
    assert before_2 - after_1 - 0.01 <= left_1 - left_2 <= after_2 - before_1 + 0.01


@pytest.mark.long
def test_the_timers_interrupt_is_harmless_inside_the_gate(boot, service):
    board = boot(cores=1, gdb=0, put=[CHECK])
    # While a shielded app runs, the interrupt comes to the shield's vectors.
    fiq = addresses(board.build.firmware / "tee.elf", "hal_user_vectors").start + FIQ_VECTOR
    body = addresses(CHECK, "rushmore_gate")[contract.GATE_BODY :]
    service.admin.grant("scan", "fetch-check", "board", 8)
    with board.start(f"exec ./fetch-check gate {service.board_url} scan") as job:
        for _ in range(30):
            with closing(Debugger(board.gdb_port)) as debugger:
                interrupted = debugger.run_to(fiq).r[LR] - 4
                rounds = job.text.count("E_EXPIRED")
            until(lambda rounds=rounds: job.text.count("E_EXPIRED") > rounds or job.stderr)
            assert not job.stderr
            print(f"{interrupted:#x}; the gate is {body.start:#x} to {body.stop:#x}")
            if interrupted in body:
                return
    raise AssertionError("no interrupt came inside the gate")


def test_a_host_name_is_found_without_loading_code(board, service):
    """glibc's resolver would follow this nsswitch.conf, and find nothing."""
    service.admin.grant("scan", "rushmore-show", "board", 600)
    board.write_file("/etc/nsswitch.conf", b"hosts: compat\n")
    board.write_file("/etc/hosts", b"# 127.0.0.1 pacs\n::1 pacs\n10.0.2.2\tother PACS # ward\r\n")
    url = service.board_url.replace("10.0.2.2", "pacs")
    assert board.run(f"rushmore-show --from {url} scan --hold 0").output == "shown\n"


def test_a_service_is_reached_over_ipv6(board, service):
    service.admin.grant("scan", "rushmore-show", "board", 600)
    board.write_file("/etc/hosts", b"fec0::2 pacs\n")
    until(lambda: "inet6 fec0:" in board.run("ip -6 address show eth0 | grep -v tentative").text)
    with running(service.deployment, host="::1") as second:
        for url in (second.board_url, second.board_url.replace("[fec0::2]", "pacs")):
            assert board.run(f"rushmore-show --from {url} scan --hold 0").output == "shown\n"


def test_an_item_with_no_room_is_refused_before_its_download(board, service):
    service.admin.grant("scan", "rushmore-show", "board", 600)
    board.run("mkdir /small && mount -t tmpfs -o size=8k tmpfs /small", check=True)
    said = board.run(f"TMPDIR=/small rushmore-show --from {service.board_url} scan").output
    assert "E_TOO_LARGE: the item needs 1 MiB, and /small has 0 free" in said


@pytest.mark.long
def test_a_series_of_100_mb_streams(board, service, tmp_path):
    frames = [np.full((500, 1000), number * 600, np.uint16) for number in range(100)]
    api.seal_array(frames, tmp_path / "big.rsm", ServiceFolder(service.deployment).recipient())
    service.admin.publish("series", tmp_path / "big.rsm")
    service.admin.grant("series", "rushmore-show", "board", 3600)
    began = time.monotonic()
    with board.start(f"exec rushmore-show --from {service.board_url} series --frame 99") as job:
        job.wait_for("shown", 1200)
        print(f"100 MB took {time.monotonic() - began:.0f} s")
        assert board.screenshot().getpixel((640, 400)) == (round(99 * 600 / 257),) * 3
