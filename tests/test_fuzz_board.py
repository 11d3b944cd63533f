"""The SMC fuzzer and the tools for work by hand, on the booted board."""

import itertools
import struct
import uuid

import pytest

from rushmore.apps.manifest import DEFAULT_SECURE_SERVICE
from rushmore_board.common.errors import BoardError
from rushmore_fuzz import board as fuzzer
from rushmore_fuzz import host

SYNC = 9


def seeded(folder, count, steps):
    corpora = [host.corpus(name, folder) for name in ("calls", "tables")]
    return itertools.islice(fuzzer.batches(corpora, 1, steps), count)


@pytest.mark.parametrize(
    ("count", "steps"), [(1, 4000), pytest.param(52, 20_000, marks=pytest.mark.long)]
)
def test_the_board_outlasts_the_smc_fuzzer(tmp_path, count, steps):
    outcome = fuzzer.fuzz(seeded(tmp_path, count, steps), tmp_path)
    assert not outcome.finding, outcome.report
    assert outcome.smcs > 0.97 * count * steps
    assert outcome.monitor_calls / 10 < outcome.accepted < outcome.monitor_calls


def test_a_panic_is_saved_and_replays_with_a_trace(tmp_path):
    """Without this defence, the kernel can aim the monitor at a register that is not there."""
    mutant = {"profile": "mutant", "defence_off": ["registers"]}
    finding = fuzzer.fuzz(seeded(tmp_path, 1, 4000), tmp_path, **mutant).finding
    report = fuzzer.fuzz([finding.read_bytes()], tmp_path, **mutant).report
    assert "the secure world panicked" in report
    assert "im_write_register at registers.c:" in report


def test_linux_cannot_give_the_secure_world_a_lock(board, boot):
    """OP-TEE takes its L2 mutex around cache maintenance, and this one is not aligned."""
    attack = "rushmore-smc 0xb2000008 1 0 0x41fff001; rushmore-smc 0xb2000008 2; rushmore-raw -h"
    assert "usage" in board.run(attack).output
    with pytest.raises(BoardError, match="the secure world panicked"):
        boot(profile="mutant", defence_off=["fast_calls"]).run(attack)


def test_rushmore_smc(board):
    query_uid = board.run("rushmore-smc --cpu 3 0xbf00ff01", check=True).text
    assert query_uid == "0x384fb3e0 0xe7f811e3 0xaf630002 0xa5d5c51b\n"
    map_secure_ram = board.run("rushmore-smc 0x82000102 0 0xe0000000 0x4e00001f", check=True)
    assert map_secure_ram.text.startswith("0x00000002 ")
    for words, cause in (
        ("--cpu 4 1", "no core 4"),
        ("0x100000000", "not a 32-bit"),
        ("", "usage"),
    ):
        job = board.run(f"rushmore-smc {words}")
        assert (job.status, cause in job.output) == (2, True)


def test_rushmore_raw(board):
    def request(service: uuid.UUID) -> bytes:
        return struct.pack("<16xHHIQ16sI", 1, 0, 0, 1, service.bytes, SYNC)

    board.write_file("sync", request(DEFAULT_SECURE_SERVICE))
    board.write_file("unknown", request(uuid.UUID(int=1)).ljust(300, b"\0"))
    assert board.run("rushmore-raw --mac sync", check=True).text == "OK\n"
    job = board.run("rushmore-raw --mac unknown sync")
    assert (job.status, job.text) == (1, "E_SERVICE_DENIED\nOK\n")
    assert board.run("rushmore-raw sync").text == "E_NOT_ATTESTED\n"
