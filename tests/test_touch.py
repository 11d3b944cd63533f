"""Trusted touch on the board. The attacks on it are in eval/attacks."""

import signal
import string
import struct

import pytest
from board_state import counters, eventually
from service_support import is_lit

from rushmore_attacks import on_touch
from rushmore_attacks.on_touch import BOX, INSIDE, OUTSIDE, app, linux_has_had, spy
from rushmore_board import paths
from rushmore_board.showcase import person

KEYBOARD = (160, 380, 80, 80)
LAYERS = (
    ("1234567890", "qwertyuiop-@", "asdfghjkl.", "\0zxcvbnm "),
    ("", "QWERTYUIOP", "ASDFGHJKL", "\0ZXCVBNM"),
    ("", "!\"#$%&'()*+,", "/:;<=>?[\\]", "^_`{|}~"),
)
SHIFT, SIGNS, DELETE, ENTER = (0, 3), (11, 3), (11, 0), (11, 2)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return on_touch.make_files(tmp_path_factory.mktemp("touch"))


@pytest.fixture(scope="module")
def board(boot_for_module, files):
    return boot_for_module(put=files)


def lines(job, count):
    eventually(lambda: job.text.count("\n") > count)
    return job.text.splitlines()[1:]


def pinch(pointer, first, second):
    pointer.down(*first)
    pointer.down(*second, finger=1)
    pointer.move(second[0] + 5, second[1], finger=1)
    pointer.up()
    pointer.up(finger=1)


def test_a_gesture_goes_whole_to_the_app_that_it_starts_on(board):
    with app(board, f"{BOX} watch") as victim, spy(board) as spying:
        board.pointer.down(100, 399)
        board.pointer.move(1279, 0)
        board.pointer.up()
        board.pointer.down(99, 200)
        board.pointer.move(101, 200)
        board.pointer.up()
        assert lines(victim, 6) == [
            *("down 0 100 399 private", "move 0 1279 0 private", "up 0 1279 0 private"),
            *("down 0 99 200 public", "move 0 101 200 public", "up 0 101 200 public"),
        ]
        assert linux_has_had(board, spying) == [99, 101]


def test_a_second_finger_joins_a_pinch_and_is_left_out_unless_asked_for(board):
    with app(board, f"two {BOX} watch") as victim, spy(board) as spying:
        pinch(board.pointer, (200, 200), (600, 500))
        assert lines(victim, 5) == [
            *("down 0 200 200 private", "down 1 600 500 private", "move 1 605 500 private"),
            *("up 0 200 200 private", "up 1 605 500 private"),
        ]
        assert linux_has_had(board, spying) == []
    with app(board, f"{BOX} watch") as victim:
        pinch(board.pointer, (200, 200), (300, 300))
        assert lines(victim, 2) == ["down 0 200 200 private", "up 0 200 200 private"]


def test_a_thumb_on_linuxs_part_does_not_give_it_the_other_finger(board):
    with app(board, f"two {BOX} watch") as victim, spy(board) as spying:
        pinch(board.pointer, (1200, 700), (200, 200))
        assert "move 1 205 200 private" in lines(victim, 5)
        assert linux_has_had(board, spying) == [1200]


def test_each_app_has_only_its_own_and_an_unshielded_ones_are_linuxs(board):
    with (
        app(board, "box 600,100,200,200 watch") as first,
        app(board, "box 600,400,200,200 watch") as second,
        app(board, "show picture.rsm watch", "unshielded") as unshielded,
    ):
        for place in ((700, 200), (150, 150), (700, 500), OUTSIDE):
            board.pointer.tap(*place)
        public = "down 0 {} {} public".format(*OUTSIDE)
        assert lines(first, 4)[::2] == ["down 0 700 200 private", public]
        assert lines(second, 4)[::2] == ["down 0 700 500 private", public]
        assert lines(unshielded, 4)[::2] == ["down 0 150 150 public", public]


