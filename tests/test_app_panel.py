"""The four apps on one board and one service, used by touch and judged by screenshot."""

import functools
import json
import os
import re
from contextlib import contextmanager
from dataclasses import dataclass

import nibabel
import numpy as np
import pytest
from display_model import HEIGHT, WIDTH, View, shown
from PIL import Image
from wiretap import Wiretap, body, wiretap

from rushmore_attacks import on_touch
from rushmore_board import Board, Job
from rushmore_board.common import headers
from rushmore_board.common.variant import Variant
from rushmore_board.runner import launch
from rushmore_board.showcase import person, reading
from rushmore_board.showcase.reading import middle
from rushmore_board.showcase.stage import (
    APPS,
    DEVICE,
    OWN_PICTURES,
    PEOPLE,
    PIN,
    SCANS,
    USER,
    Stage,
    stage,
)

PAD = (660, 168, 1092, 696)
GRID = (580, 168, 1108, 696)
AGAIN_BUTTON = (640, 598)
BRAIN = (96, 100, 864, 676)


@dataclass
class Rig:
    board: Board
    scene: Stage
    wire: Wiretap

    @contextmanager
    def app(self, name: str, arguments: str, until: str = "shown"):
        self.wire.exchanges.clear()
        with self.board.start(f"{name} --from {self.wire.board_url} {arguments}") as job:
            yield job.wait_for(until)

    def panel(self, box=None) -> np.ndarray:
        return np.asarray(self.board.screenshot().crop(box))

    def linux(self, box=None) -> np.ndarray:
        return np.asarray(self.framebuffer().crop(box))

    def framebuffer(self) -> Image.Image:
        """What /dev/fb0 holds, without the seconds that it takes to send."""
        path = self.scene.folder / "framebuffer"
        where = {"val": headers.LINUX_FB_BASE, "size": 4 * WIDTH * HEIGHT}
        self.board.emulator.qmp.call("pmemsave", filename=str(path), **where)
        return Image.frombytes("RGB", (WIDTH, HEIGHT), path.read_bytes(), "raw", "BGRX")

    def touch(self, app: Job, reply: str, *path) -> str:
        return person.touch(self.board, app, reply, *path)

    def answer(self, app: Job, cells, button, verdict: str) -> None:
        person.enter(self.board, app, cells)
        self.touch(app, verdict, middle(button))

    def verdicts(self, app: str) -> list[str]:
        entries = self.scene.service.admin.audit()
        return [
            e["detail"]["verdict"] for e in entries if (e["event"], e["app"]) == ("answer", app)
        ]

    def assert_linux_lacks(self, secrets: list[bytes]) -> None:
        """The control is a file of Linux's, which the same search must find."""
        self.board.write_file("control", control := os.urandom(32))
        assert list(self.board.search_ram(control, *secrets)) == [control]
        assert not any(map(self.wire.holds, secrets))


def as_stored(row: np.ndarray) -> list[bytes]:
    """As it is sealed, in a framebuffer, and in the overlay."""
    assert len(np.unique(row, axis=0)) > 4
    return [row.tobytes()] + [np.insert(row[:, ::-1], 3, a, axis=1).tobytes() for a in (0, 255)]


@pytest.fixture(scope="module")
def rig(boot_for_module):
    with stage(launch.prepare(Variant())) as scene, wiretap(scene.service.url) as wire:
        for app in APPS:
            scene.prepare(app)
        yield Rig(boot_for_module(put=scene.put), scene, wire)


def voxels(slice_: int, time: int) -> np.ndarray:
    """Counting from 1. The front is at the top, and the patient's right on the left."""
    scan = nibabel.as_closest_canonical(nibabel.load(SCANS["brain"]))
    return np.asarray(scan.dataobj)[::-1, ::-1, slice_ - 1, time - 1].T.astype("<u2")


