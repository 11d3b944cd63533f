"""A device that runs the first release, built from its own commit, is upgraded in place."""

import os
import shutil
import subprocess

import pytest
from fleet_support import said
from image_support import COLOUR, make_image, overwrite, rushmore, shows_the_square
from PIL import Image

from rushmore_board import BoardError, paths
from rushmore_board.bootfiles import card
from rushmore_board.common.variant import Variant
from rushmore_board.runner import launch
from rushmore_board.runner.options import Options

pytestmark = pytest.mark.long

RELEASE = "3fdd476"
# `make test-long` sets these to today's Python packages and emulator.
TODAYS = ("PYTHONPATH", "RUSHMORE_QEMU")
START = """
rushmore-device identity | sed 's/^/identity: /'
[ ! -f /mnt/revocations.rmr ] || { rushmore-device update /mnt/*.rmr; rm /mnt/*.rmr; sync; }
rushmore-device report 2>/dev/null
cp /mnt/viewer /mnt/withdrawn /tmp
/tmp/withdrawn /mnt/scan.rsm --hold 0
/tmp/viewer /mnt/scan.rsm --hold 30
"""


@pytest.fixture(scope="module")
def checkout():
    """It is kept, with a cache of its own, since its first build takes a quarter of an hour."""
    folder = paths.cache() / f"release-{RELEASE}"
    if not (folder / "source/Makefile").exists():
        (folder / "source").mkdir(parents=True, exist_ok=True)
        git = ["git", "-c", f"safe.directory={paths.ROOT}", "-C", paths.ROOT, "archive", RELEASE]
        subprocess.run(
            ["tar", "-xC", folder / "source"], input=subprocess.check_output(git), check=True
        )
    return folder


def test_a_card_of_the_first_release_upgrades(checkout, tmp_path, monkeypatch):
    keys, data, state = (tmp_path / name for name in ("keys", "data", "device"))
    old_image, source = tmp_path / "old/sd.img", checkout / "source"

    def old(*command):
        variables = {name: value for name, value in os.environ.items() if name not in TODAYS}
        variables |= {"RUSHMORE_CACHE": str(checkout / "cache"), "RUSHMORE_DEPLOYMENT": str(keys)}
        return subprocess.check_output(command, cwd=source, env=variables, text=True)

    def old_run(until):
        """On its own emulator: its monitor misses entries of the TLB that today's one keeps."""
        return old("board/run", "--image", old_image, "--state", state, "--until", until)

    def old_make_image():
        old(
            "make",
            "image",
            "PROFILE=release",
            f"DEPLOYMENT={keys}",
            f"START={start}",
            f"DATA={data}",
        )
        shutil.copytree(source / "out/image/release", old_image.parent, dirs_exist_ok=True)

    def run(until, **options):
        with launch.power_on(Options(image=old_image, state=state, **options)) as board:
            return board.console.wait_for(until, timeout=600).text

    launch.prepare(Variant())
    (start := tmp_path / "start.sh").write_text(START)
    data.mkdir()
    old("board/python", "-m", "rushmore", "init")
    old_make_image()
    identity = said(old_run("ended"))["identity"]
    Image.new("RGB", (64, 64), COLOUR).save(tmp_path / "scan.png")
    for arguments in (
        (
            "seal",
            tmp_path / "scan.png",
            "-o",
            data / "scan.rsm",
            "--app",
            "viewer",
            "--device",
            identity,
        ),
        *(
            ("sign-app", "out/guest/unsigned/rushmore-show", "--name", name, "-o", data / name)
            for name in ("viewer", "withdrawn")
        ),
        ("revoke", "--app", "withdrawn"),
    ):
        old("board/python", "-m", "rushmore", *arguments)
    # Only the card will know of this list.
    (keys / "revocations.rmr").rename(data / "revocations.rmr")
    old_make_image()
    (state / "image.img").unlink()
    assert "E_REVOKED" in old_run("shown")

    monkeypatch.setenv("RUSHMORE_PASSPHRASE", "for the tests alone")
    rushmore(keys, "keys", "migrate")
    rushmore(keys, "keys", "protect", "root", "boot", "--passphrase")
    (check := tmp_path / "check.sh").write_text("sleep 15")
    new = make_image(tmp_path / "new", keys, "release", start=start, check=check)
    flash = new.with_name("spi.img")
    assert "on trial" not in run("imx_soc_device_init", flash=flash), "the old Linux still starts"

    overwrite(state / "image.img", card.SECOND_FIT.start, new.with_name("boot.fit").read_bytes())
    with launch.power_on(Options(image=old_image, state=state, flash=flash)) as board:
        console = board.console.wait_for("shown", timeout=600).text
        assert shows_the_square(board.screenshot())
        board.console.wait_for("version 1 has proved good", timeout=600)
    assert "on trial" in console
    assert "E_REVOKED" in console
    assert (said(console)["identity"], said(console)["slot"]) == (identity, "2")

    overwrite(state / "image.img", card.SECOND_FIT.start, bytes(card.SECTOR))
    with pytest.raises(BoardError, match="older than one that has proved good"):
        run("shown", flash=flash)
