import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from nacl.bindings import crypto_scalarmult_base
from server_support import DEVICE_SECRET, ROOT, TESTS, Command, cross_compile
from study_support import Probe, plain_study


@pytest.fixture
def rushmore(tmp_path, monkeypatch, capsys) -> Command:
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RUSHMORE_DEPLOYMENT", raising=False)
    monkeypatch.setattr("rushmore.progress.QUIET_SECONDS", float("inf"))
    command = Command(tmp_path, capsys)
    command.deployment.init()
    command.deployment.enrol("emulated", crypto_scalarmult_base(DEVICE_SECRET))
    return command


@pytest.fixture(scope="session")
def firmware_view(tmp_path_factory):
    """Reads bytes through the firmware's own headers, as compiled for the board."""
    program = tmp_path_factory.mktemp("view") / "firmware_view"
    cross_compile(program, "-static", "-Wall", "-Werror", TESTS / "firmware_view.c")

    def view(what: str, data: bytes) -> list[str]:
        command = ["qemu-arm", program, what]
        done = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True)
        return done.stdout.decode().split()

    return view


@pytest.fixture(scope="session")
def gate_object(tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("gate")
    return cross_compile(folder / "gate.o", "-c", ROOT / "crypto-reg-only/gate/gate.S")


@pytest.fixture(scope="session")
def libc_app(tmp_path_factory, gate_object) -> Path:
    source = tmp_path_factory.mktemp("app") / "viewer.c"
    source.write_text('#include <stdio.h>\nint main(void) { return puts("hello") < 0; }\n')
    return cross_compile(source.with_suffix(""), "-static", source, gate_object)


@pytest.fixture
def study(rushmore):
    """Seals an input for the viewer, and opens it."""
    with ExitStack() as probes:

        def seal_and_open(source, *options) -> Probe:
            rushmore("seal", source, "-o", "sealed.rsm", "--app", "rushmore-view", *options)
            return probes.enter_context(closing(Probe(plain_study())))

        yield seal_and_open
