"""A release is updated through U-Boot's two slots, falls back, and cannot be rolled back."""

import hashlib
import random
import shutil
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import pytest
from fleet_support import NOTE, copy, fleet_of_one, said
from image_support import overwrite, rushmore

from rushmore_board import BoardError
from rushmore_board.bootfiles import card
from rushmore_board.common import headers
from rushmore_board.common.steps import CORES

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("passphrase")]

TRIAL = "rushmore: a new image is on trial"


@pytest.fixture(scope="module")
def fleet(tmp_path_factory, passphrase):
    with fleet_of_one(tmp_path_factory.mktemp("fleet")) as made:
        rushmore(made.keys, "keys", "rotate", "content")
        rushmore(made.keys, "release", made.make(2), "--group", "ward")
        yield made


@pytest.fixture(scope="module")
def installed(fleet):
    """It has fetched version 2, and is about to start it for the first time."""
    state = copy(fleet.folder / "new", fleet.folder / "installed")
    assert "installed version 2" in fleet.run(state)
    return state


@pytest.fixture(scope="module")
def updated(fleet, installed):
    state = copy(installed, fleet.folder / "updated")
    console = fleet.run(state)
    assert TRIAL in console
    assert [said(console)[name] for name in ("version", "slot", "floor")] == ["2", "2", "1"]
    assert "version 2 has proved good" in console
    return state


def test_a_release_reaches_its_group_and_then_raises_the_floor(fleet, updated, tmp_path):
    with fleet.power_on(copy(updated, tmp_path / "state")) as board:
        now = said(board.console.wait_for("started", timeout=300).text)
    digest = hashlib.sha256((fleet.folder / "2/boot.fit").read_bytes()).hexdigest()
    wanted = {"version": "2", "floor": "2", "trial": "no", "hash": digest, "data": NOTE}
    assert {name: now[name] for name in wanted} == wanted
    row = fleet.listed()
    assert (row["version"], row["image"], row["build"], row["part"]) == (
        2,
        digest,
        "release",
        "closed",
    )


def test_an_older_image_does_not_boot_with_the_whole_card_restored(fleet, updated, tmp_path):
    state = copy(updated, tmp_path / "state")
    copy(fleet.folder / "new/image.img", state / "image.img")
    with pytest.raises(BoardError, match="older than one that has proved good"):
        fleet.run(state, "started")
    # Nor if it claims a later version.
    overwrite(state / "image.img", card.FIT.start + headers.CARD_FIT_VERSION, (9).to_bytes(4))
    with pytest.raises(BoardError, match="the FIT is changed"):
        fleet.run(state, "started")
    # The control: it is the flash that stops it.
    copy(fleet.folder / "new/image.img", state / "image.img")
    (state / "image-flash.img").unlink()
    assert said(fleet.run(state, "started"))["version"] == "1"


def test_damaging_the_new_slot_does_not_bring_back_the_old(fleet, updated, installed, tmp_path):
    for name, before in (("after", updated), ("before", installed)):
        overwrite(
            copy(before, tmp_path / name) / "image.img", card.SECOND_FIT.start + 9999, b"x" * 9
        )
    with pytest.raises(BoardError, match="the FIT is changed"):
        fleet.run(tmp_path / "after", "started")
    assert said(fleet.run(tmp_path / "before", "started"))["version"] == "1"


def test_an_image_that_does_not_come_up_falls_back_by_itself(fleet, updated, tmp_path):
    state, broken = copy(updated, tmp_path / "state"), fleet.make(3, check="sleep 9999")
    rushmore(fleet.keys, "group", "canary", "--add", "bed")
    rushmore(fleet.keys, "release", broken, "--group", "canary")
    try:
        assert "installed version 3" in fleet.run(state)
        # Only the watchdog ends this one. The other trials are ended as a user would.
        assert said(console := fleet.run(state))["version"] == "3"
        assert "proved good" not in console
        assert fleet.listed()["update"] == "on trial"
        for _ in range(headers.TRIALS - 1):
            fleet.run(state, TRIAL)
        console = fleet.run(state, "version 3 is installed, and is not running")
        assert "going back: the new image did not prove good" in console
        assert [said(console)[name] for name in ("version", "floor", "data")] == ["2", "2", NOTE]
    finally:
        rushmore(fleet.keys, "group", "canary", "--delete")


