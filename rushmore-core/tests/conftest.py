import functools

import core_driver
import pytest


@pytest.fixture(scope="session")
def core_program(tmp_path_factory):
    output = tmp_path_factory.mktemp("core") / "core_host"
    wrapped = "-Wl,--wrap=hal_overlay_clean,--wrap=rm_draw_text"
    return core_driver.build(output, core_driver.TESTS / "core_host.c", wrapped)


@pytest.fixture
def core(core_program):
    running = core_driver.Core(core_program)
    yield running
    running.end()


@pytest.fixture
def app(core):
    return core_driver.App(core)


@pytest.fixture
def seal(tmp_path):
    return functools.partial(core_driver.seal, tmp_path / "sealed.rsm")
