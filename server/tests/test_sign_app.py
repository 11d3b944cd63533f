import shutil
import struct
import subprocess
from hashlib import sha256
from pathlib import Path

import pytest
from Crypto.Signature import eddsa
from elftools.elf.elffile import ELFFile
from server_support import TESTS, cross_compile

PAGE = 4096
BARE = ["-nostdlib", "-Wl,-z,max-page-size=4096", TESTS / "dump_pages.S"]
STATIC_PIE = ["-Wl,-pie,--no-dynamic-linker", "-pie"]


def manifest_of(path) -> bytes:
    file = Path(path).read_bytes()
    size, magic = struct.unpack("<I4s", file[-8:])
    assert magic == b"RMAF" and (len(file) - 8 - size) % PAGE == 0
    return file[-8 - size : -8]


@pytest.fixture
def viewer(rushmore, libc_app) -> Path:
    return Path(shutil.copy(libc_app, "viewer"))


@pytest.fixture
def link(rushmore, gate_object):
    def link(*flags, assembly="", gate=gate_object):
        Path("extra.s").write_text(f'.arm\n{assembly}\n.section .note.GNU-stack,"",%progbits\n')
        return cross_compile(Path("app"), *BARE, "extra.s", *filter(None, [gate]), *flags)

    return link


def test_the_firmware_reads_the_manifest_that_was_asked_for(rushmore, viewer, firmware_view):
    rights = [
        "--area",
        "1,2,300,400",
        "--surfaces",
        5,
        "--service",
        "1" * 32,
        "--service",
        "default",
    ]
    rushmore("sign-app", viewer, "--name", "scan+1.x", "--app-version", 77, *rights)
    with viewer.open("rb") as file:
        elf = ELFFile(file)
        [gate] = elf.get_section_by_name(".symtab").get_symbol_by_name("rushmore_gate")
        expected = f"1 scan+1.x 77 0 {elf['e_entry']} {gate['st_value']} 1,2,300,400 5 2 1"
    signed = manifest_of(viewer)
    seen = firmware_view("manifest", signed)
    assert seen[:10] == expected.split()
    segments = [[int(n) for n in segment.split(",")] for segment in seen[11:]]
    assert [kind for _, _, kind in segments] == [1, 3]
    assert int(seen[10]) == sum(pages for _, pages, _ in segments)
    signer = eddsa.new(eddsa.import_public_key(rushmore.deployment.public_key()), "rfc8032")
    signer.verify(sha256(signed[:-64]).digest(), signed[-64:])


@pytest.mark.parametrize(
    "flags",
    [["-static"], ["-static", "-DNO_BSS"], ["-static", "-Wl,-z,separate-code"], STATIC_PIE],
    ids=["plain", "no-bss", "separate-code", "static-pie"],
)
def test_hashes_are_of_the_pages_that_a_loader_maps(rushmore, link, firmware_view, flags):
    rushmore("sign-app", link(*flags))
    mapped = subprocess.run(["qemu-arm", "app"], capture_output=True, check=True).stdout
    hashes = [sha256(mapped[at : at + PAGE]).digest() for at in range(0, len(mapped), PAGE)]
    assert manifest_of("app")[264:-64] == b"".join(hashes)
    assert firmware_view("manifest", manifest_of("app"))[3] == str(int(flags is STATIC_PIE))


def test_signing_again_replaces_the_manifest_and_keeps_the_mode(rushmore, viewer):
    viewer.chmod(0o710)
    rushmore("sign-app", viewer, "-o", "once")
    rushmore("sign-app", viewer, "--name", "other", "--app-version", 9)
    with viewer.open("rb") as held:
        rushmore("sign-app", viewer)
        assert b"other\0" in held.read()[-8192:]
    assert viewer.read_bytes() == Path("once").read_bytes()
    assert {path.stat().st_mode & 0o777 for path in (viewer, Path("once"))} == {0o710}
    assert subprocess.run(["qemu-arm", viewer], capture_output=True).stdout == b"hello\n"


def test_a_stripped_program_is_signed_with_the_defaults(rushmore, viewer):
    subprocess.run(["arm-linux-gnueabihf-strip", viewer], check=True)
    rushmore("sign-app", viewer)
    said = " ".join(rushmore("inspect", viewer).split())
    assert "name: viewer version: 1 area: 0,0,1280,800 (X,Y,W,H) surfaces: 8" in said
    assert "(default)" in said and "valid, by this deployment" in said


