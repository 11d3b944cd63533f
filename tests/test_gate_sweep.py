"""Interrupts the gate at every instruction, and searches all that the kernel can then read."""

import random
import struct
from collections.abc import Iterable
from pathlib import Path

import gate_sweep
import pytest
from elftools.elf.elffile import ELFFile
from gate_debugger import MODE_MASK, USER_MODE
from gate_harness import GATE_SOURCE, TESTS, cross_compile, planted_gate
from gate_sweep import KEY_DOMAIN, RamSearch, Session, View
from nacl.bindings import crypto_shorthash_siphashx24

from rushmore.apps import sign
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore_board.runner import ram_dump
from rushmore_gatecheck import contract

MAC, ENCRYPT = contract.GATE_MAC_REQUEST, contract.GATE_TEA_ENCRYPT
RAM_SAMPLE = 150


@pytest.fixture(scope="module")
def board(boot_for_module):
    return boot_for_module(cores=1, gdb=0)


def link(folder: Path, gate: Path) -> Path:
    # Apart from every other program, since a breakpoint knows only the virtual address.
    apart = "-Wl,-Ttext-segment=0x30000000"
    return cross_compile(folder / "gate-loop", "-static", apart, TESTS / "guest/gate_loop.c", gate)


def sign_for(board, program: Path) -> Path:
    sign.sign_app(Deployment(board.build.deployment.folder), program, shielded=False)
    return program


@pytest.fixture(scope="module")
def program(board, tmp_path_factory):
    return sign_for(board, link(tmp_path_factory.mktemp("sweep"), GATE_SOURCE))


@pytest.fixture(scope="module")
def public(board, program):
    """What the gate's registers hold under some other keys."""
    with gate_sweep.session(board, program) as other:
        return other.values()


def assert_rewound(session: Session, view: View, mode: str, offset: int) -> None:
    words = view.words
    assert words[f"r14_{mode}"] == session.gate + offset
    assert words[f"spsr_{mode}"] & MODE_MASK == USER_MODE
    assert words["r7_usr"] == contract.GATE_SYSCALL
    assert words["DACR"] >> 2 * KEY_DOMAIN & 3 == 0


def in_registers(view: View, secrets: set[int]) -> set[str]:
    return {name for name, word in view.words.items() if word in secrets}


def sweep(session: Session, public: set[int], addresses: Iterable[int], ram_every: int):
    """The registers that held a secret, and the addresses at which RAM newly did."""
    secrets = session.secrets(public)
    ram = RamSearch(session, secrets)
    registers, in_ram, seen, flags = set(), [], set(), {}
    for count, address in enumerate(addresses):
        view = session.interrupt_at(address)
        assert_rewound(session, view, "irq", 4)
        # Four bits cannot be searched for, but the caller's do not vary within one operation.
        spsr = view.words["spsr_irq"]
        assert flags.setdefault(view.words["r0_usr"], spsr) == spsr
        registers |= in_registers(view, secrets)
        if count % ram_every == 0 and (hits := ram.new_hits() - seen):
            seen |= hits
            in_ram.append(address)
    return registers, in_ram


def leaks(board, program, public, pick=slice(None), ram_every=RAM_SAMPLE):
    with gate_sweep.session(board, program) as session:
        registers, in_ram = sweep(session, public, session.body[pick], ram_every)
    if in_ram:
        # One of thousands of 32-bit secrets can match by chance, but not under two keys.
        with gate_sweep.session(board, program) as session:
            _, in_ram = sweep(session, public, in_ram, 1)
    return registers | ({"RAM"} if in_ram else set())


