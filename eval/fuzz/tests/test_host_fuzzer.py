"""The firmware's own source on the host, under the sanitizers: a short, seeded pass."""

import re
import subprocess

import pytest

from rushmore_board import paths
from rushmore_board.builder import host_build
from rushmore_fuzz import census, coverage, host
from rushmore_fuzz.program import KIT, Program

TARGETS = sorted(
    name
    for source in KIT.glob("host/*.c")
    for name in re.findall(r'^FUZZ_TARGET\(\w+\) = {\s*"(.*)",', source.read_text(), re.MULTILINE)
)
RUNS = {"calls": 4000, "tables": 2000, "seal": 300, "shield": 4000, "read": 300, "modules": 2000}
RUNS |= {"limits": 150}


def fuzz(program, target, folder, runs):
    corpus = host.corpus(target, folder)
    return host.fuzz(program, target, corpus, "-seed=1", f"-runs={runs}", into=folder)


@pytest.fixture(scope="module")
def sound_program():
    return Program().build()


@pytest.fixture(scope="module")
def fuzzed(tmp_path_factory, sound_program):
    folder, program = tmp_path_factory.mktemp("corpus"), sound_program
    assert list(host.targets(program)) == TARGETS
    return folder, {name: fuzz(program, name, folder, RUNS.get(name, 600)) for name in TARGETS}


@pytest.mark.parametrize("target", TARGETS)
def test_the_rules_hold_after_every_step(fuzzed, target):
    outcome = fuzzed[1][target]
    assert not outcome.finding, outcome.report
    assert outcome.inputs >= RUNS.get(target, 600)


def test_even_the_short_pass_reaches_every_file(fuzzed):
    found = coverage.measure(fuzzed[0] / name for name in TARGETS)
    assert [name for name, (reached, _) in found.items() if not reached] == []


def test_the_seeds_alone_make_every_call_that_a_header_defines(tmp_path):
    """What the fuzzer adds to them depends on the host's speed, so it is left out."""
    made = coverage.calls_made(host.corpus(name, tmp_path, seeds=256) for name in TARGETS)
    assert set(made) == set(census.defined().values()), census.summary(made)
    # Only the unauthenticated firmware accepts that one.
    assert [name for name in made if not made[name]] == ["RM_PTA_OPEN_ANONYMOUS"]


def test_the_shortest_wait_outlasts_the_pause_after_a_touch(sound_program, tmp_path):
    touch, wait = b"\0\0".ljust(host.STEP_SIZE, b"\1"), b"\xbd".ljust(host.STEP_SIZE, b"\0")
    (steps := tmp_path / "steps").write_bytes(touch + wait)
    outcome = host.replay(sound_program, "touch", steps)
    assert not outcome.finding, outcome.report


