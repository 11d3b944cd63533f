import subprocess
from pathlib import Path

import pytest
from server_support import ROOT, TESTS, Command, cross_compile, fresh_command
from site_support import opened_site


@pytest.fixture
def rushmore(tmp_path, monkeypatch, capsys) -> Command:
    return fresh_command(tmp_path, monkeypatch, capsys)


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
def site(rushmore):
    with opened_site(rushmore.deployment) as opened:
        yield opened
