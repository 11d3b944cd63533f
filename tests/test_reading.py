"""Apps that may read, on the booted board: sealed files, the guard, /tmp and grants that end."""

import hashlib
import os
import random
import signal

import numpy as np
import pytest
from board_state import counters, eventually, peek
from linked_apps import UNSIGNED, Workshop, digest
from service_support import serving, until

from rushmore import api
from rushmore.service.folder import ServiceFolder
from rushmore_board import paths, unpacked

STRIPE = 32768
DOCUMENT = random.Random(2).randbytes(5 * STRIPE + 123)
TEXT = random.Random(3).randbytes(500).hex().encode()
PIECES = [(0, 1), (STRIPE - 3, 7), (3 * STRIPE, 2 * STRIPE), (len(DOCUMENT) - 5, 99), (1 << 40, 9)]


@pytest.fixture(scope="module")
def shop(boot_for_module, tmp_path_factory) -> Workshop:
    shop = Workshop(boot_for_module(put=[UNSIGNED]), tmp_path_factory.mktemp("shop"))
    shop.sign("reader", "--read --draw --write stdout")
    shop.sign("plain")
    shop.seal("document", DOCUMENT)
    shop.seal("text", TEXT)
    return shop


@pytest.mark.parametrize(
    "cipher", [api.Cipher.CHACHA20_POLY1305, api.Cipher.AES_256_GCM, api.Cipher.AES_256_CCM]
)
def test_any_part_of_a_sealed_file_reads_plain_by_either_way(shop, cipher):
    shop.seal("any", DOCUMENT, cipher=cipher)
    expected = [digest(DOCUMENT[at : at + size]) for at, size in PIECES]
    assert shop.lines("reader", *(f"at any {at} {size}" for at, size in PIECES)) == expected
    steps = "open any", "info", *(f"read {at} {size}" for at, size in PIECES)
    assert shop.lines("reader", *steps) == [f"7 1 {len(DOCUMENT)}", *expected]


@pytest.mark.parametrize("size", [0, 1, STRIPE, len(DOCUMENT)])
def test_a_sealed_file_has_its_plain_size(shop, size):
    shop.seal("sized", DOCUMENT[:size])
    said = shop.lines("reader", "size sized", "all sized")
    assert said == [f"{size} {size} {size}", digest(DOCUMENT[:size])]


def test_a_sealed_file_can_be_mapped_and_used_beside_the_library(shop):
    steps = "map document 4096 50000", "open text", "read 0 9", "at document 9 9", "read 9 9"
    expected = DOCUMENT[4096:54096], TEXT[:9], DOCUMENT[9:18], TEXT[9:18]
    assert shop.lines("reader", *steps) == list(map(digest, expected))


def test_a_readable_picture_reads_as_its_rows(shop):
    frames = np.random.default_rng(1).integers(0, 256, (3, 150, 101, 3), np.uint8)
    to = api.recipient(api.Deployment(paths.DEFAULT_DEPLOYMENT), app="files")
    for name, readable in {"readable.rsm": True, "shown.rsm": False}.items():
        api.seal_array(list(frames), shop.folder / name, to, readable=readable)
        shop.put(name)
    steps = "open readable.rsm", "read 5 1000000", "open shown.rsm", "read 0 1"
    assert shop.lines("reader", *steps) == [digest(frames.tobytes()[5:]), "E_NOT_READABLE"]


def test_without_the_right_an_app_has_only_sealed_bytes(shop):
    sealed = (shop.folder / "document").read_bytes()
    steps = "all document", "open document", "read 0 1"
    assert shop.lines("plain", *steps) == [digest(sealed), "E_CANNOT_READ"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"readable": False}, "seal it with --readable"), ({"app": "other"}, "to another app")],
)
def test_a_file_that_is_not_for_it_is_refused_with_the_cause(shop, options, cause):
    shop.seal("refused", TEXT, **options)
    job = shop.run("reader", "all refused")
    assert job.text == "EACCES\n"
    assert "cannot read /data/refused: " in job.output and cause in job.output


