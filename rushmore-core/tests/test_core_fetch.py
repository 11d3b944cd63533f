"""The secure world's side of a fetch, against an independent Noise library as the service."""

import hashlib
import struct
from collections import namedtuple
from dataclasses import replace

import numpy as np
import pytest
from core_driver import (
    BEFORE_DRAWING_TEXT,
    DEFAULT_SERVICE,
    FLIP,
    FLIP_LATER,
    LABEL_SERVICE,
    RECEIPT_SEED,
    SIGNER,
    VIEWER,
    WHILE_PAINTING,
    App,
    Sealed,
    pack_view,
)
from Crypto.Signature import eddsa
from display_model import View
from nacl.bindings import crypto_scalarmult_base
from nacl.signing import SigningKey
from noise.connection import Keypair, NoiseConnection

from rushmore import api

HELLO, ATTEST, ACCEPT, TIME_LEFT, RECEIPT = range(10, 15)
SERVICE_SECRET = b"s" * 32
LEFT, RIGHT = View(10, 10), View(200, 10)
Receipt = namedtuple(
    "Receipt",
    "is_up age_ms shown_ms frames views lowest highest"
    " x y low high zoom turns flags pixels frame ms",
)
LOW_ORDER = [
    bytes(32),
    b"\1" + bytes(31),
    bytes.fromhex("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800"),
]


def certificate(key=None, signer=SIGNER, head=b"RMSV\1\0\0\0") -> bytes:
    body = head + (key or crypto_scalarmult_base(SERVICE_SECRET))
    return body + signer.sign(hashlib.sha256(body).digest()).signature


def flipped(data: bytes, index: int) -> bytes:
    return data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]


class Exchange:
    """A handshake that has got as far as the service's challenge."""

    def __init__(self, app: App) -> None:
        self.app = app
        self.noise = NoiseConnection.from_name(b"Noise_XK_25519_ChaChaPoly_SHA256")
        self.noise.set_as_responder()
        self.noise.set_prologue(b"rushmore fetch 1")
        self.noise.set_keypair_from_private_bytes(Keypair.STATIC, SERVICE_SECRET)
        self.noise.start_handshake()
        assert app.call(HELLO, certificate() + b"scan".ljust(64, b"\0")) == "OK"
        self.item = self.noise.read_message(app.result)
        self.challenge = bytes(self.noise.write_message())

    def attest(self) -> "Exchange":
        state = self.noise.noise_protocol.handshake_state
        assert self.app.call(ATTEST, self.challenge) == "OK"
        self.claims = bytes(self.noise.read_message(self.app.result))
        self.device = state.rs.public_bytes
        return self

    def grant(self, sealed, lifetime_ms=1000, zero=0) -> bytes:
        terms = sealed.digest + sealed.key + struct.pack("<II", lifetime_ms, zero)
        return self.noise.encrypt(terms) + sealed.data[:64]


def fetch(app: App, sealed, lifetime_ms=1000) -> Exchange:
    exchange = Exchange(app).attest()
    assert app.call(ACCEPT, exchange.grant(sealed, lifetime_ms)) == "OK"
    assert app.result == sealed.digest
    return exchange


def time_left(app: App, sealed) -> int:
    assert app.call(TIME_LEFT, sealed.digest) == "OK"
    return struct.unpack("<Q", app.result)[0]


def counts(app: App, sealed) -> tuple[int, int] | str:
    status = app.call(RECEIPT, sealed.digest)
    return (receipt(app).frames, receipt(app).pixels) if status == "OK" else status


def receipt(app: App) -> Receipt:
    return Receipt(*struct.unpack_from("<6xB65xQIHHIIhhHHBBHIII", app.result))


def picture(seed: int) -> np.ndarray:
    return np.random.default_rng(seed).integers(0, 256, (20, 30, 3), np.uint8)


def shown_at(core, view: View) -> np.ndarray:
    return core.overlay()[view.y : view.y + 20, view.x : view.x + 30, :3]


@pytest.fixture
def scan(seal):
    return seal([picture(1), picture(2), picture(3)], to=None)


def test_the_evidence_names_the_device_the_caller_and_the_item(core, scan):
    app = App(core, name="fmri", version=7, measurement=b"m" * 32)
    exchange = fetch(app, scan)
    receipt_key = bytes(SigningKey(RECEIPT_SEED).verify_key)
    assert exchange.item == b"scan".ljust(64, b"\0")
    assert exchange.device == VIEWER.device
    assert struct.unpack("<32s32s32sII", exchange.claims) == (
        *(b"fmri".ljust(32, b"\0"), b"m" * 32, receipt_key, 7, 3),
    )
    assert app.show(scan, LEFT) == "OK"
    assert (shown_at(core, LEFT) == picture(1)).all()


