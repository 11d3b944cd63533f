"""The state that the worlds share: the secure world trusts none of it, and leaves nothing in it."""

import re
import signal
import time
from contextlib import closing

import numpy as np
import pytest
import shared_state
from display_model import FORMATS
from elftools.elf.elffile import ELFFile
from gate_debugger import CPSR, PC, Debugger
from service_support import addresses, is_lit, serving, showing_for_a_while, shows, until

from rushmore import api
from rushmore.faces import table
from rushmore.faces.people import Person
from rushmore_board import paths
from rushmore_board.common import headers, memory_map
from rushmore_board.common.errors import BoardError
from rushmore_board.common.steps import output_of

EVERY_CALL = paths.GUEST / "every-call"
FAST_CALLS = [0xBF00FF01, 0xBF00FF03, 0xB2000001, 0xB2000007, 0xB2000009, 0xB200000F, 0xB2000008]
MONITOR_CALLS = [0x82000100 + number for number in range(16)]
PSCI_CALLS = [0x84000000, 0x84000003]
SMC_WRITE_REGISTER, PSCI_CPU_OFF = 0x82000105, 0x84000002
DEFAULT, FACES = shared_state.DEFAULT, 0xD4A7F0C3
# OP-TEE keeps the first page of the pool, and the sweep watches what follows.
WATCHED = 4096 + (256 << 10)
MASKED_IN_ARM_STATE = 0x1D6


def secrets(seed: int, folder, deployment) -> list[np.ndarray]:
    """Writes files of the same names and sizes whatever the seed. Returns the pictures."""
    random, to = np.random.default_rng(seed), api.recipient(deployment)
    pictures = []
    for name in FORMATS:
        shape = (128, 130, 3) if name.startswith("rgb") else (128, 256 if name == "grey16" else 130)
        depth = np.uint16 if name == "grey16" else np.uint8
        pictures.append(random.integers(0, np.iinfo(depth).max, shape, depth))
        form = api.Format.named(name)
        api.seal_array(pictures[-1], folder / f"p-{name}.rsm", to, format=form)
    for cipher in (api.Cipher.AES_256_CCM, api.Cipher.AES_256_GCM):
        api.seal_array(pictures[0], folder / f"p-{cipher.name}.rsm", to, cipher=cipher)
    grey = random.integers(0, 256, (64, 64), np.uint8)
    api.seal_array(grey, folder / "p-visual.rsm", to, cipher=api.Cipher.VISUAL)
    name = "".join(random.choice(list("AbcdéŁñ"), 12))
    api.seal_data(table.pack([Person(1, "17", name, name)], 24, []).data, folder / "table.rsm", to)
    return pictures


def sweep(board, seed: int, folder) -> tuple[shared_state.Log, list[np.ndarray]]:
    deployment = api.Deployment(board.build.deployment.folder)
    pictures = secrets(seed, folder, deployment)
    board.put(EVERY_CALL, *folder.glob("*.rsm"))
    board.run("echo start 1 >/proc/sweep", check=True)
    board.run("./every-call p-*.rsm table.rsm 17", 600, check=True)
    return shared_state.read(board.read_file("/proc/sweep").decode()), pictures


def sweep_everything(board, seed: int, folder) -> shared_state.Log:
    folder.mkdir()
    _, pictures = sweep(board, seed, folder)
    with serving(board, folder, pictures[1][:120, :80].repeat(2, 1)) as service:
        service.command("revoke", "--app", "nobody")
        board.put(service.deployment.folder / "revocations.rmr")
        board.run("rushmore-status; rushmore-device update revocations.rmr", check=True)
        with showing_for_a_while(board, service, least_ttl=15) as job:
            for call in (*FAST_CALLS, *MONITOR_CALLS, *PSCI_CALLS):
                board.run(f"rushmore-smc {call} 256 256", check=True)
            assert is_lit(board)
            board.run("echo wait >/proc/sweep", check=True)
            assert not is_lit(board)
            job.signal(signal.SIGCONT)
            job.wait().check()

    rows = [picture[64].tobytes()[:48] for picture in pictures]
    assert not board.search_ram(*rows)
    board.dump_ram(folder / "ram")
    start = headers.SHARED_POOL_BASE + WATCHED - memory_map.DRAM.start
    size = headers.SHARED_POOL_SIZE - WATCHED
    assert not np.fromfile(folder / "ram", np.uint8, size, offset=start).any()
    return shared_state.read(board.read_file("/proc/sweep").decode())


def test_only_declared_results_differ_whatever_linux_sets(boot, tmp_path):
    first, second = (sweep_everything(boot(cores=1), n, tmp_path / str(n)) for n in (1, 2))
    print(dict(first.counts), dict(first.changed), *(first.outcomes ^ second.outcomes), sep="\n")
    assert (dict(first.changed), dict(second.changed)) == ({}, {})
    assert first.outcomes == second.outcomes
    assert first.counts["interrupted"] > 100 and first.counts["varied"] > 10
    assert first.kinds >= {
        *((1, function) for function in range(2, 7)),
        *((1, 1, DEFAULT, command) for command in range(1, 15)),
        *((1, 1, FACES, command) for command in range(1, 5)),
        *(("smc", call) for call in (*FAST_CALLS, *MONITOR_CALLS, *PSCI_CALLS)),
    }


