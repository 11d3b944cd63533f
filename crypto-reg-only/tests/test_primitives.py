"""The gate's body and the secure world's MAC, under known keys, against independent code."""

import random
import struct
from dataclasses import replace

import gate_harness
import pytest
from gate_harness import ARENA, ARENA_SIZE, Job, Routine, run, trace
from nacl.bindings import crypto_shorthash_siphashx24

from rushmore_gatecheck import contract

MAC, VERIFY, ENCRYPT, DECRYPT = OPERATIONS = [
    getattr(contract, f"GATE_{name}")
    for name in ("MAC_REQUEST", "VERIFY_REPLY", "TEA_ENCRYPT", "TEA_DECRYPT")
]
OK, MISMATCH, REFUSED = (
    getattr(contract, f"GATE_{name}") for name in ("OK", "MISMATCH", "REFUSED")
)
REQUEST, REPLY = contract.MAC_REQUEST, contract.MAC_REPLY
LONGEST = contract.GATE_MAX_LENGTH
KEY = bytes(range(16))
SIZES = [*range(73), *range(244, 266), 1024, *range(LONGEST - 8, LONGEST + 1)]

# Key, plain text and cipher text, as 32-bit words.
PUBLISHED_TEA = [
    ("00000000 00000000 00000000 00000000", "00000000 00000000", "41ea3a0a 94baa940"),
    ("00000000 00000000 00000000 00000000", "01020304 05060708", "6a2f9cf3 fccf3c55"),
    ("00112233 44556677 8899aabb ccddeeff", "01020304 05060708", "deb1c0a2 7e745db3"),
    ("00112233 44556677 8899aabb ccddeeff", "01234567 89abcdef", "126c6b92 c0653a3e"),
]


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    return gate_harness.build(tmp_path_factory.mktemp("harness"))


def sodium_tag(key, direction, message):
    return crypto_shorthash_siphashx24(struct.pack("<Q", direction) + message, key)


def random_jobs(operation, sizes):
    """Each size at each alignment, and once against the end of mapped memory."""
    rng = random.Random(operation)
    return [
        Job(
            operation,
            rng.randbytes(16),
            rng.randbytes(size),
            source=source,
            target=ARENA + rng.randrange(8),
            register_share=rng.randbytes(16),
        )
        for size in sizes
        for source in (*range(ARENA + 0x2800, ARENA + 0x2804), ARENA + ARENA_SIZE - size)
    ]


def with_reply_tag(job):
    return replace(job, at_target=sodium_tag(job.key, REPLY, job.data))


def test_request_mac_equals_libsodium(harness):
    for outcome in run(harness, random_jobs(MAC, SIZES)):
        assert outcome.status() == OK
        assert outcome.output(16) == sodium_tag(outcome.job.key, REQUEST, outcome.job.data)


def test_libsodium_reply_is_accepted_and_nothing_is_written(harness):
    for outcome in run(harness, [with_reply_tag(job) for job in random_jobs(VERIFY, SIZES)]):
        assert outcome.status() == OK
        assert outcome.arena == outcome.job.arena()


def flips(data):
    number = int.from_bytes(data, "little")
    return [(number ^ 1 << bit).to_bytes(len(data), "little") for bit in range(8 * len(data))]


def test_any_changed_bit_of_a_reply_is_a_mismatch(harness):
    good = with_reply_tag(Job(VERIFY, KEY, b"a reply, 19 bytes.."))
    jobs = [
        replace(good, **{field: changed})
        for field in ("at_target", "data", "key")
        for changed in flips(getattr(good, field))
    ]
    assert {outcome.status() for outcome in run(harness, jobs)} == {MISMATCH}


def test_request_mac_is_no_reply_mac(harness):
    job = Job(VERIFY, KEY, b"body", at_target=sodium_tag(KEY, REQUEST, b"body"))
    assert run(harness, [job])[0].status() == MISMATCH