def test_an_anonymous_caller_is_not_called_attested(core):
    assert Exchange(App(core, anonymous=True)).attest().claims[-4:] == bytes(4)


@pytest.mark.parametrize("shielded", [False, True])
def test_the_evidence_and_the_receipt_say_whether_the_caller_is_shielded(core, scan, shielded):
    app = App(core, shielded=shielded)
    exchange = fetch(app, scan)
    assert exchange.claims[-4:] == struct.pack("<I", 3 if shielded else 1)
    assert app.show(scan, LEFT) == "OK"
    assert app.call(RECEIPT, scan.digest) == "OK"
    assert (len(app.result), app.result[4:8]) == (184, bytes([3, 0, 1, shielded]))


def test_each_handshake_is_fresh(app):
    hellos = {(Exchange(app), app.result)[1][:32] for _ in range(3)}
    assert len(hellos) == 3


@pytest.mark.parametrize(
    "bad",
    [
        certificate(signer=SigningKey(b"x" * 32)),
        certificate(head=b"RMGR\1\0\0\0"),
        certificate(head=b"RMSV\2\0\0\0"),
        certificate(head=b"RMSV\1\0\1\0"),
        flipped(certificate(), 8),
    ],
    ids=["signer", "magic", "version", "zero", "key"],
)
def test_only_the_deployments_service_is_greeted(app, bad):
    assert (app.call(HELLO, bad + bytes(64)), app.result) == ("E_WRONG_SERVICE", b"")


def test_low_order_points_are_refused(app):
    for point in LOW_ORDER:
        assert app.call(HELLO, certificate(point) + bytes(64)) == "E_BAD_HANDSHAKE"
        assert app.call(ATTEST, point + Exchange(app).challenge[32:]) == "E_BAD_HANDSHAKE"


def test_a_changed_message_ends_the_handshake(app, scan):
    for index in (0, 40):
        exchange = Exchange(app)
        assert app.call(ATTEST, flipped(exchange.challenge, index)) == "E_BAD_HANDSHAKE"
        assert app.call(ATTEST, exchange.challenge) == "E_NO_HANDSHAKE"
    for index, status in [(0, "E_BAD_HANDSHAKE"), (66, "E_BAD_HANDSHAKE"), (96, "E_WRONG_CONTENT")]:
        grant = Exchange(app).attest().grant(scan)
        assert app.call(ACCEPT, flipped(grant, index)) == status
        assert app.call(ACCEPT, grant) == "E_NO_HANDSHAKE"
    assert app.call(ACCEPT, Exchange(app).attest().grant(scan, zero=1)) == "E_BAD_GRANT"
    assert app.show(scan, LEFT) == "E_NOT_OPEN"


def test_a_granted_header_is_still_checked(app, scan):
    wide = replace(scan, data=scan.data[:8] + b"\xff\xff" + scan.data[10:])
    assert app.call(ACCEPT, Exchange(app).attest().grant(wide)) == "E_BAD_SIZE"


def test_a_grant_serves_once_and_only_the_process_that_asked(core, app, scan):
    other = App(core, slot=1)
    grant = Exchange(app).attest().grant(scan)
    assert other.call(ACCEPT, grant) == "E_NO_HANDSHAKE"
    Exchange(other).attest()
    assert other.call(ACCEPT, grant) == "E_BAD_HANDSHAKE"
    assert app.call(ACCEPT, grant) == "OK"
    assert other.show(scan, LEFT) == "E_NOT_OPEN"
    assert app.close(scan) == "OK"
    assert app.call(ACCEPT, grant) == "E_NO_HANDSHAKE"
    Exchange(app).attest()
    assert app.call(ACCEPT, grant) == "E_BAD_HANDSHAKE"


def test_a_handshake_ends_with_its_process(app, scan):
    grant = Exchange(app).attest().grant(scan)
    app.release()
    assert app.call(ACCEPT, grant) == "E_NO_HANDSHAKE"


def test_time_runs_from_the_hello(core, app, scan):
    exchange = Exchange(app)
    core.advance(400)
    assert app.call(ACCEPT, exchange.attest().grant(scan)) == "OK"
    assert time_left(app, scan) == 600
    grant = Exchange(app).attest().grant(scan)
    core.advance(1000)
    assert app.call(ACCEPT, grant) == "E_EXPIRED"


