"""Runs the host's targets."""

import os
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .program import KEYS, OUT

# As in input.h.
STEP_SIZE = 64
MAX_STEPS = 64
SEEDS = 64
SECONDS_AN_INPUT = 60
FINDINGS = OUT / "findings"


@dataclass(frozen=True)
class Outcome:
    """How many inputs a target ran, and the one that broke it if any did."""

    target: str
    inputs: int
    finding: Path | None
    log: str

    @property
    def report(self) -> str:
        """From the broken rule or the sanitizer's first word."""
        start = re.search(r"^(a rule is|panic|.*(runtime error|ERROR|Assertion)).*", self.log, re.M)
        return self.log[start.start() if start else -2000 :]


def targets(program: Path) -> dict[str, str]:
    """What each of the program's targets does, by its name."""
    listing = subprocess.check_output([program], env=environment(None), text=True)
    rows = sorted(line.partition("\t") for line in listing.splitlines())
    return {name: about for name, _, about in rows}


def environment(target: str | None) -> dict[str, str]:
    """The variables that run one target, or with None have the program list them."""
    # The firmware's heap is checked by the harness, and a failed assertion should say where.
    variables = os.environ | KEYS | {"ASAN_OPTIONS": "detect_leaks=0:handle_abort=1"}
    variables |= {"UBSAN_OPTIONS": "print_stacktrace=1", "LLVM_PROFILE_FILE": os.devnull}
    variables.pop("FUZZ_TARGET", None)
    return variables | ({"FUZZ_TARGET": target} if target else {})


def corpus(target: str, root: Path = OUT / "corpus", seeds: int = SEEDS) -> Path:
    """Any bytes make nearly valid steps, so a new corpus starts from seeded random ones."""
    folder = root / target
    if not folder.exists():
        folder.mkdir(parents=True)
        chance = random.Random(target)
        for number in range(seeds):
            steps = 1 + number * MAX_STEPS // seeds if number % 4 == 3 else 1 + number % 8
            (folder / f"seed-{number}").write_bytes(chance.randbytes(steps * STEP_SIZE))
    return folder


def fuzz(program: Path, target: str, folder: Path, *limits: str, into: Path = FINDINGS) -> Outcome:
    """`limits` are libFuzzer's own options, such as -runs=N."""
    into.mkdir(parents=True, exist_ok=True)
    options = [f"-max_len={MAX_STEPS * STEP_SIZE}", f"-artifact_prefix={into}/{target}."]
    options += ["-entropic_scale_per_exec_time=1", "-print_final_stats=1", "-len_control=0"]
    return _run(program, target, *options, *limits, folder)


def replay(program: Path, target: str, finding: Path) -> Outcome:
    """Runs one saved input again."""
    return _run(program, target, finding, replayed=finding)


def _run(program: Path, target: str, *words: str | Path, replayed: Path | None = None) -> Outcome:
    done = subprocess.run(
        [program, f"-timeout={SECONDS_AN_INPUT}", *words],
        env=environment(target),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    count = re.search(r"number_of_executed_units: *(\d+)", done.stdout)
    saved = re.findall(r"Test unit written to (.*)", done.stdout)
    finding = None
    if done.returncode:
        # A fuzzer that could not even start has found that, and must not look clean.
        finding = replayed or (Path(saved[-1]) if saved else program)
    return Outcome(target, int(count[1]) if count else 1, finding, done.stdout)
