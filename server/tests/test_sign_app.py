import shutil
import struct
import subprocess
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest
from Crypto.Signature import eddsa
from elftools.elf.elffile import ELFFile
from server_support import TESTS, cross_compile

from rushmore import signature
from rushmore.apps.manifest import Manifest, attach, detach
from rushmore.apps.sign import sign_app
from rushmore.errors import RushmoreError
from rushmore.keyring import Role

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
    signer = eddsa.new(eddsa.import_public_key(rushmore.public_key("apps")), "rfc8032")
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
        (["-shared", "-Wl,--no-as-needed", "-lc"], "", "is a library"),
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
        (["--unshielded", "--env", "TZ=UTC"], "either --env or --unshielded"),
        (["-o", "deployment/signer.key"], "deployment's key"),
        (["-d", "nowhere"], "rushmore init"),
    ],
)
def test_refuses_bad_options(rushmore, viewer, options, cause):
    assert cause in rushmore.refuses("sign-app", viewer, *options)


def flags_of(path) -> int:
    return struct.unpack_from("<H", manifest_of(path), 6)[0]


def inspected(rushmore, path) -> list[str]:
    return [" ".join(line.split()) for line in rushmore("inspect", path).splitlines()]


def test_an_app_is_shielded_unless_it_says_otherwise(rushmore, viewer):
    assert rushmore("sign-app", viewer, "-o", "shielded").endswith("pages), shielded.\n")
    assert rushmore("sign-app", viewer, "--unshielded").endswith("pages), unshielded.\n")
    assert (flags_of("shielded"), flags_of(viewer)) == (0, 2)
    assert manifest_of("shielded")[8:-64] == manifest_of(viewer)[8:-64]
    assert "memory: shielded" in inspected(rushmore, "shielded")
    assert "memory: unshielded: the kernel owns its data" in inspected(rushmore, viewer)
    rushmore("sign-app", viewer)
    assert viewer.read_bytes() == Path("shielded").read_bytes()


def test_the_environment_is_signed_after_the_hashes(rushmore, viewer, firmware_view):
    rushmore("sign-app", viewer, "-o", "plain")
    entries = ["TZ=UTC", "DEBUG", "EMPTY=", "A=b=c d", "MALLOC_ARENA_MAX=1", "RAW=é\udcff\n\x1b"]
    rushmore("sign-app", viewer, *(f"--env={entry}" for entry in entries))
    block = b"TZ=UTC\0DEBUG\0EMPTY=\0A=b=c d\0MALLOC_ARENA_MAX=1\0RAW=\xc3\xa9\xff\n\x1b\0"
    signed, plain = manifest_of(viewer), manifest_of("plain")
    assert signed[8:-64] == plain[8:-64] + block.ljust(2048, b"\0")
    seen, before = firmware_view("manifest", signed), firmware_view("manifest", plain)
    assert (seen[3], int(seen[10])) == ("4", int(before[10]) + 2048 // 32)
    signer = eddsa.new(eddsa.import_public_key(rushmore.public_key("apps")), "rfc8032")
    signer.verify(sha256(signed[:-64]).digest(), signed[-64:])
    assert Manifest.unpack(signed).environment == tuple(entries)
    listed = [line[13:] for line in inspected(rushmore, viewer) if line.startswith("environment: ")]
    assert listed == [
        *("TZ=UTC", "DEBUG (from Linux)", "EMPTY=", "'A=b=c d'", "MALLOC_ARENA_MAX=1"),
        r"'RAW=\xe9\udcff\n\x1b'",
    ]


def test_the_largest_environment_still_ends_in_two_nuls(rushmore, viewer):
    largest = "A=" + "é" * 1022
    assert "takes 2,048 bytes" in rushmore.refuses("sign-app", viewer, "--env", largest + "x")
    rushmore("sign-app", viewer, "--env", largest)
    assert manifest_of(viewer)[-64 - 2048 : -64] == largest.encode() + b"\0\0"
    assert Manifest.unpack(manifest_of(viewer)).environment == (largest,)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        *(([bad], "cannot name an environment") for bad in ("", "=1", "1A", "A-B=1", "É", "A\n")),
        (["A\0B=1"], "cannot name an environment"),
        (["A=1\0B=2"], "has a NUL"),
        (["A=\ud800"], "lone surrogate"),
        (["A=1", "B", "A=1"], "has A twice"),
        (["A=1", "A"], "has A twice"),
        *(
            ([name], f"--env {name}=VALUE")
            for name in ("LD_PRELOAD", "LD_", "GLIBC_TUNABLES", "MALLOC_CHECK_")
        ),
    ],
)
def test_refuses_a_bad_environment(rushmore, viewer, entries, cause):
    assert cause in rushmore.refuses("sign-app", viewer, *(f"--env={entry}" for entry in entries))


def test_python_signs_either_kind(rushmore, viewer):
    entries = ["LDFLAGS", "OLD_LD_PATH", "GLIBC_TUNABLES=a=1"]
    for options in ({"environment": entries}, {"shielded": False}):
        made = sign_app(rushmore.deployment, viewer, **options)
        assert Manifest.unpack(manifest_of(viewer)) == made
        assert flags_of(viewer) == (4 if made.shielded else 2)
        assert made.environment == (tuple(entries) if made.shielded else ())
    with pytest.raises(RushmoreError, match="a list of entries"):
        sign_app(rushmore.deployment, viewer, environment="TZ")


