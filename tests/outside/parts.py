"""What runs, and what may differ. docs/outside-suites.md gives the reason for each omission."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from rushmore_board.upstream.cache import Component

from . import results
from .programs import Kselftests, Xtest
from .results import Differences, Results


@dataclass(frozen=True, kw_only=True)
class Part:
    """Commands that run in turn, in one folder under /data, on a board of their own."""

    name: str
    folder: str
    commands: Sequence[str]
    least_passes: int
    """Fewer mean that the suite did not really run, even if both boards agree."""
    setup: str = "true"
    programs: Component = field(default_factory=Kselftests)
    read: Callable[[str, str, int], Results] = results.kselftest
    profile: str = "dev"
    icount: bool = False
    """For tests with deadlines: one core, whose clock does not depend on the host's load."""
    differences: Differences = field(default_factory=dict)
    as_apps: Mapping[str, str] = field(default_factory=dict)
    """The results of each command that differs from the stock board's when it is shielded."""


MM = Part(
    name="mm",
    folder="mm",
    setup="echo nobody:x:65534:65534::/:/bin/sh >>/etc/passwd",
    commands=[
        *("cow", "madv_populate", "map_fixed_noreplace", "map_populate"),
        *("mdwe_test", "mkdirty", "mlock-random-test", "mlock2-tests", "mrelease_test"),
        *("mremap_dontunmap", "mremap_test -p 1", "su nobody -c ./on-fault-limit"),
    ],
    least_passes=106,
    as_apps={
        "madv_populate": "0 pass, 1 fail, 0 skip",
        "mdwe_test": "1 pass, 34 fail, 1 skip",
        "mkdirty": "0 pass, 1 fail, 2 skip",
        "mlock-random-test": "1 pass, 0 fail, 0 skip",
        "mlock2-tests": "0 pass, 1 fail, 0 skip",
        "mrelease_test": "0 pass, 0 fail, 1 skip",
        "mremap_test -p 1": "4 pass, 15 fail, 0 skip",
        "su nobody -c ./on-fault-limit": "0 pass, 1 fail, 0 skip",
    },
)

EXEC = Part(
    name="exec",
    folder="exec",
    # The tests expect bash, and a `true` that works under any name, which BusyBox's does not.
    setup=r"""
        printf '#!/bin/sh\nexec sh "$@"\n' >/bin/bash
        printf '#!/bin/bash\nexit $*\n' >script
        rm /bin/true
        printf '#!/bin/sh\n' >/bin/true
        chmod +x /bin/bash /bin/true script
        mkdir subdir
        ln -s execveat execveat.symlink
    """,
    commands=[
        *("execveat", "non-regular", "null-argv", "recursion-depth"),
        *(f"load_address.{alignment:#x}" for alignment in (4 << 10, 2 << 20, 16 << 20)),
    ],
    least_passes=70,
)

SIGNAL = Part(name="signal", folder="sigaltstack", commands=["sas"], least_passes=3)

# The distinct options of upstream's run.sh.
REQUEUE_OPTIONS = [
    *("", "-b", "-b -l", "-b -o", "-l", "-o", "-b -l -t 2000000000", "-l -t 2000000000"),
    *(f"{how}-t {ns}" for how in ("", "-b ", "-l ", "-b -l ", "-b -o ") for ns in (5000, 500000)),
]

FUTEX = Part(
    name="futex",
    folder="futex/functional",
    commands=[
        *("futex_requeue", "futex_requeue_pi_mismatched_ops", "futex_requeue_pi_signal_restart"),
        *("futex_wait", "futex_wait_private_mapped_file"),
        # Its eighth case gives futex_waitv a 32-bit time, which reads as centuries.
        "timeout 10 futex_wait_timeout",
        *("futex_wait_uninitialized_heap", "futex_wait_wouldblock", "futex_waitv"),
        *(f"futex_requeue_pi {options}".strip() for options in REQUEUE_OPTIONS),
    ],
    icount=True,
    least_passes=34,
    as_apps={
        "timeout 10 futex_wait_timeout": "7 pass, 2 fail, 0 skip",
        "futex_wait_wouldblock": "1 pass, 1 fail, 0 skip",
        "futex_waitv": "0 pass, 2 fail, 0 skip",
    },
)

CLOCKS = Part(
    name="timers-clocks",
    folder="timers",
    commands=["inconsistency-check -t 1", "threadtest -t 2 -n 4", "set-tai", "set-tz"],
    least_passes=11,
)

TIMERS = Part(
    name="timers",
    folder="timers",
    # The board has no calendar, and valid-adjtimex sets the clock back.
    setup="date -s 2020-01-01",
    commands=[
        *("valid-adjtimex", "set-timer-lat", "nanosleep", "raw_skew", "posix_timers"),
    ],
    icount=True,
    least_passes=22,
    as_apps={"nanosleep": "6 pass, 0 fail, 6 skip", "posix_timers": "16 pass, 2 fail, 0 skip"},
)

XTEST_CASES = [
    *(*range(1001, 1014), *range(1015, 1035), *range(1036, 1042), *range(2001, 2005)),
    *(*range(4001, 4018), 41, 5006, *range(6001, 6011), *range(6012, 6022)),
    *(8001, 8002, 8101, 8102, 8103),
]
SLOW_CASES = {1013, 1040, 2002, 4006, 4007, 4011, 6016, 8101}

XTEST = Part(
    name="xtest",
    folder=".",
    setup="tee-supplicant -d",
    commands=[f"xtest regression_{case}" for case in XTEST_CASES if case not in SLOW_CASES],
    programs=Xtest(),
    read=results.xtest,
    profile="xtest",
    least_passes=644,
)

KSELFTESTS = [MM, EXEC, SIGNAL, FUTEX, TIMERS, CLOCKS]
PARTS = [*KSELFTESTS, XTEST]
