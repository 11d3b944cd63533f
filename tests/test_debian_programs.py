"""Debian's own armhf programs on the guarded board, against answers from the host."""

import hashlib
import hmac
import io
import random
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import pytest
from board_state import counters
from elftools.elf.elffile import ELFFile
from PIL import Image

from rushmore.apps.scan import forbidden_instructions
from rushmore_board import Board, paths
from rushmore_board.upstream import debian

pytestmark = pytest.mark.long

PACKAGES = "python3", "openssl", "sqlite3", "ffmpeg", "libqt5gui5"
PAGE = 4096
SECONDS = 1800
DATA = random.Random(1).randbytes(100_000)
DIGESTS = "md5", "sha1", "sha256", "sha512", "sha3_256", "blake2b"
QUERY = """
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
    SELECT i * i % 11 AS k, count(*), sum(i), max(hex(i)) FROM n GROUP BY k ORDER BY k
"""
SCRIPT = f"""
import hashlib, hmac, sqlite3
data = open("data", "rb").read()
for name in {DIGESTS}:
    print(hashlib.new(name, data).hexdigest(), hmac.new(b"key", data, name).hexdigest())
    print(hmac.digest(b"key", data, name).hex())
print(hashlib.pbkdf2_hmac("sha256", b"password", b"salt", 1000).hex())
print(sqlite3.connect("python.db").execute({QUERY!r}).fetchall())
print(pow(3, 10**30, 2**521 - 1))
"""


@pytest.fixture(scope="module")
def board(boot_for_module) -> Board:
    booted = boot_for_module(debian=PACKAGES, put=[paths.GUEST / "fetch-pages"])
    booted.write_file("data", DATA)
    return booted


def output(board, command):
    before = counters(board)
    text = board.run(command, timeout=SECONDS, check=True).text
    assert counters(board)["calls_refused"] == before["calls_refused"]
    return text


def test_python_agrees_with_the_hosts(board, tmp_path, monkeypatch, capsys):
    (tmp_path / "data").write_bytes(DATA)
    monkeypatch.chdir(tmp_path)
    exec(SCRIPT, {})
    board.write_file("script.py", SCRIPT.encode())
    assert output(board, "python3.11 script.py") == capsys.readouterr().out


@pytest.mark.parametrize("digest", ["sha1", "sha256", "sha512"])
def test_openssl_computes_an_hmac(board, digest):
    expected = hmac.new(b"key", DATA, digest).hexdigest()
    assert output(board, f"openssl dgst -{digest} -hmac key -r data").split()[0] == expected
    command = f"openssl mac -digest {digest} -macopt key:key -in data HMAC"
    assert output(board, command).strip().lower() == expected


def test_sqlite_agrees_with_the_hosts(board, tmp_path):
    board.write_file("query", f"CREATE TABLE t AS {QUERY}; SELECT * FROM t;".encode())
    rows = sqlite3.connect(":memory:").execute(QUERY).fetchall()
    lines = output(board, "sqlite3 shell.db <query").splitlines()
    assert lines == ["|".join(map(str, row)) for row in rows]
    board.get("shell.db", tmp_path / "shell.db")
    assert sqlite3.connect(tmp_path / "shell.db").execute("SELECT * FROM t").fetchall() == rows


def test_ffmpeg_keeps_every_pixel_through_lossless_codecs(board):
    size = 64 * 48 * 3
    frames = DATA[: 8 * size]
    board.write_file("frames", frames)
    raw = "-f rawvideo -pixel_format rgb24 -video_size 64x48 -i frames"
    output(
        board,
        f"ffmpeg -v error {raw} -c:v ffv1 a.mkv -c:v libx264rgb -qp 0 b.mkv -frames:v 1 c.png",
    )
    back = "-map {0} -f rawvideo -pix_fmt rgb24 {0}.raw".format
    output(board, f"ffmpeg -v error -i a.mkv -i b.mkv {back(0)} {back(1)}")
    for name in "0.raw", "1.raw":
        assert hashlib.sha256(board.read_file(name)).digest() == hashlib.sha256(frames).digest()
    assert Image.open(io.BytesIO(board.read_file("c.png"))).tobytes() == frames[:size]


def executable_pages(content):
    if not content.startswith(b"\x7fELF"):
        return
    for segment in ELFFile(io.BytesIO(content)).iter_segments("PT_LOAD"):
        if segment["p_flags"] & 1:
            start = segment["p_offset"]
            for at in range(start & -PAGE, start + segment["p_filesz"], PAGE):
                yield content[at : at + PAGE].ljust(PAGE, b"\0")


def distinct_files(image):
    """Mesa installs one large file under dozens of names, and it must count once."""
    seen = set()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["/sbin/debugfs", "-R", "rdump /usr .", image], cwd=folder, check=True)
        for path in sorted(Path(folder).rglob("*")):
            if path.is_file() and not path.is_symlink():
                content = path.read_bytes()
                if (digest := hashlib.sha256(content).digest()) not in seen:
                    seen.add(digest)
                    yield path.relative_to(folder), content


def test_every_executable_page_can_be_fetched(board):
    programs, size, pages, look_alikes = [], 0, 0, 0
    for path, content in distinct_files(debian.root(PACKAGES) / debian.IMAGE):
        size += len(content)
        if found := list(executable_pages(content)):
            programs.append(f"/{path}\n")
            pages += len(found)
            look_alikes += sum(any(forbidden_instructions(page)) for page in found)
    print(f"{size} bytes, {len(programs)} programs, {pages} pages, {look_alikes} fail the scan")
    assert size >= 300e6
    assert look_alikes > 0

    board.write_file("programs", "".join(programs).encode())
    assert output(board, "./fetch-pages <programs") == f"{pages}\n"
    *refused, tried = output(board, "head -1 programs | ./fetch-pages --without-exec").splitlines()
    assert len(refused) == int(tried) > 0, "a page that cannot be fetched would have been noticed"
