"""The signed SD card, booted through U-Boot."""

import hashlib
import json
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from image_support import (
    make_image,
    new_deployment,
    overwrite,
    rushmore,
    seal,
    shows_the_square,
    sign_viewer,
)

from rushmore_board import BoardError, BuildError, paths
from rushmore_board.bootfiles import card
from rushmore_board.bootfiles.boot_key import BootKey
from rushmore_board.common.deployment import Deployment
from rushmore_board.common.variant import Variant
from rushmore_board.runner import device, launch
from rushmore_board.runner.options import Options
from rushmore_board.upstream.curl import Curl

pytestmark = pytest.mark.long

NOT_SIGNED = "boot refused: the FIT is changed, or is another signer's"


@pytest.fixture(scope="module")
def keys(tmp_path_factory) -> Path:
    launch.prepare(Variant())
    return new_deployment(tmp_path_factory.mktemp("keys"))


@pytest.fixture(scope="module")
def image(keys, tmp_path_factory) -> Path:
    """It is made when `viewer` is revoked below version 2. older.rmr is the list before that."""
    folder = tmp_path_factory.mktemp("image")
    rushmore(keys, "revoke", "--app", "another")
    (folder / "older.rmr").write_bytes((keys / "revocations.rmr").read_bytes())
    rushmore(keys, "revoke", "--app", "viewer", "--below-version", "2")
    (folder / "data").mkdir()
    (folder / "data/script").write_text("#!/bin/sh\necho ran\n")
    (folder / "data/script").chmod(0o755)
    (folder / "start.sh").write_bytes(b"\xef\xbb\xbfecho started >/tmp/start\r\n")
    put = [sign_viewer(keys, folder / f"v{n}", n) for n in (1, 2, 3)] + [folder / "older.rmr"]
    return make_image(
        folder / "out", keys, start=folder / "start.sh", put=put, data=folder / "data"
    )


@pytest.fixture
def copy(image, tmp_path) -> Path:
    card.flash(image, tmp_path / "copy.img")
    return tmp_path / "copy.img"


@pytest.fixture(scope="module")
def fit(image) -> bytes:
    return image.with_name("boot.fit").read_bytes()[: -card.SIGNATURE_SIZE]


def flipped(content: bytes, offset: int) -> bytes:
    return content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1 :]


def inside(fit: bytes, role: str, keys: Path) -> int:
    """The offset of one byte of a part."""
    build = launch.prepare(Variant(), keys)
    needle = {
        "firmware": (build.firmware / "tee-raw.bin").read_bytes()[4096:8192],
        "kernel": (build.kernel / "Image").read_bytes()[1 << 20 :][:4096],
        "command line": b"console=ttymxc1,115200 clk_ignore_unused",
        "signing key": build.deployment.signer(),
        "revocation list": (keys / "revocations.rmr").read_bytes(),
        "initramfs": b"echo started",
        "metadata that a FIT's own signature omits": b"mkimage\0",
    }[role]
    return fit.index(needle)


def assert_refused(boot, path: Path, message: str) -> None:
    with pytest.raises(BoardError, match="U-Boot refused") as refusal:
        boot(image=path)
    assert message in str(refusal.value)
    assert "secure console" not in str(refusal.value)


def test_the_demo_runs_from_the_image():
    make = ["make", "--no-print-directory", "-C", paths.ROOT]
    subprocess.run([*make, "image"], check=True)
    demo = [*make, "demo", "CARD=out/image/dev/sd.img"]
    story = subprocess.run(demo, check=True, capture_output=True, text=True).stdout
    assert all(step in story for step in ("Verified", "Attested", "Shown", "Wiped", "Refused"))


@pytest.mark.parametrize(
    "role",
    [
        "firmware",
        "kernel",
        "command line",
        "signing key",
        "revocation list",
        "initramfs",
        "metadata that a FIT's own signature omits",
    ],
)
def test_one_changed_byte_stops_the_boot(boot, copy, fit, keys, role):
    overwrite(copy, card.FIT.start, flipped(fit, inside(fit, role, keys)))
    assert_refused(boot, copy, NOT_SIGNED)


def test_a_missing_signature_stops_the_boot(boot, copy, fit):
    overwrite(copy, card.FIT.start + len(fit), bytes(card.SIGNATURE_SIZE))
    assert_refused(boot, copy, NOT_SIGNED)


@pytest.mark.parametrize("size", [0, len(card.FIT), 0xFFFFFFFF])
def test_an_impossible_size_stops_the_boot(boot, copy, size):
    overwrite(copy, card.FIT.start + 4, size.to_bytes(4))
    assert_refused(boot, copy, "the card holds no FIT")


def test_another_signer_stops_the_boot(boot, copy, keys, tmp_path):
    theirs = make_image(tmp_path / "theirs", new_deployment(tmp_path / "their-keys"))
    their_fit = theirs.with_name("boot.fit").read_bytes()
    overwrite(copy, card.FIT.start, their_fit)
    assert_refused(boot, copy, NOT_SIGNED)

    unsigned = their_fit[: -card.SIGNATURE_SIZE]
    overwrite(copy, card.FIT.start, unsigned + BootKey(Deployment(keys), Variant()).sign(unsigned))
    assert_refused(boot, copy, "the FIT's configuration is not signed")


