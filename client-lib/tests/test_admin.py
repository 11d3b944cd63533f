"""Runs each case of admin_test.c, with a file for the card, under the sanitizers."""

import host_library
import pytest
from host_library import LIBRARY, TESTS

from rushmore_board.builder import host_build


@pytest.fixture(scope="module")
def program():
    link = ["-rdynamic", *(f"-Wl,--wrap={name}" for name in ("pwrite", "fopen", "access"))]
    return host_build.program(TESTS / "admin_test.c", LIBRARY / "admin", link=link)


@pytest.mark.parametrize("case", host_library.cases("admin_test.c"))
def test_admin(program, case, tmp_path):
    host_library.run_case(program, case, tmp_path)
