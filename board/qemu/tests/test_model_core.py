"""The cores' debug enable and CP15 encodings, the SCU, and the ways to stop the board."""

import itertools
import struct

import pytest
from model_harness import COMMONS, GPR10, MCR, MRC, SVC, TIMEOUT, VAULT, Ending, cp15

DEBUG_ENABLE, DEBUG_LOCK = 1 << 13, 1 << 29
SCU = 0x00A0_0000
SAC, SNSAC = SCU + 0x50, SCU + 0x54
MOV_R0_0, MOV_R12_1, STORE_R0_AT_R1_AND_ADVANCE = 0xE3A0_0000, 0xE3A0_C001, 0xE481_0004


def debug_endings(probed):
    """The normal world aims a breakpoint and a watchpoint at the secure one."""
    probed.normal.run("arm_debug", probed.symbols["store"], VAULT)
    return probed.secure.attempt("store", COMMONS)[0], probed.secure.attempt("load", VAULT)[0]


def test_debug_exceptions_follow_the_enable(probed):
    assert debug_endings(probed) == (Ending.PREFETCH_ABORT, Ending.DATA_ABORT)
    probed.write(GPR10, 0)
    assert debug_endings(probed) == (Ending.DONE, Ending.DONE)
    probed.write(GPR10, DEBUG_ENABLE)
    assert debug_endings(probed) == (Ending.PREFETCH_ABORT, Ending.DATA_ABORT)


def test_the_lock_keeps_debug_off(probed):
    probed.write(GPR10, DEBUG_LOCK)
    probed.write(GPR10, 0)
    probed.write(GPR10, DEBUG_ENABLE)
    assert debug_endings(probed) == (Ending.DONE, Ending.DONE)


def gdb_exchange(link, request, until):
    link.sendall(f"${request}#{sum(request.encode()) % 256:02x}".encode())
    received = b""
    while until not in received:
        chunk = link.recv(4096)
        assert chunk
        received += chunk
    link.sendall(b"+")


def test_the_gdb_stub_breaks_with_debug_off(start_probed):
    probed = start_probed("-S", "-gdb", "chardev:gdb-link")
    probed.write(GPR10, DEBUG_LOCK)
    gdb_exchange(probed.gdb, f"Z1,{probed.symbols['load']:x},4", b"$OK")
    probed.secure.start("load", COMMONS)
    gdb_exchange(probed.gdb, "c", b"$T05")
    registers = probed.qmp("human-monitor-command", **{"command-line": "info registers"})
    assert f"R15={probed.symbols['load']:08x}" in registers


def test_the_mmu_registers_answer_to_one_encoding_each(probed):
    marks = {
        (0, 1, 0, 0): 0x00C5_1878,  # SCTLR
        (0, 2, 0, 0): 0x1111_0000,  # TTBR0
        (0, 2, 0, 1): 0x2222_0000,  # TTBR1
        (0, 2, 0, 2): 0x25,  # TTBCR
        (0, 3, 0, 0): 0x3333_3333,  # DACR
        (0, 10, 2, 0): 0x4444_4444,  # PRRR
        (0, 10, 2, 1): 0x5555_5555,  # NMRR
        (0, 12, 0, 0): probed.symbols["spare_vectors"],  # VBAR
        (0, 13, 0, 1): 0x6666_6666,  # CONTEXTIDR
    }
    for encoding, mark in marks.items():
        probed.write_words(COMMONS, cp15(MCR, *encoding), SVC)
        probed.normal.run(COMMONS, mark)
    encodings = list(itertools.product(range(8), range(16), range(16), range(8)))
    reads = [(MOV_R0_0, cp15(MRC, *each), STORE_R0_AT_R1_AND_ADVANCE) for each in encodings]
    probed.write_words(COMMONS, MOV_R12_1, *itertools.chain(*reads), SVC)
    probed.normal.run(COMMONS, 0, VAULT)
    values = struct.unpack(f"<{len(encodings)}I", probed.read_bytes(VAULT, 4 * len(encodings)))
    found = {e: v for e, v in zip(encodings, values, strict=True) if v in marks.values()}
    assert found == marks


def test_a_wildcard_dacr_write_is_undefined(probed):
    probed.write_words(COMMONS, cp15(MCR, 3, 3, 5, 5), SVC)
    assert probed.normal.attempt(COMMONS, 0xFFFF_FFFF)[0] == Ending.UNDEFINED