@pytest.mark.parametrize("damage", ["flipped", "reordered", "cut", "size"])
def test_a_damaged_file_gives_an_error_and_no_wrong_byte(shop, damage):
    sealed, second = bytearray((shop.folder / "document").read_bytes()), 336 + STRIPE + 32
    if damage == "reordered":
        sealed[second : second + STRIPE + 32] = sealed[336:second]
    elif damage == "cut":
        del sealed[second:]
    else:
        sealed[second + 99 if damage == "flipped" else 24] ^= 1
    shop.board.write_file("damaged", bytes(sealed))
    job = shop.run("reader", "all damaged")
    assert job.text == ("EACCES\n" if damage == "size" else "EIO\n")
    assert "cannot read /data/damaged: " in job.output


KEPT = ["null", "temporary", "named-temporary", "memfd", "thread-name", "wake-up"]


def test_no_write_of_a_document_reaches_linux_and_the_status_says_what_it_tried(shop):
    shop.board.write_file("existing", bytes(4096))
    shop.sign("guarded", "--read --write stdout")
    with shop.start("guarded", "take text", "leak", "wait") as job:
        job.wait_for("waiting")
        results = dict(line.split() for line in job.text.splitlines()[:-1])
        assert [way for way, result in results.items() if result.isdigit()] == KEPT
        assert not shop.board.search_ram(TEXT[:15], TEXT[30:45])
        status = shop.board.run(f"rushmore-status {job.pid}").text
    for tried in (
        *(f"a write to {to};" for to in ("/data/leak.txt", "/data/existing", "/dev/kmsg")),
        *(f"a write to {to};" for to in ("standard error", "a socket", "a pipe")),
        "refused a connection; to allow that, sign the app --write network",
        "refused to start a program",
    ):
        assert tried in status
    assert TEXT[:15] not in job.stderr


def test_those_writes_do_reach_linux_from_an_app_with_no_guard(shop):
    other = TEXT[::-1]
    shop.board.write_file("unsealed", other)
    shop.board.write_file("existing", bytes(4096))
    job = shop.run("plain", "take unsealed", "leak")
    shop.board.run("rm -f link leak.txt /tmp/copy; cat /dev/zero >/dev/fb0")
    results = dict(line.split() for line in job.text.splitlines())
    unsupported = {"attribute", "move-out"}
    assert {way for way, result in results.items() if not result.isdigit()} <= unsupported
    assert other[:64] in job.stderr


def test_the_manifest_can_allow_a_path_or_a_stream(shop):
    shop.board.run("mkdir -p logs", check=True)
    shop.sign("writer", "--read --write stdout --write /data/logs/ --write /data/one")
    steps = [f"write {path}" for path in ("logs/a", "one", "one2", "logs/../two", "/data/logs2")]
    assert shop.lines("writer", "take text", *steps) == ["64", "64", *["EACCES"] * 3]
    assert shop.board.read_file("logs/a") == TEXT[:64]
    shop.board.run("rm logs/a one", check=True)


def test_by_default_not_even_standard_output_is_allowed(shop):
    shop.sign("busybox", "--read", unpacked("busybox") / "bin/busybox")
    for command in ["cat", "document"], ["cp", "document", "out"], ["dd", "if=document", "of=out"]:
        job = shop.run("busybox", *command)
        assert job.status and not job.stdout and "rushmore: refused a write to" in job.output
    shop.sign("busybox", "--read --write stdout", unpacked("busybox") / "bin/busybox")
    assert hashlib.sha256(DOCUMENT).hexdigest() in shop.run("busybox", "sha256sum", "document").text
    assert shop.run("busybox", "cat", "document").stdout == DOCUMENT


@pytest.mark.parametrize("seed", range(4))
def test_its_tmp_behaves_as_linuxs_does_and_is_not_linuxs(shop, seed):
    ours = shop.run("reader", f"tmp {seed}").check()
    assert shop.board.run("ls /tmp/t").status and not ours.stderr
    theirs = shop.run("files-app", f"tmp {seed}").check()
    shop.board.run("rm -r /tmp/t", check=True)
    assert ours.text.splitlines() == theirs.text.splitlines()


@pytest.fixture(scope="module")
def service(shop):
    with serving(shop.board, shop.folder, np.zeros((8, 8), np.uint8)) as started:
        yield started


