"""A proof about C for every input, and how CBMC checks it."""

import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rushmore_board import paths
from rushmore_board.checks.layers import FIRMWARE
from rushmore_board.common.errors import ToolError
from rushmore_board.common.steps import output_of
from rushmore_board.upstream import cbmc

from ..proof import Bug, source_text

HARNESSES = "eval/proofs/parsers"
OPTEE_STAND_INS = "eval/fuzz/host/optee"
COMPILER = f"{paths.CROSS_COMPILE}gcc"
PREPROCESS = ("-E", "-ffreestanding", "-DRM_HOST", "-DCFG_RM_GUARD")
# Bounds, pointers, division, shifts, signed overflow and the limits on loops are checked by
# default. A variable that is not constant starts with any value.
CHECKS = ("--pointer-overflow-check", "--nondet-static", "--drop-unused-functions")
TUNING = ("--slice-formula", "--max-field-sensitivity-array-size", "16")
# A call to a function that the proof does not have must fail. CBMC has those that start with __.
FAIL_WITHOUT_BODY = (
    "--generate-function-body",
    "(?!__).*",
    "--generate-function-body-options",
    "assert-false-assume-false",
)
REFUTED = 10
# As REACHES() in proof.h words it.
GOAL = "reaches "
VERDICT = re.compile(r"^\[(?P<function>[^.\]]*)\S* (?:line \d+ )?(?P<text>.*): (?P<is>[A-Z]+)$")
VIOLATION = re.compile(r"Violated property:\n.* function (?P<function>\S+) .*\n +(?P<text>.*)")
# CBMC takes [first ... last] in an initialiser for [first], and says nothing.
RANGE_OF_ELEMENTS = re.compile(r"\.\.\.\s*\w+\s*\]\s*=")
# To GCC such a type is unsigned int. To CBMC it is signed, and crashes it in an `a ?: b`.
UNSIGNED_ENUM = re.compile(r"\benum\s+(\w+)\s*{[^-~}]*}")
# In a loop, CBMC follows the declaration of a variable whose address is taken with six
# instructions of its own, and then checks nothing of the next. That may only set the variable.
UNCHECKED_WRITE = re.compile(
    r"DECL (?!\S*__car_)(\S+) .*\n(?:.*(?:DECL|ASSIGN) \S*__car_.*\n){6}"
    r"(?!.*ASSIGN \1[ .\[]).*?((?:ASSIGN|OTHER) .*)"
)


class Edit(NamedTuple):
    """Text that CBMC reads in place of some of a file's own, and that means the same."""

    source: str
    text: str
    edited: str


def loop(source: str, head: str, changes: str, keeps: str = "true") -> Edit:
    """Has a loop proved by induction. CBMC checks what it changes and keeps, and trusts neither."""
    contract = f"__CPROVER_assigns({changes}) __CPROVER_loop_invariant({keeps})"
    return Edit(source, head, f"{head} {contract}")


def do_loop(
    source: str, head: str, condition: str, changes: str, keeps: str = "true"
) -> tuple[Edit, Edit]:
    """The same for a `do` with no `continue`, which CBMC takes only in the form of a `for`."""
    start = loop(source, f"{head.removesuffix('do')} for (;;)", changes, keeps).edited
    return (
        Edit(source, head, f"{start} {{"),
        Edit(source, f"while ({condition});", f"if (!({condition})) break; }}"),
    )


def spaced(source: str, text: str) -> Edit:
    """Declares a spare variable before the last character of `text`; see UNCHECKED_WRITE."""
    return Edit(source, text, f"{text[:-1]}, spare{text[-1]}")