def test_the_led_is_lit_exactly_while_every_touch_on_the_overlay_is_secure(board):
    eventually(lambda: not is_lit(board))
    with app(board, "box 600,100,200,200 watch"):
        assert is_lit(board)
        board.pointer.down(700, 200)
        assert is_lit(board)
        board.pointer.up()
        board.pointer.down(*OUTSIDE, finger=1)
        board.pointer.down(700, 200)
        eventually(lambda: not is_lit(board))
        board.pointer.up(finger=1)
        board.pointer.up()
        eventually(lambda: is_lit(board))
        with app(board, "show picture.rsm watch", "unshielded"):
            assert not is_lit(board)
            with app(board, "box 0,0,1280,800 watch", "coverer"):
                assert is_lit(board)
        eventually(lambda: is_lit(board))
    eventually(lambda: not is_lit(board))


def test_an_app_in_front_covers_any_other_but_not_one_of_its_kind(board):
    with app(board, f"{BOX} watch") as under:
        before = board.screenshot()
        with app(board, "box 0,0,300,800 watch", "coverer") as over:
            assert "E_OCCUPIED" in board.run("./coverer box 0,0,9,9").output
            board.pointer.tap(*INSIDE)
            board.pointer.tap(400, 200)
            assert lines(over, 2)[0] == "down 0 222 333 private"
            assert lines(under, 2)[0] == "down 0 400 200 private"
        eventually(lambda: board.screenshot() == before)


def test_three_fingers_clear_the_overlay_only_if_held_and_end_the_sessions(board):
    blank = board.screenshot()
    with (
        app(board, "box 520,300,300,200 watch") as victim,
        app(board, "show picture.rsm watch", "unshielded"),
    ):
        shown = board.screenshot()
        board.pointer.dismiss(0)
        victim.wait_for("cancel")
        assert board.screenshot() == shown != blank
        board.pointer.dismiss()
        eventually(lambda: board.screenshot() == blank)
        assert "three fingers" in board.run(f"rushmore-status {victim.pid}").output
    with app(board, f"{BOX} watch") as victim:
        board.pointer.tap(*INSIDE)
        assert lines(victim, 2)[0] == "down 0 222 333 private"


def test_the_overlay_clears_even_when_linux_has_stopped_and_masked_all_that_it_can(boot, files):
    board = boot(put=files)
    blank = board.screenshot()
    board.start(f"./victim {BOX} watch").wait_for("ready")
    # The GIC's enables for the touch interrupt's word, and then for all of Linux's.
    board.start("devmem 0xa0118c 32 0xffffffff; echo masked; devmem 0xa01000 32 0").wait_for(
        "masked"
    )
    assert board.screenshot() != blank
    board.pointer.dismiss()
    eventually(lambda: board.screenshot() == blank)


def test_an_app_that_reads_late_hears_that_touches_were_lost(board):
    with app(board, f"{BOX} watch") as victim:
        board.pointer.down(*INSIDE)
        victim.wait_for("down")
        victim.signal(signal.SIGSTOP)
        eventually(lambda: " T " in board.run("ps -o pid,stat,comm | grep victim").text)
        # Well over the 128 that may wait, since the controller merges moves on a busy host.
        for step in range(250):
            board.pointer.move(200 + step, 200)
        board.pointer.up()
        board.run("sleep 0.2")
        board.pointer.tap(300, 300)
        victim.signal(signal.SIGCONT)
        victim.wait_for("up 0 300")
        said = lines(victim, 5)
        assert said[1].startswith("move")
        assert said[2:] == ["cancel", "down 0 300 300 private", "up 0 300 300 private"]


def test_a_touch_that_linux_delays_until_a_widget_has_changed_is_no_click(board):
    with app(board, "button picture.rsm") as victim:
        assert person.touch(board, victim, "lifted", (200, 200)) == "lifted: click"
        victim.signal(signal.SIGSTOP)
        board.pointer.tap(200, 200)
        victim.signal(signal.SIGUSR1)
        victim.signal(signal.SIGCONT)
        assert lines(victim, 3)[1:] == ["moved", "lifted: nothing"]
        assert person.touch(board, victim, "lifted", (200, 200)) == "lifted: click"


