"""The faces service, on tables from the real packer."""

import struct
import uuid

import numpy as np
import pytest
from core_driver import DEFAULT_SERVICE, VIEWER, App, Sealed
from display_model import noise

from rushmore import api
from rushmore.faces import table
from rushmore.faces.people import Person

FACES = uuid.UUID("c3f0a7d4-1e62-4b59-b8a1-7d0e94c5362f").bytes
LOAD, SHOW, MOVE, HIDE = range(1, 5)
PEOPLE = {"17": ("Zoë Lefèvre", "Gate 12"), "170": ("Al", ""), "x" * 63: ("Ł" * 20, "é" * 20)}
WIDTH, HEIGHT = 2 * (6 * 24 + 4), 64


def packed(people: dict[str, tuple[str, str]], columns: int | None = None) -> bytes:
    return table.pack([Person(1, id_, *label) for id_, label in people.items()], columns, []).data


class Labeller(App):
    table: Sealed

    def load(self, sealed: Sealed, size: int | None = None, payload: bytes | None = None) -> str:
        self.table = sealed
        assert self.open(sealed) == "OK"
        width, height = struct.unpack_from("<HH", sealed.data, 8)
        args = sealed.digest + struct.pack("<I", width * height if size is None else size)
        return self.call(LOAD, args, sealed.data if payload is None else payload, FACES)

    def label(self, id_: str, x: int = 0, y: int = 0, number: int = 0) -> str:
        args = struct.pack("<Iii32s64s", number, x, y, self.table.digest, id_.encode())
        return self.call(SHOW, args, service=FACES)

    def move(self, x: int, y: int, number: int = 0) -> str:
        return self.call(MOVE, struct.pack("<Iii", number, x, y), service=FACES)

    def hide(self, number: int = 0) -> str:
        return self.call(HIDE, struct.pack("<I", number), service=FACES)


@pytest.fixture
def seal_data(tmp_path):
    def seal(data: bytes) -> Sealed:
        key = api.seal_data(data, tmp_path / "table.rsm", VIEWER)
        return Sealed((tmp_path / "table.rsm").read_bytes(), key)

    return seal


@pytest.fixture
def app(core, seal_data):
    app = Labeller(core, services=(DEFAULT_SERVICE, FACES))
    assert app.load(seal_data(packed(PEOPLE))) == "OK"
    assert struct.unpack("<ii", app.result) == (WIDTH, HEIGHT)
    return app


def drawn(app: Labeller, id_: str) -> np.ndarray:
    assert app.label(id_) == "OK"
    return app.core.overlay()


def test_each_id_gets_its_own_row_wherever_that_is(app, seal_data):
    among_others = {id_: drawn(app, id_) for id_ in PEOPLE}
    assert len({label.tobytes() for label in among_others.values()}) == len(PEOPLE)
    for id_, label in PEOPLE.items():
        alone = {"first": ("Other", "Other"), "id": label}
        assert app.load(seal_data(packed(alone, 24))) == "OK"
        assert np.array_equal(drawn(app, "id"), among_others[id_])


def test_the_last_row_of_the_largest_table_is_found(app, seal_data):
    expected = drawn(app, "17")
    crowd = {f"p{n}": ("Other", "") for n in range(table.MAX_PEOPLE - 1)} | {"17": PEOPLE["17"]}
    assert app.load(seal_data(packed(crowd, 24))) == "OK"
    assert np.array_equal(drawn(app, "17"), expected)


def test_no_status_or_size_tells_known_ids_from_each_other_or_from_unknown_ones(app):
    app.area = (0, 0, 400, 100)
    for id_ in (*PEOPLE, "1", "17 ", "x" * 64):
        assert (app.label(id_, 400 - WIDTH, 100 - HEIGHT), app.result) == ("OK", b"")
        assert np.count_nonzero(app.core.overlay()[..., 3]) == WIDTH * HEIGHT
        assert app.label(id_, 401 - WIDTH, 0) == app.label(id_, 0, 101 - HEIGHT) == "E_OUTSIDE_AREA"
    assert np.array_equal(drawn(app, "1"), drawn(app, "x" * 64))
    assert not np.array_equal(drawn(app, "1"), drawn(app, "17"))


@pytest.mark.parametrize(("people", "height"), [(PEOPLE, 64), ({"17": ("Zoë", "")}, 32)])
def test_a_label_moves_whole_and_hides(app, seal_data, people, height):
    assert app.load(seal_data(packed(people))) == "OK"
    before = drawn(app, "17")
    assert before[:, 0, 3].astype(bool).sum() == height
    assert app.move(30, 20) == "OK"
    assert np.array_equal(app.core.overlay(), np.roll(before, (20, 30), (0, 1)))
    assert (app.hide(), app.hide(), app.move(0, 0)) == ("OK", "OK", "E_NO_SURFACE")
    app.core.expect()


def test_a_label_that_half_fits_is_hidden(app):
    drawn(app, "17")
    assert app.move(0, 790) == "E_BAD_POSITION"
    app.core.expect()
    assert app.label("17", 0, 2**31 - 1) == "E_BAD_POSITION"


def test_fifteen_labels_show_at_once_and_go_with_their_app(core, app):
    for n in range(15):
        assert app.label("17", n % 3 * WIDTH, n // 3 * HEIGHT, n) == "OK"
    assert np.count_nonzero(core.overlay()[..., 3]) == 15 * WIDTH * HEIGHT
    assert app.label("17", number=15) == app.hide(2**31) == app.label("") == "E_BAD_ARGUMENT"
    assert core.holds("Lefèvre".encode())
    app.release()
    assert core.is_blank()


def test_names_in_other_scripts_are_drawn_and_differ(app, seal_data):
    names = ["Ελένη Παππά", "Елена Попова", "Nguyễn Thị", "Nguyen Thi"]
    assert app.load(seal_data(packed({name: (name, "") for name in names}))) == "OK"
    assert len({drawn(app, name).tobytes() for name in (*names, "nobody")}) == len(names) + 1


def test_what_is_not_a_whole_table_is_refused(app, seal, seal_data):
    good = packed(PEOPLE)
    sealed = seal_data(good)
    assert app.load(sealed, payload=sealed.data[:100]) == "E_TRUNCATED"
    assert app.load(sealed, payload=sealed.data[:-1]) == "E_TRUNCATED"
    assert app.load(sealed, size=1) == app.label("17") == "E_INCOMPLETE"
    assert app.load(sealed, size=0) == "E_NO_FRAME"
    assert app.load(sealed, payload=sealed.data[:-1] + bytes([sealed.data[-1] ^ 1])) == "E_BAD_TAG"
    for other in (seal(noise("grey8", 64, 64)), seal_data(b"RMFT"), seal_data(b"X" + good[1:])):
        assert app.load(other) == app.label("17") == "E_WRONG_KIND"
    assert app.load(seal_data(good[:4] + b"\2" + good[5:])) == "E_UNKNOWN_FORMAT"
    assert (app.load(seal_data(good[:2048])), app.label("17")) == ("OK", "E_BAD_ARGUMENT")
    for command in range(6):
        assert app.call(command, bytes(8), service=FACES) == "E_BAD_COMMAND"
    app.core.expect()