PLANTED = {
    "draw-unread": ("draw", "monitor/shield/memory.c", "& (PRESENT | READABLE) |", "& PRESENT |"),
    "draw-right": ("draw", "sandbox/keeper/launch.c", "draw = shielded &&", "draw ="),
    "tlb": ("tables", "integrity-monitor/tables.c", "\t\tflush_page(space, address);", ";"),
    "secure-tlb": (
        "tables",
        "integrity-monitor/tables.c",
        "hal_tlb_invalidate(page, HAL_TLB_PAGE);",
        "hal_write_tlbimvais(page);",
    ),
    "outer-cache": ("calls", "integrity-monitor/registers.c", "size > RM_CACHE_MAX_SIZE", "false"),
    "d-cache": ("tables", "integrity-monitor/tables.c", "publish_group(group, chosen);", ""),
    "i-cache": ("tables", "integrity-monitor/code_pool.c", "\tim_code_sync_icache();", ""),
    "lock": (
        "calls",
        "integrity-monitor/space.c",
        "\tim_tables_drop(space, 0, RM_USER_END - 1);\n\tim_code",
        "im_code",
    ),
    "switch": ("user-only", "integrity-monitor/space.c", "RM_DEFENDS(user_only)", "false"),
    "user-mode": ("user-only", "monitor/user_only.c", "(wanted & kept)", "(wanted & (kept | 3))"),
    "reload": ("user-only", "monitor/user_only.c", "RM_DEFENDS(user_exit)", "false"),
    "guard": ("user-only", "monitor/user_only.c", "& ~HAL_SCTLR_V", "| HAL_SCTLR_V"),
    "own-ram": ("user-only", "integrity-monitor/space.c", "!= IM_FRAME_RAM)", "== 99)"),
    "dacr": ("calls", "monitor/gate.c", "im_close_key_domain();", ""),
    "flags": ("calls", "monitor/trap.c", "\trewrite_banked(vector, &core->regs);", ""),
    "handler": ("calls", "monitor/signal.c", "[age].entry == entry", "[age].entry"),
    "key-wipe": (
        "calls",
        "monitor/process.c",
        "hal_pool_publish(page, MON_KEYS * RM_GATE_KEY_SIZE);",
        "",
    ),
    "cp15": (
        "manifests",
        "secret-channel/app.c",
        "free(manifest);\n\t(*app)",
        "if (launches > 2) hal_write_icialluis(0);\n\t(*app)",
    ),
    "short-mac": ("requests", "secret-channel/request.c", "mac, sizeof(expected))", "mac, 8)"),
    "overread": (
        "content",
        "rushmore-core/grants/decrypt.c",
        "size < needed",
        "size + 256 < needed",
    ),
    "pixel-wipe": (
        "service-default",
        "rushmore-core/display/memory.c",
        "picture->bytes, picture->size)",
        "picture->bytes, picture->size - 1)",
    ),
}

