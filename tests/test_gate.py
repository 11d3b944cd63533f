"""The gate and the library's channel, in signed programs on the booted board."""

import pytest

from rushmore_board.paths import GUEST


@pytest.fixture(scope="module", params=["", "-unshielded"], ids=["shielded", "unshielded"])
def board(board, request):
    for name in ("gate-calls", "gate-requests"):
        board.write_file(name, (GUEST / f"{name}{request.param}").read_bytes(), 0o755)
    return board


def assert_passes(board, command):
    job = board.run(command)
    assert (job.status, job.output) == (0, "passed\n")


@pytest.mark.parametrize(
    "case",
    [
        "tea-round-trips",
        "refusals",
        "reflection",
        "child",
        "faults",
        "key-page-is-closed",
        "signals",
    ],
)
def test_gate(board, case):
    assert_passes(board, f"./gate-calls {case}")


def test_an_unsigned_program_reaches_no_gate(board):
    board.put(GUEST / "unsigned/gate-calls", into="/data/unsigned")
    assert_passes(board, "unsigned/gate-calls not-attested")


def test_each_session_has_its_own_keys(board):
    runs = [board.run("./gate-calls print-outputs", check=True).text.split() for _ in range(3)]
    assert len({tag for tag, _, _ in runs}) == 3
    assert len({block for _, block, _ in runs}) == 3


@pytest.mark.parametrize("case", ["threads", "window-edge", "reflected-reply", "child"])
def test_channel(board, case):
    assert_passes(board, f"./gate-requests {case}")


def test_channel_with_the_unauthenticated_firmware(boot):
    board = boot(mode="unauthenticated")
    board.put(GUEST / "gate-requests")
    assert_passes(board, "./gate-requests threads")
    assert_passes(board, "./gate-requests child")
