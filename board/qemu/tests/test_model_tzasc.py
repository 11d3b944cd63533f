"""What the TZC-380s let a core do."""

import re

import pytest
from model_harness import (
    COMMONS,
    CSU,
    DDR,
    DDR_SIZE,
    GPR3,
    GPR9,
    NORMAL_READ,
    NORMAL_WRITE,
    OCRAM,
    OPEN,
    SECURE_ONLY,
    SECURE_READ,
    SECURE_WRITE,
    SVC,
    TZASCS,
    VAULT,
    VAULT_SIZE,
    Ending,
)

from rushmore_board import BoardError

SECRET = 0x5EC2E7
ACTION, LOCKDOWN_RANGE, LOCKDOWN_SELECT, INT_STATUS, INT_CLEAR = 0x4, 0x8, 0xC, 0x10, 0x14
FAIL_ADDRESS, FAIL_CONTROL, INVERSION = 0x20, 0x28, 0x34
MOV_R0, BX_LR = 0xE3A0_0000, 0xE12F_FF1E
SECTION, SECTION_NS = 0xC02, 1 << 19


def rights_by_effect(machine, address):
    rights = 0
    for world, read, write in (
        (machine.secure, SECURE_READ, SECURE_WRITE),
        (machine.normal, NORMAL_READ, NORMAL_WRITE),
    ):
        machine.write(address, SECRET)
        rights |= read if world.read(address) == SECRET else 0
        world.write(address, 1)
        rights |= write if machine.read(address) == 1 else 0
    return rights


@pytest.mark.parametrize("inversion", [False, True])
def test_every_combination_of_rights(probed, inversion):
    probed.protect()
    for tzasc in TZASCS:
        probed.write(tzasc + INVERSION, int(inversion))
    for rights in range(16):
        probed.set_region(3, VAULT, VAULT_SIZE, rights)
        implied = 0 if inversion else (rights & 3) << 2
        assert rights_by_effect(probed, VAULT) == rights | implied


@pytest.mark.parametrize("enable", [1, 2])
def test_each_is_bypassed_until_enabled_and_then_for_good(probed, enable):
    assert rights_by_effect(probed, VAULT) == OPEN
    probed.write(GPR9, enable)
    probed.write(GPR9, 0)
    assert rights_by_effect(probed, VAULT) == SECURE_ONLY


def test_edges_subregions_and_priority(probed):
    probed.protect()
    probed.set_region(4, COMMONS, 0x8000, SECURE_ONLY, holes=0b10)
    probed.set_region(5, VAULT + 0x8000, 0x8000, OPEN)
    expected = {
        COMMONS - 4: OPEN,
        COMMONS + 0xFFC: SECURE_ONLY,
        COMMONS + 0x1000: OPEN,
        COMMONS + 0x2000: SECURE_ONLY,
        COMMONS + 0x8000: OPEN,
        VAULT + 0x8000: OPEN,
        VAULT + VAULT_SIZE - 4: SECURE_ONLY,
        VAULT + VAULT_SIZE: OPEN,
    }
    assert {address: rights_by_effect(probed, address) for address in expected} == expected


@pytest.mark.parametrize("alias", [VAULT + DDR_SIZE, VAULT + 2 * DDR_SIZE])
def test_an_open_region_0_leaks_through_an_alias(probed, alias):
    probed.protect()
    probed.write(VAULT, SECRET)
    assert probed.normal.read(alias) is None
    probed.set_region(0, 0, 1 << 32, OPEN)
    assert probed.normal.read(alias) == SECRET
    assert probed.normal.read(VAULT) is None


def test_denials_are_counted_and_the_first_is_recorded(probed):
    probed.protect()
    probed.watch_interrupts()
    probed.write(TZASCS[0] + ACTION, 3)
    probed.normal.read(COMMONS)
    probed.secure.read(VAULT)
    assert probed.denials() == {}
    probed.normal.write(VAULT + 8, 1)
    probed.normal.read(VAULT)
    probed.normal.read(VAULT)
    assert probed.denials() == {"tzasc-cpu-writes": 1, "tzasc-cpu-reads": 2}
    assert probed.read(TZASCS[0] + FAIL_ADDRESS) == VAULT + 8
    assert probed.read(TZASCS[0] + FAIL_CONTROL) == 1 << 24 | 1 << 21 | 1 << 20
    assert probed.read(TZASCS[0] + INT_STATUS) == 3
    assert probed.raised == {140}
    probed.write(TZASCS[0] + INT_CLEAR, 0)
    assert probed.raised == set()


