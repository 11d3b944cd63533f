"""What the CSU lets a core do."""

import pytest
from model_harness import CSU, CSU_SA

MMDC = 0x021B_0004
MMDC_CSL = CSU + 4 * 13
LOCK = 0x100

# A register that holds what is written, and the half of the CSL register that guards it.
SLAVES = {
    "ipu1": (0x0270_0000, 30, 16),
    "vdoa": (0x021E_4014, 34, 0),
    "mmdc": (MMDC, 13, 16),
    "tzasc1": (0x021D_0110, 16, 0),
    "tzasc2": (0x021D_4110, 16, 16),
    "caam": (0x0210_0604, 17, 16),
    "iomuxc": (0x020E_0100, 6, 16),
    "src": (0x020D_8028, 5, 16),
    "gpio1": (0x0209_C004, 2, 0),
    "ocram": (0x0091_0000, 26, 0),
    "ocram alias": (0x0095_0000, 26, 0),
}


def reads_and_writes(machine, world, address):
    machine.write(address, 0x1_0000)
    reads = world.read(address) == 0x1_0000
    world.write(address, 0x2_0000)
    return reads, machine.read(address) == 0x2_0000


def test_each_slave_obeys_its_own_field(probed):
    for name, (address, register, shift) in SLAVES.items():
        for n in range(40):
            probed.write(CSU + 4 * n, 0x00FF_00FF)
        assert reads_and_writes(probed, probed.normal, address) == (True, True), name
        probed.write(CSU + 4 * register, 0x00FF_00FF ^ 0xCC << shift)
        assert reads_and_writes(probed, probed.normal, address) == (False, False), name
        assert reads_and_writes(probed, probed.secure, address) == (True, True), name
    assert probed.denials() == {"csu-cpu-reads": len(SLAVES), "csu-cpu-writes": len(SLAVES)}


def test_each_bit_of_a_field_grants_one_thing(probed):
    worlds = (probed.secure_user, probed.secure, probed.normal_user, probed.normal)
    for bit in range(8):
        probed.write(MMDC_CSL, 1 << bit << 16)
        for n, world in enumerate(worlds):
            assert reads_and_writes(probed, world, MMDC) == (bit == n, bit == n + 4)


def test_a_lock_holds_its_own_half(probed):
    probed.secure.write(MMDC_CSL, (LOCK | 0x33) << 16)
    probed.secure.write(MMDC_CSL, 0x00FF_00FF)
    assert probed.read(MMDC_CSL) == (LOCK | 0x33) << 16 | 0xFF
    assert reads_and_writes(probed, probed.normal, MMDC) == (False, False)


def test_a_master_lock_holds_its_own_bit(machine):
    machine.write(CSU_SA, 0b10 << 6 | 0b11 << 8)
    machine.write(CSU_SA, 0b01 << 6 | 0b01 << 16)
    assert machine.read(CSU_SA) == 0b10 << 6 | 0b11 << 8 | 0b01 << 16


@pytest.mark.parametrize("world", ["normal", "secure_user"])
def test_only_the_secure_kernel_reaches_the_csu(probed, world):
    for n in range(40):
        probed.write(CSU + 4 * n, 0x00FF_00FF)
    assert reads_and_writes(probed, getattr(probed, world), CSU_SA) == (False, False)
    assert probed.secure.read(CSU_SA) == 0x1_0000
