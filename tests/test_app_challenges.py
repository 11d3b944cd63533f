"""The service's side of keypad and twofactor, with a simulated device in place of the board."""

import dataclasses
import io
import sqlite3
import stat
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import count

import numpy as np
import pytest
from PIL import Image

from rushmore.cli import main
from rushmore.deployment import Deployment
from rushmore.service.challenges import grid, keypad
from rushmore.service.challenges.extension import VERDICTS
from rushmore.service.errors import Refused
from rushmore.service.running import Running, running
from rushmore_board.showcase import pictures, reading
from rushmore_doubles.device import Fetched, SimulatedDevice, send

PIN = "90817263"
OWN = ["boat", "moon", "cat"]
NUMBERS = count()


@dataclass
class Challenge:
    url: str
    device: SimulatedDevice
    fetched: Fetched
    cells: dict[str, int]

    def post(self, positions: list[int]) -> tuple[str, int]:
        reply = self.device.tell(self.url, self.fetched, bytes([len(positions), *positions]))
        return {number: name for name, number in VERDICTS.items()}[reply[0]], reply[1]

    def answer(self, symbols) -> str:
        return self.post([self.cells[symbol] for symbol in symbols])[0]


@dataclass
class User:
    service: Running
    name: str
    device: SimulatedDevice

    def ask(self, app: str = "keypad") -> Challenge:
        """Puts the frames where the app would, and reads them."""
        self.device.app = app
        fetched = self.device.fetch(self.service.url, f"{app}/{self.name}")
        places = reading.KEYS if app == "keypad" else reading.TILES
        header, panel = fetched.header, Image.new("RGB", (1280, 800))
        for n in range(header.frame_count):
            frame = Image.frombytes("RGB", (header.width, header.height), fetched.plain(n))
            panel.paste(frame, places[n][:2])
        seen = reading.digits(panel) if app == "keypad" else reading.tiles(panel)
        cells = {symbol: places.index(box) for symbol, box in seen.items()}
        return Challenge(self.service.url, dataclasses.replace(self.device), fetched, cells)

    def refusal(self, app: str = "keypad") -> str:
        with pytest.raises(Refused) as caught:
            self.ask(app)
        return str(caught.value)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    deployment = Deployment(tmp_path_factory.mktemp("challenges") / "deployment")
    deployment.init()
    with running(deployment) as started:
        yield started


@pytest.fixture(scope="module")
def picture_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    for name in pictures.NAMES:
        pictures.draw(name).reduce(2).save(folder / f"{name}.jpg")
    return [folder / f"{name}.jpg" for name in sorted(pictures.NAMES, key=lambda n: n not in OWN)]


@pytest.fixture
def rushmore(service, monkeypatch, capsys):
    def run(*words, typed: str = "", status: int = 0) -> str:
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        where = ["-d", service.deployment.folder, "--url", service.url]
        ended = main([str(word) for word in (*words, *where)])
        said = "".join(capsys.readouterr())
        assert ended == status, said
        return said

    return run


@pytest.fixture
def user(service, rushmore) -> User:
    name = f"user-{next(NUMBERS)}"
    device = SimulatedDevice.enrolled(service.deployment, name)
    for app in ("keypad", "twofactor"):
        service.admin.grant(f"{app}/{name}", app, name, 120)
    rushmore("enrol-pin", name, typed=f"\ufeff{PIN}\r\n")
    return User(service, name, device)


def test_only_the_whole_pin_in_order_is_accepted(user):
    for wrong in (PIN[:-1], PIN + "0", PIN[::-1]):
        assert (user.ask().answer(wrong), user.ask().answer(PIN)) == ("wrong", "accepted")
    pad = user.ask()
    assert pad.post([*(pad.cells[digit] for digit in PIN), 11])[0] == "wrong"


def test_only_all_of_the_users_pictures_and_no_other_are_accepted(user, rushmore, picture_files):
    files = ("--own", *picture_files[:3], "--decoys", *picture_files[3:])
    assert "1 time in 84" in rushmore("enrol-pictures", user.name, *files)
    for wrong in (OWN[:2], [*OWN, "fish"], ["boat", "moon", "fish"], ["boat", "moon", "moon"]):
        assert user.ask("twofactor").answer(wrong) == "wrong"
        assert user.ask("twofactor").answer(OWN[::-1]) == "accepted"


@pytest.mark.parametrize(("kind", "symbols"), [(keypad.Keypad(), 10), (grid.Grid(), 9)])
def test_every_symbol_is_as_likely_in_every_cell(kind, symbols):
    seen = Counter(pair for _ in range(1000 * symbols) for pair in enumerate(kind.shuffle()))
    moving = [times for times in seen.values() if times < 1000 * symbols]
    assert len(moving) == symbols**2
    # Seven standard deviations.
    assert np.abs(np.array(moving) - 1000).max() < 210


def test_a_challenge_takes_one_answer_however_many_race(user):
    pad = user.ask()
    bodies = [pad.device.message(pad.fetched, bytes([1, cell])) for cell in range(8)]

    def is_heard(body: bytes) -> bool:
        try:
            return bool(send(pad.url, "/v1/tell", body))
        except Refused:
            return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(is_heard, bodies)) == 1
    assert user.ask().post([0]) == ("wrong", 1)