def test_the_picture_goes_with_no_call_and_the_next_call_wipes_it(core, app, scan, seal):
    other, lasting = App(core, slot=1), seal(picture(9))
    other.put(lasting, RIGHT)
    fetch(app, scan)
    assert (app.show(scan, LEFT), app.show(scan, LEFT, frame=1)) == ("OK", "OK")
    secrets = [scan.key, picture(1)[0].tobytes(), picture(2)[0].tobytes()]
    core.advance(999)
    assert (shown_at(core, LEFT) == picture(2)).all() and core.state().led
    assert all(map(core.holds, secrets))

    core.advance(1)
    core.expect((picture(9), RIGHT))
    assert core.state().led

    assert other.call(FLIP) == "OK"
    core.expect((picture(9), RIGHT))
    assert not any(map(core.holds, secrets))
    assert (app.show(scan, LEFT), app.arrange(LEFT)) == ("E_EXPIRED", "E_NO_SURFACE")
    assert time_left(app, scan) == 0
    app.release()
    other.release()
    assert core.is_blank()


def test_what_lay_under_an_ended_picture_shows_again(core, app, scan, seal):
    under, over = View(0, 0, zoom=2, turns=1, invert=True), View(30, 20, z=2)
    app.put(seal(picture(8)), under, surface=1)
    app.put(seal(picture(9)), over, surface=2)
    fetch(app, scan)
    assert app.show(scan, View(15, 10, z=1)) == "OK"
    core.refresh()
    core.advance(1000)
    core.expect((picture(8), under), (picture(9), over))


def test_the_led_goes_out_with_the_last_picture(core, app, scan, seal):
    later = seal(picture(9), to=None)
    fetch(app, scan)
    fetch(app, later, 2000)
    assert (app.show(scan, LEFT), app.show(later, RIGHT, surface=1)) == ("OK", "OK")
    core.advance(1000)
    core.expect((picture(9), RIGHT))
    assert core.state().led
    core.advance(1000)
    assert not core.overlay().any() and not core.state().led


def test_a_picture_goes_on_time_though_linux_stops_the_painter(core, app, scan, seal):
    other = App(core, slot=1)
    other.put(seal(picture(9)), RIGHT)
    fetch(app, scan)
    assert app.show(scan, LEFT) == "OK"
    core.refresh()
    assert app.show(scan, LEFT, frame=1, stop=WHILE_PAINTING) == "STOPPED"
    core.advance(1000)
    core.expect((picture(9), RIGHT))
    core.resume()
    core.expect((picture(9), RIGHT))


def test_closing_the_content_does_not_keep_its_picture_up(core, app, scan):
    fetch(app, scan)
    assert (app.show(scan, LEFT), app.close(scan)) == ("OK", "OK")
    core.advance(1000)
    assert not core.overlay().any()
    assert core.holds(picture(1)[0].tobytes())
    assert app.call(FLIP) == "OK"
    assert not core.overlay().any() and not core.holds(picture(1)[0].tobytes())


def test_a_decryption_that_outlasts_its_grant_shows_nothing(core, app, scan):
    fetch(app, scan)
    assert app.show(scan, LEFT, stop=True) == "STOPPED"
    core.advance(1000)
    assert app.call(FLIP) == "OK"
    assert core.resume() == "E_INCOMPLETE"
    assert not core.overlay().any() and not core.holds(picture(1)[0].tobytes())


def test_a_picture_that_is_gone_hides_nothing_later(core, app, scan, seal):
    fetch(app, scan)
    assert app.show(scan, LEFT) == "OK"
    app.put(seal(picture(9)), LEFT)
    core.advance(1000)
    assert (shown_at(core, LEFT) == picture(9)).all()


def test_text_from_fetched_data_ends_with_it(core, tmp_path):
    app = App(core, services=(DEFAULT_SERVICE, LABEL_SERVICE))
    key = api.seal_data(b"Ada King", tmp_path / "name.rsm", None)
    name = Sealed((tmp_path / "name.rsm").read_bytes(), key)
    fetch(app, name)
    args = name.id() + struct.pack("<II", 0, 8) + pack_view(LEFT)
    assert app.call(1, args, name.frame(), LABEL_SERVICE) == "OK"
    assert core.overlay().any() and core.holds(b"Ada King")
    core.advance(1000)
    assert app.call(FLIP) == "OK"
    assert not core.overlay().any() and not core.holds(b"Ada King")


def test_reading_lasting_data_meanwhile_does_not_make_text_last(core, tmp_path):
    app = App(core, services=(DEFAULT_SERVICE, LABEL_SERVICE))
    texts = []
    for to in (None, VIEWER):
        key = api.seal_data(b"Ada King", tmp_path / "name.rsm", to)
        texts.append(Sealed((tmp_path / "name.rsm").read_bytes(), key))
    fetch(app, texts[0])
    assert app.open(texts[1]) == "OK"
    ending, lasting = (
        (1, text.id() + struct.pack("<II", 0, 8) + pack_view(LEFT), text.frame(), LABEL_SERVICE)
        for text in texts
    )
    assert app.call(*ending, stop=BEFORE_DRAWING_TEXT) == "STOPPED"
    assert (app.call(*lasting), core.resume()) == ("OK", "OK")
    assert core.overlay().any()
    core.advance(1000)
    assert not core.overlay().any()
    assert app.call(*lasting) == "OK" and core.overlay().any()