@pytest.mark.parametrize(("boot_lock", "expected"), [(0, OPEN), (3 << 11, SECURE_ONLY)])
def test_lockdown_needs_the_boot_lock(probed, boot_lock, expected):
    probed.protect()
    for tzasc in TZASCS:
        probed.write(tzasc + LOCKDOWN_RANGE, 1 << 31 | 12)
        probed.write(tzasc + LOCKDOWN_SELECT, 7)
    probed.write(GPR3, boot_lock)
    probed.write(GPR3, 0)
    for tzasc in TZASCS:
        probed.write(tzasc + LOCKDOWN_SELECT, 0)
        probed.write(tzasc + LOCKDOWN_RANGE, 0)
        probed.write(tzasc + INVERSION, 1)
        assert probed.read(tzasc + INVERSION) == (not boot_lock)
    probed.set_region(3, VAULT, VAULT_SIZE, OPEN)
    assert rights_by_effect(probed, VAULT) == expected
    # Region 2 lies just below the locked range.
    probed.set_region(2, 1 << 30, 1 << 28, SECURE_ONLY)
    assert rights_by_effect(probed, VAULT + VAULT_SIZE) == SECURE_ONLY


def test_read_only_code_runs_and_follows_secure_writes(probed):
    probed.protect()
    probed.set_region(3, VAULT, VAULT_SIZE, SECURE_ONLY | NORMAL_READ)
    probed.write_words(VAULT, MOV_R0 | 1, SVC)
    assert probed.normal.run(VAULT) == 1
    probed.normal.write(VAULT, MOV_R0 | 2)
    assert probed.normal.run(VAULT) == 1
    probed.secure.write(VAULT, MOV_R0 | 3)
    assert probed.normal.run(VAULT) == 3
    assert probed.denials() == {"tzasc-cpu-writes": 1}


def test_what_is_readable_is_direct_memory_to_qemu(machine):
    machine.protect()
    machine.set_region(4, COMMONS, 0x8000, SECURE_ONLY | NORMAL_READ)
    views = machine.qmp("human-monitor-command", **{"command-line": "info mtree -f"})
    (view,) = (view for view in views.split("FlatView") if 'AS "cpu-nonsecure"' in view)
    kinds = dict(re.findall(r"0{8}(\w{8})-\w+ \(prio \d+, (\S+)\)", view))
    assert [kinds[f"{address:08x}"] for address in (DDR, COMMONS, VAULT)] == ["ram", "romd", "i/o"]


def write_table(machine, table, sections):
    for virtual, descriptor in {0: SECTION, OCRAM: OCRAM | SECTION, **sections}.items():
        machine.write(table + 4 * (virtual >> 20), descriptor)


def test_the_mmu_walks_a_read_only_table(probed):
    probed.protect()
    probed.set_region(3, VAULT, VAULT_SIZE, SECURE_ONLY | NORMAL_READ)
    write_table(probed, VAULT, {0x7000_0000: VAULT | SECTION})
    probed.write_words(VAULT + 0x8000, MOV_R0 | 7, BX_LR)
    assert probed.normal.run("call_translated", 0, VAULT, 0x7000_8000) == 7
    assert probed.denials() == {}


def test_a_secure_mapping_with_the_ns_bit_is_non_secure(probed):
    probed.protect()
    probed.write(VAULT, SECRET)
    sections = {0x7000_0000: VAULT | SECTION, 0x7010_0000: VAULT | SECTION | SECTION_NS}
    write_table(probed, COMMONS, sections)
    load = probed.symbols["load_and_return"]
    assert probed.secure.run("call_translated", 0x7000_0000, COMMONS, load) == SECRET
    assert (
        probed.secure.attempt("call_translated", 0x7010_0000, COMMONS, load)[0] == Ending.DATA_ABORT
    )


def test_a_reset_bypasses_and_unlocks(probed):
    probed.protect()
    probed.write(GPR3, 3 << 11)
    probed.qmp("system_reset")
    probed.qmp("query-status")
    assert rights_by_effect(probed, VAULT) == OPEN
    assert probed.read(GPR3) == 0


def dumped_words(machine, path, addresses):
    machine.qmp("qom-set", path="/machine/bus", property="dump-normal-ram", value=str(path))
    with path.open("rb") as dump:
        for address in addresses:
            dump.seek(address - DDR if address >= DDR else DDR_SIZE + address - OCRAM)
            yield int.from_bytes(dump.read(4), "little")


def test_the_dump_holds_what_the_normal_world_can_read(machine, tmp_path):
    read_only = VAULT + 0x8000
    addresses = (COMMONS, read_only, VAULT, OCRAM)
    machine.protect()
    machine.set_region(4, read_only, 0x8000, SECURE_ONLY | NORMAL_READ)
    for address in addresses:
        machine.write(address, SECRET)
    assert list(dumped_words(machine, tmp_path / "ram", addresses)) == [SECRET, SECRET, 0, 0]
    assert machine.denials() == {}
    assert machine.read(TZASCS[0] + INT_STATUS) == 0
    machine.set_region(0, 0, 1 << 32, OPEN)
    machine.write(CSU + 4 * 26, 0x3F)
    assert list(dumped_words(machine, tmp_path / "ram", addresses)) == [SECRET] * 4


def test_a_dump_that_cannot_be_written_says_why(machine, tmp_path):
    with pytest.raises(BoardError, match="No such file"):
        list(dumped_words(machine, tmp_path / "missing/ram", []))