def test_a_denied_load_aborts_at_once_and_a_denied_store_when_it_may(probed):
    probed.protect()
    assert probed.normal.read(VAULT) is None
    assert probed.normal.run("read_dfsr") & 0x40F == 0x008
    assert probed.normal.attempt("allow_aborts")[0] == Ending.DONE
    probed.normal.write(VAULT, 1)
    assert probed.normal.attempt("allow_aborts")[0] == Ending.DATA_ABORT
    assert probed.normal.run("read_dfsr") & 0x40F == 0x406
    assert probed.normal.attempt("allow_aborts")[0] == Ending.DONE


def test_only_the_secure_world_writes_the_diagnostic_register(probed):
    assert probed.secure.write_cp15(15, 0, 1, 0x50) == Ending.DONE
    assert probed.normal.write_cp15(15, 0, 1, 0) == Ending.UNDEFINED
    probed.write_words(COMMONS, cp15(MRC, 0, 15, 0, 1), SVC)
    assert probed.normal.run(COMMONS) == 0x50


@pytest.mark.parametrize("mhz", [792, 996])
def test_the_private_timer_runs_at_half_of_the_cores_clock(start_probed, mhz):
    probed = start_probed("-M", f"core-mhz={mhz}", "-icount", "shift=0")
    load, read_twice = SCU + 0x600, (0xE590_1000, *[MOV_R12_1] * 9999, 0xE590_0000, 0xE041_0000)
    probed.secure.write(load, 0xFFFF_FFFF)
    probed.secure.write(load + 8, 3)
    probed.write_words(COMMONS, *read_twice, SVC)
    assert probed.secure.run(COMMONS, load + 4) == pytest.approx(10 * mhz / 2, abs=2)


@pytest.mark.parametrize(
    ("register", "bit", "always_readable"),
    [(SCU, 0, True), (SCU + 0x600, 4, False), (SCU + 0x620, 4, False), (SCU + 0x218, 8, False)],
)
def test_snsac_opens_each_group_to_one_core(probed, register, bit, always_readable):
    probed.secure.write(SNSAC, 0xFFF ^ 1 << bit)
    probed.secure.write(register, 1)
    probed.normal.write(register, 0)
    assert probed.secure.read(register) == 1
    assert probed.normal.read(register) == always_readable
    assert probed.denials().get("scu-cpu-reads", 0) == (not always_readable)
    probed.secure.write(SNSAC, 1 << bit)
    assert probed.normal.read(register) == 1
    probed.normal.write(register, 0)
    assert probed.secure.read(register) == 0
    assert probed.denials()["scu-cpu-writes"] == 1


def test_the_normal_world_never_writes_snsac(probed):
    probed.secure.write(SNSAC, 0xF)
    probed.normal.write(SNSAC, 0xFFF)
    assert probed.normal.read(SNSAC) == 0xF


def test_sac_shuts_a_core_out_in_both_worlds(probed):
    probed.secure.write(SAC, 0xE)
    probed.secure.write(SAC, 0xF)
    probed.secure.write(SCU, 1)
    assert (probed.secure.read(SAC), probed.secure.read(SCU)) == (0xE, 0)


@pytest.mark.parametrize(
    ("store", "address", "value"),
    [(0xE1C0_10B0, 0x020B_C000, 0x04), (0xE580_1000, 0x020C_C038, 0x62)],
    ids=["watchdog", "snvs"],
)
def test_only_the_world_that_the_csu_admits_ends_qemu(start_probed, store, address, value):
    probed = start_probed("-no-reboot")
    probed.write_words(COMMONS, store, SVC)
    probed.normal.run(COMMONS, address, value)
    assert probed.qmp("query-status")["running"]
    probed.secure.start(COMMONS, address, value)
    assert probed.process.wait(TIMEOUT) == 0


def test_gpio_outputs_are_the_pins_driven_high(machine):
    gpio2 = 0x020A_0000
    machine.write(gpio2, 0b0110)
    machine.write(gpio2 + 4, 0b0011)
    assert machine.get("soc/gpio2", "outputs") == 0b0010
    assert machine.get("soc/gpio1", "outputs") == 0
