"""The cache checker, and the L2 controller's background operations."""

import pytest
from model_harness import COMMONS, OCRAM, SVC, TIMEOUT, VAULT

L2 = 0x00A0_2000
INVALIDATE_LINE, CLEAN_LINE, CLEAN_WAYS = L2 + 0x770, L2 + 0x7B0, L2 + 0x7BC
SECTION, CACHED, NON_SECURE = 0xC02, 0xC, 1 << 19
NON_SECURE_ALIAS, UNCACHED_ALIAS, THROUGH_TABLE = 0x7000_0000, 0x7010_0000, 0x7020_0000
# It is both an instruction and a descriptor for a small page.
WORD = SVC | 0x32

STEPS = {
    "clean L1": lambda board: board.secure.write_cp15(7, 10, 1, VAULT),
    "clean L2": lambda board: board.secure.write(CLEAN_LINE, VAULT),
    "invalidate L2": lambda board: board.normal.write(INVALIDATE_LINE, VAULT),
    "invalidate L1": lambda board: board.secure.write_cp15(7, 6, 1, NON_SECURE_ALIAS),
    "invalidate instructions": lambda board: board.secure.write_cp15(7, 1, 0),
}
# Each reader, its name in a complaint, and the steps that it needs.
READERS = {
    "uncached": (lambda board: board.normal.read(UNCACHED_ALIAS), "load", (0, 1)),
    "load": (lambda board: board.normal.read(VAULT), "load", (0, 1, 2, 3)),
    "walk": (lambda board: board.normal.read(THROUGH_TABLE), "walk", (0, 1, 2, 3)),
    "fetch": (lambda board: board.normal.run(VAULT), "fetch", (0, 1, 2, 4)),
}


@pytest.fixture
def board(start_probed):
    """The secure world has written a word of the vault, through its cache."""
    board = start_probed("-M", f"check-caches={VAULT:#x}+0x1000")
    sections = {
        **{at: at | SECTION for at in (0, OCRAM, L2 - 0x2000)},
        VAULT: VAULT | SECTION | CACHED,
        NON_SECURE_ALIAS: VAULT | SECTION | CACHED | NON_SECURE,
        UNCACHED_ALIAS: VAULT | SECTION,
        THROUGH_TABLE: VAULT | 1,
    }
    for address, descriptor in sections.items():
        board.write(COMMONS + 4 * (address >> 20), descriptor)
    for world in (board.secure, board.normal):
        world.turn_mmu_on(COMMONS)
    board.secure.write(VAULT, WORD)
    return board


def complaint(board, action) -> str:
    with pytest.raises((EOFError, ConnectionError)):
        action(board)
    assert board.process.wait(TIMEOUT) == 70
    board.errors.seek(0)
    return board.errors.read()


def take_steps(board, numbers):
    for number in numbers:
        list(STEPS.values())[number](board)


@pytest.mark.parametrize("reader", READERS)
def test_the_right_steps_satisfy_a_reader(board, reader):
    read, name, needed = READERS[reader]
    take_steps(board, needed)
    read(board)
    assert board.get("caches", name)


@pytest.mark.parametrize(
    ("reader", "left_out"), [(name, n) for name, (*_, needed) in READERS.items() for n in needed]
)
def test_a_step_that_is_left_out_is_caught(board, reader, left_out):
    read, name, needed = READERS[reader]
    take_steps(board, (number for number in needed if number != left_out))
    assert f"a non-secure {name} would see stale data at {VAULT:#x}" in complaint(board, read)


def test_invalidating_from_the_inside_out_is_caught(board):
    take_steps(board, (0, 1, 3, 2))
    assert "non-secure: stale in L1" in complaint(board, READERS["load"][0])


def test_a_world_sees_its_own_stores(board):
    assert board.secure.read(VAULT) == WORD


def test_invalidating_a_dirty_line_is_caught(board):
    said = complaint(board, lambda board: board.secure.write_cp15(7, 6, 1, VAULT))
    assert "would lose a store" in said


def test_an_operation_on_ways_shuts_out_the_others_until_it_ends(machine):
    machine.write(CLEAN_WAYS, 0xFFFF)
    machine.write(CLEAN_LINE, VAULT)
    assert machine.read(CLEAN_WAYS) == 0xFFFF
    machine.wait(1_000_000)
    machine.write(CLEAN_LINE, VAULT)
    assert (machine.read(CLEAN_WAYS), machine.get("l2", "secure-operations-ignored")) == (0, 1)
