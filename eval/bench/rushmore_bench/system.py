"""What the monitor and the channel cost, against the stock kernel in the same run."""

from collections.abc import Iterator

from rushmore_board import paths
from rushmore_board.errors import ToolError

from .display import Row
from .rig import booted

CALLS = {"null": "`getppid`", "read": "`read`", "write": "`write`", "open_close": "`open`, `close`"}
UNATTESTED_BOUNDS = {"null": 1.02, "fork_exit": 1.35, "fork_exec": 1.5}
PROCESSES = {"fork_exit": "Fork and exit", "fork_exec": "Fork and exec"}


def _measure(mode: str) -> tuple[dict[str, int], dict[str, int], dict[str, int]]:
    """The unsigned program's figures, the signed one's, and the gate's."""
    with booted(mode) as rig:
        rig.put(paths.GUEST / "unsigned/bench-system", into="/data/unsigned")
        rig.put(paths.GUEST / "bench-system", paths.GUEST / "gate-cost")
        unsigned, signed = rig.run("unsigned/bench-system"), rig.run("./bench-system")
        if unsigned["attested"] or signed["attested"] != (mode != "unauthenticated"):
            raise ToolError(f"bench-system was not attested as it should be in MODE={mode}")
        return unsigned, signed, rig.run("./gate-cost")


def system(mode: str) -> Iterator[Row]:
    stock, _, bare = _measure("unauthenticated")
    if mode == "unauthenticated":
        yield from (Row(title, stock[name]) for name, title in (CALLS | PROCESSES).items())
        return
    unattested, attested, gate = _measure(mode)
    # Rehashing is there to be slow.
    bounded = mode == "authenticated"

    for name, title in (CALLS | PROCESSES).items():
        bound = UNATTESTED_BOUNDS.get(name)
        yield Row(f"{title}, unattested", unattested[name], stock[name], bound)
    for name, title in (CALLS | PROCESSES).items():
        yield Row(f"{title}, attested", attested[name], stock[name], 4 if name == "null" else None)
    added = gate["request"] - bare["request"]
    yield Row("Added to a request and its reply", added, None, 6000 if bounded else None)
    title = "TEA over 1,024 bytes in the gate, against plain C"
    yield Row(title, gate["gate-tea"], gate["plain-tea"], 1.03 if bounded else None)