def test_inspect_finds_what_a_device_would_refuse(rushmore, viewer):
    assert "is not signed" in rushmore.refuses("inspect", viewer)
    rushmore("sign-app", viewer)
    rushmore("-d", "other", "init")
    assert "NOT this deployment's" in rushmore.refuses("-d", "other", "inspect", viewer, lines=None)
    assert "not checked" in rushmore("-d", "nowhere", "inspect", viewer)
    rushmore("revoke", "--app", "viewer", "--below-version", 2)
    assert "REVOKED" in rushmore.refuses("inspect", viewer, lines=None)
    changed = bytearray(viewer.read_bytes())
    changed[2 * PAGE + 5] ^= 1
    viewer.write_bytes(changed)
    assert "page at 0x12000 differs" in rushmore.refuses("inspect", viewer, lines=None)


@pytest.mark.parametrize(
    ("flags", "assembly", "cause"),
    [
        (["-no-pie", "-Wl,--no-as-needed", "-lc"], "", "dynamically linked"),
        (["-static", "-Wl,-N,--defsym=__ehdr_start=_start"], "", "writable code"),
        ([*STATIC_PIE, "-Wl,-z,notext"], ".balign 4\n.word _start", "relocates its own text"),
        (["-static", "-Wl,-z,execstack"], "", "executable stack"),
        (["-static"], "mcrne p15, 0, r3, c3, c0, 0", "an ARM write to DACR"),
        (["-static"], ".thumb\n.inst.n 0, 0xee02, 0x0f10", "a Thumb write to TTBR0"),
        (["-static"], ".section .rodata\n.balign 4\n.word 0xee010f10", "separate-code"),
        (["-static"], ".data\n.space 4096 * 4096", "too many pages"),
        (["-static", "-Wl,-z,max-page-size=16,-z,common-page-size=16"], "", "max-page-size=4096"),
        (["-static", "-Wl,-Ttext-segment=0x7f000000"], "", "link it lower"),
        (["-static", "-Wl,-e,_edata"], "", "no entry point"),
    ],
)
def test_refuses_what_cannot_be_attested(rushmore, link, flags, assembly, cause):
    assert cause in rushmore.refuses("sign-app", link(*flags, assembly=assembly))


def test_the_advice_for_constant_data_works(rushmore, link):
    constant = ".section .rodata\n.balign 4\n.word 0xee010f10"
    assert "Signed" in rushmore(
        "sign-app", link("-static", "-Wl,-z,separate-code", assembly=constant)
    )


def test_refuses_a_missing_gate_and_one_that_leaks(rushmore, link):
    assert "has no gate" in rushmore.refuses("sign-app", link("-static", gate=None))
    leaky = '.section .rushmore.gate,"ax"\n.balign 4\nsvc #0\nbx lr\nsvc #0'
    said = rushmore.refuses("sign-app", link("-static", assembly=leaky, gate=None), lines=None)
    assert "could leak its key" in said and "r8" in said


def test_refuses_segments_that_share_a_page(rushmore, link):
    program = link("-static")
    with program.open("r+b") as file:
        elf = ELFFile(file)
        index, code = next((i, s) for i, s in enumerate(elf.iter_segments()) if s["p_flags"] == 5)
        address = code["p_vaddr"] + elf.get_segment(index + 1)["p_offset"] % PAGE
        file.seek(elf["e_phoff"] + (index + 1) * elf["e_phentsize"] + 8)
        file.write(struct.pack("<I", address))
    assert "share a page" in rushmore.refuses("sign-app", program)


def test_refuses_what_is_not_an_arm_program(rushmore, viewer, gate_object):
    Path("script").write_text("#!/bin/sh\n")
    assert "not an ELF" in rushmore.refuses("sign-app", "script")
    assert "wrong architecture" in rushmore.refuses("sign-app", shutil.copy("/bin/true", "host"))
    assert "not a linked program" in rushmore.refuses("sign-app", shutil.copy(gate_object, "o"))
    whole = viewer.read_bytes()
    for size in (5, 60, 5000, len(whole) - 100):
        viewer.write_bytes(whole[:size])
        assert "truncated" in rushmore.refuses("sign-app", viewer)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--name", "my viewer"], "cannot name an app"),
        (["--name", "v" * 32], "cannot name an app"),
        (["--area", "1,0,1280,800"], "leaves the 1280x800 panel"),
        (["--area", "0,0,0,10"], "is empty"),
        (["--surfaces", "33"], "1 to 32 surfaces"),
        (["--app-version", "-1"], "whole number"),
        ([f"--service={n:032x}" for n in range(9)], "1 to 8 services"),
        (["-o", "deployment/signer.key"], "deployment's key"),
        (["-d", "nowhere"], "rushmore init"),
    ],
)
def test_refuses_bad_options(rushmore, viewer, options, cause):
    assert cause in rushmore.refuses("sign-app", viewer, *options)
