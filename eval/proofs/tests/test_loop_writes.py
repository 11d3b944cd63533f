"""A proof by induction is sound only if every write in the loop is checked against its list."""

import pytest

from rushmore_board.common.errors import ToolError
from rushmore_proofs.parsers import HARNESS, LIBRARY
from rushmore_proofs.proof import Bug

HEAD = "turn; turn--) {"


def test_a_write_that_is_not_listed_fails_the_proof():
    assert LIBRARY.failures(Bug(HARNESS, HEAD, f"{HEAD} other.after = 0;", "other.after is"))


def test_a_write_that_cbmc_would_overlook_is_refused():
    hidden = f"{HEAD} char spare[1]; other.after = 0; scramble(spare, 1);"
    with pytest.raises(ToolError, match=r"would not check .*other\.after"):
        LIBRARY.failures(Bug(HARNESS, HEAD, hidden, "is assignable"))
