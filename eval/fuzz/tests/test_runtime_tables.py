"""The runtime's lists of system calls, against ARM's header and against each other."""

import re
from pathlib import Path

from runtime_support import RUNTIME

from rushmore_fuzz.runtime import ARM_HEADERS

ENTRY = r"\t(?:PASS|OURS|BOTH)\((\w+),(.*?)\),\n"
TABLE = dict(re.findall(ENTRY, (RUNTIME / "table.c").read_text(), re.DOTALL))
INWARD = r"\b(STRINGS?|IN|IN_OUT|IN_COUNTED|BYTES_IN|TIMES_IN|ADDRESS_IN)\b"

# Any other handler is taken to send Linux some of the app's memory, as its shape may not say.
HANDLERS_THAT_ADD_NOTHING = """
    succeed decline rt_close rt_close_range rt_dup rt_dup_onto rt_pair rt_transfer rt_splice
    rt_getdents rt_getcwd rt_recvmsg rt_epoll_wait rt_brk rt_munmap rt_mremap rt_madvise rt_mincore
    rt_mlock rt_clone rt_exit rt_exit_group rt_wait4 rt_gettid rt_set_tid_address rt_futex
    rt_set_robust_list rt_sigaltstack rt_sigreturn rt_tgkill rt_clock_gettime rt_clock_getres
    rt_timer_delete rt_timerfd_create rt_getrandom rt_uname
"""
# Linux gets a path or an attribute's name, or the sizes of the pieces to read.
ONLY_LOOK = """
    stat64 lstat64 fstatat64 statx statfs statfs64 access faccessat faccessat2 readlink readlinkat
    chdir getxattr lgetxattr fgetxattr inotify_add_watch readv preadv preadv2
"""
# Linux gets a structure of numbers: offsets, times, masks, limits, ids or a device's settings.
ONLY_NUMBERS = """
    fcntl fcntl64 ioctl sendfile sendfile64 splice copy_file_range poll ppoll ppoll_time64
    _newselect pselect6 pselect6_time64 epoll_ctl epoll_pwait2 ugetrlimit setrlimit prlimit64
    sched_setparam sched_setscheduler sched_setaffinity setgroups32 rt_sigaction rt_sigprocmask
    rt_sigsuspend rt_sigtimedwait rt_sigtimedwait_time64 signalfd4 clock_settime clock_settime64
    settimeofday adjtimex clock_adjtime clock_adjtime64 nanosleep clock_nanosleep
    clock_nanosleep_time64 setitimer timer_create timer_settime timer_settime64 timerfd_settime
    timerfd_settime64
"""


def test_every_call_of_arms_header_is_listed_or_named_as_unlisted_but_not_both():
    header = (Path(ARM_HEADERS) / "asm/unistd-eabi.h").read_text()
    unlisted = re.findall(r"\sC\((\w+)\)(?! \[)", (RUNTIME / "view/unlisted.c").read_text())
    assert len(TABLE) > 200
    # Only Linux makes this call, and to the notes its number means that none was refused.
    unlisted.append("restart_syscall")
    assert sorted([*TABLE, *unlisted]) == sorted(re.findall(r"#define __NR_(\w+)", header))


def carries(entry: str) -> bool:
    first = entry.split(",")[0].strip()
    has_handler = first.islower()
    return bool(re.search(INWARD, entry)) or (
        has_handler and first not in HANDLERS_THAT_ADD_NOTHING.split()
    )


def guarded() -> set[str]:
    """By the guard itself, or as a call that opens or changes a path."""
    guard = (RUNTIME / "view/guard.c").read_text()
    refusing = guard[guard.index("static int32_t check(") : guard.index("static void learn_pair")]
    forms = re.findall(
        r"(?:PLAIN\(|AT\(|\[__NR_)(\w+)(?:, |\] = \{ )(\w+)",
        (RUNTIME / "view/by_path.c").read_text(),
    )
    changing = {"OPEN", "MAKE_FOLDER", "REMOVE", "RENAME", "RESIZE", "TOUCH", "OTHER"}
    return {*re.findall(r"__NR_(\w+)", refusing), *(name for name, how in forms if how in changing)}


def test_every_call_that_carries_memory_to_linux_is_guarded_or_known_to_be_harmless():
    carrying = {name for name, entry in TABLE.items() if carries(entry)}
    assert sorted(carrying - guarded()) == sorted((ONLY_LOOK + ONLY_NUMBERS).split())