def cut_the_card(fleet, state, share):
    """Once that share of the new image has reached the card. Returns the console."""
    image = (fleet.folder / "2/boot.fit").read_bytes()
    at = card.SECTOR + int(share * (len(image) - 2 * card.SECTOR))
    at = next(n for n in range(at, len(image)) if image[n])
    place = range(card.SECOND_FIT.start + at, card.SECOND_FIT.start + at + 1)
    # The last cut may have come a little late.
    overwrite(state / "image.img", place.start, b"\0")
    with fleet.power_on(state) as board:
        while board.alive and card.read(state / "image.img", place) == b"\0":
            time.sleep(0.001)
        board.emulator.process.kill()
        assert card.read(state / "image.img", place) != b"\0"
        return board.emulator.log("console")


def cut_the_flash(fleet, state, changes):
    """The image gets its trials back first, or three cuts would end them."""
    overwrite(state / "image-flash.img", headers.FLASH_TRIALS, b"\xff" * headers.FLASH_SECTOR)
    console = fleet.run(state, None, f"cut-after={changes}")
    assert "proved good" not in console
    assert "installed" not in console
    return console


def test_the_device_boots_after_a_power_cut_at_each_of_200_points(fleet, tmp_path):
    """The flash takes a new keyring as the device syncs, a mark for the trial, and the floor.

    The cuts of one series befall one device, and each boot is judged before its own cut comes.
    """
    chance, new, installed = random.Random(21), fleet.folder / "new", tmp_path / "installed"
    before = said(fleet.run(copy(new, installed)))
    flash = (new / "image-flash.img").read_bytes()
    # An erase, and then each byte of a record. Its last 32 are its head, and may end in ones.
    record, mark = 1 + int.from_bytes(flash[headers.FLASH_RECORDS + 16 :][:4], "little"), 8
    series = [(cut_the_flash, installed, [n]) for n in range(1, mark + 1)]
    series += [(cut_the_card, new, [1])]
    for start, first in ((installed, mark), (new, 0)):
        body = sorted(chance.sample(range(2, record - 32), 43))
        steps = [first + n for n in (1, *body, *range(record - 32, record + 1))]
        series = [(cut_the_flash, start, [step]) for step in steps[-4:]] + series
        series += [(cut_the_flash, start, steps[:-4][lane::2]) for lane in range(2)]
    series += [(cut_the_card, new, [n / 40 for n in range(lane, 37, 2)]) for lane in range(2)]
    assert sum(len(points) for *_, points in series) == 200

    def judge(console):
        now = said(console)
        assert (now["identity"], now["data"]) == (before["identity"], NOTE), console
        assert int(before["floor"]) <= int(now["floor"]) <= int(now["version"])
        assert int(now["keyring"]) >= int(before["keyring"])
        return now["version"], now["floor"], now["keyring"] != before["keyring"]

    def survive(number):
        cut, start, points = series[number]
        state = copy(start, tmp_path / str(number))
        consoles = [cut(fleet, state, where) for where in points]
        consoles.append(fleet.run(state, "started"))
        shutil.rmtree(state)
        return list(map(judge, consoles[1:]))

    with ThreadPoolExecutor(min(CORES, 4)) as pool:
        outcomes = Counter(chain.from_iterable(pool.map(survive, range(len(series)))))
    print(outcomes)
    assert outcomes.total() == 200
    assert outcomes.keys() == {
        ("1", "1", False),
        ("1", "1", True),
        ("2", "1", True),
        ("2", "2", True),
    }