def expected_scan(state: str) -> np.ndarray:
    slice_, time, width, level = map(int, re.findall(r"\d+", state))
    low = level - width // 2
    view = View(zoom=6, window=(max(low, 0), low + width), invert="inverted" in state)
    return shown(voxels(slice_, time), view)


def shows(expected: np.ndarray, panel: Image.Image) -> bool:
    return np.array_equal(panel.crop(BRAIN), expected)


def test_fmri_plays_and_shows_exactly_the_slice_and_window_that_are_touched(rig):
    def after(*path) -> str:
        state = rig.touch(app, "paused", *path)
        assert np.array_equal(rig.panel(BRAIN), expected_scan(state)), state
        return state

    with rig.app("fmri", "brain") as app:
        for time in (2, 1, 2):
            volume = expected_scan(f"13 {time} 1162 581")
            person.watch(rig.board, functools.partial(shows, volume), f"time {time}")
        assert "slice 13" in after(person.FMRI_PLAY)
        assert "time 2" in after((755, 740))
        assert "slice 14" in after(person.FMRI_NEXT_SLICE)
        assert "slice 1," in after((1100, 400), (900, 400))
        assert "slice 24" in after((1186, 400))
        assert "slice 24" in after(person.FMRI_NEXT_SLICE)
        assert "slice 13" in after((1110, 400))
        assert "window 581, level 697" in after((480, 388), (280, 428))
        assert "window 1," in after((981, 496))
        assert "level 1743" in after((1234, 592))
        assert "inverted" in after((1040, 668))
        assert after((1170, 668)) == "paused: slice 13, time 2, window 1162, level 581"

        assert not np.array_equal(rig.linux(BRAIN), rig.panel(BRAIN))
        row = rig.panel(BRAIN)[288, 300:420]
        rig.assert_linux_lacks([voxels(13, 2)[48, 50:70].tobytes(), *as_stored(row)])
    assert "shown" in [e["event"] for e in rig.scene.service.admin.audit() if e["app"] == "fmri"]


def test_fmri_explains_a_refusal_and_the_end_of_a_grant_and_opens_again(rig):
    admin, view = rig.scene.service.admin, (24, 88, 936, 688)
    with rig.app("fmri", "private time-series", until="E_REFUSED") as app:
        assert "is not granted to fmri" in app.wait_for("rushmore audit").output
        admin.grant("time-series", "fmri", DEVICE, 2)
        rig.board.pointer.tap(1100, 204)
        app.wait_for("E_EXPIRED")
        assert np.array_equal(rig.panel(view), rig.linux(view))
        admin.grant("time-series", "fmri", DEVICE, 600)
        rig.touch(app, "shown time-series", (480, 566))
        assert "slice 2, time 20" in rig.touch(app, "paused", (755, 740))
        assert not np.array_equal(rig.panel(view), rig.linux(view))


def test_keypad_gives_the_service_the_pin_and_linux_no_position(rig):
    with rig.app("keypad", USER) as app, on_touch.spy(rig.board) as spying:
        first, under_first = reading.digits(rig.board.screenshot()), rig.linux(PAD)
        under_all = rig.linux()
        assert sorted(first) == list("0123456789")
        assert not reading.digits(rig.framebuffer())
        rows = [row for y in (66, 198, 330) for row in as_stored(rig.panel(PAD)[y, 50:380])]
        order = "".join(first)[:9]
        rig.assert_linux_lacks([*rows, order.encode(), bytes(map(int, order))])
        rig.answer(app, [first[digit] for digit in PIN[::-1]], reading.ENTER_KEY, "wrong")

        app.wait_for("shown", count=2)
        second = reading.digits(rig.board.screenshot())
        assert second != first
        assert np.array_equal(rig.linux(PAD), under_first)
        keys = [second[digit] for digit in PIN]
        person.enter(rig.board, app, [*keys[:2], second["0"], reading.DELETE_KEY, keys[2]])
        # Three digits are too few to send.
        rig.board.pointer.tap(*middle(reading.ENTER_KEY))
        rig.answer(app, keys[3:], reading.ENTER_KEY, "accepted")
        assert np.array_equal(rig.linux(), under_all) and not spying.stdout

    positions = bytes(reading.KEYS.index(key) for key in keys)
    assert not rig.wire.holds(bytes([len(keys)]) + positions + bytes(8))
    assert rig.verdicts("keypad") == ["wrong", "accepted"]


