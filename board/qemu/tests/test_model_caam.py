"""The CAAM's rings and descriptors, with the cryptography package as the reference."""

import hmac
import random
import struct
import subprocess

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESCCM
from cryptography.hazmat.primitives.cmac import CMAC
from model_harness import COMMONS, CSU, TIMEOUT, VAULT

CAAM, OCOTP = 0x0210_0000, 0x021B_C000
SCFGR, RDSTA = CAAM + 0x00C, CAAM + 0x6C0
IRBAR, IRSR, IRSAR, IRJAR, ORBAR, ORSR = 0x04, 0x0C, 0x14, 0x1C, 0x24, 0x2C
ORJRR, ORSFR, JRINTR, JRCFGR, JRCR = 0x34, 0x3C, 0x4C, 0x54, 0x6C
SLOTS = 3

HEADER, KEY, SEQ_OUT_PTR = 0xB080_0000, 0x0200_0000, 0xF800_0000
LOAD_CONTEXT, STORE_CONTEXT = 0x1220_0000, 0x5220_0000
LOAD_MESSAGE, LOAD_AAD, LAST = 0x2210_0000, 0x2230_0000, 1 << 17
STORE_MESSAGE, STORE_RANDOM = 0x6030_0000, 0x6034_0000
EXTENDED, IMMEDIATE, SCATTERED = 1 << 22, 1 << 23, 1 << 24
RNG, INSTANTIATE, MASTER_KEY_BLOB, JUMP = 0x8250_0000, 4, 0x870D_0002, 0xA000_0000
AES, ENCRYPT, FIRST, FINAL = 0x8210_0000, 1, 4, 8
CTR, CBC, ECB, CMAC_MODE, CCM, GCM = 0x000, 0x100, 0x200, 0x600, 0x800, 0x900

DESCRIPTOR, KEY_AT, CONTEXT, AAD, TABLE = (COMMONS + 0x1000 * n for n in range(1, 6))
INPUT, OUTPUT = COMMONS + 0x10_0000, COMMONS + 0x20_0000


def owner_registers(n):
    return CAAM + 0x10 + 8 * n, CAAM + 0x14 + 8 * n


class Ring:
    def __init__(self, machine, n=0, secure=True):
        self.machine, self.page, self.slot = machine, CAAM + 0x1000 * (n + 1), 0
        if not secure:
            for register, value in zip(owner_registers(n), (0x8, 0x8_0008), strict=True):
                machine.write(register, value)
        setup = {IRBAR: COMMONS, IRSR: SLOTS, ORBAR: COMMONS + 0x100, ORSR: SLOTS}
        for offset, value in setup.items():
            machine.write(self.page + offset, value)

    def submit(self, *words):
        self.machine.write_words(DESCRIPTOR, HEADER | len(words) + 1, *words)
        self.machine.write(COMMONS + 4 * self.slot, DESCRIPTOR)
        self.machine.write(self.page + IRJAR, 1)

    def run(self, *words):
        """The job's status, without the index of the command that failed."""
        self.submit(*words)
        self.machine.wait(10_000)
        assert self.machine.read(self.page + ORSFR) == 1
        entry = self.machine.read_bytes(COMMONS + 0x100 + 8 * self.slot, 8)
        descriptor, status = struct.unpack("<II", entry)
        assert descriptor == DESCRIPTOR
        self.machine.write(self.page + ORJRR, 1)
        self.slot = (self.slot + 1) % SLOTS
        return status & ~0xFF00

    def aes(self, operation, key, context, data, aad=b""):
        """The output, and the context register afterwards."""
        for address, value in {KEY_AT: key, CONTEXT: context, INPUT: data, AAD: aad}.items():
            self.machine.write_bytes(address, value)
        size = 0 if operation & 0xFF0 == CMAC_MODE else len(data)
        words = [KEY | len(key), KEY_AT, LOAD_CONTEXT | len(context), CONTEXT, AES | operation]
        words += [LOAD_AAD | len(aad), AAD, LOAD_MESSAGE | LAST | EXTENDED, INPUT, len(data)]
        words += [STORE_MESSAGE | EXTENDED, OUTPUT, size, STORE_CONTEXT | 56, CONTEXT]
        assert self.run(*words) == 0
        output = self.machine.read_bytes(OUTPUT, size) if size else b""
        return output, self.machine.read_bytes(CONTEXT, 56)

    def blob(self):
        assert self.run(SEQ_OUT_PTR | 32, OUTPUT, MASTER_KEY_BLOB) == 0
        return self.machine.read_bytes(OUTPUT, 32)

    def random(self):
        assert self.run(RNG, STORE_RANDOM | 32, OUTPUT) == 0
        return self.machine.read_bytes(OUTPUT, 32)


@pytest.fixture
def ring(machine):
    return Ring(machine)


