"""The build reads a deployment's public key as `rushmore` does."""

import pytest

from rushmore import api
from rushmore_board import BuildError
from rushmore_board.common.deployment import Deployment

KEY = bytes(range(200, 232))


@pytest.mark.parametrize(
    "text",
    [f"{KEY.hex()}\n", f"\ufeff{KEY.hex().upper()}\r\n", f"# Ward 3\n0x{KEY.hex()}", KEY.hex(":")],
)
def test_both_read_the_same_key(tmp_path, text):
    (tmp_path / "signer.pub").write_text(text)
    assert Deployment(tmp_path).signer() == api.Deployment(tmp_path).public_key() == KEY


def test_a_damaged_key_is_named(tmp_path):
    (tmp_path / "signer.pub").write_text(KEY.hex()[:-2])
    with pytest.raises(BuildError, match=r"signer\.pub.*64 hex digits"):
        Deployment(tmp_path).signer()
