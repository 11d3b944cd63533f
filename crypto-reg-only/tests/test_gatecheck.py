"""The checker passes the library's gate, and refuses every spill that is planted in it."""

import random
import re
import struct
import subprocess
import sys

import capstone
import pytest
from elftools.elf.elffile import ELFFile
from gate_harness import GATE_SOURCE, TESTS, cross_compile, planted_gate

from rushmore_gatecheck import Kind, check_executable, check_gate, decode
from rushmore_gatecheck.findings import Violation

NOP = struct.pack("<I", 0xE1A00000)

# Places in the gate's source. In a replacement, "@" stands for the place itself.
KEY_JOINED = "eor r11, r11, r7"
IN_MAC_LOOP = "add cursor, cursor, #8 << 16"
TAG_STORED = "sip_store_tag out"
COMPARED = "orr r0, r0, v3h"
IN_TEA_LOOP = "add offset, offset, #8"
SCRUBBED = "msr APSR_nzcvq, #0"

SPILLS = {
    Kind.SECRET_STORED: {
        "key word through the output pointer": (KEY_JOINED, "@; str r8, [out]"),
        "page share": (KEY_JOINED, "@; str r4, [in]"),
        "register share": (".Lbody:", "@ cmp r2, #0; bne 9f; str r9, [r4]; 9:"),
        "one byte of the key": (KEY_JOINED, "@; strb r8, [out]"),
        "several words": (KEY_JOINED, "@; stm out, {r8-r11}"),
        "key under a mask": (KEY_JOINED, "@; eor r0, r8, in; str r0, [out]"),
        "state between blocks": (IN_MAC_LOOP, "@; str v1l, [out]"),
        "only in a later turn": (IN_TEA_LOOP, "@; cmp offset, #4096; streq r8, [out]"),
        "state beside the tag": (TAG_STORED, "@; str v2l, [out, #12]"),
        "key carried round the loop": ("sub cursor, cursor, #1 << 16", "@; mov ml, v0l"),
        "reply's tag": ("compare_tag b .Lleave", "sip_store_tag out; b .Ldone"),
        "request under the reply's direction": ("mac RM_MAC_REQUEST", "mac RM_MAC_REPLY"),
        "half the final rounds": ("sip_two_rounds sip_two_rounds", "sip_two_rounds"),
        "wrong rotation": ("v1h, 13, spare", "v1h, 14, spare"),
        "block loaded twice": (
            "ldr mh, [spare, #4] sip_absorb",
            "ldr mh, [spare, #4]; eor v3l, v3l, ml; eor v3h, v3h, mh; sip_two_rounds;"
            "ldr ml, [in, cursor, lsr #16]; eor v0l, v0l, ml; eor v0h, v0h, mh",
        ),
        "one share unused": ("eor r9, r9, r5", "mov r9, r5"),
        "TEA of half the cycles": ("cmp sum, delta, lsl #5", "cmp sum, delta, lsl #4"),
        "TEA of the key": ("ldr left, [r0]", "mov left, r8"),
        "TEA under the MAC's key": ("join_shares RM_GATE_TEA_SHARE", "join_shares 0"),
        "carry of a secret sum": (KEY_JOINED, "@; cmn r8, r9; adc r0, in, #0; str r0, [out]"),
    },
    Kind.SECRET_BRANCH: {
        "on a key bit": (KEY_JOINED, "@; tst r8, #1; bne .Lrefuse"),
        "on part of the tag": ("eor v2l, v2l, ml", "@; cmp v2l, #0; bne .Lrefuse"),
        "on the whole tag": (COMPARED, "@; cmp r0, #0; bne .Lrefuse"),
        "conditional move": (KEY_JOINED, "@; cmp r8, in; movhi r0, #1"),
        "on flags left by the rounds": (TAG_STORED, "@; bcs .Lrefuse"),
        "on a flag that tst keeps": (TAG_STORED, "@; tst in, #1; bvs .Lrefuse"),
    },
    Kind.SECRET_ADDRESS: {
        "table look-up": (KEY_JOINED, "@; ldrb r0, [in, r8, lsr #24]"),
        "store at a secret place": (KEY_JOINED, "@; and r0, r8, #4; str in, [out, r0]"),
    },
    Kind.SECRET_AT_EXIT: {
        "register": ("r10, r11, r12, lr", "r11, r12, lr"),
        "link register": ("r10, r11, r12, lr", "r10, r11, r12"),
        "flags": (SCRUBBED, ""),
        "answer": (TAG_STORED, "@; mov r0, v1l; b .Lleave"),
        "share after a refusal": ("mov r0, #RM_GATE_REFUSED", "@; svc #0"),
        "verdict on three words": (COMPARED, ""),
        "verdict on a word twice": (COMPARED, "orr r0, r0, v3l"),
        "verdict on state too": (COMPARED, "@; orr r0, r0, v1l"),
        "how much of the tag matched": ("lsr r0, r0, #5", ""),
        "verdict on a request's tag": ("mac RM_MAC_REPLY", "mac RM_MAC_REQUEST"),
    },
    Kind.LOADED_BRANCH: {
        "length": (IN_TEA_LOOP, "@; ldr length, [in]"),
        "operation": (KEY_JOINED, "@; ldrb r0, [in]; cmp r0, #1; beq .Lrefuse"),
    },
    Kind.LOADED_ADDRESS: {
        "pointer": (KEY_JOINED, "@; ldr out, [in]"),
        "pointer for the next turn": (IN_MAC_LOOP, "@; mov in, ml"),
    },
    Kind.KEY_PAGE_IN_REACH: {
        "any input": ("cmp in, #RM_USER_END bhs .Lrefuse", ""),
        "any output": ("cmp out, #RM_USER_END bhs .Lrefuse", ""),
        "signed test": ("cmp in, #RM_USER_END bhs", "cmp in, #RM_USER_END; bge"),
        "no margin": ("cmp out, #RM_USER_END", "mov32 r4, RM_GATE_KEY_PAGE; cmp out, r4"),
        "pointer that walks": (IN_MAC_LOOP, "@; add in, in, #8"),
        "pointer that wraps": (KEY_JOINED, "@; ldr r0, [in, #-4]"),
        "loop with no end": ("cmp offset, length blo 1b", "cmp offset, length; bne 1b"),
        "store to the page": (KEY_JOINED, "@; str in, [r12]"),
    },
    Kind.UNBOUNDED_LENGTH: {
        "no bound": ("cmp length, #RM_GATE_MAX_LENGTH bhi .Lrefuse", ""),
        "loose bound": ("cmp length, #RM_GATE_MAX_LENGTH", "cmp length, #0x4000"),
    },
    Kind.STACK: {
        "push": (KEY_JOINED, "@; push {r8, r9}"),
        "store": (KEY_JOINED, "@; str r8, [sp, #-4]"),
        "key in sp": (KEY_JOINED, "@; mov sp, r8"),
    },
    Kind.INDIRECT_BRANCH: {
        text: (KEY_JOINED, f"@; {text}")
        for text in ("bx lr", "blx r3", "mov pc, r3", "ldr pc, [r1]", "ldm r1, {r0, pc}")
    },
    Kind.UNKNOWN_INSTRUCTION: {
        text: (KEY_JOINED, f"@; .fpu neon; {text}")
        for text in (
            *("vmov s0, r8", "mcr p15, 0, r8, c13, c0, 2", "msr APSR_nzcvq, r8", "mrs r0, APSR"),
            *("strd r8, r9, [r3]", "strh r8, [r3]", "strex r0, r8, [r3]", "strt r8, [r3]"),
            *("pld [r8]", "qadd r0, r8, r9", "lsl r0, r1, r8", "rrx r0, r1", "ldr r0, [pc]"),
            *("bl .Lrefuse", "svceq #0", "setend be", "udf #0"),
        )
    },
    Kind.LEAVES_CODE: {
        "back to the head": (KEY_JOINED, "@; b .Lbody - 8"),
        "past the segment": (KEY_JOINED, "@; b . + 0x100000"),
    },
    Kind.TOO_COMPLEX: {"endless loop": (TAG_STORED, "@; b .")},
    Kind.NO_GATE: {"wrong head": ("svc #0 bx lr", "svc #0; mov r0, r8")},
}