def test_the_rng_works_once_instantiated(ring):
    assert ring.run(RNG, STORE_RANDOM | 32, OUTPUT) == 0x2000_0054
    assert ring.run(RNG | INSTANTIATE) == 0
    assert ring.machine.read(RDSTA) == 1
    assert ring.random() != ring.random()
    assert ring.run(RNG | INSTANTIATE) == 0x2000_0053


def test_keys_follow_the_secret_and_random_numbers_do_not(start, tmp_path):
    secret = bytes(range(32))
    (tmp_path / "secret").write_bytes(secret)
    numbers = set()
    for _ in range(2):
        machine = start("-M", f"device-secret={tmp_path / 'secret'}")
        ring = Ring(machine)
        assert ring.run(RNG | INSTANTIATE) == 0
        numbers.add(ring.random())
        assert ring.blob() == hmac.digest(secret, b"mkvb secure 0", "sha256")
        machine.write(SCFGR, 1)
        machine.write(SCFGR, 0)
        assert ring.blob() == hmac.digest(secret, b"mkvb secure 1", "sha256")
        normal = Ring(machine, 1, secure=False)
        assert normal.blob() == hmac.digest(secret, b"mkvb non-secure 1", "sha256")
        unique_id = machine.read_bytes(OCOTP + 0x410, 4) + machine.read_bytes(OCOTP + 0x420, 4)
        assert unique_id == hmac.digest(secret, b"unique-id", "sha256")[:8]
    assert len(numbers) == 2


def test_without_a_secret_each_run_is_a_new_chip(start):
    assert Ring(start()).blob() != Ring(start()).blob()


