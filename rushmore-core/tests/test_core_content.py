"""Grants and stripes: what is accepted, and the error for each thing that is not."""

import dataclasses
import hashlib
import random
import struct

import pytest
from core_driver import (
    DECRYPT,
    LABEL_SERVICE,
    OPEN,
    SEALED_STRIPE,
    SHOW,
    SIGNER,
    VIEWER,
    App,
    Sealed,
)
from display_model import View, noise
from nacl.bindings import crypto_scalarmult_base
from nacl.signing import SigningKey

from rushmore.api import Cipher

AT = View(30, 40)
AUTHENTICATED = [Cipher.CHACHA20_POLY1305, Cipher.AES_256_GCM, Cipher.AES_256_CCM]
SMALL = noise("grey8", 8, 8)
FILM = [noise("rgb565", 250, 200, seed) for seed in range(3)]  # four stripes each


def flipped(data: bytes, bit: int) -> bytes:
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


def signed_with(sealed: Sealed, offset: int, field: bytes) -> Sealed:
    """Changes a field as only the deployment could."""
    data = bytearray(sealed.data)
    data[offset : offset + len(field)] = field
    data[96:128] = hashlib.sha256(data[:64]).digest()
    data[272:336] = SIGNER.sign(hashlib.sha256(data[64:272]).digest()).signature
    return dataclasses.replace(sealed, data=bytes(data))


@pytest.mark.parametrize("cipher", AUTHENTICATED)
@pytest.mark.parametrize("size", [(1, 1), (15, 1), (129, 1), (256, 128), (99, 331), (1280, 800)])
def test_each_cipher_opens_stripes_of_any_length(core, app, seal, cipher, size):
    picture = noise("grey8", *size)
    app.put(seal(picture, cipher=cipher), View())
    core.expect((picture, View()))


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"app": "viewer2"}, "E_WRONG_APP"),
        ({"app": "viewe"}, "E_WRONG_APP"),
        ({"device": crypto_scalarmult_base(b"d" * 32)}, "E_WRONG_DEVICE"),
        ({"signer": SigningKey(b"s" * 32)}, "E_WRONG_SIGNER"),
        (None, "E_NO_GRANT"),
    ],
)
def test_a_grant_binds_app_device_and_signer(core, app, seal, change, error):
    sealed = seal(SMALL, to=change and dataclasses.replace(VIEWER, **change))
    assert app.open(sealed) == error
    assert app.show(sealed, AT) == "E_NOT_OPEN"
    assert core.is_blank()


def test_an_anonymous_caller_may_use_any_apps_grant_but_no_other_signers(core, seal):
    anyone = App(core, name="", services=(), anonymous=True)
    assert anyone.open(seal(SMALL)) == "OK"
    stranger = dataclasses.replace(VIEWER, signer=SigningKey(b"s" * 32))
    assert anyone.open(seal(SMALL, to=stranger)) == "E_WRONG_SIGNER"


def test_every_flipped_bit_of_the_preamble_is_refused(core, app, seal):
    sealed = seal(SMALL)
    header = {"E_NOT_SEALED", "E_UNKNOWN_FORMAT", "E_BAD_SIZE", "E_BAD_HEADER", "E_WRONG_CONTENT"}
    for bit in range(8 * len(sealed.preamble)):
        is_fixed = bit // 8 in (*range(64, 72), *range(76, 96))
        expected = header if bit < 8 * 64 else {"E_BAD_GRANT" if is_fixed else "E_WRONG_SIGNER"}
        assert app.call(OPEN, sealed.digest, flipped(sealed.preamble, bit)) in expected, bit
    assert core.is_blank()


def test_linux_cannot_swap_in_other_content(app, seal):
    asked, other = seal(SMALL), seal(SMALL)
    assert app.call(OPEN, asked.digest, other.preamble) == "E_WRONG_CONTENT"
    assert app.call(OPEN, asked.digest, asked.data[:64] + other.preamble[64:]) == "E_WRONG_CONTENT"
    assert app.open(asked) == app.open(other) == "OK"
    assert app.show(asked, AT, payload=other.frame()) == "E_BAD_TAG"