def keys_for(text):
    for character in text:
        [(layer, row, column)] = [
            (layer, row, keys.index(character))
            for layer, rows in enumerate(LAYERS)
            for row, keys in enumerate(rows)
            if character in keys
        ]
        yield from [[], [SHIFT], [SIGNS]][layer]
        yield column, row
        yield from [SIGNS] * (layer == 2)


def test_the_keyboard_types_every_printable_character_and_linux_gets_none(board):
    text = "Zq9" + string.punctuation + string.ascii_lowercase + " 0AM"
    x, y, width, height = KEYBOARD
    keys = [*keys_for(text + "x"), DELETE]
    with app(board, "keyboard") as victim, spy(board) as spying:
        for n, (column, row) in enumerate(keys):
            board.pointer.down(x + column * width + 40, y + (row + 1) * height + 40, at_once=n > 0)
            board.pointer.up()
            # Each key is a whole flip, and the emulator makes fewer a second than this types.
            victim.wait_for("lifted", count=n + 1)
            if n == 12:
                board.screenshot().save(paths.OUT / "test/keyboard.png")
        assert linux_has_had(board, spying) == []
        assert not board.search_ram(text[:12].encode())
        board.pointer.tap(x + ENTER[0] * width, y + (ENTER[1] + 1) * height + 40)
        assert victim.wait().text.splitlines()[-1] == f"{text.encode().hex()} typed"


def test_a_driver_that_faults_or_hangs_ends_the_gesture_and_leaks_no_page(boot, files):
    board = boot(put=files)
    board.run("rushmore-device load driver-flawed.rmm", check=True)
    with app(board, f"{BOX} watch") as victim:
        person.touch(board, victim, "up", INSIDE)
        before = counters(board)
        for count, column in enumerate((on_touch.FAULTS, on_touch.HANGS), 1):
            board.pointer.down(*INSIDE)
            board.pointer.move(column, 200)
            victim.wait_for("cancel", count=count)
            board.pointer.move(*OUTSIDE)
            board.pointer.up()
            eventually(lambda: is_lit(board))
            assert person.touch(board, victim, "up 0 300 300", (300, 300))
        after = counters(board)
    assert after["instances_ended"] >= before["instances_ended"] + 2
    assert after["instances"] == before["instances"]
    assert after["shield_pages"] <= before["shield_pages"] + 2


def test_linux_cannot_unload_the_driver_and_without_it_the_led_is_dark(boot, files):
    board = boot(put=files)
    assert "E_MODULE_PINNED" in board.run("rushmore-device unload driver-touch").output
    with app(board, f"{BOX} watch"):
        board.run("rushmore-device load driver-flawed.rmm", check=True)
        eventually(lambda: is_lit(board))
        board.run("rushmore-device unload --request flawed.unload", check=True)
        eventually(lambda: not is_lit(board))
        board.run("rushmore-device load /usr/share/modules/driver-touch.rmm", check=True)
        eventually(lambda: is_lit(board))


def test_the_stock_kernels_own_driver_agrees_with_the_model(boot):
    """The same two fingers give the same events through either path."""

    def events(board):
        with spy(board) as spying:
            pinch(board.pointer, (1, 799), (1270, 2))
            linux_has_had(board, spying)
            found = struct.iter_unpack("<8xHHi", spying.stdout[: len(spying.stdout) // 16 * 16])
        return [(code, value) for kind, code, value in found if kind == 3 and code >= 0x2F][:13]

    stock = boot(mode="unauthenticated")
    assert "ft5x06" in stock.run("cat /sys/class/input/event0/device/name", check=True).text
    slot, x, y, tracking = 0x2F, 0x35, 0x36, 0x39
    assert (
        events(stock)
        == events(boot())
        == [
            *((tracking, 0), (x, 1), (y, 799), (slot, 1), (tracking, 1), (x, 1270), (y, 2)),
            *((x, 1275), (slot, 0), (tracking, -1), (slot, 1), (tracking, -1), (slot, 0)),
        ]
    )
