"""The host's side of `make image`, with nothing built or booted."""

import shlex
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from image_support import rushmore

from rushmore_board import BoardError, BuildError, paths
from rushmore_board.bootfiles import boot_key, card
from rushmore_board.bootfiles.boot_key import BootKey
from rushmore_board.bootfiles.boot_rom import Loader
from rushmore_board.builder import build
from rushmore_board.commands import tasks
from rushmore_board.common.deployment import Deployment
from rushmore_board.common.variant import MODES, PROFILES, Variant
from rushmore_board.images import image, release, versions
from rushmore_board.runner import launch
from rushmore_board.runner.options import Options

RELEASE = Variant(profile="release")
BASE = 0x177FF400
LOADER = (
    struct.pack("<4s7I", b"\xd1\x00\x20\x40", 0x17800000, 0, BASE + 44, BASE + 32, BASE, BASE, 0)
    + struct.pack("<3I", BASE - 0x400, 0x2000, 0)
    + bytes.fromhex("d2001840 cc001404 020e0024 00000003 021b0000 831a0000")
).ljust(0x4000, b"\xee")

pytestmark = pytest.mark.usefixtures("passphrase")


def test_the_boot_rom_loads_what_the_header_says():
    loader = Loader.parse(LOADER)
    assert (loader.address, loader.content) == (BASE, LOADER[:0x1C00])
    words = struct.unpack("<6I", loader.table())
    assert words == (0x020E0024, 3, 0x021B0000, 0x831A0000, 0, 0x17800000)


@pytest.mark.parametrize(
    ("offset", "value", "complaint"),
    [
        (0, 0, "no image vector table"),
        (7, 0x60, "would not run from DRAM"),
        (15, 0x20, "damaged"),
        (44, 0, "no device configuration data"),
        (48, 0xCF, "more than write words"),
        (50, 0, "a command with no size"),
    ],
)
def test_the_boot_rom_refuses_a_damaged_header(offset, value, complaint):
    with pytest.raises(BoardError, match=complaint):
        Loader.parse(LOADER[:offset] + bytes([value]) + LOADER[offset + 1 :])


def test_a_card_has_the_partitions_and_files_that_other_tools_expect(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/note").write_text("hello")
    path = tmp_path / "sd.img"
    card.write(path, b"loader", b"fit", tmp_path / "data")
    table = subprocess.check_output(["partx", "-gbo", "START,SIZE", path], text=True).split()
    assert list(map(int, table)) == [2048, 127 << 20, 262144, 128 << 20]
    debugfs = ["/sbin/debugfs", "-R", "cat note", f"{path}?offset={128 << 20}"]
    assert subprocess.check_output(debugfs, text=True) == "hello"
    content = card.read(path, range(2 << 20))
    assert (content.index(b"loader"), content.index(b"fit")) == (1024, 1 << 20)


def test_an_update_keeps_the_cards_store_and_data(tmp_path):
    old, new, used = (tmp_path / name for name in ("old", "new", "used"))
    card.write(old, b"old loader", b"a longer old fit", None)
    card.write(new, b"new", b"new fit", None)
    card.flash(old, used)
    with used.open("r+b") as file:
        for offset in (card.STORE + card.SECTOR, card.DATA.start):
            file.seek(offset)
            file.write(b"kept")
    card.flash(new, used)
    assert all(card.read(used, a[:99]) == card.read(new, a[:99]) for a in (card.LOADER, card.FIT))
    for offset in (card.STORE + card.SECTOR, card.DATA.start):
        assert card.read(used, range(offset, offset + 4)) == b"kept"


def test_the_boot_key_is_made_once_and_never_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "OUT", tmp_path / "out")
    deployment = Deployment(tmp_path)
    key = BootKey(deployment, RELEASE)
    assert key.path.stat().st_mode & 0o777 == 0o600
    (tmp_path / "signature").write_bytes(BootKey(deployment, RELEASE).sign(b"fit"))
    verify = ["openssl", "dgst", "-sha256", "-verify", "boot.pub", "-signature", "signature"]
    subprocess.run(verify, input=b"fit", cwd=tmp_path, check=True)

    key.path.write_text("nonsense")
    with pytest.raises(BuildError, match="not an unencrypted private key"):
        BootKey(deployment, RELEASE)
    key.path.unlink()
    with pytest.raises(BuildError, match=r"but no boot\.key"):
        BootKey(deployment, RELEASE)