@pytest.mark.parametrize(
    ("flags", "block", "cause"),
    [
        (4, b"", "damaged"),
        (0, b"A=1".ljust(2048, b"\0"), "damaged"),
        (6, b"A=1".ljust(2048, b"\0"), "damaged"),
        (4, b"A=1".ljust(2080, b"\0"), "damaged"),
        (4, b"A=1\0\0B=2".ljust(2048, b"\0"), "damaged"),
        (4, b"A=".ljust(2047, b"x") + b"\0", "damaged"),
        (0x80, b"", "upgrade rushmore"),
    ],
    ids=["missing", "unflagged", "unshielded", "long", "after-the-end", "unended", "unknown-flag"],
)
def test_a_malformed_environment_is_not_explained(rushmore, viewer, flags, block, cause):
    rushmore("sign-app", viewer)
    program, good = detach(viewer.read_bytes())
    bad = good[:6] + struct.pack("<H", flags) + good[8:-64] + block + good[-64:]
    viewer.write_bytes(attach(program, bad))
    assert cause in rushmore.refuses("inspect", viewer)


def test_signing_again_drops_no_pinned_variable_silently(rushmore, viewer):
    rushmore("sign-app", viewer, "--env", "TZ=UTC", "--env", "MODE=a b", "--env", "DEBUG")
    assert "with --env TZ=UTC --env 'MODE=a b', and" in rushmore.refuses("sign-app", viewer)
    assert "with --env 'MODE=a b', and" in rushmore.refuses("sign-app", viewer, "--env", "TZ=CET")
    assert "warning" not in rushmore("sign-app", viewer, "--env", "TZ=CET", "--env", "MODE")
    assert Manifest.unpack(manifest_of(viewer)).environment == ("TZ=CET", "MODE")
    assert "warning: dropped --env TZ=CET," in rushmore("sign-app", viewer, "--unshielded")
    assert flags_of(viewer) == 2


def end_bss_at(program: Path, end: int) -> None:
    with program.open("r+b") as file:
        elf = ELFFile(file)
        loads = [(i, s) for i, s in enumerate(elf.iter_segments()) if s["p_type"] == "PT_LOAD"]
        index, data = loads[-1]
        file.seek(elf["e_phoff"] + index * elf["e_phentsize"] + 20)
        file.write(struct.pack("<I", end - data["p_vaddr"]))


def assert_only_signs_unshielded(rushmore, program: Path, cause: str) -> None:
    said = rushmore.refuses("sign-app", program)
    assert cause in said and "relink" in said and "--unshielded" in said
    rushmore("sign-app", program, "--unshielded")
    assert "CANNOT" not in rushmore("inspect", program)
    # As the first release would have signed it.
    bare, signed = detach(program.read_bytes())
    old = replace(Manifest.unpack(signed), shielded=True).pack()
    program.write_bytes(attach(bare, signature.append(old, rushmore.deployment.signer(Role.APPS))))
    said = rushmore.refuses("inspect", program, lines=None)
    assert "CANNOT run shielded" in said and cause in said


@pytest.mark.parametrize(
    ("flags", "limit"), [(["-static"], 0x40000000), (STATIC_PIE, 0x3EC00000)], ids=["fixed", "pie"]
)
def test_a_shielded_apps_bss_ends_within_the_first_gibibyte(rushmore, link, flags, limit):
    program = link(*flags)
    end_bss_at(program, limit)
    assert ", shielded" in rushmore("sign-app", program, "-o", "fits")
    end_bss_at(program, limit + 1)
    assert_only_signs_unshielded(rushmore, program, "ends at 0x40000001")


def test_a_shielded_app_is_not_linked_high(rushmore, link):
    program = link("-static", "-Wl,-Ttext-segment=0x50000000")
    assert_only_signs_unshielded(rushmore, program, "must end by 0x40000000")


def test_a_shielded_app_loads_its_own_headers(rushmore, link):
    def linked(headers: str) -> Path:
        Path("app.ld").write_text(
            f"PHDRS {{ code PT_LOAD {headers}; data PT_LOAD; stack PT_GNU_STACK FLAGS(6); }}"
            " SECTIONS { __ehdr_start = 0x10000; . = 0x11000; .text : { *(.text) } :code"
            " .rushmore.gate : { *(.rushmore.gate) } .rodata : { *(.rodata) }"
            " . = ALIGN(4096); .data : { *(.data) } :data .bss : { *(.bss) } }"
        )
        return link("-static", "-Wl,--build-id=none", "-T", "app.ld")

    assert_only_signs_unshielded(rushmore, linked(""), "program headers in its first loaded")
    assert ", shielded" in rushmore("sign-app", linked("FILEHDR PHDRS"))


def test_a_shielded_apps_program_headers_are_not_at_the_files_end(rushmore, link):
    program = link("-static")
    file = bytearray(program.read_bytes())
    start, count = struct.unpack_from("<I12xH", file, 28)
    struct.pack_into("<I", file, 28, len(file))
    program.write_bytes(file + file[start : start + 32 * count])
    assert_only_signs_unshielded(rushmore, program, "program headers in its first loaded")


def test_an_unshielded_app_is_scanned_too(rushmore, link):
    program = link("-static", assembly="mcr p15, 0, r3, c3, c0, 0")
    assert "write to DACR" in rushmore.refuses("sign-app", program, "--unshielded")