@dataclass(frozen=True)
class CProof:
    """No undefined behaviour, and all that its harness asserts. That is HARNESSES/name.c."""

    name: str
    sources: tuple[str, ...]
    bugs: tuple[Bug, ...]
    models: tuple[str, ...] = ()
    """Files of HARNESSES/models, for what the sources call."""
    edits: tuple[Edit, ...] = ()
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """For a function of the sources or the models, the one that is called in its place."""
    turns: int = 8
    """The proof fails if a loop that has no invariant can reach this many."""
    other_turns: Mapping[str, int] = field(default_factory=dict)
    """Another such limit, for the first loop of a function."""
    object_bits: int = 12
    """How much of a pointer names its object. The rest must hold any offset, with a sign."""
    has_large_arrays: bool = False
    """If so, CBMC follows only the elements that are used. That is slower for small ones."""
    is_hard: bool = False
    """If so CaDiCaL proves it. MiniSat still finds the goals, for which it need not start anew."""

    def failures(self, bug: Bug | None = None) -> list[str]:
        """Each property that does not hold. With a bug, the first of those that it should break."""
        if bug:
            return violation(self._check("--stop-on-fail", only=bug.causes, bug=bug))
        if not self.is_hard:
            return judge(self._check())
        solver = ("--external-sat-solver", cbmc.programs() / "cadical")
        return judge(self._check(only=f": {GOAL}") + self._check(*solver, has_goals=False))

    def _check(
        self, *options: str | Path, only: str = "", bug: Bug | None = None, has_goals: bool = True
    ) -> str:
        """CBMC's report on every property, or only on those with some words in them."""
        with tempfile.TemporaryDirectory() as scratch:
            program = self._compile(Path(scratch), bug, has_goals=has_goals)
            command: list[str | Path] = [cbmc.programs() / "cbmc", program, *CHECKS, *TUNING]
            command += ["--unwind", str(self.turns), "--object-bits", str(self.object_bits)]
            for function, turns in self.other_turns.items():
                command += ["--unwindset", f"{function}.0:{turns}"]
            command += ["--arrays-uf-always"] if self.has_large_arrays else []
            command += [*(_choose(command, only) if only else []), *options]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in (0, REFUTED):
            raise ToolError(
                f"CBMC could not check {self.name}: {done.stderr[:2000] or done.returncode}"
            )
        return done.stdout

    def _compile(self, root: Path, bug: Bug | None, *, has_goals: bool) -> Path:
        tools = cbmc.programs()
        self._copy_sources(root, bug)
        ours = (self.name, "models/libc", *(f"models/{model}" for model in self.models))
        names = (*(f"{HARNESSES}/{name}.c" for name in ours), *self.sources)
        # An invariant may speak of what a model's header declares.
        headers = [f"{model}.h" for model in ("proof", *self.models)]
        headers = [name for name in headers if (root / HARNESSES / "models" / name).exists()]
        options = [f"-include{name}" for name in headers] + ([] if has_goals else ["-DNO_GOALS"])
        units = [_preprocess(root, name, options) for name in names]
        program = root / "program"
        machine = ("--native-compiler", COMPILER, "-mcpu=cortex-a9")
        output_of(tools / "goto-cc", *machine, *units, "-o", program)
        swaps = [w for pair in self.stand_ins.items() for w in ("--replace-calls", ":".join(pair))]
        has_invariants = any("__CPROVER_loop_invariant" in edit.edited for edit in self.edits)
        for step in (swaps, FAIL_WITHOUT_BODY, ["--apply-loop-contracts"] * has_invariants):
            if step:
                output_of(tools / "goto-instrument", *step, program, program)
        if has_invariants:
            _refuse_unchecked_writes(program)
        return program

    def _copy_sources(self, root: Path, bug: Bug | None) -> None:
        for folder in ("abi", "crypto-reg-only/include", *FIRMWARE, HARNESSES, OPTEE_STAND_INS):
            shutil.copytree(
                paths.ROOT / folder, root / folder, ignore=shutil.ignore_patterns("tests")
            )
        if bug:
            (root / bug.source).write_text(source_text(bug.source, bug))
        for edit in self.edits:
            # Where the formatter breaks a line is of no account.
            pattern = r"\s+".join(map(re.escape, edit.text.split()))
            pieces = re.split(pattern, (root / edit.source).read_text())
            if len(pieces) != 2:
                raise ToolError(
                    f"{edit.source} does not have {edit.text!r} just once; "
                    f"bring the proof {self.name} up to date"
                )
            (root / edit.source).write_text(edit.edited.join(pieces))


def judge(report: str) -> list[str]:
    """What is wrong, by CBMC's report: a property that fails, or a goal that no input reaches."""
    verdicts = [found for line in report.splitlines() if (found := VERDICT.match(line))]
    goals = [each for each in verdicts if each["text"].startswith(GOAL)]
    claims = [each for each in verdicts if not each["text"].startswith(GOAL)]
    wrong = [f"{each['function']}: {each['text']}" for each in claims if each["is"] == "FAILURE"]
    if wrong:
        return list(dict.fromkeys(wrong))
    wrong += [f"undecided: {each['text']}" for each in claims if each["is"] != "SUCCESS"]
    wrong += [f"no input {each['text']}" for each in goals if each["is"] != "FAILURE"]
    return wrong if goals else [*wrong, "the harness has no REACHES(), so it may prove nothing"]


def violation(report: str) -> list[str]:
    """The property at which CBMC stopped, if it did."""
    return [f"{found['function']}: {found['text']}" for found in VIOLATION.finditer(report)]


def _preprocess(root: Path, name: str, options: list[str]) -> Path:
    folders = [folder.relative_to(paths.ROOT) for folder in paths.include_folders()]
    includes = [f"-I{folder}" for folder in (*folders, f"{HARNESSES}/models", OPTEE_STAND_INS)]
    text = output_of(COMPILER, *PREPROCESS, *includes, *options, name, cwd=root).decode()
    if found := RANGE_OF_ELEMENTS.search(text):
        raise ToolError(f"CBMC would misread {found[0]!r} in {name}; spell it out with an Edit")
    unit = (root / name).with_suffix(".i")
    if tags := "|".join(UNSIGNED_ENUM.findall(text)):
        text = re.sub(rf"\benum\s+(?:{tags})\b(?!\s*{{)", "unsigned int", text)
    unit.write_text(text)
    return unit


def _refuse_unchecked_writes(program: Path) -> None:
    listing = output_of(cbmc.programs() / "goto-instrument", "--show-goto-functions", program)
    if found := UNCHECKED_WRITE.search(re.sub(r"(?m)^ *//.*\n", "", listing.decode())):
        raise ToolError(
            f"CBMC would not check that its loop may do {found[2]!r}; use spaced() on {found[1]}"
        )


def _choose(command: list[str | Path], wanted: str) -> list[str | Path]:
    """The options that check only the properties with those words, which is much quicker."""
    messages = json.loads(output_of(*command, "--show-properties", "--json-ui"))
    [properties] = (each["properties"] for each in messages if "properties" in each)
    options: list[str | Path] = []
    for each in properties:
        if wanted in f"{each['sourceLocation'].get('function')}: {each['description']}":
            options += ["--property", each["name"]]
    if not options:
        raise ToolError(f"no property has {wanted!r} in it; say what the bug does cause")
    return options
