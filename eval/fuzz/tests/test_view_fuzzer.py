"""The runtime's view on the host, under a kernel that lies: a short, seeded pass."""

import pytest
from runtime_support import check_coverage, check_planted, fuzz

from rushmore_fuzz import host
from rushmore_fuzz.runtime import VIEW, RuntimeProgram

RUNS = 30_000


@pytest.fixture(scope="module")
def program():
    return RuntimeProgram(VIEW).build()


@pytest.fixture(scope="module")
def fuzzed(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    corpus = host.corpus(VIEW, folder)
    return corpus, fuzz(program, corpus, RUNS, folder)


def test_the_rules_hold_after_every_step(fuzzed):
    _, outcome = fuzzed
    assert not outcome.finding, outcome.report
    assert outcome.inputs >= RUNS


def test_even_the_short_pass_reaches_every_file_and_most_lines(fuzzed):
    check_coverage(fuzzed[0])


BY_DESCRIPTOR, BY_PATH = "view/by_descriptor.c", "view/by_path.c"
# The file, its line, and that line spoilt. Most can break several rules.
PLANTED = {
    # Listed files
    "unchecked-page": ("view/listed.c", "if (check(&entry, at,", "if (0 && check(0, at,"),
    "data-as-code": ("view/listed.c", "page < code_end;", "page <= code_end;"),
    "loader": ("view/open.c", "rt_is_loader(thread)", "false"),
    "unlisted-change": (
        BY_PATH,
        "(kind == RT_UNLISTED",
        "(!call->changes_it && kind == RT_UNLISTED",
    ),
    "unlisted-target": (BY_PATH, "call->second.kind == RT_UNLISTED", "false"),
    "recv": (BY_DESCRIPTOR, "-ENOTSOCK", "number == __NR_recv ? FOR_LINUX : -ENOTSOCK"),
    "deep-folder": ("view/open.c", "name->size >= RT_SHORT_PATH", "false"),
    "folder-by-linux": (BY_PATH, "name.path[0] == '/'", "name.kind != RT_ORDINARY"),
    "listed-in-tmp": ("view/names.c", "name->kind != RT_TEMPORARY)", "!is_temporary(name->path))"),
    # Sealed files
    "old-reply": ("view/channel.c", "reply.counter != last_counter", "false"),
    "late-request": ("view/sealed.c", "rt_abandon_block();", ";"),
    "short-vector": (BY_DESCRIPTOR, "result == -EIO", "false"),
    "sealed-random": ("view/open.c", "== RT_RANDOM", "== RT_KINDS"),
    "forked-reader": ("view/channel.c", "(uint32_t)answer != RM_GATE_OK", "false"),
    # The guard, /tmp and the screen
    "wake-up": ("view/guard.c", "value <= 1", "true"),
    "socket-option": ("view/guard.c", "args[4] > LONGEST_SETTING", "false"),
    "chroot": ("view/guard.c", "case __NR_chroot:", ""),
    "partial-unmap": ("view/tmp.c", "HAL_MIN(pages, node->mapped_pages)", "node->mapped_pages"),
    "failed-write": ("view/tmp.c", "set_size(node, old_size);", ""),
    "failed-open": ("view/tmp.c", "result < 0 && is_new", "false"),
    "failed-append": (BY_DESCRIPTOR, "if (result > 0)", "if (result <= 0) *offset = at; else"),
    "stale-register": ("view/screen.c", "is_read(rt_call_number(thread))", "true"),
    # Descriptors and the lock
    "epoll": ("descriptors.c", "rt_epoll_forget_locked(", "rt_epoll_forget("),
    "touch-off-surface": ("view/touch.c", "side(file, axis) - 1", "side(file, axis) + 99"),
    "hidden-copied": (BY_DESCRIPTOR, "(takes_hidden(", "(number == __NR_close && takes_hidden("),
    "vfork-read": (BY_DESCRIPTOR, "descriptor != UINT32_MAX", "false"),
    "vfork-write": (
        BY_DESCRIPTOR,
        "->is_vforked)",
        "->is_vforked && is_unsafe_in_child(number, use.source.descriptor))",
    ),
    "vfork-flip": ("view/screen.c", "thread->is_vforked", "false"),
}


# One of each group. All of them take five minutes.
QUICK = "unchecked-page", "old-reply", "wake-up", "epoll"


@pytest.mark.parametrize(
    "bug", [pytest.param(bug, marks=() if bug in QUICK else pytest.mark.long) for bug in PLANTED]
)
def test_a_planted_bug_is_found_and_replays(program, fuzzed, tmp_path, bug):
    check_planted(program, fuzzed[0], (*PLANTED[bug], "a rule is broken"), tmp_path)