def test_the_sweep_knows_the_real_secrets(board, program, public):
    with gate_sweep.session(board, program) as session:
        pass
    mac_key = session.key(MAC, contract.GATE_MAC_SHARE)
    tea_key = session.key(ENCRYPT, contract.GATE_TEA_SHARE)
    message = struct.pack("<Q9x", contract.MAC_REQUEST)
    tag = crypto_shorthash_siphashx24(message, struct.pack("<4I", *mac_key))
    assert session.outputs[MAC] == struct.unpack("<4I", tag)

    keys = [*mac_key, *tea_key, *session.register_share(MAC), *session.register_share(ENCRYPT)]
    assert len(set(keys)) == 16
    assert set(filter(gate_sweep.distinctive, keys)) <= session.secrets(public)
    # Each tag has 14 rounds of 24 instructions, and each TEA block 32 cycles of 12.
    assert len(session.secrets(public)) >= 2 * 14 * 24 + 2 * 32 * 12
    assert {step.pc for steps in session.traces.values() for step in steps} == set(session.body)


def test_the_sweep_passes_over_only_the_words_that_linux_is_full_of():
    assert not any(map(gate_sweep.distinctive, [32, 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFF0]))
    words = random.Random(0)
    missed = sum(not gate_sweep.distinctive(words.getrandbits(32)) for _ in range(100_000))
    assert missed <= 10


def test_no_key_is_in_ram_before_its_first_use(board, program):
    with gate_sweep.session(board, program) as session:
        keys = [session.key(MAC, 0), session.key(ENCRYPT, 16)]
        keys += [session.register_share(MAC), session.register_share(ENCRYPT)]
        halves = [struct.pack("<2I", *key[at : at + 2]) for key in keys for at in (0, 2)]
        page_share = struct.pack("<4I", *session.page_shares[:4])
        assert list(ram_dump.search(session.baseline, [*halves, page_share])) == [page_share]


@pytest.mark.parametrize("ram_every", [RAM_SAMPLE, pytest.param(1, marks=pytest.mark.long)])
def test_an_interrupt_at_any_instruction_shows_no_secret(board, program, public, ram_every):
    assert leaks(board, program, public, ram_every=ram_every) == set()


def leaks_at_faults(board, program, public):
    with gate_sweep.session(board, program) as session:
        secrets = session.secrets(public)
        ram = RamSearch(session, secrets)
        registers, places, in_ram = set(), set(), False
        while len(places) < 8:  # the input and the output of four operations
            address, view = session.next_fault()
            assert_rewound(session, view, "abt", 8)
            registers |= in_registers(view, secrets)
            in_ram |= bool(ram.new_hits())
            places.add(address)
    return registers, in_ram


def test_a_fault_on_a_buffer_shows_no_secret(board, program, public):
    registers, in_ram = leaks_at_faults(board, program, public)
    assert not registers
    assert not (in_ram and leaks_at_faults(board, program, public)[1])


@pytest.mark.parametrize(
    ("leak", "place"),
    [("str v1l, [out, #64]", "RAM"), ("mcr p15, 0, v1l, c13, c0, 2", "TPIDRURW")],
)
def test_a_planted_leak_is_found(board, public, tmp_path, monkeypatch, leak, place):
    leaky = link(tmp_path, planted_gate(tmp_path, "sip_store_tag out", f"{leak}; @"))
    with pytest.raises(RushmoreError, match="could leak its key"):
        sign_for(board, leaky)
    monkeypatch.setattr(sign, "check_gate", lambda *_: [])
    sign_for(board, leaky)
    with leaky.open("rb") as file:
        code = ELFFile(file).get_section_by_name(".rushmore.gate").data()[8:]
    after = code.index(struct.pack("<I", 0xE583C000)) // 4  # str ml, [out]
    assert place in leaks(board, leaky, public, slice(after, after + 1), 1)


def test_a_monitor_that_does_not_rewind_is_found(boot, program, public):
    board = boot(profile="mutant", defence_off=["rewind"], cores=1, gdb=0)
    with gate_sweep.session(board, program) as session:
        steps = session.traces[MAC]
        view = session.interrupt_at(steps[100].pc)
        assert {f"r{n}_usr" for n in (4, 5, 8, 9)} <= in_registers(view, session.secrets(public))