def publish(shop, service, item: str, seconds: int) -> tuple[str, bytes]:
    """Returns the step that fetches it, and its bytes."""
    content = random.Random(item).randbytes(2 * STRIPE)
    (shop.folder / "plain").write_bytes(content)
    to = ServiceFolder(service.deployment).recipient()
    api.seal_any_file(shop.folder / "plain", shop.folder / "item", to, readable=True)
    service.admin.publish(item, shop.folder / "item")
    service.admin.grant(item, "files", "board", seconds)
    return f"fetch {service.board_url} {item}", content


def test_an_item_of_the_service_is_read_with_no_right_to_the_network(shop, service):
    fetch, content = publish(shop, service, "report", 600)
    job = shop.run("reader", fetch, "read 0 1000000").check()
    assert job.output == f"{digest(content)}\n"
    service.admin.grant("scan", "files", "board", 600)
    assert shop.lines("reader", f"fetch {service.board_url} scan", "read 0 1") == ["E_NOT_READABLE"]


@pytest.mark.parametrize("is_frozen", [False, True])
def test_the_app_its_copies_and_its_pixels_go_when_the_grant_ends(shop, service, is_frozen):
    board, blank = shop.board, shop.board.screenshot()
    fetch, content = publish(shop, service, f"brief{is_frozen}", 12)
    closing = ["close"] if is_frozen else []
    with shop.start(
        "reader", fetch, "read 0 65536", "draw", "leave-child", *closing, "wait"
    ) as job:
        job.wait_for("waiting")
        if is_frozen:
            board.run("kill -STOP $(pidof reader)", check=True)
        with board.paused():
            assert content[40000:40064] in peek(board, "SHIELD_RAM") and board.screenshot() != blank
        until(lambda: board.screenshot() == blank)
        eventually(lambda: content[40000:40064] not in peek(board, "SHIELD_RAM"))
        if is_frozen:
            board.run("kill -CONT $(pidof reader)", check=True)
        else:
            until(lambda: b"a grant under which the app had read has ended" in job.stderr)
        board.run("kill -9 $(pidof reader)")
    eventually(lambda: not counters(board)["shielded"])


def test_an_app_outlives_a_grant_that_it_renews_or_has_not_read_under(shop, service):
    read, content = publish(shop, service, "renewed", 12)
    unread, _ = publish(shop, service, "unread", 8)
    with shop.start("reader", unread, read, "read 0 9", "sleep 2", read, "sleep 14", "wait") as job:
        job.wait_for(digest(content[:9]))
        service.admin.grant("renewed", "files", "board", 600)
        job.wait_for("waiting")
        job.signal(signal.SIGTERM)


@pytest.mark.long
def test_a_file_of_two_gib_is_read_at_random(boot, tmp_path):
    """The board cannot hold it, so it gets the stripes that are read, in a file with holes."""
    size, shop = 1 << 31, Workshop(boot(), tmp_path)
    places = [0, (1 << 30) + 5, size - 100]
    with (tmp_path / "plain").open("wb") as file:
        file.truncate(size)
        for at in places:
            os.pwrite(file.fileno(), DOCUMENT[at % 999 :][:100], at)
    to = api.recipient(api.Deployment(paths.DEFAULT_DEPLOYMENT), app="files")
    api.seal_any_file(tmp_path / "plain", tmp_path / "large", to, readable=True)
    with (tmp_path / "large").open("rb") as file:
        for at in (place // STRIPE * (STRIPE + 32) for place in places):
            shop.board.write_file("piece", os.pread(file.fileno(), 336 + STRIPE + 32, at))
            shop.board.run(f"dd if=piece of=large bs=16 seek={at // 16} conv=notrunc", check=True)
    (tmp_path / "large").unlink()
    shop.sign("reader", "--read --write stdout")
    expected = [digest(DOCUMENT[at % 999 :][:100]) for at in places]
    steps = [f"at large {at} 100" for at in places]
    steps += ["size large", "open large", *(f"read {at} 100" for at in places)]
    assert shop.lines("reader", *steps) == [*expected, f"{size} {size} {size}", *expected]
