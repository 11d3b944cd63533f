"""Each DMA master, in each world, against open and secure memory."""

import pytest
from model_harness import (
    COMMONS,
    CSU,
    CSU_SA,
    NORMAL_READ,
    SECURE_ONLY,
    VAULT,
    VAULT_SIZE,
)

MEDIA, USB, ENET = 6, 8, 16
VDOA = 0x021E_4000
USDHCS = [0x0219_0000 + 0x4000 * n for n in range(4)]
SECTOR = bytes(range(256)) * 2

cases = pytest.mark.parametrize(
    ("secure", "address", "allowed"),
    [(True, VAULT, True), (False, COMMONS, True), (False, VAULT, False)],
)


def set_world(machine, bit, secure):
    """Puts every other master in the other world, so that a wrong bit shows."""
    machine.protect()
    machine.write(CSU_SA, 0x5555_5555 ^ 1 << bit if secure else 1 << bit)


def vdoa_copy(machine, source, destination, width=16, height=16):
    luma = width * height
    registers = {0x10: height << 16 | width, 0x14: destination, 0x2C: width << 16 | width}
    registers |= {0x30: luma, 0x34: source, 0x40: luma, 0x08: 3, 0x04: 2}
    for offset, value in registers.items():
        machine.write(VDOA + offset, value)
    return machine.read(VDOA + 0x0C) == 1


@cases
def test_vdoa_reads(machine, secure, address, allowed):
    set_world(machine, MEDIA, secure)
    machine.write_bytes(address, SECTOR)
    assert vdoa_copy(machine, address, COMMONS + 0x1000) == allowed
    assert machine.read_bytes(COMMONS + 0x1000, 384) == (SECTOR[:384] if allowed else bytes(384))
    assert set(machine.denials()) == (set() if allowed else {"tzasc-dma-reads"})


def test_vdoa_turns_macroblocks_into_rows_and_interrupts(machine):
    machine.watch_interrupts()
    machine.write_bytes(COMMONS, b"a" * 256 + b"b" * 256 + b"c" * 128 + b"d" * 128)
    assert vdoa_copy(machine, COMMONS, VAULT, width=32)
    rows = (b"a" * 16 + b"b" * 16) * 16 + (b"c" * 16 + b"d" * 16) * 8
    assert machine.read_bytes(VAULT, len(rows)) == rows
    assert machine.raised == {50}
    machine.write(VDOA + 0x0C, 1)
    assert machine.raised == set()


def test_dma_reads_but_cannot_write_a_read_only_region(machine):
    set_world(machine, MEDIA, secure=False)
    machine.set_region(3, VAULT, VAULT_SIZE, SECURE_ONLY | NORMAL_READ)
    machine.write_bytes(VAULT, SECTOR)
    assert vdoa_copy(machine, VAULT, COMMONS)
    assert machine.read_bytes(COMMONS, 384) == SECTOR[:384]
    assert not vdoa_copy(machine, COMMONS + 0x1000, VAULT)
    assert machine.read_bytes(VAULT, 512) == SECTOR
    assert set(machine.denials()) == {"tzasc-dma-writes"}


@pytest.mark.parametrize(("level", "allowed"), [(0xFF, True), (0x33, False)])
def test_the_csu_guards_slaves_against_dma(machine, level, allowed):
    mmdc = 0x021B_0100
    set_world(machine, MEDIA, secure=False)
    machine.write(CSU + 4 * 13, level << 16)
    machine.write(COMMONS, 0x1234)
    assert vdoa_copy(machine, COMMONS, mmdc) == allowed
    assert machine.read(mmdc) == (0x1234 if allowed else 0)
    assert set(machine.denials()) == (set() if allowed else {"csu-dma-writes"})


def test_dma_cannot_reach_the_cores_private_region(machine):
    assert not vdoa_copy(machine, 0x00A0_0000, COMMONS)


@cases
def test_enet_takes_a_transmit_descriptor(machine, secure, address, allowed):
    enet, ready, wrap, last = 0x0218_8000, 1 << 31, 1 << 29, 1 << 27
    set_world(machine, ENET, secure)
    machine.write_words(address, ready | wrap | last | 64, COMMONS + 0x1000)
    machine.write(enet + 0x184, address)
    machine.write(enet + 0x024, 2)
    machine.write(enet + 0x014, 1 << 24)
    assert (not machine.read(address) & ready) == allowed
    assert set(machine.denials()) == (set() if allowed else {"tzasc-dma-reads"})


@cases
def test_usb_walks_its_frame_list(machine, secure, address, allowed):
    ehci, run_periodic = 0x0218_4340, 0x11
    set_world(machine, USB, secure)
    machine.write_words(address, *[1] * 1024)
    machine.write(ehci + 0x14, address)
    machine.write(ehci, run_periodic)
    for _ in range(10):
        machine.wait(2_000_000)
    # A failed fetch halts the controller.
    assert (machine.read(ehci) & run_periodic == run_periodic) == allowed
    assert set(machine.denials()) == (set() if allowed else {"tzasc-dma-reads"})


def sd_command(machine, host, index, argument=0, flags=2):
    machine.write(host + 0x08, argument)
    machine.write(host + 0x0C, index << 24 | flags << 16)
    return machine.read(host + 0x10)


def select_card(machine, host):
    machine.write(host + 0x2C, 7)
    sd_command(machine, host, 0)
    sd_command(machine, host, 55)
    sd_command(machine, host, 41, 0x00FF_8000)
    sd_command(machine, host, 2, flags=1)
    sd_command(machine, host, 7, sd_command(machine, host, 3) & 0xFFFF_0000)


@cases
def test_usdhc_writes_a_sector_to_memory(start, tmp_path, secure, address, allowed):
    image = tmp_path / "card.img"
    image.write_bytes(SECTOR * 2048)
    drive = f"if=none,id=card,format=raw,file={image}"
    machine = start("-drive", drive, "-device", "sd-card,drive=card")
    (host,) = (host for host in USDHCS if machine.read(host + 0x24) & 1 << 16)
    set_world(machine, 20 + 2 * USDHCS.index(host), secure)
    select_card(machine, host)
    machine.write(host + 0x00, address)
    machine.write(host + 0x04, 1 << 16 | 512)
    machine.write(host + 0x48, 0x11)  # read, by DMA
    sd_command(machine, host, 17, flags=0x22)
    machine.wait(1_000_000)
    assert machine.read_bytes(address, 512) == (SECTOR if allowed else bytes(512))
    assert set(machine.denials()) == (set() if allowed else {"tzasc-dma-writes"})