@pytest.mark.parametrize("role", ["firmware", "kernel", "command line", "initramfs"])
def test_the_fits_own_hashes_stop_a_changed_part_too(boot, copy, fit, keys, role):
    changed = flipped(fit, inside(fit, role, keys))
    overwrite(copy, card.FIT.start, changed + BootKey(Deployment(keys), Variant()).sign(changed))
    assert_refused(boot, copy, "a part does not match its hash")


def test_nothing_unsigned_steers_the_boot(copy):
    variables = b"bootargs=rdinit=/bin/sh\0bootcmd=reset\0verify=n\0bootdelay=-1\0"
    variables = variables.ljust(0x2000 - 4, b"\0")
    stock_environment = 0xC0000
    overwrite(copy, stock_environment, struct.pack("<I", zlib.crc32(variables)) + variables)
    with launch.power_on(Options(image=copy)) as board:
        board.emulator.send("console", b"\x03 \r")
        signed = "console=ttymxc1,115200 clk_ignore_unused\n"
        assert board.run("cat /proc/cmdline").text == signed
        log = board.kernel_log()
        assert log.index("rushmore: the monitor has the MMU") < log.index("Run /init")
        assert board.run("cat /mnt/script", check=True).text.endswith("echo ran\n")
        assert "Permission denied" in board.run("/mnt/script").output
        started = board.run("until [ -s /tmp/start ]; do sleep 0.1; done; cat /tmp/start")
        assert started.text == "started\n"


def test_one_image_serves_a_fleet(boot, image, keys, tmp_path):
    with boot(image=image, state=tmp_path / "first") as first:
        identity = first.run("rushmore-device identity", check=True).text.strip()
        sealed = seal(keys, tmp_path / "first.rsm", "--device", identity)
        first.put(sealed)
        first.start("rushmore-show first.rsm").wait_for("shown")
        assert shows_the_square(first.screenshot())
    second = boot(image=image, state=tmp_path / "second", put=[sealed])
    assert second.run("rushmore-device identity", check=True).text.strip() != identity
    assert "E_WRONG_DEVICE" in second.run("rushmore-show first.rsm --hold 0").output


def too_old(board) -> list[str]:
    return [v for v in ("v1", "v2", "v3") if "E_TOO_OLD" in board.run(f"./{v} /init").output]


def test_revocations_survive_a_reboot_with_the_whole_card_restored(boot, image, keys, tmp_path):
    newer, state = new_list(keys, tmp_path), tmp_path / "state"
    with boot(image=image, state=state, put=[newer]) as board:
        assert too_old(board) == ["v1"]
        assert "E_STALE_POLICY" in board.run("rushmore-device update older.rmr").output
        assert board.run(f"rushmore-device update {newer.name}").output == "updated\n"
    (state / "image.img").unlink()
    assert too_old(boot(image=image, state=state)) == ["v1", "v2"]


def test_a_list_that_release_1_kept_on_the_card_moves_into_the_flash(boot, image, keys, tmp_path):
    state, slot = tmp_path / "state", card.STORE + card.SECTOR
    kept = new_list(keys, tmp_path).read_bytes().ljust(card.SLOT_SIZE, b"\0")
    overwrite(device.flashed_card(state, image), slot, kept * 2)
    # As a power cut would leave it.
    overwrite(state / "image.img", slot + 20, b"torn")
    with boot(image=image, state=state) as board:
        assert too_old(board) == ["v1", "v2"]
    overwrite(state / "image.img", slot, bytes(2 * card.SLOT_SIZE))
    assert too_old(boot(image=image, state=state)) == ["v1", "v2"]


def new_list(keys: Path, folder: Path) -> Path:
    """Revokes version 2 as well, in a copy of the deployment."""
    subprocess.run(["cp", "-aT", keys, folder / "later"], check=True)
    rushmore(folder / "later", "revoke", "--app", "viewer", "--below-version", "3")
    return folder / "later/revocations.rmr"


def test_a_damaged_list_is_not_built_in(keys, image, tmp_path):
    later = new_list(keys, tmp_path)
    later.write_bytes(flipped(later.read_bytes(), 20))
    with pytest.raises(BuildError, match=r"revocations\.rmr.* not signed"):
        make_image(tmp_path / "out", later.parent)


@pytest.mark.parametrize("where", ["put", "data"])
def test_a_private_key_is_not_shipped(keys, image, tmp_path, where):
    with pytest.raises(BuildError, match=r"would hold .*\.key"):
        make_image(tmp_path / "out", keys, **{where: [keys] if where == "put" else keys})
    assert not (tmp_path / "out").exists()


def test_the_sbom_describes_this_image(image, keys):
    sbom = json.loads(image.with_name("sbom.cdx.json").read_text())
    listed = {c["name"]: c for c in sbom["components"]}
    build = launch.prepare(Variant(), keys)
    for component, path in (
        (sbom["metadata"]["component"], image),
        (listed["boot.fit/firmware"], build.firmware / "tee-raw.bin"),
        (listed["/usr/bin/rushmore-show"], build.deployment.programs / "rushmore-show"),
    ):
        assert component["hashes"][0]["content"] == hashlib.sha256(path.read_bytes()).hexdigest()
    version = listed["linux-source-6.12"]["version"].partition("-")[0]
    assert f"Linux version {version} ".encode() in (build.kernel / "Image").read_bytes()
    assert {"u-boot", "optee-os", "busybox-static", "openssl", "font-roboto"} <= listed.keys()
    header = (Curl().product() / "include/curl/curlver.h").read_text()
    assert f'LIBCURL_VERSION "{listed["curl"]["version"]}"' in header
