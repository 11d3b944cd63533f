"""The privileged code that takes Linux's bytes, a module's calls and the keeper's answers."""

from ..proof import Bug
from .c_proof import CProof, Edit, loop, spaced

APP, LAUNCH, PTA, REQUEST, WINDOW = (
    f"secret-channel/{name}.c" for name in ("app", "launch", "pta", "request", "window")
)
CALLS, ERRANDS, LOADER, TABLE = (
    f"sandbox/privileged/{name}.c" for name in ("calls", "errands", "loader", "table")
)
CONTENT, DECRYPT, FETCH = (
    f"rushmore-core/grants/{name}.c" for name in ("content", "decrypt", "fetch")
)
DISPATCH, SERVICE = "rushmore-core/dispatch.c", "rushmore-core/services/default.c"
MEMORY = "trust/memory.c"
BEFORE = "before[segment - app->manifest->segments]"

PROOFS = (
    CProof(
        "privileged/window",
        (WINDOW,),
        (
            Bug(WINDOW, ">= RM_WIRE_WINDOW", "> 2 * RM_WIRE_WINDOW", "counter != earlier"),
            Bug(WINDOW, "*word |= bit", "*word = bit", "is_spent(&window, earlier)"),
            Bug(WINDOW, "block + i) = 0", "block + i - 1) = 0", "invariant is preserved"),
        ),
        edits=(
            loop(
                WINDOW,
                "i <= CH_WINDOW_WORDS; i++)",
                "i, window->seen",
                "i >= 1 && i - 1 <= ahead && i - 1 <= CH_WINDOW_WORDS && "
                "((any_index - block - 1) % CH_WINDOW_WORDS < i - 1 || "
                "window->seen[any_index] == __CPROVER_loop_entry(window->seen[any_index]))",
            ),
        ),
    ),
    CProof(
        "privileged/request",
        (REQUEST,),
        (
            Bug(REQUEST, "args_size > RM_MAX_ARGS", "args_size > 256", "may write to"),
            Bug(REQUEST, "RM_MAX_ARGS - call.args_size)", "0)", "covered.args[any_index]"),
            Bug(
                REQUEST,
                "is_good || !RM_DEFENDS(mac)",
                "is_good || !x->request.args_size",
                "is_mac_good",
            ),
        ),
        ("primitives",),
    ),
    CProof(
        "privileged/copy",
        (MEMORY,),
        (Bug(MEMORY, "size - size % HAL_SIMD_BLOCK", "size", "size % HAL_SIMD_BLOCK == 0"),),
        edits=(
            loop(
                MEMORY,
                "*from, size_t size) { size_t done = 0; size_t chunk; "
                "for (; (chunk = next_chunk(size - done)); done += chunk)",
                "done, chunk",
                "done <= size",
            ),
            loop(
                MEMORY,
                "*secret, size_t size) { size_t done = 0; size_t chunk; "
                "for (; (chunk = next_chunk(size - done)); done += chunk)",
                "done, chunk",
                "done <= size",
            ),
        ),
        stand_ins={"memcpy": "copy_roughly"},
        object_bits=8,
    ),
    CProof(
        "privileged/errands",
        (ERRANDS,),
        (
            Bug(
                ERRANDS,
                "HAL_MIN(errand->out_size, sizeof(call.out))",
                "errand->out_size",
                "may read the source",
            ),
            Bug(
                ERRANDS,
                "HAL_MIN(errand->out_size, sizeof(call.out))",
                "sizeof(call.out)",
                "may write the copy",
            ),
        ),
        ("primitives", "copies"),
        stand_ins={"memcpy": "copy_roughly"},
    ),
    CProof(
        "privileged/launch",
        (LAUNCH,),
        (
            Bug(LAUNCH, "shared.size < RM_MANIFEST_SIZE(1) ||", "", "dereference"),
            Bug(
                LAUNCH,
                "frames.size != RM_MANIFEST_PAGES",
                "frames.size > RM_MANIFEST_PAGES",
                "may read (const void *)frames",
            ),
        ),
        ("primitives",),
        stand_ins={"mon_page_bytes": "page_bytes", "hal_pool": "pool_bytes"},
    ),
    CProof(
        "privileged/app_pages",
        (),
        (
            Bug(APP, "n + 1 < segment->pages ?", "n < segment->pages ?", "scan_code: dereference"),
            Bug(APP, "frames[page]", "frames[page + 1]", "check_pages: dereference"),
        ),
        ("primitives", "errand"),
        (
            # CBMC cannot follow a call to one of two names.
            Edit(
                APP,
                "(app->shielded ? mon_page_drop : im_code_unpin)(app->copies[i])",
                "app->shielded ? mon_page_drop(app->copies[i]) : im_code_unpin(app->copies[i])",
            ),
            loop(APP, "app->copies[i]; i++)", "i"),
            loop(
                APP, "app->copies && i < app->pages; i++)", "i, __CPROVER_object_whole(app->copies)"
            ),
            loop(
                APP,
                "n < segment->pages; n++, page++)",
                "n, page, mon_counters.pages_hashed, *address",
                f"n <= segment->pages && page == {BEFORE} + n",
            ),
            loop(APP, "n < segment->pages; n++)", "n, *address", f"copy == app->copies + {BEFORE}"),
        ),
        {
            "find": "find_kept",
            "make_room": "any_room",
            "mon_page_bytes": "page_bytes",
            "im_code_bytes": "copy_bytes",
        },
        turns=4,
        other_turns={"segments_add_up": 7, "count_pages_before": 7},
        is_hard=True,
    ),
    CProof(
        "privileged/module_file",
        (LOADER,),
        (
            Bug(
                LOADER,
                "it->manifest.layout.pages == pages",
                "it->manifest.layout.pages >= pages",
                "may write the copy",
            ),
            Bug(
                LOADER,
                "pages > RM_MODULE_MAX_PAGES ||",
                "pages > RM_MODULE_MAX_PAGES + 1 ||",
                "invariant before entry",
            ),
        ),
        ("primitives", "errand", "copies"),
        (
            loop(
                LOADER,
                "!status && n < pages; n++)",
                "n, status, __CPROVER_object_whole(it), __CPROVER_object_whole(hal_shield_window)",
                # CBMC checks an index only against the whole of an object on the heap.
                "pages <= RM_MODULE_MAX_PAGES",
            ),
            loop(LOADER, "module->pages[n]; n++)", "n"),
        ),
        {
            "mon_page_bytes": "page_bytes",
            "tr_copy": "copy_in_roughly",
            "memcpy": "copy_roughly",
            "calloc": "any_room",
        },
        object_bits=8,
    ),
    CProof(
        "privileged/stripes",
        (),
        (
            Bug(DECRYPT, "count > stripes - first", "first + count > stripes", "<= RM_MAX_STRIPES"),
            Bug(DECRYPT, "size < needed", "size < needed - RM_TAG_SIZE", "may read the source"),
        ),
        ("copies",),
        stand_ins={
            "memcmp": "compare_roughly",
            "tr_copy": "copy_in_roughly",
            "rm_frame_size": "any_frame_size",
        },
        object_bits=8,
    ),
    CProof(
        "privileged/entry",
        (),
        (
            Bug(
                PTA,
                "if ((param->memref.size =",
                "if (1 + (param->memref.size =",
                "may write the copy",
            ),
            Bug(
                PTA,
                "[RM_PTA_LAUNCH] = TYPES(IN, IN)",
                "[RM_PTA_LAUNCH] = TYPES(IN, NONE)",
                "may read frames",
            ),
        ),
        stand_ins={"memcpy": "copy_roughly"},
    ),
    CProof(
        "privileged/commands",
        (DISPATCH, SERVICE, CONTENT, FETCH),
        (
            Bug(FETCH, "&& errand.out_size <= RM_MAX_RESULT", "", "may write the copy"),
            Bug(
                SERVICE,
                "call->command < HAL_COUNT",
                "call->command <= HAL_COUNT",
                "core_serve: dereference",
            ),
            Bug(
                FETCH,
                "<= HAL_PAGE_SIZE - RM_MESSAGE_SIZE",
                "< HAL_PAGE_SIZE",
                "may read the source",
            ),
            Bug(
                CONTENT,
                "size < errand.in_size",
                "size < sizeof(opened.header)",
                "may read errand->in",
            ),
        ),
        ("primitives", "errand"),
        (Edit(SERVICE, "[RM_FLIP... RM_SYNC] =", "[RM_FLIP] = { 0, 0, DRAWERS }, [RM_SYNC] ="),),
        {
            "core_find_content_locked": "any_content",
            "core_keep_locked": "keep_anywhere",
            "memcpy": "copy_roughly",
            "memcmp": "compare_roughly",
            **dict.fromkeys(
                (
                    "core_lock",
                    "core_unlock",
                    "core_expire_locked",
                    "core_judge_contents",
                    "rm_flip",
                    "rm_sync",
                ),
                "do_nothing",
            ),
        },
        turns=9,
    ),
    CProof(
        "privileged/module_table",
        (),
        (Bug(TABLE, "size != sizeof(request)", "size < sizeof(request)", "may write the copy"),),
        ("copies",),
        (loop(TABLE, "i = count; i--;)", "i, __CPROVER_object_whole(bytes)", "i <= count"),),
        {
            "find": "find_any",
            "unload": "note_unloading",
            "memcpy": "copy_roughly",
            "tr_copy": "copy_in_roughly",
        },
        turns=33,
    ),
    CProof(
        "privileged/module_calls",
        (),
        (
            Bug(CALLS, "r[2] <= size - r[1]", "r[1] + r[2] <= size", "is_payload(theirs.at"),
            Bug(CALLS, "UNREGISTER && !caller->module)", "UNREGISTER)", "is_private_buffer"),
            Bug(
                CALLS,
                "HAL_MIN(block->args_size, sizeof(args))",
                "block->args_size",
                "call->args_size <= RM_MAX_ARGS",
            ),
            Bug(
                CALLS,
                "HAL_MIN(block->result_size, sizeof(block->result))",
                "block->result_size",
                "may write the copy",
            ),
            Bug(CALLS, "job->instance->machine.lent ?", "job->instance ?", "!asker.module"),
        ),
        ("errand",),
        (
            Edit(CALLS, "sb_call(&job->caller,", "call_another(&job->caller,"),
            spaced(CALLS, "sizeof(uint64_t)];"),
            loop(CALLS, "r[12] != RM_MODULE_RETURN)", "status, ticks, now, *job->block"),
        ),
        {"mon_page_bytes": "page_bytes"},
    ),
)