@pytest.mark.parametrize(
    ("offset", "field", "error"),
    [
        (4, b"\2\0", "E_UNKNOWN_FORMAT"),
        (6, b"\5", "E_UNKNOWN_FORMAT"),
        (7, b"\x08", "E_UNKNOWN_FORMAT"),
        (8, struct.pack("<HH", 0, 8), "E_BAD_SIZE"),
        (8, struct.pack("<HH", 8, 0), "E_BAD_SIZE"),
        (8, struct.pack("<HH", 2049, 1), "E_BAD_SIZE"),
        (8, struct.pack("<HH", 0xFFFF, 0xFFFF), "E_BAD_SIZE"),
        (7, struct.pack("<BHH", 4, 2048, 1025), "E_BAD_SIZE"),
        (12, struct.pack("<I", 0), "E_BAD_SIZE"),
        (12, struct.pack("<I", 1_000_001), "E_BAD_SIZE"),
        (6, b"\4", "E_BAD_HEADER"),
        (16, struct.pack("<HH", 9, 9), "E_BAD_HEADER"),
        (16, struct.pack("<HH", 0, 256), "E_BAD_HEADER"),
        (20, struct.pack("<I", 0), "E_BAD_HEADER"),
        (70, b"\2", "E_BAD_GRANT"),
        (192, bytes(32), "E_BAD_GRANT"),  # a low-order point
        (224, bytes(48), "E_BAD_GRANT"),
        (32, b"other salt", "E_BAD_GRANT"),  # the key was wrapped for another header
    ],
)
def test_even_a_signed_preamble_must_make_sense(app, seal, offset, field, error):
    assert app.open(signed_with(seal(SMALL), offset, field)) == error


@pytest.mark.parametrize("cipher", AUTHENTICATED)
def test_a_bad_frame_leaves_the_last_good_one_up(core, app, seal, cipher):
    sealed = seal(FILM, "rgb565", cipher=cipher)
    app.put(sealed, AT)
    good = sealed.frame(1)
    a, b, c, d = (good[i : i + SEALED_STRIPE] for i in range(0, len(good), SEALED_STRIPE))
    cases = [
        (good[:-1], "E_TRUNCATED"),
        (b"", "E_TRUNCATED"),
        (a + c + b + d, "E_WRONG_STRIPE"),
        (sealed.frame(2), "E_WRONG_FRAME"),
        (a + sealed.frame(0)[len(a) :], "E_WRONG_FRAME"),
        (a + b[:16] + c[16:] + c[:16] + b[16:] + d, "E_BAD_TAG"),
        (a[:16] + sealed.frame(0)[16 : len(a)] + b + c + d, "E_BAD_TAG"),
        *((flipped(good, 8 * at), "E_BAD_TAG") for at in (8, 12, 16, len(a) - 1, len(good) - 17)),
    ]
    for payload, error in cases:
        assert app.show(sealed, AT, frame=1, payload=payload) == error
        assert app.display(sealed, AT, frame=1) == "E_INCOMPLETE"
    core.expect((FILM[0], AT))
    assert app.show(sealed, AT, frame=1) == "OK"
    core.expect((FILM[1], AT))