# One program holds all of these. BUG is true in the one that the environment names, and $0 is
# the text that is replaced.
LISTED, MEMORY, PAGES, RUN, SERVICES, SPACE = (
    f"monitor/shield/{name}.c" for name in ("listed", "memory", "pages", "run", "services", "space")
)
REQUEST = "secret-channel/request.c"
LAUNCH, SOUND = (f"sandbox/keeper/{name}.c" for name in ("launch", "manifest"))
CONTENT, PLAIN = (f"rushmore-core/grants/{name}.c" for name in ("content", "plain"))
SHIELD_BUGS = {
    "text": (
        "integrity-monitor/descriptor.c",
        "== IM_FRAME_RAM ||",
        "== IM_FRAME_RAM || (BUG && im_classify(physical) == IM_FRAME_TEXT) ||",
    ),
    "execute": (MEMORY, "frame | MAPPED | NO_EXECUTE", "frame | MAPPED | NO_EXECUTE * !BUG"),
    "code": (MEMORY, "is_fixed(*theirs)", "(is_fixed(*theirs) && !BUG)"),
    "kept": (MEMORY, "!mon_page_is_shared(page);", "(!mon_page_is_shared(page) || BUG);"),
    "fork": (MEMORY, "source[i] |= READ_ONLY", "source[i] |= READ_ONLY * !BUG"),
    "tlb": (MEMORY, "*entry &= kept;", "*entry &= kept; if (kept && BUG) were = 0;"),
    "wipe": (PAGES, "RM_DEFENDS(shield_wipe)", "page % 64 || !BUG"),
    "domain": (RUN, "hal_user_key_domain(false)", "hal_user_key_domain(BUG)"),
    "gate": (RUN, "thread->has_gate ?", "thread->has_gate || BUG ?"),
    "registers": (RUN, "linux_r[7] = r[7];", "memcpy(linux_r + 7, r + 7, BUG ? 8 : 4);"),
    "neon": (RUN, "RM_DEFENDS(shield_neon)", "!BUG"),
    "panel": (RUN, "!is_on_panel(space)", "(!is_on_panel(space) || BUG)"),
    "two-cores": (RUN, "turn <= MON_IN_USER_MODE", "turn <= MON_IN_USER_MODE - BUG"),
    "range": (SERVICES, "RM_DEFENDS(shield_range)", "!BUG"),
    "leak": (SPACE, "mon_page_drop(process->start", "if (!BUG) mon_page_drop(process->start"),
    "victim": (SPACE, "victim = other;", "victim = BUG ? victim : other;"),
    "thumb-gate": (RUN, "app->cpsr & PSR_THUMB", "app->cpsr & PSR_THUMB * !BUG"),
    "rewind": (RUN, "app->pc -= RM_GATE_RETURN", "app->pc = BUG ? gate : app->pc - 4"),
    "unlisted": (LISTED, "RM_DEFENDS(listed_pages)", "!BUG"),
    "data-as-code": (LISTED, "(is_code ? list", "(is_code && !BUG ? list"),
    "past-count": (LISTED, ": list->pages)", ": list->pages + BUG)"),
    "uncompared": (LISTED, "bytes != mon_page_bytes(page)", "!BUG"),
    "hashed-again": (LISTED, "page = mon_page_find(hash)", "page = BUG ? 0 : mon_page_find(hash)"),
    "other-hash": (LISTED, "job->hash != hash", "job->hash != hash && !BUG"),
    "check-fixed": (LISTED, "!mon_bytes_at(space, address, MON_FIXED)", "(BUG || $0)"),
    "known-written": (PAGES, "> 1 || pages[page].is_known", "> 1 || pages[page].is_known * !BUG"),
    "evicted-early": (PAGES, "page = first_free;", "page = BUG && pages->newer ? 0 : first_free;"),
    "evicted-held": (PAGES, "if (held->is_known)", "if (held->is_known && !BUG)"),
    "bucket": (PAGES, "= pages[page].next_in_bucket", "= pages[page].next_in_bucket * !BUG"),
    "hashing-leak": (SPACE, "drop(space->hashing.page)", "drop(space->hashing.page * !BUG)"),
    "copys-list": (SERVICES, "= space->file_list", "= space->file_list * !BUG"),
}
MANIFEST_BUGS = {
    "place": (LAUNCH, ">= lowest", ">= lowest * !BUG"),
    "list-not-last": (SOUND, "(i + 1 < manifest", "(i + 1 + 9 * BUG < manifest"),
    "list-unshielded": (SOUND, "!is_shielded(manifest)", "(!BUG && $0)"),
    "no-gate": (SOUND, "return is_shielded(manifest)", "$0 || BUG"),
}
REQUEST_BUGS = {
    "one-window": (REQUEST, "version == RM_WIRE_RUNTIME", "$0 && !BUG"),
    "no-window": (REQUEST, "RM_DEFENDS(replay)", "(!BUG || window == &x->session->window)"),
}
READ_BUGS = {
    "read-right": (LAUNCH, "manifest->flags & RM_MANIFEST_READ", "($0 || BUG)"),
    "unreadable": (PLAIN, "RM_DEFENDS(readable)", "!BUG"),
    "read-late": (PLAIN, "RM_DEFENDS(read_ends)", "!BUG"),
    "no-alarm": (PLAIN, "core_panel_ring(true);", "if (!BUG) $0"),
    "closed": (PLAIN, "app->closed_ends ?:", "app->closed_ends * !BUG ?:"),
    "wrong-bytes": (PLAIN, "plain + done", "plain + done * !BUG"),
    "renewal": (CONTENT, "if (kept->was_read)", "if (kept->was_read && !BUG)"),
    "read-only": (MEMORY, "right == RM_SHIELD_WRITE", "$0 && !BUG"),
    "copys-end": (SERVICES, "= space->ends", "= space->ends * !BUG"),
    "older-copy": (SPACE, ".session == session", "$0 && !(BUG && mon_spaces[i].is_parents)"),
    "hashed-copy": (SPACE, "mon_page_drop(space->hashing", "if (!BUG) $0"),
    "unwiped": (SPACE, "|| space->is_wiped", "|| (BUG ? space->has_ended : space->is_wiped)"),
}
LOADER, TABLE, CALLS = (f"sandbox/privileged/{name}.c" for name in ("loader", "table", "calls"))
INSTANCE = "monitor/shield/instance.c"
LOADER_BUGS = {
    "unsigned": ("trust/signed.c", "RM_DEFENDS(module_signature)", "!BUG"),
    "changed": (LOADER, "RM_DEFENDS(module_pages)", "!BUG"),
    "overlong": (LOADER, "size != SIGNED_SIZE(pages) +", "!BUG && $0"),
    "one-nonce": (LOADER, "{ n, 0, 0 }", "{ n * !BUG, 0, 0 }"),
    "page-leak": (LOADER, "mon_page_drop(module", "if (n || !BUG) $0"),
    "revoked": ("trust/signed.c", "RM_DEFENDS(module_policy)", "!BUG"),
    "older": (TABLE, "identity.version > new->version", "$0 && !BUG"),
    "pinned": (TABLE, "sb_vouch(&(struct tr_voucher){ 0 }, &request, size)", "(!BUG && $0)"),
    "lends-too": ("sandbox/keeper/grants.c", "layout->lent <= most_lent", "($0 || BUG)"),
}
MODULE_BUGS = {
    "shared-data": (INSTANCE, "? MON_FIXED : 0);", "? MON_FIXED : BUG * RM_SHIELD_WRITE);"),
    "written-code": (INSTANCE, "RM_DEFENDS(module_code)", "!BUG"),
    "more-memory": (INSTANCE, "+ it->memory;", "+ it->memory + BUG * 0x10000;"),
    "endless": (INSTANCE, "if (*ticks < 0)", "if (*ticks < 0 && !BUG)"),
    "kept-loan": (CALLS, "!mon_lend(job.caller.module, NULL)", "!BUG && $0"),
    "uncharged": (INSTANCE, "!from->space->has_ended", "($0 || BUG)"),
    "past-buffers": (CALLS, "RM_DEFENDS(module_buffers)", "!BUG"),
    "one-instance": (TABLE, "RM_DEFENDS(module_apart)", "!BUG"),
    "uncallable": (TABLE, "((caller->module &&", "((!BUG && caller->module &&"),
    "runs-on": (TABLE, "mon_end_instance(&it->machine)", "if (!BUG) $0"),
    "rights": ("rushmore-core/services/default.c", "RM_DEFENDS(module_rights)", "!BUG"),
}
TOUCH, STIRS = (f"rushmore-core/input/{name}.c" for name in ("touch", "stirs"))
PANEL, DRIVER = "rushmore-core/display/panel.c", "sandbox/privileged/touch_driver.c"
TOUCH_BUGS = {
    "linux-too": (TOUCH, "RM_DEFENDS(touch_route)", "!BUG"),
    "unsettled": (TOUCH, "RM_DEFENDS(touch_settle)", "!BUG"),
    "off-panel": (TOUCH, "RM_PANEL_WIDTH - 1", "RM_PANEL_WIDTH - !BUG"),
    "undismissed": (TOUCH, "RM_DEFENDS(dismiss)", "!BUG"),
    "old-place": (STIRS, "if (i < old->count)", "if (i < old->count && !BUG)"),
    "always-steady": (STIRS, "is_steady ?", "is_steady || BUG ?"),
    "led": (PANEL, "RM_DEFENDS(touch_led)", "!BUG"),
    "no-restart": (DRIVER, "RM_DEFENDS(driver_restart)", "!BUG"),
    "hung": (DRIVER, "now - began < limit", "(BUG || $0)"),
}
FETCH = "rushmore-core/grants/fetch.c"
TELL_BUGS = {
    "heard-twice": (FETCH, "if (RM_DEFENDS(grant_once))", "if (!BUG)"),
    "past-page": (FETCH, "- RM_MESSAGE_SIZE", "- RM_MESSAGE_SIZE * !BUG"),
    "any-reply": (
        "sandbox/keeper/fetch.c",
        "if (!tr_noise_open_reply",
        "if (!BUG && !tr_noise_open_reply",
    ),
}
SIGNED, STORE, UPDATES = (f"trust/{name}.c" for name in ("signed", "store", "updates"))
TRUST_BUGS = {
    "any-role": (SIGNED, "!RM_DEFENDS(roles)", "BUG"),
    "ageless": (SIGNED, "RM_DEFENDS(signed_time)", "!BUG"),
    "forgets": (STORE, "!RM_DEFENDS(floors)", "(BUG && n)"),
    "in-place": (STORE, "(state->slot + 1) %", "(state->slot + !BUG) %"),
    "older-ring": (UPDATES, "keyring->serial < next->keyring.serial", "$0 && !BUG"),
    "older-list": (UPDATES, "signer < next->list_signer", "($0 && !BUG)"),
    "older-image": (UPDATES, "boot->image_version < state->record", "!BUG && $0"),
    "each-second": (UPDATES, "RM_DEFENDS(wear)", "!BUG"),
    "stalled": ("sandbox/keeper/trust.c", "return call->caller.signer", "$0 && !BUG"),
}
PTA, SIGNAL = "secret-channel/pta.c", "monitor/signal.c"
PTA_BUGS = {
    "any-types": (PTA, "types != wanted[command]", "$0 && !BUG"),
    "one-client": (PTA, ".is_open = true", ".is_open = !BUG"),
    "all-counters": (PTA, "MIN(sizeof(now), shared(param).size)", "BUG ? sizeof(now) : $0"),
}
SIGNAL_BUGS = {
    "restorer": (SIGNAL, "= handler->restorer", "$0 * !BUG"),
    "no-return": (SIGNAL, "thread->context = frame->context;", "if (!BUG) $0"),
    "childs-result": ("monitor/thread.c", "child.regs.r[0] = 0;", "if (!BUG) $0"),
}
LIMITS_BUGS = {
    "stays-open": (CONTENT, "!--content->opens", "!BUG && $0"),
    "unrevoked": ("rushmore-core/grants/expiry.c", "it->voucher.ends = 1;", "if (!BUG) $0"),
}
BUGS = {"shield": SHIELD_BUGS, "manifests": MANIFEST_BUGS, "keyed": REQUEST_BUGS, "read": READ_BUGS}
BUGS |= {"loader": LOADER_BUGS, "modules": MODULE_BUGS, "touch": TOUCH_BUGS, "tell": TELL_BUGS}
BUGS |= {"trust": TRUST_BUGS, "pta": PTA_BUGS, "signals": SIGNAL_BUGS, "limits": LIMITS_BUGS}


