"""A shielded app's pictures leave the panel when it ends, with no help from Linux."""

from dataclasses import replace

import pytest
from core_driver import CLEAR, FLIP, FLIP_LATER, SYNC, WHILE_PAINTING, App
from display_model import View, assert_same, composed, noise

PICTURE, AT = noise("rgb888", 300, 200), View(101, 53)
SMALL, SMALL_AT = noise("rgb888", 60, 40, seed=2), View(120, 70, z=1)
THEIRS, THEIRS_AT = noise("rgb888", 80, 50, seed=3), View(700, 400)


def put_in_both_buffers(app, sealed, view, surface=0):
    app.put(sealed, view, surface)
    assert app.call(SYNC) == "OK"
    assert app.arrange(view, surface) == "OK"
    assert app.call(SYNC) == "OK"


def expect_in_both_buffers(core, *layers):
    core.expect(*layers)
    assert_same(core.hidden(), composed(*layers, over=CLEAR))


@pytest.fixture
def shown(core, app, seal):
    put_in_both_buffers(app, seal(PICTURE), AT)
    put_in_both_buffers(app, seal(SMALL), SMALL_AT, surface=1)
    expect_in_both_buffers(core, (PICTURE, AT), (SMALL, SMALL_AT))
    return app


@pytest.fixture
def other(core, seal, shown):
    beside = App(core, slot=1)
    put_in_both_buffers(beside, seal(THEIRS), THEIRS_AT)
    return beside


def test_the_alarm_alone_clears_both_buffers_and_the_led(core, shown):
    before = core.state()
    assert before.led
    shown.withdraw()
    core.advance(0)
    expect_in_both_buffers(core)
    assert not core.state().led
    assert core.state().flips_queued == before.flips_queued


def test_it_is_withdrawing_until_the_last_row_has_gone(core, shown):
    assert not shown.is_withdrawing()
    shown.withdraw()
    interrupts = 0
    while core.overlay().any() or core.hidden().any():
        assert shown.is_withdrawing()
        assert core.interrupt()
        interrupts += 1
    assert interrupts > 2
    assert not shown.is_withdrawing()
    assert not core.interrupt()


def test_an_app_that_showed_nothing_is_not_waited_for(core, shown):
    idle = App(core, slot=1)
    idle.withdraw()
    assert not idle.is_withdrawing()
    core.advance(0)
    expect_in_both_buffers(core, (PICTURE, AT), (SMALL, SMALL_AT))


def test_another_apps_pictures_stay(core, shown, other):
    shown.withdraw()
    assert not other.is_withdrawing()
    core.advance(0)
    expect_in_both_buffers(core, (THEIRS, THEIRS_AT))
    assert core.state().led


def test_a_flip_that_has_not_landed_is_cleared_too(core, app, seal):
    app.put(seal(PICTURE), AT)
    app.withdraw()
    core.advance(0)
    expect_in_both_buffers(core)
    assert not core.state().led


def test_so_is_a_picture_that_only_the_hidden_buffer_has(core, shown):
    assert (shown.remove(0), shown.remove(1), shown.call(SYNC)) == ("OK", "OK", "OK")
    shown.withdraw()
    core.advance(0)
    expect_in_both_buffers(core)
    assert not shown.is_withdrawing()


@pytest.mark.parametrize("alarm_first", [True, False])
def test_another_apps_flips_do_not_bring_them_back(core, shown, other, alarm_first):
    shown.withdraw()
    if alarm_first:
        core.advance(0)
    for x in (710, 720, 730):
        moved = replace(THEIRS_AT, x=x)
        assert other.arrange(moved) == "OK"
        core.expect((THEIRS, moved))
    core.advance(0)
    assert not shown.is_withdrawing()
    assert not core.hidden()[:, :700].any()


def test_nor_do_its_own(core, shown, seal):
    sealed = seal(THEIRS)
    assert shown.open(sealed) == "OK"
    assert shown.show(sealed, THEIRS_AT, surface=2, flags=FLIP_LATER) == "OK"
    shown.withdraw()
    core.advance(0)
    assert shown.call(FLIP) == "OK"
    core.expect()
    assert shown.show(sealed, AT) == "OK"
    expect_in_both_buffers(core)
    assert not core.state().led
    core.advance(0)
    assert not shown.is_withdrawing()


def test_nor_does_a_flip_that_linux_stopped_while_it_painted(core, shown, seal):
    sealed = seal(THEIRS)
    assert shown.open(sealed) == "OK"
    assert shown.show(sealed, THEIRS_AT, surface=2, stop=WHILE_PAINTING) == "STOPPED"
    shown.withdraw()
    core.advance(0)
    core.expect()
    assert not shown.is_withdrawing()
    assert core.resume() == "OK"
    expect_in_both_buffers(core)
    assert not core.state().led


@pytest.mark.parametrize("alarm_first", [True, False])
def test_the_slot_works_again_after_its_release(core, shown, seal, alarm_first):
    shown.withdraw()
    if alarm_first:
        core.advance(0)
    shown.release()
    assert not shown.is_withdrawing()
    assert core.is_blank()

    put_in_both_buffers(shown, seal(THEIRS), AT)
    core.advance(1)
    expect_in_both_buffers(core, (THEIRS, AT))
    assert core.state().led
    shown.withdraw()
    core.advance(0)
    expect_in_both_buffers(core)


def test_a_release_wipes_what_another_apps_flip_left_in_one_buffer(core, shown, other):
    shown.withdraw()
    assert other.arrange(THEIRS_AT) == "OK"
    shown.release()
    expect_in_both_buffers(core, (THEIRS, THEIRS_AT))
