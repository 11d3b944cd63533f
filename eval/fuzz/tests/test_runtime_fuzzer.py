"""The shield's runtime on the host, under a kernel that lies: a short, seeded pass."""

import re

import pytest
from runtime_support import RUNTIME, check_coverage, check_planted, fuzz

from rushmore_fuzz import host
from rushmore_fuzz.program import KIT
from rushmore_fuzz.runtime import TARGET, RuntimeProgram

RUNS = 20_000


@pytest.fixture(scope="module")
def program():
    return RuntimeProgram().build()


@pytest.fixture(scope="module")
def fuzzed(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    corpus = host.corpus(TARGET, folder)
    return corpus, fuzz(program, corpus, RUNS, folder)


def test_the_rules_hold_after_every_step(fuzzed):
    _, outcome = fuzzed
    assert not outcome.finding, outcome.report
    assert outcome.inputs >= RUNS


def test_even_the_short_pass_reaches_every_file_and_most_lines(fuzzed):
    check_coverage(fuzzed[0])


def test_the_app_makes_every_call_that_the_runtime_lists():
    listed = re.findall(r"\t(?:PASS|OURS|BOTH)\((\w+),", (RUNTIME / "table.c").read_text())
    made = re.findall(r"\b(?:C|KEYED)\((\w+),", (KIT / "runtime/signatures.c").read_text())
    assert len(listed) > 200
    assert set(listed) - set(made) == set()


# The file, its line, that line spoilt, and the rule that must then break. Each breaks no other.
PLANTED = {
    "register": ("marshal.c", "kind != RT_GAP && kind", "kind", "arguments_leak_nothing"),
    "padding": ("poll.c", "entry.ready = 0;", "", "leaks_nothing"),
    "overread": ("marshal.c", "x->count * arg.size) ?", "x->count + 1) ?", "sends_only_inputs"),
    "overwrite": ("table.c", "define STAT64 104", "define STAT64 112", "app_named_it"),
    "read-twice": ("marshal.c", "RM_DEFENDS(read_once)", "false", "is_read_once"),
    "count": ("marshal.c", "RM_DEFENDS(counts)", "x->number != __NR_write", "call->asked"),
    "descriptor": ("descriptors.c", "RM_DEFENDS(descriptors)", "false", "is_new"),
    "overlap": (
        "memory.c",
        "fits && rt_is_free",
        "fits && is_shared || fits && rt_is_free",
        "free",
    ),
    "blocked": ("signal.c", "!(blocked & RT_SIGNAL_BIT(info.signal))", "true", "blocked"),
    "sigreturn": ("frame.c", "rt_fp_load(&context.vfp.registers);", "", "frame.fp"),
    "futex": ("futex.c", "RM_DEFENDS(futexes)", "false", "was_woken"),
    "clock": ("clock.c", "RM_DEFENDS(own_clock)", "false", "never_goes_back"),
    "random": ("descriptors.c", "RM_DEFENDS(own_random)", "false", "random"),
    "environment": ("arguments.c", "variable[i] == '=' && ", "", "is_permitted"),
    "secret-argument": ("arguments.c", "rt_is_shared(string, 1)", "true", "has_marker"),
    "false-alarm": ("transfer.c", "> args[is_sendfile", ">= args[is_sendfile", "the_truth"),
    "lock": ("futex.c", "if (error)\n\t\trt_unlock();", "", "lock_holder"),
}


@pytest.mark.parametrize("bug", PLANTED)
def test_a_planted_bug_is_found_and_replays(program, fuzzed, tmp_path, bug):
    check_planted(program, fuzzed[0], PLANTED[bug], tmp_path)