HARMLESS = {
    "other unrolling": ("#define TEA_CYCLES_UNROLLED 4", "#define TEA_CYCLES_UNROLLED 1"),
    "operands swapped": ("add lr, \\from, sum", "add lr, sum, \\from"),
    "scrub by XOR": ("mov \\register, #0", "eor \\register, \\register, \\register"),
    "flags scrubbed by a comparison": (SCRUBBED, "cmp r1, #0"),
    "public store": (KEY_JOINED, "@; str length, [out]"),
}


def link(folder, *arguments):
    flags = ["-nostdlib", "-static", "-Wl,-e,rushmore_gate"]
    return cross_compile(folder / "program", *flags, *arguments)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return link(tmp_path_factory.mktemp("gate"), GATE_SOURCE)


def kinds(findings):
    return {finding.kind for finding in findings}


@pytest.mark.parametrize("flags", [[], ["-s"], ["-Wl,-pie,--no-dynamic-linker"]], ids=str)
def test_the_librarys_gate_is_proved(tmp_path, flags):
    assert check_executable(link(tmp_path, GATE_SOURCE, *flags)) == []


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        pytest.param(kind, change, id=f"{kind.name}: {name}")
        for kind, changes in SPILLS.items()
        for name, change in changes.items()
    ],
)
def test_planted_spill_is_found(tmp_path, kind, change):
    assert kind in kinds(check_executable(link(tmp_path, planted_gate(tmp_path, *change))))


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_change_is_proved(tmp_path, name):
    assert check_executable(link(tmp_path, planted_gate(tmp_path, *HARMLESS[name]))) == []


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_compiled_tea_is_refused(tmp_path, level):
    sources = [TESTS / "compiled_gate.S", TESTS / "plain_tea.c"]
    script = tmp_path / "gate.ld"
    script.write_text("SECTIONS { .rushmore.gate 0x20000 : { *(.rushmore.gate) *(.text*) } }")
    findings = check_executable(link(tmp_path, "-marm", level, "-T", script, *sources))
    assert Kind.STACK in kinds(findings)


