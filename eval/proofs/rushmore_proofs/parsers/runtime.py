"""The shield's checks of what Linux answers to a system call."""

from collections.abc import Mapping
from dataclasses import replace

from ..proof import Bug
from .c_proof import CProof, Edit, do_loop, loop, spaced


def _files(names: str) -> list[str]:
    return [f"sandbox/runtime/{name}.c" for name in names.split()]


ACCESS, CLOCK, HOST, MARSHAL, TABLE = _files("access clock host marshal table")
ARGUMENTS, DESCRIPTORS, EPOLL, FUTEX, IOCTL = _files("arguments descriptors epoll futex ioctl")
MEMORY, POLL, REMAP, SIGNAL, TEXT = _files("memory poll remap signal text")
THREAD, TIMERS, TRANSFER = _files("thread timers transfer")

STRAY_WRITE = "it writes only where the app meant"
ENTRY = "__CPROVER_loop_entry"
# With that many bits for an object, a pointer can span the table of descriptors.
FEW_OBJECTS = 10
COMMON_STAND_INS = {
    "rt_lied": "end_app",
    "rt_zero": "zero_as_proved",
    "rt_move_string": "move_string_as_proved",
}
COMMON_LOOPS = (
    *do_loop(
        HOST, "int32_t result; do", "result == RM_SHIELD_RESTART || result == -EINTR", "result"
    ),
    loop(MARSHAL, "address[used]; used++)", "used", "used >= 2 && used <= size"),
)


def _handlers(
    name: str,
    sources: tuple[str, ...],
    bugs: tuple[Bug, ...],
    edits: tuple[Edit, ...] = (),
    stand_ins: Mapping[str, str] | None = None,
    *,
    is_hard: bool = False,
    turns: int = 8,
) -> CProof:
    """A proof of some handlers, with the real table. A harness includes its own source too."""
    return CProof(
        f"runtime/{name}",
        (ACCESS, CLOCK, HOST, MARSHAL, TABLE, *sources),
        bugs,
        ("linux", "proved_parts", "descriptors"),
        (*COMMON_LOOPS, *edits),
        {**COMMON_STAND_INS, "rt_forward": "forward_as_proved", **(stand_ins or {})},
        is_hard=is_hard,
        turns=turns,
    )


BUILDER = "{0}theirs, {0}strings, {0}word_count"
BUILT = (
    "{0}word_count <= MOST_WORDS && {0}strings <= {0}strings_end && "
    "{0}strings >= __CPROVER_loop_entry({0}strings)"
)