def test_a_challenge_ends_with_its_grant_or_the_next_or_a_new_pin(user, service, rushmore):
    first, second = user.ask(), user.ask()
    assert first.post([0]) == ("expired", 0)
    rushmore("enrol-pin", user.name, "--replace", typed=PIN)
    assert second.answer(PIN) == "expired"
    service.admin.grant(f"keypad/{user.name}", "keypad", user.name, 1)
    brief = user.ask()
    time.sleep(1.1)
    assert brief.answer(PIN) == "expired"


def test_three_wrong_answers_lock_every_device_until_unlocked(user, service, rushmore):
    other = User(service, user.name, SimulatedDevice.enrolled(service.deployment, f"{user.name}b"))
    service.admin.grant("keypad/", "keypad", f"{user.name}b", 120)
    held = other.ask()
    assert [user.ask().post([0]) for _ in range(3)] == [("wrong", 2), ("wrong", 1), ("locked", 0)]
    assert held.answer(PIN) == "expired"
    assert "is locked" in other.refusal()
    rushmore("unlock-user", user.name)
    assert user.ask().answer(PIN) == "accepted"
    rushmore("forget-user", user.name)
    assert "is not enrolled" in user.refusal()
    assert "has no PIN" in rushmore("unlock-user", user.name, status=1)


def test_a_challenge_goes_only_to_its_device_and_app_and_its_verdict_names_them(user, service):
    stranger = SimulatedDevice.enrolled(service.deployment, f"{user.name}c")
    service.admin.enrol(f"{user.name}c")
    assert "not granted" in User(service, user.name, stranger).refusal()
    user.device.app = "twofactor"
    with pytest.raises(Refused, match="not granted"):
        user.device.fetch(service.url, f"keypad/{user.name}")

    pad = user.ask()
    pad.answer(PIN)
    *_, entry = service.admin.audit()
    assert (entry["event"], entry["device"], entry["app"]) == ("answer", user.name, "keypad")
    assert entry["detail"] == {"verdict": "accepted", "grant": pad.fetched.grant.hex()}


def test_a_malformed_answer_is_refused_and_costs_nothing(user, service):
    pad = user.ask()
    for positions in ([], [12], [255], [0] * 13):
        with pytest.raises(Refused, match="position"):
            pad.post(positions)
    for body in (b"", b"\xff" * 192, pad.fetched.grant.ljust(192, b"\1")):
        with pytest.raises(Refused):
            send(service.url, "/v1/tell", body)
    assert pad.post([0]) == ("wrong", 2)


def test_no_file_of_the_service_holds_a_secret_or_a_layout(user, service, rushmore, picture_files):
    rushmore(
        "enrol-pictures", user.name, "--own", *picture_files[:3], "--decoys", *picture_files[3:]
    )
    digits = "".join(user.ask().cells)
    tile = user.ask("twofactor").fetched.plain(0)
    folder = service.deployment.folder / "service"
    stored = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert f"keypad/{user.name}".encode() in stored
    for secret in (PIN.encode(), digits[:9].encode(), tile[len(tile) // 2 :][:480]):
        assert secret not in stored
    assert stat.S_IMODE((folder / "challenges.key").stat().st_mode) == 0o600


def test_one_users_sealed_pin_does_not_open_as_anothers(user, service, rushmore):
    rushmore("enrol-pin", "mallory", typed="1234")
    with closing(sqlite3.connect(service.deployment.folder / "service/service.db")) as db, db:
        db.execute(
            "UPDATE accounts SET secret = (SELECT secret FROM accounts WHERE item = ?)"
            " WHERE item = ?",
            ("keypad/mallory", f"keypad/{user.name}"),
        )
    assert "enrol the user again" in user.refusal()


def test_a_namesake_does_not_take_over_an_account(user, rushmore, picture_files):
    assert "--replace" in rushmore("enrol-pin", user.name, typed="9876", status=1)
    assert user.ask().answer(PIN) == "accepted"
    rushmore("enrol-pin", user.name, "--replace", typed="9876")
    assert (user.ask().answer(PIN), user.ask().answer("9876")) == ("wrong", "accepted")

    enrol = ("enrol-pictures", user.name)
    rushmore(*enrol, "--own", *picture_files[:3], "--decoys", *picture_files[3:])
    others = ("--own", *picture_files[6:], "--decoys", *picture_files[:6])
    assert "--replace" in rushmore(*enrol, *others, status=1)
    assert user.ask("twofactor").answer(OWN) == "accepted"
    rushmore(*enrol, *others, "--replace")
    assert user.ask("twofactor").answer(OWN) == "wrong"


def test_bad_enrolments_are_explained_and_change_nothing(user, rushmore, picture_files):
    for pin in ("", "123", "1" * 13, "12 34", "12a4", "١٢٣٤"):
        assert "4 to 12 digits" in rushmore("enrol-pin", user.name, typed=pin, status=1)
    assert "cannot name a user" in rushmore("enrol-pin", "a/b", typed=PIN, status=1)
    assert user.ask().answer(PIN) == "accepted"

    a, b, *rest = picture_files
    for own, decoys, cause in [
        ([a], [b, *rest], "not 1 and 8"),
        ([a, b], rest[1:], "not 2 and 6"),
        ([a, a], rest, "are the same"),
        ([a, __file__], rest, "test_app_challenges.py"),
    ]:
        words = ("enrol-pictures", user.name, "--own", *own, "--decoys", *decoys)
        assert cause in rushmore(*words, status=1)
    assert "is not enrolled" in user.refusal("twofactor")