def test_linux_cannot_turn_a_wrong_answer_into_a_verdict_of_its_own(rig):
    def accept(exchange, data):
        """The verdict is the reply's first byte, under a stream cipher."""
        if b" /v1/tell " not in exchange.request[:40] or len(data) < 96:
            return data
        return data[:-96] + bytes([data[-96] ^ 2 ^ 1]) + data[-95:]

    with (
        wiretap(rig.scene.service.url, accept) as wire,
        rig.board.start(f"keypad --once --from {wire.board_url} {USER}") as app,
    ):
        app.wait_for("shown")
        rig.answer(app, [reading.KEYS[0]] * 4, reading.ENTER_KEY, "failed")
        assert "was changed" in app.wait().output and app.status
    assert rig.verdicts("keypad")[-1] == "wrong"


def test_twofactor_grids_have_one_size_a_fresh_order_and_no_ciphertext_in_common(rig):
    orders = []
    with rig.app("twofactor", USER) as app:
        under_first = rig.linux(GRID)
        panel = rig.board.screenshot()
        rows = [np.asarray(panel.crop(tile))[80] for tile in reading.TILES]
        rig.assert_linux_lacks([stored for row in rows for stored in as_stored(row)])
        tiles = reading.tiles(panel)
        orders.append(tuple(tiles))
        rig.answer(app, [tiles["boat"], tiles["fish"]], reading.CONFIRM_BUTTON, "wrong")

        app.wait_for("shown", count=2)
        assert np.array_equal(rig.linux(GRID), under_first)
        tiles = reading.tiles(rig.board.screenshot())
        orders.append(tuple(tiles))
        chosen = [tiles[name] for name in ("fish", *OWN_PICTURES, "fish")]
        rig.answer(app, chosen, reading.CONFIRM_BUTTON, "accepted")
        rig.touch(app, "shown", AGAIN_BUTTON)
        orders.append(tuple(reading.tiles(rig.board.screenshot())))

    assert [len(order) for order in orders] == [9, 9, 9]
    assert len(set(orders)) > 1
    assert rig.verdicts("twofactor") == ["wrong", "accepted"]
    grids = [body(exchange.reply) for exchange in rig.wire.to("/v1/grant")]
    assert [len(grid) for grid in grids] == [len(grids[0])] * 3
    # A frame is three stripes, each with a label and a tag of 16 bytes.
    frames = [np.frombuffer(grid[-9 * 76896 :], "V16").reshape(9, -1) for grid in grids]
    blocks = np.delete(np.vstack(frames), [0, 2050, 4100], axis=1)
    assert len(np.unique(blocks)) == blocks.size == 27 * 4803


def test_the_apps_end_with_the_verdict_when_asked_and_say_why_they_cannot_ask(rig):
    admin = rig.scene.service.admin
    admin.call("enrol-pin", {"user": "bob", "pin": PIN})
    admin.grant("keypad/bob", "keypad", DEVICE, 120)
    with rig.app("keypad", "--once bob") as app:
        keys = reading.digits(rig.board.screenshot())
        rig.answer(app, [keys[digit] for digit in PIN], reading.ENTER_KEY, "accepted")
        assert app.wait().status == 0
    admin.grant("keypad/bob", "keypad", DEVICE, 3)
    for command, cause in {
        f"keypad --once --from {rig.wire.board_url} bob": "expired",
        f"twofactor --once --from {rig.wire.board_url} bob": "not granted",
        "keypad --once --from nowhere bob": "URL",
    }.items():
        job = rig.board.run(command)
        assert (job.status, cause in job.output) == (1, True), job