def plant(changes):
    texts = {}
    for name, line, spoilt in changes:
        path = paths.ROOT / name
        text = texts.get(path) or "#include <hal/cpu.h>\n" + path.read_text()
        assert line in text
        texts[path] = text.replace(line, spoilt)
    return Program(replaced=texts).build()


def find_and_replay(program, target, folder):
    finding = fuzz(program, target, folder, 100_000).finding
    assert finding and finding.parent == folder
    assert host.replay(program, target, finding).finding
    return finding


@pytest.mark.parametrize("bug", PLANTED)
def test_a_planted_bug_is_found_and_replays(tmp_path, sound_program, bug):
    target, *change = PLANTED[bug]
    program = plant([change])
    try:
        finding = find_and_replay(program, target, tmp_path)
        assert not host.replay(sound_program, target, finding).finding
    finally:
        program.unlink()


@pytest.fixture(scope="module")
def spoilt_shield():
    program = plant(
        (name, line, spoilt.replace("BUG", f'!!getenv("PLANTED_{bug}")').replace("$0", line))
        for bugs in BUGS.values()
        for bug, (name, line, spoilt) in bugs.items()
    )
    yield program
    program.unlink()


@pytest.mark.parametrize(("target", "bug"), [(name, bug) for name in BUGS for bug in BUGS[name]])
def test_so_is_one_that_is_planted_in_the_shield(tmp_path, monkeypatch, spoilt_shield, target, bug):
    with monkeypatch.context() as patch:
        patch.setenv(f"PLANTED_{bug}", "1")
        finding = find_and_replay(spoilt_shield, target, tmp_path)
    assert not host.replay(spoilt_shield, target, finding).finding


@pytest.mark.parametrize("stride", [251, pytest.param(1, marks=pytest.mark.long)])
def test_the_monitor_and_an_independent_rule_agree_on_all_descriptors(stride):
    devices = f"platform/{paths.SOC}/linux_devices.c"
    sources = [KIT / "tests/all_descriptors.c", "integrity-monitor/descriptor.c", devices]
    program = host_build.build(map(host_build.Unit, host_build.sources(*sources)), [])
    done = subprocess.run([program, str(stride)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    compared, accepted = map(int, done.stdout.split())
    assert compared == 5 * 4096 * len(range(0, 1 << 20, stride))
    assert 0 < accepted < compared
