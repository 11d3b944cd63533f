import functools

import core_driver
import pytest


@pytest.fixture(scope="session")
def core_program():
    return core_driver.build_driver()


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
