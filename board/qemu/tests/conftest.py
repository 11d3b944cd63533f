import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from model_harness import Machine, ProbedMachine

from rushmore_board.upstream import qemu


@pytest.fixture(scope="session")
def emulator() -> Path:
    return qemu.binary()


@pytest.fixture(scope="session")
def probe(tmp_path_factory) -> Path:
    output = tmp_path_factory.mktemp("probe") / "probe.elf"
    source = Path(__file__).with_name("probe.S")
    flags = ["-nostdlib", "-static", "-Wl,-Ttext=0,-e0,-N,--build-id=none,--no-warn-rwx-segments"]
    subprocess.run(["arm-linux-gnueabihf-gcc", *flags, source, "-o", output], check=True)
    return output


@pytest.fixture
def start(emulator):
    """Starts boards whose cores and clock stand still."""
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(closing(Machine(emulator, *arguments)))


@pytest.fixture
def start_probed(emulator, probe):
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(
            closing(ProbedMachine(emulator, probe, *arguments))
        )


@pytest.fixture
def machine(start) -> Machine:
    return start()


@pytest.fixture
def probed(start_probed) -> ProbedMachine:
    return start_probed()
