"""What each world's TLB keeps, and what makes it forget."""

import pytest
from model_harness import COMMONS, OCRAM, Ending

TABLE, PAGES, OLD, NEW = (COMMONS + (n << 20) for n in range(4))
ADDRESS = 0x7000_0000
SECTION, SMALL_PAGE, NOT_GLOBAL = 0xC02, 0x032, 0x800
ASID = 7
ALL, BY_ADDRESS, BY_ASID, BY_ADDRESS_IN_ANY_ASID = range(4)


def hold_stale_entry(probed, world, flags=NOT_GLOBAL):
    """The world has read OLD at ADDRESS, and its table now says NEW."""
    for section in (0, OCRAM):
        probed.write(TABLE + 4 * (section >> 20), section | SECTION)
    probed.write(TABLE + 4 * (ADDRESS >> 20), PAGES | 1)
    probed.write(PAGES, OLD | SMALL_PAGE | flags)
    for frame in (OLD, NEW):
        probed.write(frame, frame)
    world.write_cp15(13, 0, 1, ASID)
    world.turn_mmu_on(TABLE)
    assert world.read(ADDRESS) == OLD
    probed.write(PAGES, NEW | SMALL_PAGE | flags)


@pytest.mark.parametrize(
    ("flags", "operation", "operand", "seen"),
    [
        (NOT_GLOBAL, ALL, 0, NEW),
        (NOT_GLOBAL, BY_ADDRESS, ADDRESS | ASID, NEW),
        (NOT_GLOBAL, BY_ADDRESS, ADDRESS | ASID + 1, OLD),
        (NOT_GLOBAL, BY_ADDRESS, ADDRESS + 0x1000 | ASID, OLD),
        (NOT_GLOBAL, BY_ASID, ASID, NEW),
        (NOT_GLOBAL, BY_ASID, ASID + 1, OLD),
        (NOT_GLOBAL, BY_ADDRESS_IN_ANY_ASID, ADDRESS, NEW),
        (0, BY_ADDRESS, ADDRESS | ASID + 1, NEW),
        (0, BY_ASID, ASID, OLD),
    ],
)
def test_an_invalidation_takes_only_what_it_names(probed, flags, operation, operand, seen):
    hold_stale_entry(probed, probed.normal, flags)
    probed.normal.write_cp15(8, 3, operation, operand)
    assert probed.normal.read(ADDRESS) == seen


@pytest.mark.parametrize(
    ("holder", "other"),
    [("normal", "secure"), ("normal", "monitor_with_ns"), ("secure", "normal")],
)
def test_an_invalidation_stays_in_its_own_world(probed, holder, other):
    holder, other = getattr(probed, holder), getattr(probed, other)
    hold_stale_entry(probed, holder)
    other.write_cp15(8, 3, ALL)
    assert holder.read(ADDRESS) == OLD
    holder.write_cp15(8, 3, ALL)
    assert holder.read(ADDRESS) == NEW


@pytest.mark.parametrize(("flags", "under_another"), [(NOT_GLOBAL, NEW), (0, OLD)])
def test_an_entry_outlasts_a_change_of_asid(probed, flags, under_another):
    hold_stale_entry(probed, probed.normal, flags)
    probed.normal.write_cp15(13, 0, 1, ASID + 1)
    assert probed.normal.read(ADDRESS) == under_another
    probed.normal.write_cp15(13, 0, 1, ASID)
    assert probed.normal.read(ADDRESS) == OLD


def test_cleaning_an_unmapped_address_aborts_as_a_write(probed):
    hold_stale_entry(probed, probed.normal)
    assert probed.normal.write_cp15(7, 10, 1, ADDRESS) == Ending.DONE
    assert probed.normal.write_cp15(7, 10, 1, ADDRESS + 0x1000) == Ending.DATA_ABORT
    assert probed.normal.run("read_dfsr") == 1 << 11 | 7
