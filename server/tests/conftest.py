import subprocess
from pathlib import Path

import pytest
from nacl.bindings import crypto_scalarmult_base
from server_support import DEVICE_SECRET, INCLUDES, ROOT, TESTS, Command, cross_compile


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
    """Reads bytes through the firmware's own headers and scanner."""
    program = tmp_path_factory.mktemp("view") / "firmware_view"
    sources = [TESTS / "firmware_view.c", ROOT / "integrity-monitor/scan.c"]
    sanitize = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    subprocess.run(
        ["cc", "-Wall", "-Werror", *sanitize, *INCLUDES, *sources, "-o", program], check=True
    )

    def view(what: str, data: bytes) -> list[str]:
        done = subprocess.run([program, what], input=data, stdout=subprocess.PIPE, check=True)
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
