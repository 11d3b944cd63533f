from contextlib import ExitStack, closing

import pytest
from server_support import Command, fresh_command
from study_support import Probe, plain_study


@pytest.fixture
def rushmore(tmp_path, monkeypatch, capsys) -> Command:
    return fresh_command(tmp_path, monkeypatch, capsys)


@pytest.fixture
def study(rushmore):
    """Seals an input for the viewer, and opens it."""
    with ExitStack() as probes:

        def seal_and_open(source, *options) -> Probe:
            rushmore("seal", source, "-o", "sealed.rsm", "--app", "rushmore-view", *options)
            return probes.enter_context(closing(Probe(plain_study())))

        yield seal_and_open