def test_the_sweep_finds_pixels_in_a_neon_register_that_is_not_put_back(boot, tmp_path):
    board = boot(cores=1, profile="mutant", defence_off=["neon_restore"])
    log, pictures = sweep(board, 1, tmp_path)
    assert set(log.changed) == {"d18"}
    grey = pictures[FORMATS.index("grey8")].tobytes()
    assert any(bytes.fromhex(value) in grey for value in log.changed["d18"])


def test_linux_can_crash_firmware_that_trusts_the_cpacr(boot, tmp_path):
    board = boot(cores=1, profile="mutant", defence_off=["fp_controls"])
    with pytest.raises(BoardError, match="the secure world panicked"):
        sweep(board, 1, tmp_path)


def test_the_firmware_uses_no_shared_register_but_those_that_it_sets(board):
    """ThumbEE, Jazelle, debug and the counters: no instruction of the firmware depends on them."""
    firmware = board.build.firmware / "tee.elf"
    listing = output_of("arm-linux-gnueabihf-objdump", "-d", "--no-show-raw-insn", firmware)
    code = re.findall(r"^ *\w+:\t(\w+)\t?(.*)$", listing.decode(), re.MULTILINE)
    assert not {"bxj", "enterx", "leavex", "ldc", "stc", "bkpt"} & {name for name, _ in code}
    moves = [re.split(r", *", operands) for name, operands in code if name[:3] in ("mrc", "mcr")]
    assert len(moves) > 100 and {move[0] for move in moves} == {"15"}
    counters = {(move[4], move[5]) for move in moves if move[3] == "cr9"}
    assert counters == {("cr12", "{0}")}, "only the PMCR, which each world has a copy of"


@pytest.mark.parametrize("defended", [True, False])
def test_a_stopped_core_keeps_no_picture_up(boot, tmp_path, defended):
    """Only a mutant lets Linux stop a core outright."""
    board = boot(profile="mutant", defence_off=["psci"] + ["every_core"] * (not defended))
    picture = np.random.default_rng(1).integers(0, 256, (120, 160, 3), np.uint8)
    with serving(board, tmp_path, picture) as service:
        job = showing_for_a_while(board, service, prefix="taskset 4")
        board.start(f"rushmore-smc --cpu 2 {PSCI_CPU_OFF}")
        until(lambda: time.monotonic() > job.ends_before + 2)
        assert (shows(board, picture, 0), is_lit(board)) == (not defended, not defended)


@pytest.mark.parametrize("defended", [True, False])
@pytest.mark.parametrize("halt", ["panic", "psci_system_off", "psci_system_reset"])
def test_the_overlay_goes_before_the_secure_world_halts(boot, tmp_path, halt, defended):
    """The debugger stands in for a board that ignores the request."""
    board = boot(cores=1, gdb=0, profile="mutant", defence_off=["hide_on_halt"] * (not defended))
    picture = np.random.default_rng(1).integers(0, 256, (120, 160, 3), np.uint8)
    to = api.recipient(api.Deployment(board.build.deployment.folder))
    api.seal_array(picture, tmp_path / "a.rsm", to)
    board.put(tmp_path / "a.rsm")
    board.start("rushmore-show a.rsm --at 0,0").wait_for("shown")
    assert shows(board, picture, 0)

    def address(name: str) -> int:
        return addresses(board.build.firmware / "tee.elf", name).start & ~1

    call = {"panic": 0xBF00FF01, "psci_system_off": 0x84000008, "psci_system_reset": 0x84000009}
    board.start(f"sleep 2; rushmore-smc {call[halt]}")
    with closing(Debugger(board.gdb_port)) as debugger:
        debugger.run_to(address("tee_entry_fast" if halt == "panic" else halt))
        if halt == "panic":
            debugger.set_registers({PC: address("__do_panic")})
            debugger.run_to(address("trace_printf"))
        debugger.set_registers({CPSR: MASKED_IN_ARM_STATE})
        debugger.set_registers({PC: address("hal_park")})
    frames = board.emulator_property("/machine/ipu1", "frames")
    until(lambda: board.emulator_property("/machine/ipu1", "frames") > frames + 5)
    assert (shows(board, picture, 0), is_lit(board)) == (not defended, not defended)


@pytest.mark.parametrize("defended", [True, False])
def test_a_core_that_is_reset_never_starts_linux_unguarded(boot, defended):
    """The reset controller stops core 3 and starts it again, as its own watchdog might."""
    board = boot(profile="mutant", defence_off=["registers"] + ["park"] * (not defended), gdb=0)
    write = f"rushmore-smc {SMC_WRITE_REGISTER} 0x020d8000"
    park = addresses(board.build.firmware / "tee.elf", "hal_park").start
    with ELFFile.load_from_path(board.build.kernel / "vmlinux") as kernel:
        [symbol] = kernel.get_section_by_name(".symtab").get_symbol_by_name("secondary_startup")
    unguarded = symbol["st_value"] - 0x8000_0000 + memory_map.DRAM.start
    board.start(f"taskset -p 1 $$; sleep 2; {write} {3 << 22}; {write} {7 << 22}")
    with closing(Debugger(board.gdb_port)) as debugger:
        assert debugger.run_to_any(park, unguarded) == (park if defended else unguarded)
