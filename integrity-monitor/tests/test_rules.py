"""The scanner and the descriptor checks, against the cross assembler and a table of cases."""

import ctypes
import random
import struct
import subprocess
from itertools import product
from pathlib import Path

import pytest

from rushmore.apps.scan import forbidden_instructions
from rushmore_board import paths
from rushmore_board.builder import host_build

PAGE = 4096

FORBIDDEN = {
    "SCTLR": "c1, c0, 0",
    "TTBR0": "c2, c0, 0",
    "TTBR1": "c2, c0, 1",
    "TTBCR": "c2, c0, 2",
    "DACR": "c3, c0, 0",
    "TLB lockdown": "c10, c0, 0",
    "PRRR": "c10, c2, 0",
    "NMRR": "c10, c2, 1",
    "VBAR": "c12, c0, 0",
    "FCSEIDR": "c13, c0, 0",
    "CONTEXTIDR": "c13, c0, 1",
}
ALLOWED = [
    "mrc p15, 0, r0, c3, c0, 0",
    "mcr p15, 0, r0, c13, c0, 3",
    "mcr p15, 0, r0, c1, c0, 2",
    "mcr p15, 0, r0, c7, c5, 0",
    "mcr p15, 1, r0, c3, c0, 0",
    "mcr p14, 0, r0, c3, c0, 0",
    "cdp p15, 0, c0, c3, c0, 0",
]


@pytest.fixture(scope="module")
def rules():
    sources = [f"integrity-monitor/{name}.c" for name in ("scan", "descriptor")]
    library = host_build.library(*sources, f"platform/{paths.SOC}/linux_devices.c")
    loaded = ctypes.CDLL(str(library))
    loaded.im_check_page.restype = loaded.im_check_section.restype = ctypes.c_uint32
    loaded.im_set_text_frames(0x10100000, 0x10500000)
    return loaded


def assemble(folder: Path, state: str, *lines: str) -> list[bytes]:
    text = "\n".join([".syntax unified", ".arch armv7-a", state, *lines, ""])
    code = folder / "code"
    subprocess.run(["arm-linux-gnueabihf-as", "-o", code], input=text, text=True, check=True)
    subprocess.run(["arm-linux-gnueabihf-objcopy", "-Obinary", code], check=True)
    return [word for (word,) in struct.iter_unpack("4s", code.read_bytes())]


def two_pages(code: bytes, offset: int) -> tuple[bytes, bytes]:
    both = (bytes(offset) + code).ljust(2 * PAGE, b"\0")
    return both[:PAGE], both[PAGE:]


@pytest.mark.parametrize("register", FORBIDDEN)
def test_every_form_of_a_write_is_found(rules, tmp_path, register):
    forms = [f"p15, 0, r{n}, {FORBIDDEN[register]}" for n in (0, 7, 12, 14)]
    arm = [f"mcr{condition} {form}" for condition in ("", "eq", "le", "2") for form in forms]
    for code in assemble(tmp_path, ".arm", *arm):
        for offset in 0, 2048, PAGE - 4:
            assert rules.im_scan_page(*two_pages(code, offset)) == offset
    for code in assemble(tmp_path, ".thumb", *(f"mcr {form}" for form in forms)):
        for offset in 0, 2, 2046, PAGE - 4, PAGE - 2:
            page, following = two_pages(code, offset)
            assert rules.im_scan_page(page, following) == offset
            assert rules.im_scan_page(page, None) == offset


def test_what_cannot_be_a_write_is_left_alone(rules, tmp_path):
    for state in ".arm", ".thumb":
        for code in assemble(tmp_path, state, *ALLOWED):
            assert rules.im_scan_page(*two_pages(code, 8)) == -1
    (arm,) = assemble(tmp_path, ".arm", "mcr p15, 0, r0, c3, c0, 0")
    assert rules.im_scan_page(*two_pages(arm, 2)) == -1, "ARM code is never at a halfword"


def test_a_last_halfword_counts_unless_the_next_page_is_known(rules):
    page, following = two_pages(struct.pack("<H", 0xEE03), PAGE - 2)
    assert rules.im_scan_page(page, None) == PAGE - 2
    assert rules.im_scan_page(page, following) == -1


USER, KERNEL, XN, READ_ONLY = 0x83E, 0x1E, 1, 0x200