@pytest.mark.parametrize("direction", [REQUEST, REPLY])
def test_secure_world_mac_equals_libsodium(harness, direction):
    jobs = [replace(job, routine=Routine.SECURE_MAC) for job in random_jobs(direction, SIZES)]
    for outcome in run(harness, jobs):
        assert outcome.output(16) == sodium_tag(outcome.job.key, direction, outcome.job.data)


@pytest.mark.parametrize("vector", PUBLISHED_TEA)
def test_tea_matches_published_vectors(harness, vector):
    key, plain, cipher = (
        b"".join(struct.pack("<I", int(word, 16)) for word in text.split()) for text in vector
    )
    jobs = [
        Job(ENCRYPT, key, plain),
        Job(ENCRYPT, key, plain, routine=Routine.PLAIN_ENCRYPT),
        Job(DECRYPT, key, cipher),
        Job(DECRYPT, key, cipher, routine=Routine.PLAIN_DECRYPT),
    ]
    assert [outcome.output(8) for outcome in run(harness, jobs)] == [cipher, cipher, plain, plain]


@pytest.mark.parametrize(
    ("operation", "plain"), [(ENCRYPT, Routine.PLAIN_ENCRYPT), (DECRYPT, Routine.PLAIN_DECRYPT)]
)
def test_tea_equals_plain_c(harness, operation, plain):
    jobs = random_jobs(operation, [size for size in SIZES if size % 8 == 0])
    references = run(harness, [replace(job, routine=plain) for job in jobs])
    for outcome, reference in zip(run(harness, jobs), references, strict=True):
        size = len(outcome.job.data)
        assert outcome.status() == OK
        assert outcome.output(size) == reference.output(size)


def bad_jobs():
    end, page = contract.USER_END, contract.GATE_KEY_PAGE
    yield from (Job(operation, KEY, size=8) for operation in (0, 5, 0x101, 1 << 31, 2**32 - 1))
    for operation in OPERATIONS:
        for size in (LONGEST + 1, LONGEST + 8, 0x10008, 1 << 31, 2**32 - 8):
            yield Job(operation, KEY, size=size)
        for pointer in (end, page - 8, page, page + 16, 1 << 31, 2**32 - 4):
            yield Job(operation, KEY, size=16, source=pointer)
            yield Job(operation, KEY, size=16, target=pointer)
    for operation in (ENCRYPT, DECRYPT):
        yield from (Job(operation, KEY, size=size) for size in (1, 4, 7, 9, LONGEST - 1))
        for gap in (-31, -8, 0, 8, 31):
            yield Job(operation, KEY, size=32, source=ARENA + 64, target=ARENA + 64 + gap)
    for gap in (-15, 0, 31):
        yield Job(MAC, KEY, size=32, source=ARENA + 64, target=ARENA + 64 + gap)


def test_bad_calls_are_refused_and_write_nothing(harness):
    for outcome in run(harness, list(bad_jobs())):
        assert outcome.status() == REFUSED, outcome.job
        assert outcome.arena == outcome.job.arena()


def test_buffers_may_touch(harness):
    jobs = [
        Job(operation, KEY, size=32, source=ARENA + 64, target=ARENA + 64 + gap)
        for operation, gap in [(MAC, -16), (MAC, 32), (ENCRYPT, -32), (DECRYPT, 32)]
    ]
    assert [outcome.status() for outcome in run(harness, jobs)] == [OK] * 4


@pytest.mark.parametrize(
    ("operation", "size"), [(MAC, 45), (VERIFY, 45), (ENCRYPT, 24), (DECRYPT, 24)]
)
def test_instructions_depend_on_the_length_alone(harness, operation, size):
    first, second, *_ = random_jobs(operation, [size])
    jobs = [first, with_reply_tag(second), Job(operation, bytes(16), bytes(size))]
    traces = [trace(harness, job) for job in jobs]
    assert len(traces[0]) > 500
    assert traces[0] == traces[1] == traces[2]
    assert trace(harness, Job(operation, KEY, bytes(size + 8))) != traces[0]