def test_a_new_grant_takes_over_the_surfaces(core, app, scan):
    fetch(app, scan)
    assert app.show(scan, LEFT) == "OK"
    core.advance(900)
    second = fetch(app, scan)
    core.advance(999)
    assert (shown_at(core, LEFT) == picture(1)).all()
    assert counts(app, scan) == (1, 600)
    assert app.result[8:40] == second.noise.get_handshake_hash()
    core.advance(1)
    assert not core.overlay().any()


def test_a_receipt_is_signed_and_outlives_its_grant(core, app, scan):
    exchange = fetch(app, scan)
    assert app.show(scan, View(-10, 0)) == "OK"
    core.refresh()
    core.advance(5000)
    assert app.call(RECEIPT, scan.digest) == "OK"
    body, signature = app.result[:-64], app.result[-64:]
    key = eddsa.import_public_key(exchange.claims[64:96])
    eddsa.new(key, "rfc8032").verify(hashlib.sha256(body).digest(), signature)
    assert body[:72] == b"RMRC\3\0\0\1" + exchange.noise.get_handshake_hash() + scan.digest
    assert receipt(app) == (0, 5000, 1000, 1, 1, 0, 0, -10, 0, 0, 0, 1, 0, 0, 20 * 20, 0, 1000)


def test_a_receipt_has_every_frame_and_the_view_that_was_up_longest(core, app, scan):
    fetch(app, scan, 10_000)
    dark = View(5, 6, zoom=2, turns=1, window=(250, 255), invert=True)
    for frame, view, ms in [(1, LEFT, 100), (2, dark, 300), (1, dark, 400), (2, LEFT, 500)]:
        assert app.show(scan, view, frame=frame) == "OK"
        core.refresh()
        core.advance(ms)
    assert app.call(RECEIPT, scan.digest) == "OK"
    assert receipt(app) == (1, 1300, 1300, 2, 3, 1, 2, 5, 6, 250, 255, 2, 1, 2, 2400, 1, 700)
    assert app.remove() == "OK"
    core.advance(50)
    assert app.call(RECEIPT, scan.digest) == "OK"
    assert receipt(app)[:3] == (0, 1350, 1300)


def test_a_picture_that_two_others_cover_is_not_counted(core, app, scan, seal):
    for surface, x in ((1, 0), (2, 25)):
        app.put(seal(picture(9)), View(x, 10, z=1), surface)
    fetch(app, scan)
    assert app.show(scan, LEFT) == "OK"
    assert counts(app, scan) == "E_NOT_SHOWN"
    assert app.arrange(View(33, 10, z=1), surface=2) == "OK"
    assert counts(app, scan) == (1, 3 * 20)


def test_a_receipt_counts_only_what_reached_the_panel(core, app, scan, seal):
    lasting = seal(picture(9))
    app.put(lasting, View(10, 10, z=1), surface=1)
    assert counts(app, lasting) == "E_NOT_OPEN"
    fetch(app, scan)
    assert app.decrypt(scan, 0, 1) == "OK"
    assert counts(app, scan) == "E_NOT_SHOWN"
    assert app.show(scan, LEFT) == "OK"
    assert counts(app, scan) == "E_NOT_SHOWN", "it is covered"
    assert (app.show(scan, RIGHT, flags=FLIP_LATER), app.remove()) == ("OK", "OK")
    assert counts(app, scan) == "E_NOT_SHOWN", "it was never flipped"
    assert (app.show(scan, RIGHT), app.remove()) == ("OK", "OK")
    assert counts(app, scan) == "E_NOT_SHOWN", "its flip was taken back"

    for frame in range(3):
        assert app.show(scan, RIGHT, frame=frame) == "OK"
    assert counts(app, scan) == (1, 600)
    for frame in range(3):
        assert app.show(scan, RIGHT, frame=frame) == "OK"
        core.refresh()
    assert app.arrange(View(300, 10)) == "OK"
    assert counts(app, scan) == (3, 600)


def test_a_frame_that_comes_too_late_to_be_seen_is_not_counted(core, app, scan):
    fetch(app, scan)
    core.advance(999)
    assert app.show(scan, LEFT) == "OK"
    assert counts(app, scan) == "E_NOT_SHOWN"