def report(*faces: tuple[object, int, int]) -> str:
    return json.dumps({"faces": [{"id": id_, "box": [x, y, 80, 100]} for id_, x, y in faces]})


def label_at(panel: Image.Image, x: int, y: int) -> bytes:
    return panel.crop((x, y, x + 248, y + 64)).tobytes()


def test_faces_labels_follow_a_live_detector_and_linux_has_no_name(rig):
    def send(line: str, corners: list[tuple[int, int]]) -> Image.Image:
        rig.board.run(f"echo '{line}' >detector", check=True)
        person.watch(rig.board, lambda panel: reading.labels(panel) == corners, str(corners))
        rig.touch(app, "playing", (640, 32))
        return rig.board.screenshot()

    rig.board.run("mkfifo detector", check=True)
    with rig.board.start("faces people.rsm 0<>detector") as app:
        app.wait_for("shown")
        both = report((17, 100, 100), (42, 500, 300), (991, 100, 500))
        before = send(both, [(194, 164), (594, 364)])
        zoe, lukasz = label_at(before, 194, 164), label_at(before, 594, 364)
        assert zoe != lukasz
        linux = rig.framebuffer()
        assert not reading.labels(linux)
        places = ((194, 164), (594, 364), (194, 564))
        under = {linux.crop((x + 16, y + 8, x + 232, y + 56)).tobytes() for x, y in places}
        assert len(under) == 1
        names = [line.split(b",")[1] for line in PEOPLE.read_bytes().splitlines()[1:]]
        rig.assert_linux_lacks(names)

        # One moves to where its label must change sides, and is clipped by the top.
        after = send(f"not JSON\n{report(('42', 20, 20), (17, 1150, -50))}", [(114, 84), (888, 64)])
        assert (label_at(after, 114, 84), label_at(after, 888, 64)) == (lukasz, zoe)
        assert "line 2 is skipped" in app.output

        assert rig.touch(app, "playing", (60, 130)) == "playing: 2 in view, 1 labelled"
        assert reading.labels(rig.board.screenshot()) == [(888, 64)]
        assert rig.touch(app, "playing", (1176, 764)) == "playing: 2 in view, 0 labelled"
        assert np.array_equal(rig.panel(), rig.linux())
        rig.touch(app, "playing", (1176, 764))

        crowd = [(n, 50 * n, 20 * n) for n in range(20, 0, -1) if n != 17]
        send(report((17, 0, 0), *crowd), [(94, 64)])
        assert app.text.endswith("20 in view, 15 labelled\n")
        send(report((42, 0, 0), (42, 0, 200), (42, 0, 400)), [(94, 64), (94, 264), (94, 464)])
        send(report(), [])
        assert np.array_equal(rig.panel(), rig.linux())

        # A face with a line to itself goes when no more come.
        rig.board.run(f"echo '{report((42, 0, 0))}' >detector", check=True)
        person.watch(rig.board, reading.labels, "a label")
        rig.board.run("""echo '{"id": 17, "box": [0, 200, 80, 100]}' >detector""", check=True)
        person.watch(rig.board, lambda panel: not reading.labels(panel), "an empty view")


def test_faces_plays_a_recording_and_refuses_what_is_not_its_table(rig):
    lines = [f'{{"t": {n / 10}, "id": 17, "box": [{n / 10}, 0.5, 0.05, 0.1]}}' for n in range(6)]
    rig.board.write_file("short.jsonl", "\r\n".join(lines).encode())
    with rig.board.start("faces --camera 1x1 people.rsm short.jsonl") as app:
        app.wait_for("ended")
        assert reading.labels(rig.board.screenshot()) == [(640 + 64 + 14, 64 + 332)]
        rig.touch(app, "ended", person.FACES_PLAY)
    assert "E_NOT_SEALED" in rig.board.run("faces short.jsonl short.jsonl").output
    assert "No such file" in rig.board.run("faces missing.rsm short.jsonl").output
