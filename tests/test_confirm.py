"""rushmore-confirm on the board, with a real service and real touches."""

import random
import shlex
import signal
import string
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest
from board_state import eventually
from service_support import is_lit
from wiretap import Wiretap, wiretap

from rushmore import abi
from rushmore.confirm import text, verify
from rushmore.errors import RushmoreError
from rushmore_attacks import on_touch
from rushmore_board import Board, paths
from rushmore_board.common.variant import Variant
from rushmore_board.runner import launch
from rushmore_board.showcase import person
from rushmore_board.showcase.person import CONFIRM_APPROVE, CONFIRM_DECLINE
from rushmore_board.showcase.stage import DEVICE, Stage, stage

MOMENT = abi.CONFIRM_MOMENT_MS / 1000
LINES = ("Δόση 5 mg μορφίνης;", "Дать 5 мг морфина Жукову?", "Cho Nguyễn Thị Hường 5 µg ± 0,5?")
SCRIPTS = "\n".join(LINES)


@dataclass
class Rig:
    board: Board
    scene: Stage
    wire: Wiretap
    pool: ThreadPoolExecutor

    def ask(self, words, **options):
        return self.pool.submit(self.scene.service.admin.confirm, words, DEVICE, **options)

    def app(self, options="--once"):
        return self.board.start(f"exec rushmore-confirm {options} --from {self.wire.board_url}")

    def answer(self, app, button):
        time.sleep(MOMENT)
        person.touch(self.board, app, "answered", button)


@pytest.fixture(scope="module")
def rig(boot_for_module, tmp_path_factory):
    with (
        stage(launch.prepare(Variant())) as scene,
        wiretap(scene.service.url) as wire,
        ThreadPoolExecutor() as pool,
    ):
        files = on_touch.make_files(tmp_path_factory.mktemp("touch"))
        yield Rig(boot_for_module(put=files), scene, wire, pool)


def test_prompts_are_answered_in_turn_over_another_app_and_linux_learns_nothing(rig):
    with on_touch.app(rig.board, "box 100,100,1100,650 watch") as under, rig.app("") as app:
        before = rig.board.screenshot()
        asked = rig.ask(SCRIPTS)
        app.wait_for("shown")
        waiting = rig.ask("Discharge bed 4?")
        with on_touch.spy(rig.board) as spying:
            assert is_lit(rig.board)
            words = ("морфина", "μορφίνης")
            secrets = [word.encode(code) for word in words for code in ("utf-8", "utf-32-le")]
            assert not rig.board.search_ram(*secrets) and not any(map(rig.wire.holds, secrets))
            time.sleep(MOMENT)
            rig.board.screenshot().save(paths.OUT / "test/confirm-scripts.png")
            rig.answer(app, CONFIRM_APPROVE)
            app.wait_for("shown", count=2)
            rig.answer(app, CONFIRM_DECLINE)
            eventually(lambda: rig.board.screenshot() == before)
            assert not spying.stdout and under.text == "ready\n"
    first, second = asked.result(), waiting.result()
    assert (first.answer, first.text, second.answer) == ("approved", SCRIPTS, "declined")
    assert first and not second and first.shown_ms >= abi.CONFIRM_MOMENT_MS
    logged = [e for e in rig.scene.service.admin.audit() if e["event"] == "confirmation"]
    assert [verify(rig.scene.service.deployment, e["detail"]) for e in logged] == [first, second]


def test_a_touch_from_before_the_moment_is_up_does_not_count_however_late_it_is_read(rig):
    asked = rig.ask("Too soon?")
    with rig.app() as app:
        app.wait_for("shown")
        rig.board.pointer.down(*CONFIRM_APPROVE)
        app.signal(signal.SIGSTOP)
        time.sleep(2 * MOMENT)
        rig.board.pointer.up()
        app.signal(signal.SIGCONT)
        rig.board.pointer.down(*CONFIRM_APPROVE)
        rig.board.pointer.move(*CONFIRM_DECLINE)
        rig.board.pointer.up()
        rig.answer(app, CONFIRM_DECLINE)
    assert asked.result().answer == "declined"


def test_nobody_answers_and_it_times_out_and_leaves_the_panel(rig):
    blank = rig.board.screenshot()
    with rig.app() as app:
        asked = rig.ask("Anyone there?", timeout=6)
        assert "shown" in app.wait().text
    assert (asked.result().answer, asked.result().evidence) == ("timed out", None)
    eventually(lambda: rig.board.screenshot() == blank)


def test_a_prompt_that_linux_kills_or_the_user_clears_is_not_answered_and_comes_again(rig):
    asked = rig.ask("Still there?")
    with rig.app() as app:
        app.wait_for("shown")
    with rig.app() as app:
        app.wait_for("shown")
        rig.board.pointer.dismiss()
        assert "E_DISMISSED" in app.wait().output
    assert not asked.done()
    with rig.app() as app:
        app.wait_for("shown")
        rig.answer(app, CONFIRM_APPROVE)
    assert asked.result()


def test_a_link_takes_one_message_and_only_from_a_shielded_app(rig):
    admin = rig.scene.service.admin
    admin.call("enrol-pin", {"user": "ada", "pin": "2719"})
    admin.grant("keypad/", "touch", DEVICE, 60, allow_unshielded=True)
    step = f"tell {rig.wire.board_url} keypad/ada"
    assert rig.board.run(f"./victim {step}").text.split() == ["OK", "E_NO_HANDSHAKE"]
    assert rig.board.run(f"./unshielded {step}").text.split() == ["E_BAD_ARGUMENT"] * 2


def test_the_service_and_the_device_agree_on_what_fits_and_the_device_hides_nothing(rig):
    def painted(texts):
        steps = " ".join(f"paragraph {shlex.quote(each)}" for each in texts)
        return rig.board.run(f"./victim {steps}", check=True).text.split()

    def is_taken(words):
        try:
            return text.prepare(words) == words
        except RushmoreError:
            return False

    chance = random.Random(1)
    letters = [c for c in map(chr, range(0x21, 0x460)) if c.isalnum() and is_taken(c)]
    texts = ["W" * n for n in range(41, 47)] + ["\n".join("x" * n) for n in (11, 12)]
    for count in range(12, 60, 2):
        some = letters + [*string.ascii_uppercase] * count
        words = ("".join(chance.choices(some, k=chance.randint(1, 30))) for _ in range(count))
        texts.append(" ".join(words).encode()[:1024].decode(errors="ignore").strip())
    verdicts = [is_taken(each) for each in texts]
    assert 5 < sum(verdicts) < len(texts) - 5
    assert painted(texts) == ["OK" if fits else "E_BAD_TEXT" for fits in verdicts]
    hidden = ["5\u202e01", "5\u200b0", "a\rb", "a\x1b[2K", "1\u03380", "\u2066x", "5\u200a0", "药"]
    assert painted(hidden) == ["E_NO_GLYPH"] * len(hidden)