def test_every_flipped_bit_of_a_frame_is_refused(core, app, seal):
    sealed = seal(SMALL)
    assert app.open(sealed) == "OK"
    for bit in range(8 * len(sealed.frame())):
        expected = {0: "E_WRONG_FRAME", 1: "E_WRONG_STRIPE"}.get(bit // 32, "E_BAD_TAG")
        assert app.show(sealed, AT, payload=flipped(sealed.frame(), bit)) == expected, bit
    core.expect()


@pytest.mark.parametrize("cipher", AUTHENTICATED)
def test_a_byte_that_changes_after_it_is_read_is_not_read_again(core, app, seal, cipher):
    sealed = seal(FILM, "rgb565", cipher=cipher)
    assert app.open(sealed) == "OK"
    assert app.show(sealed, AT, stop=True) == "STOPPED"
    assert core.resume(change=0xFF) == "OK"
    core.expect((FILM[0], AT))

    assert app.show(sealed, AT, 0, 1, flipped(sealed.frame(1), 8 * 16), stop=True) == "STOPPED"
    assert core.resume(change=1) == "E_BUFFER_CHANGED"
    core.expect((FILM[0], AT))


@pytest.mark.parametrize(
    ("frame", "first", "count"), [(3, 0, 1), (0, 4, 1), (0, 0, 0), (0, 0, 5), (0, 1, 2**32 - 1)]
)
def test_a_range_outside_the_content_is_refused(app, seal, frame, first, count):
    sealed = seal(FILM, "rgb565")
    assert app.open(sealed) == "OK"
    args = struct.pack("<I36sII", 0, sealed.id(frame), first, count)
    assert app.call(DECRYPT, args, sealed.frame()) == "E_NO_FRAME"


def test_stripes_are_decrypted_side_by_side_and_shown_only_when_all_are_good(core, app, seal):
    sealed = seal(FILM, "rgb565")
    assert app.open(sealed) == "OK"
    assert app.decrypt(sealed, 1, 2, stop=True) == "STOPPED"
    assert app.decrypt(sealed, 3, 1) == app.decrypt(sealed, 0, 1) == "OK"
    assert app.display(sealed, AT) == "E_INCOMPLETE"
    assert app.decrypt(sealed, 2, 1) == app.decrypt(sealed, 0, 1, frame=1) == "E_BUSY"
    assert app.remove() == "E_BUSY"
    assert app.close(sealed) == "OK"
    assert core.resume() == "OK"
    assert app.display(sealed, AT, frame=1) == "E_INCOMPLETE"
    assert app.display(sealed, AT) == "OK"
    assert app.display(sealed, AT) == "E_INCOMPLETE"
    core.expect((FILM[0], AT))


def test_a_good_stripe_cannot_be_overwritten_by_a_bad_one_and_shown(app, seal):
    sealed = seal(FILM, "rgb565")
    assert app.open(sealed) == app.decrypt(sealed, 0, 4) == "OK"
    damaged = dataclasses.replace(sealed, data=flipped(sealed.data, 8 * 400))
    assert app.decrypt(damaged, 0, 1, stop=True) == "STOPPED"
    assert app.display(sealed, AT) == "E_INCOMPLETE"
    assert app.core.resume() == "E_BAD_TAG"
    assert app.display(sealed, AT) == "E_INCOMPLETE"


def test_a_key_lasts_until_the_last_close_and_is_one_callers_alone(core, app, seal):
    sealed = seal(SMALL)
    assert app.open(sealed) == app.open(sealed) == app.close(sealed) == "OK"
    assert App(core, slot=1).show(sealed, AT) == App(core, slot=1).close(sealed) == "E_NOT_OPEN"
    assert core.holds(sealed.key)
    assert app.close(sealed) == "OK"
    assert not core.holds(sealed.key)
    assert app.close(sealed) == app.show(sealed, AT) == "E_NOT_OPEN"


def test_open_contents_are_limited_for_each_app(core, app, seal):
    assert [app.open(seal(SMALL)) for _ in range(33)] == ["OK"] * 32 + ["E_TOO_MUCH_OPEN"]
    assert App(core, slot=1).open(seal(SMALL)) == "OK"


def test_services_and_commands_must_exist_and_be_allowed(app):
    app.services += (bytes(16),)
    assert app.call(OPEN, service=bytes(16)) == "E_NO_SERVICE"
    assert app.call(1, service=LABEL_SERVICE) == "E_SERVICE_DENIED"
    assert app.call(0) == app.call(10) == app.call(2**32 - 1) == "E_BAD_COMMAND"
    assert app.call(OPEN, bytes(31)) == app.call(SHOW, bytes(65)) == "E_BAD_COMMAND"
    assert app.call(OPEN, bytes(32), bytes(335)) == "E_TRUNCATED"


def test_mutated_requests_harm_no_other_app(core, app, seal):
    theirs = View(700, 300)
    App(core, slot=1).put(seal(FILM[2], "rgb565"), theirs)
    sealed = seal([noise("rgb888", 37, 21, seed) for seed in range(2)])
    assert app.open(sealed) == "OK"
    view = struct.pack("<iiiHHBBH", 690, 260, 0, 0, 0, 1, 0, 0)
    seeds = {
        3: struct.pack("<I36sII", 0, sealed.id(), 0, 1),
        4: struct.pack("<I36s20sI", 0, sealed.id(), view, 0),
        5: struct.pack("<I36s20sI", 0, sealed.id(), view, 0),
        6: bytes(4) + view,
        7: bytes(4),
    }
    dice, seen = random.Random(5), set()
    for _ in range(5000):
        command = dice.choice(list(seeds))
        args = bytearray(seeds[command])
        for _ in range(dice.randrange(3)):
            args[dice.randrange(len(args))] = dice.choice([0, 1, 2, 3, 16, 0x7F, 0x80, 0xFF])
        seen.add(app.call(command, bytes(args), sealed.frame()))
    assert {"OK", "E_OCCUPIED", "E_BAD_POSITION", "E_BAD_VIEW", "E_NO_FRAME"} <= seen
    app.release()
    core.expect((FILM[2], theirs))