def test_the_key_of_releases_signs_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "OUT", tmp_path / "out")
    deployment = Deployment(tmp_path)
    # As a deployer makes one of their own.
    subprocess.run(["openssl", "genrsa", "-out", tmp_path / "boot.key", "3072"], check=True)
    verify = ["openssl", "dgst", "-sha256", "-prverify", "boot.key", "-signature", "signature"]
    trusted = []
    for variant in (Variant(mode, profile) for mode in MODES for profile in PROFILES):
        (tmp_path / "signature").write_bytes(BootKey(deployment, variant).sign(b"fit"))
        if not subprocess.run(verify, input=b"fit", cwd=tmp_path, check=False).returncode:
            trusted.append(variant.name)
    assert trusted == ["authenticated-release"]


@pytest.mark.parametrize("halves", [["key"], ["key", "pub"]])
def test_one_key_cannot_be_both(tmp_path, monkeypatch, halves):
    monkeypatch.setattr(paths, "OUT", tmp_path / "out")
    BootKey(Deployment(tmp_path), RELEASE)
    for half in halves:
        shutil.copy(tmp_path / f"boot.{half}", tmp_path / f"dev-boot.{half}")
    for variant in (Variant(), RELEASE):
        with pytest.raises(BuildError, match="are one key"):
            BootKey(Deployment(tmp_path), variant)


@pytest.mark.parametrize(
    ("words", "profile"),
    [
        ("image", "dev"),
        ("image DEPLOYMENT=out/deployment", "dev"),
        ("image DEPLOYMENT=ward", "release"),
        ("image RUSHMORE_DEPLOYMENT=ward", "release"),
        ("image DEPLOYMENT=ward PROFILE=dev", "dev"),
        ("run DEPLOYMENT=ward", "dev"),
    ],
)
def test_a_card_with_your_own_keys_is_a_release_by_default(monkeypatch, words, profile):
    monkeypatch.chdir(paths.ROOT)
    for inherited in ("MAKEFLAGS", "RUSHMORE_DEPLOYMENT"):
        monkeypatch.delenv(inherited, raising=False)
    recipe = subprocess.check_output(["make", "-sn", "TASK=task", *words.split()], text=True)
    monkeypatch.setattr("sys.argv", shlex.split(recipe.replace("\\\n", " ")))
    monkeypatch.setitem(tasks.TASKS, words.split()[0], lambda arguments: arguments.profile)
    assert tasks.main() == profile


def test_a_release_needs_the_deployers_own_keys():
    with pytest.raises(BuildError, match="your own keys"):
        build.build(Variant(profile="release"), Deployment())


@pytest.mark.parametrize(
    ("variant", "contents", "complaint"),
    [
        (Variant(profile="mutant"), {}, "PROFILE=dev or release"),
        (Variant(mode="unauthenticated", profile="release"), {}, "MODE=authenticated"),
        (Variant(), {"start": Path("/no/such/script")}, "there is no file"),
        (Variant(), {"start": Path("/bin/true")}, "is not a shell script"),
        (Variant(), {"data": Path(__file__)}, "is not a folder"),
    ],
)
def test_a_bad_request_is_refused_before_any_build(tmp_path, variant, contents, complaint):
    with pytest.raises(BuildError, match=complaint):
        image.make(variant, Deployment(), image.Contents(**contents), tmp_path / "out")


def test_the_runner_cannot_change_what_an_image_signs():
    with pytest.raises(BoardError, match="are signed"):
        Options(image=Path("sd.img"), append="rdinit=/bin/sh")
    with pytest.raises(BoardError, match="is not a card"):
        launch.power_on(Options(image=Path(__file__)))


def test_the_release_check_knows_a_stock_u_boot():
    stock = ["_u_boot_list_2_cmd_2_md", "do_bootm", "_u_boot_list_2_env_driver_2_mmc"]
    assert len(list(release.matches(stock, release.U_BOOT))) == len(release.U_BOOT)


def test_a_release_is_not_made_from_an_unprotected_root_or_boot_key(tmp_path):
    rushmore(tmp_path, "init")
    subprocess.run(["openssl", "genrsa", "-out", tmp_path / "boot.key", "3072"], check=True)
    for name in ("root", "boot"):
        with pytest.raises(BuildError, match=f"unprotected.*keys protect {name}"):
            image.make(RELEASE, Deployment(tmp_path), image.Contents(), tmp_path / "out")
        rushmore(tmp_path, "keys", "protect", name, "--passphrase")
    boot_key.refuse_unprotected(Deployment(tmp_path))


def test_an_images_version_rises_only_when_it_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "OUT", tmp_path / "out")
    asked = [("a", None), ("a", None), ("b", None), ("a", None), ("c", 9), ("d", 4), ("d", None)]
    chosen = [versions.choose(Deployment(tmp_path), *each) for each in asked]
    assert chosen == [1, 1, 2, 3, 9, 4, 10]
