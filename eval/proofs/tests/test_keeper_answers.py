"""No test on the board has a keeper that lies, so these two proofs run in `make test` too."""

import pytest

from rushmore_proofs.catalog import PROOFS


@pytest.mark.parametrize("name", ["privileged/errands", "privileged/commands"])
def test_no_answer_of_the_keeper_overruns_the_firmware(name):
    [proof] = (each for each in PROOFS if each.name == name)
    assert proof.failures() == []
