"""The parts of the build and the runner that need no board."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from rushmore_board import paths
from rushmore_board.bootfiles import initramfs
from rushmore_board.checks import testing
from rushmore_board.common.errors import BoardError, BuildError
from rushmore_board.common.headers import LinkHeader, LinkType
from rushmore_board.common.memory_map import DRAM, ON_CHIP_RAM
from rushmore_board.runner import link, ram_dump, touch, transfer
from rushmore_board.upstream import linux


def test_a_later_kernel_fragment_wins():
    fragments = ["CONFIG_A=y\nCONFIG_B=y\n", "# CONFIG_A is not set\n# A remark\n"]
    assert linux.parse_options(fragments) == {"CONFIG_A": "n", "CONFIG_B": "y"}


@pytest.mark.parametrize(
    ("wanted", "config"),
    [("y", ""), ("y", "# CONFIG_A is not set\n"), ("n", "CONFIG_A=y\n"), ("4", "CONFIG_A=2\n")],
)
def test_a_kernel_option_that_did_not_stick_is_named(wanted, config):
    with pytest.raises(BuildError, match=f"CONFIG_A={wanted} became"):
        linux.check_options({"CONFIG_A": wanted, "CONFIG_ABSENT": "n"}, config)


def test_messages_survive_any_split():
    stream = LinkHeader(type=LinkType.STDOUT, size=3, job=7).pack() + b"abc"
    stream += LinkHeader(type=LinkType.READY, size=0, job=0).pack()
    for split in range(len(stream)):
        decoder = link.Decoder()
        messages = [*decoder.feed(stream[:split]), *decoder.feed(stream[split:])]
        assert messages == [(LinkType.STDOUT, 7, b"abc"), (LinkType.READY, 0, b"")]


def test_too_much_to_put_is_refused_without_reading_it(tmp_path):
    (tmp_path / "huge").touch()
    os.truncate(tmp_path / "huge", 1 << 40)
    with pytest.raises(BoardError, match="at most 256 MiB"):
        initramfs.entries([tmp_path / "huge"])


def test_two_files_of_one_name_are_refused(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "scan").touch()
    with pytest.raises(BoardError, match="rename one"):
        initramfs.entries([tmp_path / "a/scan", tmp_path / "b/scan"])


@pytest.mark.parametrize("name", ["../outside", "link/outside", "{tmp}/outside"])
def test_a_folder_from_the_board_stays_inside_its_destination(tmp_path, name):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        way_out = tarfile.TarInfo("link")
        way_out.type, way_out.linkname = tarfile.SYMTYPE, str(tmp_path)
        tar.addfile(way_out)
        tar.addfile(tarfile.TarInfo(name.format(tmp=tmp_path)))
    with pytest.raises(BoardError, match="outside"):
        transfer.unpack(packed.getvalue(), tmp_path / "got")
    assert not (tmp_path / "outside").exists()


def test_a_ram_search_reaches_into_holes_and_on_chip_ram(tmp_path):
    with (tmp_path / "ram").open("wb") as file:
        for offset, content in ((1 << 20, b"edge"), (len(DRAM) + 8, b"chip")):
            file.seek(offset)
            file.write(content)
    assert ram_dump.search(tmp_path / "ram", [b"\0\0edge", b"chip", b"absent"]) == {
        b"\0\0edge": DRAM.start + (1 << 20) - 2,
        b"chip": ON_CHIP_RAM.start + 8,
    }


def test_a_touch_script_from_any_editor_is_read(tmp_path):
    (tmp_path / "script").write_bytes(
        b"\xef\xbb\xbf# PIN\r\nwait PIN, please\r\n\r\ntap 5, 799\r\n"
    )
    assert touch.parse(tmp_path / "script") == [
        touch.Action("wait", text="PIN, please"),
        touch.Action("tap", point=(5, 799)),
    ]


@pytest.mark.parametrize("line", ["tap 1", "tap 1280 0", "down 0 -1", "sleep nan", "wait", "poke"])
def test_a_bad_touch_is_refused_with_its_line(tmp_path, line):
    (tmp_path / "script").write_text(f"up\n{line}\n")
    with pytest.raises(BoardError, match="script:2: cannot read"):
        touch.parse(tmp_path / "script")


def test_the_summary_counts_errors_as_failures_and_skips_as_neither(tmp_path):
    cases = "".join(
        f"<testcase>{x}</testcase>" for x in ("", "<failure/>", "<error/>", "<skipped/>")
    )
    (tmp_path / "report").write_text(f"<testsuite>{cases}</testsuite>")
    assert testing.summary(tmp_path / "report") == "1 passed, 2 failed"


@pytest.fixture
def real_cache(private_cache, monkeypatch):
    """In an empty one, board/python would first install every package."""
    monkeypatch.setenv("RUSHMORE_CACHE", str(Path(sys.prefix).parent))


@pytest.mark.parametrize("link", ["board", "board/python"])
def test_the_projects_python_runs_through_a_link(real_cache, tmp_path, link):
    (tmp_path / link).parent.mkdir(exist_ok=True)
    (tmp_path / link).symlink_to(paths.ROOT / link)
    command = ["board/python", "-c", "from rushmore_board import paths; print(paths.ROOT)"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == f"{paths.ROOT}\n"


def test_the_runner_and_the_installer_run_through_links(real_cache, tmp_path):
    for name in ("run", "setup"):
        (tmp_path / name).symlink_to(paths.ROOT / "board" / name)
    assert "--until" in subprocess.check_output(["./run", "--help"], cwd=tmp_path, text=True)
    done = subprocess.run(["./setup", paths.cache()], cwd=tmp_path, capture_output=True, check=True)
    assert done.stdout + done.stderr == b""