@pytest.mark.parametrize(
    ("address", "descriptor", "added"),
    [
        (0x10000, 0x10000000 | USER, XN),
        (0x7EFFF000, 0x33FFF000 | USER, XN),
        (0x7EFFF000, 0x34000000 | USER | READ_ONLY, None),
        (0x7EFFF000, 0x3FFFF000 | USER | READ_ONLY, None),
        (0x7F000000, 0x20000000 | USER, None),
        (0x7F800000, 0x20000000 | KERNEL, None),
        (0x10000, 0x20000000 | USER & ~0x800, None),
        (0x10000, 0x20000000 | USER & ~2 | 1, None),
        (0xC0000000, 0x20000000 | KERNEL, XN),
        (0xC0000000, 0x20000000 | KERNEL | 0x20, None),
        (0xC0000000, 0x0FFFF000 | KERNEL, None),
        (0xC0000000, 0x100FF000 | KERNEL, XN),
        (0xC0000000, 0x10100000 | KERNEL, None),
        (0xC0000000, 0x104FF000 | KERNEL, None),
        (0xC0000000, 0x104FF000 | KERNEL | READ_ONLY, XN),
        (0xC0000000, 0x10500000 | KERNEL, XN),
        (0xC0000000, 0x427FF000 | KERNEL, XN),
        (0xC0000000, 0x42800000 | KERNEL, None),
        (0xC0000000, 0x44000000 | KERNEL | READ_ONLY, None),
        (0xC0000000, 0x50000000 | KERNEL | READ_ONLY, None),
        (0xC0000000, 0x020D8000 | KERNEL, XN | READ_ONLY),
        (0xC0000000, 0x02600000 | KERNEL | READ_ONLY, None),
    ],
)
def test_page_descriptors_at_the_edges(rules, address, descriptor, added):
    checked = rules.im_check_page(ctypes.c_uint32(address), ctypes.c_uint32(descriptor))
    assert checked == (0 if added is None else descriptor | added)


@pytest.mark.parametrize(
    ("descriptor", "is_text", "allowed"),
    [
        (0x20000412, False, True),
        (0x20000402, False, False),
        (0x20000C12, False, False),
        (0x20040412, False, False),
        (0x33F00412, False, True),
        (0x34000412, False, False),
        (0x40000412, False, False),
        (0x10100412, False, False),
        (0x10108402, True, True),
        (0x10100402, True, False),
        (0x20008402, True, False),
    ],
)
def test_section_descriptors(rules, descriptor, is_text, allowed):
    assert rules.im_check_section(descriptor, is_text) == (descriptor if allowed else 0)


def near_misses():
    """Every register of CP15, then instructions a bit away from a forbidden one."""
    for crn in range(16):
        for crm in range(5):
            for opc2 in range(4):
                yield 0xEE00 | crn, 0x0F10 | opc2 << 5 | crm
    for bit in range(32):
        yield divmod(0xEE030F10 ^ 1 << bit, 1 << 16)


def test_sign_apps_scan_agrees_with_the_monitors(rules):
    chance = random.Random(4)
    segments = []
    for high, low in near_misses():
        edges = [0, PAGE - 4, PAGE - 2, PAGE, 2 * PAGE - 4, 2 * PAGE - 2]
        places = [8 + chance.randrange(2) * 2, chance.choice(edges)]
        places += [8, 10, 11, *edges] if high & 0xF == 3 and not low & 0xF else []
        for at, halves in product(places, [(low, high), (high, low)]):
            segment = bytearray(2 * PAGE)
            segment[at : at + 4] = struct.pack("<HH", *halves)
            segments.append(bytes(segment[: 2 * PAGE]))
    segments += [chance.randbytes(2 * PAGE) for _ in range(100)]
    expected = []
    for segment in segments:
        hits = [hit.offset for hit in forbidden_instructions(segment)]
        for page in range(2):
            expected.append(min((at % PAGE for at in hits if at // PAGE == page), default=-1))
    found = [
        rules.im_scan_page(page, following)
        for segment in segments
        for page, following in ((segment[:PAGE], segment[PAGE:]), (segment[PAGE:], None))
    ]
    assert found == expected
    assert {0, 8, 10, PAGE - 4, PAGE - 2} <= set(expected)