def gate_code(program):
    with program.open("rb") as file:
        return ELFFile(file).get_section_by_name(".rushmore.gate").data()


@pytest.mark.parametrize("stride", [41, pytest.param(1, marks=pytest.mark.long)])
def test_no_step_of_a_cipher_can_be_left_out(program, stride):
    code = gate_code(program)
    listing = list(capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_ARM).disasm(code, 0))
    steps = [each.address for each in listing if each.mnemonic in ("eor", "adds", "adc")]
    assert len(steps) > 700
    # SipHash's last v0 += v3 is XORed into v3, and both into the tag, so it changes no output.
    sums = [each.address for each in listing if each.mnemonic == "adds"]
    last_sums = sums[len(sums) // 2 - 2], sums[-2]
    cancelled = {at + half for at in last_sums for half in (0, 4)}
    for at in steps[::stride]:
        findings = check_gate(code[:at] + NOP + code[at + 4 :], 0, 0)
        spills = kinds(findings) & {Kind.SECRET_STORED, Kind.SECRET_AT_EXIT}
        assert bool(spills) == (at not in cancelled), hex(at)


def registers_used(action):
    if isinstance(action, decode.Compute):
        return {action.target, action.first, getattr(action.second, "register", None)} - {None}
    return {*action.registers, action.base, getattr(action.offset, "register", None)} - {None}


def test_decoder_agrees_with_capstone():
    disassembler = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_ARM)
    disassembler.detail = True
    disassembler.syntax = capstone.CS_OPT_SYNTAX_NOREGNAME
    rng = random.Random(0)
    seen = set()
    for _ in range(30_000):
        word = 0xE << 28 | rng.getrandbits(28)
        try:
            _, action = decode.decode(word)
        except Violation:
            continue
        if not isinstance(action, decode.Compute | decode.Transfer):
            continue
        (theirs,) = disassembler.disasm(struct.pack("<I", word), 0)
        named = {int(name) for name in re.findall(r"\br(\d+)", theirs.op_str.replace("lr", "r14"))}
        assert named == registers_used(action), hex(word)
        assert theirs.mnemonic in mnemonics(action), hex(word)
        seen.add(theirs.mnemonic)
    assert len(seen) > 30


def mnemonics(action):
    if isinstance(action, decode.Transfer):
        stem = "ld" if action.loads else "st"
        return {stem + "rb"} if action.size == 1 else {stem + "r", stem + "m"}
    names = {action.opcode}
    if action.opcode == "mov":
        names |= {getattr(action.second, "shift", "movw")}
    suffix = "s" if action.sets_flags and action.target is not None else ""
    return {name + suffix for name in names}


def test_files_with_no_sound_gate_are_refused(program, tmp_path):
    whole = program.read_bytes()
    source = planted_gate(tmp_path, '"ax"', '"awx"')
    writable = link(tmp_path, source, "-Wl,--no-warn-rwx-segments").read_bytes()
    renamed = whole.replace(b".rushmore.gate", b".rushmore.gaze")
    other_machine = whole[:18] + b"\x3e" + whole[19:]
    for content in (b"", b"text", whole[:60], whole[:-200], writable, renamed, other_machine):
        (tmp_path / "file").write_bytes(content)
        assert kinds(check_executable(tmp_path / "file")) == {Kind.NO_GATE}


def test_command_line(program, tmp_path):
    def check(path):
        command = [sys.executable, "-m", "rushmore_gatecheck", path]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    spilling = link(tmp_path, planted_gate(tmp_path, TAG_STORED, "@; str v2l, [out]"))
    (finding,) = check_executable(spilling)
    assert check(program) == (0, f"{program}: only the declared output leaves the gate\n")
    assert check(spilling) == (
        1,
        f"{spilling}: {finding.address:#x}: stores a secret that is not the declared output (r8)\n",
    )
    assert check(tmp_path / "none") == (2, f"{tmp_path / 'none'}: No such file or directory\n")