PROOFS = (
    CProof(
        "runtime/access",
        (ACCESS,),
        (Bug(ACCESS, "size = HAL_MIN(size, room - done);", "", STRAY_WRITE),),
        ("linux",),
        (
            loop(
                ACCESS,
                "done += PIECE)",
                "done",
                "!done || (uint64_t)to + done <= RM_USER_END + PIECE",
            ),
            loop(ACCESS, "done < room;)", "done", "!done || (uint64_t)to + done <= RM_USER_END"),
            loop(ACCESS, "piece[used++])", "used", "used <= size"),
        ),
    ),
    replace(
        _handlers(
            "forward",
            (),
            (
                Bug(MARSHAL, "? 0 : x->count)", "? 0 : RT_MOST_DATA)", "result_fits"),
                Bug(
                    MARSHAL,
                    "HAL_MIN(result, x->count) * arg.size",
                    "result * arg.size",
                    STRAY_WRITE,
                ),
            ),
        ),
        stand_ins={
            **COMMON_STAND_INS,
            "rt_raw_read": "read_keeping_length",
            "rt_reserve": "reserve_anywhere",
            "rt_send_address": "send_any_address",
            "rt_move_string": "move_and_spend",
        },
        # So that CBMC sees that there is no seventh argument.
        edits=(
            Edit(
                MARSHAL, "bool is_done = false;", "bool is_done = false; HOLDS(pointers >> 6 == 0);"
            ),
            Edit(MARSHAL, "pointers >> i && !result", "i < 6 && pointers >> i && !result"),
            Edit(MARSHAL, "pointers >> i && is_done", "i < 6 && pointers >> i && is_done"),
        ),
        turns=7,
        is_hard=True,
    ),
    _handlers(
        "transfer",
        (TRANSFER,),
        (
            # CBMC has no other name for the invariant of a loop with no condition.
            Bug(TRANSFER, "rest[2] -= RT_MOST_DATA;", "", "rt_transfer: assertion"),
            Bug(TRANSFER, "args[is_sendfile ? 3 : 4]", "args[4]", "result <= args[is_sendfile"),
        ),
        (
            loop(
                TRANSFER,
                "sizeof(rest));; done += RT_MOST_DATA)",
                "done, rest, opened",
                "done < args[2] && rest[1] - args[1] == done && rest[2] == args[2] - done && "
                "(number != __NR_recvfrom || (rest[4] == args[4] && rest[5] == args[5]) || "
                "(!rest[4] && !rest[5]))",
            ),
        ),
        is_hard=True,
    ),
    replace(
        _handlers(
            "vectors",
            (),
            (
                Bug(
                    TRANSFER,
                    "got.control_size > asked.control_size",
                    "got.control_size > MOST_CONTROL",
                    STRAY_WRITE,
                ),
                Bug(
                    TRANSFER,
                    "|| header.size > size - 4 * at",
                    "",
                    "check_control: Check that loop invariant is preserved",
                ),
            ),
            (
                loop(
                    TRANSFER,
                    "uint32_t done = 0;; done += RT_MOST_DATA)",
                    "done, flat.size, result, vector.left, rest[3], rest[4], opened",
                    "done <= total && vector.left == total - done",
                ),
                loop(TRANSFER, "at += (header.size + 3) & -4U)", "at, header", "at <= size + 3"),
                loop(
                    TRANSFER,
                    "4 * (at + header_words) <= size;)",
                    "at, opened",
                    "at <= size / 4 + 1",
                ),
                loop(TRANSFER, "i < header.size / 4; i++)", "i, opened"),
            ),
            {
                "rt_raw_read": "read_apps",
                "read_vector": "any_vector",
                "consume": "consume_some",
                "fill_at_random": "fill_none",
            },
        ),
        has_large_arrays=True,
        is_hard=True,
    ),
    replace(
        _handlers(
            "descriptors",
            (),
            (
                Bug(
                    DESCRIPTORS,
                    "descriptor >= RT_DESCRIPTORS ||",
                    "descriptor > RT_DESCRIPTORS ||",
                    "outside object bounds",
                ),
                Bug(
                    DESCRIPTORS, "kind) != RT_CLOSED &&", "kind) == RT_PLAIN &&", "was == RT_CLOSED"
                ),
            ),
            (
                # The harness allocates it, so that CBMC follows only the bytes that are used.
                Edit(DESCRIPTORS, "kinds[RT_DESCRIPTORS];", "*kinds;"),
                loop(
                    DESCRIPTORS,
                    "next <= last_known; next++)",
                    "next, highest, __CPROVER_object_whole(kinds)",
                    "highest < RT_DESCRIPTORS",
                ),
                loop(ACCESS, "i < size; i++)", "i"),
            ),
        ),
        models=("linux", "proved_parts"),
        object_bits=FEW_OBJECTS,
    ),
    _handlers(
        "text",
        (TEXT,),
        (Bug(TEXT, "|| size > LONGEST", "", "may write to"),),
        (
            loop(TEXT, "HAL_MIN(room, 256U); i++)", "i"),
            spaced(TEXT, "entry[LONGEST];"),
            loop(
                TEXT,
                "at < result;)",
                "at",
                "at >= 0 && at % 8 == 0 && (at <= result || result < 0)",
            ),
        ),
    ),
    _handlers(
        "poll",
        (SIGNAL,),
        (
            Bug(
                POLL,
                "theirs.ready & (ours.asked | ALWAYS_REPORTED)",
                "theirs.ready",
                "entry->ready &",
            ),
        ),
        (
            spaced(POLL, "struct entry ours,"),
            spaced(POLL, "uint32_t ours,"),
            loop(
                POLL,
                "uint32_t count) { for (uint32_t at = 0; at < count * sizeof(struct entry); "
                "at += sizeof(struct entry))",
                "at",
                "at % 8 == 0",
            ),
            loop(
                POLL,
                "ready = 0; for (uint32_t at = 0; at < count * sizeof(struct entry); "
                "at += sizeof(struct entry))",
                "at, ready",
                "at % 8 == 0 && at / 8 <= count && ready >= 0 && ready <= at / 8",
            ),
            loop(
                POLL,
                "bit += 32)",
                "bit, ready",
                "bit % 32 == 0 && bit <= count + 31 && ready >= 0 && ready <= bit",
            ),
        ),
        {"rt_raw_write": "write_checking_events"},
        is_hard=True,
    ),
    replace(
        _handlers(
            "epoll",
            (SIGNAL,),
            (
                Bug(EPOLL, "|| event.data[0] >= used", "", "ticket_number < used"),
                Bug(EPOLL, "result > (int32_t)most", "false", STRAY_WRITE),
            ),
            (
                Edit(EPOLL, "} watches[WATCHES];", "} *watches;"),
                loop(
                    EPOLL,
                    "last) { for (uint32_t i = 0; i < used; i++)",
                    "i, __CPROVER_object_whole(watches)",
                ),
                loop(EPOLL, "free = used; for (uint32_t i = 0; i < used; i++)", "i, free"),
                loop(
                    EPOLL,
                    "from += sizeof(event))",
                    "event, count, from, ready, __CPROVER_object_whole(watches), ticket_number",
                    f"count <= {ENTRY}(count) && (ready < 0 || ready <= {ENTRY}(count) - count)",
                ),
            ),
            {"rt_raw_read": "read_ticket", "rt_raw_write": "write_checking_event"},
        ),
        is_hard=True,
    ),
    _handlers(
        "ioctl",
        (IOCTL,),
        (
            Bug(IOCTL, "if (result > size)", "if (false)", "result <= (int32_t)_IOC_SIZE"),
            Bug(IOCTL, "{ BLKSSZGET, OUT(4) }", "{ BLKSSZGET, OUT(400) }", STRAY_WRITE),
        ),
        (loop(IOCTL, "HAL_COUNT(requests); i++)", "i, opened"),),
        {"rt_raw_read": "read_apps"},
    ),
    replace(
        _handlers(
            "clock",
            (),
            (
                Bug(CLOCK, "rt_ns(time) > LATEST_START", "false", "arithmetic overflow"),
                Bug(FUTEX, "timeout && deadline.is_time_of_day ?", "timeout ?", ">= deadline.ns"),
            ),
            (
                loop(
                    CLOCK,
                    "deadline - rt_now()) > 0)",
                    "left, secure_ns",
                    f"secure_ns >= {ENTRY}(secure_ns)",
                ),
            ),
        ),
        is_hard=True,
    ),
    replace(
        _handlers(
            "timers",
            (),
            (Bug(TIMERS, "if (find_locked(timer.id))", "if (false)", "new.id != old.id"),),
            (
                Edit(TIMERS, "} timers[TIMERS];", "} *timers;"),
                loop(
                    TIMERS,
                    "i < used; i++)",
                    "i",
                    "i <= used && (any_index >= i || !timers[any_index].exists || "
                    "timers[any_index].id != id)",
                ),
                loop(TIMERS, "timers[i].exists)", "i", "i <= used"),
            ),
            {"rt_now": "any_time", "rt_linux_now": "any_time_of_linux"},
        ),
        is_hard=True,
    ),
    _handlers(
        "signals",
        (),
        (
            Bug(
                SIGNAL,
                "if (info->signal - 1 >= RT_SIGNALS)",
                "if (info->signal > RT_SIGNALS)",
                "shift distance",
            ),
            Bug(SIGNAL, "&& info->code > 0)", "&& info->code > 1)", "FAULT_SIGNALS"),
        ),
        (
            *do_loop(SIGNAL, "return result; do", "!thread->block->signal_waits", "result"),
            *do_loop(SIGNAL, "return -EFAULT; do", "!vet(&info)", "result, info, opened"),
        ),
        {"action_locked": "any_action"},
    ),
    _handlers(
        "mappings",
        (MEMORY,),
        (
            Bug(
                MEMORY,
                "(uint32_t)result != region.start",
                "(uint32_t)result < region.start",
                "start == recorded.start",
            ),
            Bug(MEMORY, "got > (int32_t)size", "got > (int32_t)RT_MOST_DATA", STRAY_WRITE),
        ),
        (loop(MEMORY, "at < end;)", "at, offset", "at >= start"),),
        {"rt_map_copy": "map_nothing"},
    ),
    replace(
        _handlers(
            "threads",
            (),
            (Bug(THREAD, "id <= 0 ||", "id < 0 ||", "thread.id && thread.id <="),),
            (
                loop(
                    THREAD,
                    "birth; for (unsigned int i = 0; i < RM_SHIELD_THREADS; i++)",
                    "i",
                    "i <= RM_SHIELD_THREADS && (!i || (id > 0 && id <= FUTEX_TID_MASK)) && "
                    "(any_index >= i || rt_threads[any_index].id != id)",
                ),
            ),
        ),
        has_large_arrays=True,
    ),
    _handlers(
        "arguments",
        (),
        (
            Bug(
                ARGUMENTS, "rt_is_shared(string, 1) ?", "string ?", "from >= RM_SHIELD_SHARED_START"
            ),
            Bug(ARGUMENTS, "size > b->strings_end - b->strings", "false", STRAY_WRITE),
        ),
        (
            loop(
                ARGUMENTS,
                "(string = next_of_theirs(b));)",
                f"string, {BUILDER.format('b->')}",
                BUILT.format("b->"),
            ),
            loop(
                ARGUMENTS,
                "i < MOST_AUXILIARIES; i++)",
                f"i, {BUILDER.format('b->')}",
                BUILT.format("b->"),
            ),
            loop(
                ARGUMENTS, "while (count--)", f"count, {BUILDER.format('b.')}", BUILT.format("b.")
            ),
        ),
        {"rt_move_string": "move_their_string", "is_let_through": "let_any_through"},
        is_hard=True,
        turns=12,
    ),
)