@pytest.mark.parametrize(("size", "cause"), [(31, "32 bytes"), (33, "32 bytes"), (0, "No such")])
def test_a_bad_secret_is_refused(emulator, tmp_path, size, cause):
    if size:
        (tmp_path / "secret").write_bytes(bytes(size))
    command = [emulator, "-M", f"sabrelite,device-secret={tmp_path / 'secret'}", "-display", "none"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    assert result.returncode == 1
    assert cause in result.stderr


@pytest.mark.parametrize("mode", [ECB, CBC, CTR])
def test_ciphers_carry_on_from_a_saved_context(ring, mode):
    draw = random.Random(mode).randbytes
    for key in map(draw, (16, 24, 32)):
        iv, plain = draw(12) + b"\xff" * 4, draw(70_005 if mode == CTR else 70_000)
        reference = {ECB: modes.ECB(), CBC: modes.CBC(iv), CTR: modes.CTR(iv)}[mode]
        sealed = Cipher(algorithms.AES(key), reference).encryptor().update(plain)
        initial = bytes(16) + iv if mode == CTR else iv
        for direction, given, wanted in ((ENCRYPT, plain, sealed), (0, sealed, plain)):
            head, context = ring.aes(mode | direction | FIRST, key, initial, given[:48])
            tail, _ = ring.aes(mode | direction, key, context, given[48:])
            assert head + tail == wanted


def test_cmac(ring):
    draw = random.Random(0).randbytes
    for size in (0, 1, 16, 17, 32, 33, 100):
        key, data = draw(16), draw(size)
        reference = CMAC(algorithms.AES(key))
        reference.update(data)
        tag = reference.finalize()
        assert ring.aes(CMAC_MODE | FIRST | FINAL, key, draw(16), data)[1][:16] == tag
        if size > 16:
            _, context = ring.aes(CMAC_MODE | FIRST, key, b"", data[:16])
            assert ring.aes(CMAC_MODE | FINAL, key, context, data[16:])[1][:16] == tag


@pytest.mark.parametrize("aad_size", [0, 14, 20])
def test_ccm(ring, aad_size):
    key, nonce, aad, plain = map(random.Random(0).randbytes, (32, 12, aad_size, 70))
    sealed = AESCCM(key).encrypt(nonce, plain, aad)
    initial = bytes([0x7A if aad else 0x3A]) + nonce + b"\0\0\x46" + b"\2" + nonce + bytes(3)
    aad = aad and struct.pack(">H", len(aad)) + aad
    output, context = ring.aes(CCM | ENCRYPT | FIRST | FINAL, key, initial, plain, aad)
    assert output + context[32:48] == sealed
    _, context = ring.aes(CCM | FIRST, key, initial, b"", aad)
    head, context = ring.aes(CCM, key, context, sealed[:32])
    # OP-TEE runs part of a block this way, and drops the context that results.
    assert ring.aes(CCM, key, context, sealed[32:37])[0] == plain[32:37]
    tail, context = ring.aes(CCM | FINAL, key, context, sealed[32:-16])
    assert head + tail == plain
    assert bytes(a ^ b for a, b in zip(context[:16], context[32:48], strict=True)) == sealed[-16:]


ZERO_KEY = (KEY | IMMEDIATE | 16, 0, 0, 0, 0)


def encrypt_block(ring, source, destination, flags=0):
    words = [LOAD_MESSAGE | LAST | flags | 16, source, STORE_MESSAGE | 16, destination]
    return ring.run(*ZERO_KEY, AES | ECB | ENCRYPT, *words)


def test_scattered_input(ring):
    machine, final, extension = ring.machine, 1 << 30, 1 << 31
    machine.write_bytes(INPUT, b"0123456789abcdefghij")
    machine.write_words(TABLE, 0, INPUT, 6, 14, 0, TABLE + 0x100, extension, 0)
    machine.write_words(TABLE + 0x100, 0, INPUT, final | 10, 0)
    assert encrypt_block(ring, TABLE, OUTPUT, SCATTERED) == 0
    decryptor = Cipher(algorithms.AES(bytes(16)), modes.ECB()).decryptor()
    assert decryptor.update(machine.read_bytes(OUTPUT, 16)) == b"efghij0123456789"
    machine.write_words(TABLE + 0x100, 0, INPUT, final | 9, 0)
    assert encrypt_block(ring, TABLE, OUTPUT, SCATTERED) == 0x4000_0001
    machine.write_words(TABLE + 0x100, 0, TABLE + 0x100, extension, 0)
    assert encrypt_block(ring, TABLE, OUTPUT, SCATTERED) == 0x4000_001C


@pytest.mark.parametrize("secure", [True, False])
def test_a_ring_does_dma_in_its_own_world(machine, secure):
    machine.protect()
    ring = Ring(machine, secure=secure)
    expected = 0 if secure else 0x4000_0016
    assert encrypt_block(ring, VAULT, OUTPUT) == expected
    assert encrypt_block(ring, INPUT, VAULT) == expected
    assert bool(machine.read(OUTPUT)) == bool(machine.read(VAULT)) == secure
    assert set(machine.denials()) == (set() if secure else {"tzasc-dma-reads", "tzasc-dma-writes"})


def test_a_locked_secure_ring_is_closed_to_the_normal_world(probed):
    probed.write(CSU + 4 * 17, 0x00FF_00FF)
    probed.secure.write(owner_registers(0)[0], 1 << 31)
    for n in range(2):
        probed.normal.write(owner_registers(n)[0], 0x8)
        probed.normal.write(owner_registers(n)[1], 0x8_0008)
        probed.normal.write(CAAM + 0x1000 * (n + 1) + IRBAR, COMMONS)
    assert probed.read(owner_registers(0)[1]) == 0
    assert [probed.secure.read(CAAM + page + IRBAR) for page in (0x1000, 0x2000)] == [0, COMMONS]
    probed.secure.write(CAAM + 0x1000 + IRBAR, VAULT)
    assert probed.normal.read(CAAM + 0x1000 + IRBAR) is None
    assert probed.denials() == {"caam-cpu-reads": 1, "caam-cpu-writes": 1}


@pytest.mark.parametrize("n", [0, 1])
def test_a_job_ends_later_with_an_interrupt(machine, n):
    ring = Ring(machine, n)
    machine.watch_interrupts()
    ring.submit(RNG | INSTANTIATE)
    assert (machine.read(ring.page + ORSFR), machine.read(ring.page + IRSAR)) == (0, SLOTS - 1)
    machine.wait(10_000)
    assert machine.raised == {137 + n}
    machine.write(ring.page + JRCFGR, 1)
    assert machine.raised == set()
    machine.write(ring.page + JRCFGR, 0)
    assert machine.raised == {137 + n}
    machine.write(ring.page + JRINTR, 1)
    assert machine.raised == set()


def test_an_overfull_ring_stops_until_it_is_reset(ring):
    machine = ring.machine
    machine.write(ring.page + IRJAR, SLOTS + 1)
    assert machine.read(ring.page + JRINTR) == 0x903
    for _ in range(2):
        machine.write(ring.page + JRCR, 1)
    assert Ring(machine).run(RNG | INSTANTIATE) == 0


def test_bad_descriptors_get_their_own_status(ring):
    one_block = (LOAD_MESSAGE | LAST | 16, INPUT)
    expected = {
        (0xA800_0000,): 0x4000_0004,
        (KEY | 33, KEY_AT): 0x4000_0006,
        (LOAD_CONTEXT | 60 << 8 | 8, CONTEXT): 0x4000_0007,
        (0x8443_000D,): 0x4000_0009,
        (AES | ECB, LOAD_MESSAGE | EXTENDED, INPUT, 0xFFFF_FFFF): 0x4000_000A,
        (JUMP | 0x7F,): 0x4000_000D,
        (MASTER_KEY_BLOB,): 0x4000_0010,
        (KEY | 16,): 0x4000_0013,
        (JUMP,): 0x4000_000D,
        (STORE_MESSAGE | 16, OUTPUT): 0x4000_001C,
        (*ZERO_KEY, AES | GCM, *one_block): 0x2000_0011,
        (*ZERO_KEY, AES | CBC, LOAD_MESSAGE | LAST | 15, INPUT): 0x2000_0012,
        (AES | ECB, *one_block): 0x2000_0013,
    }
    assert {words: ring.run(*words) for words in expected} == expected
