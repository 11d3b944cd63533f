"""Dynamically linked apps and their listed files, on the booted board."""

import hashlib
import random
import shutil
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from board_state import counters, eventually
from linked_apps import PLUG_IN, UNSIGNED, Workshop, digest
from test_shield import holding, release

from rushmore_board import paths, unpacked
from rushmore_board.builder import sysroot
from rushmore_board.upstream import debian

LIBRARIES = "/usr/lib/arm-linux-gnueabihf"
FONT = random.Random(1).randbytes(100_001)
USER = 'long answer(void); int printf(const char *, ...); int main() { printf("%ld", answer()); }'


@pytest.fixture(scope="module")
def shop(boot_for_module, tmp_path_factory) -> Workshop:
    shop = Workshop(
        boot_for_module(put=[UNSIGNED], check_caches=True), tmp_path_factory.mktemp("s")
    )
    shutil.copytree(sysroot.FOLDER, shop.folder / "root", symlinks=True)
    fonts = shop.folder / "root/usr/share/fonts"
    (fonts / "sans").mkdir(parents=True)
    (fonts / "sans/a.ttf").write_bytes(FONT)
    (fonts / "default.ttf").symlink_to("/usr/share/fonts/sans/a.ttf")
    shop.board.put(fonts, into="/usr/share")
    for name, answer in {"one.so": 100, "two.so": 200, "unlisted.so": 300}.items():
        shop.plug_in(name, answer)
    shop.sign("app", "--sysroot root --with one.so --with two.so --with /usr/share/fonts")
    return shop


def test_a_dynamic_app_is_attested_and_shielded(shop):
    with shop.start("app", "wait") as job:
        job.wait_for("waiting")
        assert shop.board.run(f"rushmore-status {job.pid}").text == "attested\nshielded\n"
        assert not job.stderr


def test_a_listed_plug_in_loads_with_its_thread_local_storage_and_unloads(shop):
    steps = "call ./one.so", "call /data/two.so", "call ./one.so", "fork", "call ./two.so", "cancel"
    assert shop.lines("app", *steps) == ["100 100", "200 200", "100 100", "200 200", "1"]


@pytest.mark.parametrize(("charset", "text"), [("SHIFT_JIS", "心拍数"), ("KOI8-R", "пульс")])
def test_iconv_agrees_with_python(shop, charset, text):
    assert shop.lines("app", f"convert {charset} {text}") == [digest(text.encode(charset))]


def test_names_are_found_by_dns(shop):
    shop.board.write_file("/etc/resolv.conf", b"nameserver 127.0.0.1\n")
    with shop.start("files-app", "serve-names 192.0.2.7") as server:
        server.wait_for("serving")
        assert shop.lines("app", "resolve ward.example") == ["192.0.2.7"]


def test_a_second_launch_hashes_nothing_and_another_app_only_its_own_pages(shop):
    steps = "call ./one.so", "convert KOI8-R a", "all /usr/share/fonts/default.ttf"
    shop.lines("app", *steps)
    before = counters(shop.board)
    shop.lines("app", *steps)
    assert counters(shop.board)["pages_hashed"] == before["pages_hashed"]
    eventually(lambda: counters(shop.board)["shield_pages"] == before["shield_pages"])

    said = shop.rushmore("sign-app", UNSIGNED, "-o", "other", "--with", "one.so").stdout
    shop.put("other")
    shop.lines("other", *steps[:2])
    hashed = counters(shop.board)["pages_hashed"] - before["pages_hashed"]
    assert f"({hashed} pages," in said


def test_an_unlisted_plug_in_never_runs_and_is_named(shop):
    job = shop.run("app", "call ./unlisted.so")
    assert "cannot open shared object file" in job.text
    assert "refused /data/unlisted.so, which is not listed; sign the app --with it" in job.output


@pytest.mark.parametrize("where", ["header", "code", "end", "longer", "swapped"])
@pytest.mark.parametrize("has_run", [False, True])
def test_a_changed_library_never_runs_and_is_named(shop, where, has_run):
    name = f"lib{where}{has_run}.so"
    shop.plug_in(name, 1000 + len(name) + ord(where[0]) * 16)
    shop.compile("user", USER, f"-l:{name}", "-L.", "-Wl,-rpath,$ORIGIN")
    shop.sign("user", program=shop.folder / "user")
    if has_run:
        assert shop.run("user").check().text.isdigit()
    content = bytearray((shop.folder / ("two.so" if where == "swapped" else name)).read_bytes())
    if where == "longer":
        content.append(0)
    elif where != "swapped":
        content[{"header": 9, "code": 0x400, "end": -1}[where]] ^= 1
    shop.board.write_file(name, bytes(content))
    job = shop.run("user")
    assert (job.status, job.text) == (127, "")
    assert f"/data/{name} is not the file that was signed" in job.output


def test_after_an_upgrade_signing_again_is_enough_and_the_older_library_is_refused(shop):
    shop.plug_in("libv.so", 1)
    older = (shop.folder / "libv.so").read_bytes()
    shop.compile("upgraded", USER, "-lv", "-L.", "-Wl,-rpath,$ORIGIN")
    for answer in 1, 2:
        shop.plug_in("libv.so", answer)
        assert shop.rushmore("sign-app", "upgraded").returncode == 0
        shop.put("upgraded")
        assert shop.run("upgraded").check().text == str(answer)
    shop.board.write_file("libv.so", older)
    assert "libv.so is not the file that was signed" in shop.run("upgraded").output


@pytest.mark.parametrize("name", ["ld-linux-armhf.so.3", "libc.so.6"])
def test_a_changed_interpreter_or_libc_never_runs(shop, name):
    original = shop.board.read_file(f"{LIBRARIES}/{name}")
    changed = bytearray(original)
    changed[len(changed) // 2] ^= 1
    try:
        shop.board.write_file(f"{LIBRARIES}/{name}", bytes(changed), 0o755)
        job = shop.run("app", "cancel")
    finally:
        shop.board.write_file(f"{LIBRARIES}/{name}", original, 0o755)
    assert (job.status, job.text) == (127, "")
    assert f"{name} is not the file that was signed" in job.output


def test_linux_cannot_preload_a_library(shop):
    loud = 'int puts(const char *); __attribute__((constructor)) void f(void) { puts("ran"); }'
    shop.compile("loud.so", loud, "-shared", "-fPIC")
    shop.put("loud.so")
    line = "echo /data/loud.so >/etc/ld.so.preload; ./{} cancel; rm /etc/ld.so.preload"
    assert shop.board.run(line.format("files-app")).text == "ran\n1\n"
    assert shop.board.run(line.format("app")).text == "1\n"


def test_only_a_listed_files_code_is_ever_executable(shop):
    steps = [
        *(
            f"map-as-code {path} 0"
            for path in ("one.so", "unlisted.so", "/usr/share/fonts/sans/a.ttf")
        ),
        "map-as-code one.so 1",
        "patch-code ./one.so",
    ]
    assert shop.lines("app", *steps) == ["0", "EACCES", "EACCES", "EACCES", "EACCES"]
    assert shop.lines("app", "call ./one.so") == ["100 100"]


SPELLINGS = [
    ["all /usr/share/fonts/sans/a.ttf"],
    ["all /usr/share/fonts/default.ttf"],
    ["all //usr/./lib/../share/fonts/sans//a.ttf"],
    ["all ../usr/share/fonts/sans/a.ttf"],
    ["enter /usr/share", "all fonts/sans/a.ttf"],
    [f"map /usr/share/fonts/sans/a.ttf 0 {len(FONT)}"],
]


@pytest.mark.parametrize("steps", SPELLINGS, ids=lambda steps: steps[-1])
def test_a_listed_file_reads_as_signed_or_not_at_all(shop, steps):
    assert shop.lines("app", *steps) == [digest(FONT)]
    try:
        shop.board.write_file("/usr/share/fonts/sans/a.ttf", FONT[:-1] + b"!")
        job = shop.run("app", *steps)
    finally:
        shop.board.write_file("/usr/share/fonts/sans/a.ttf", FONT)
    assert job.text == "EIO\n"
    assert ".ttf is not the file that was signed" in job.output


def test_a_listed_folder_holds_only_what_was_signed_and_no_links(shop):
    shop.board.write_file("/usr/share/fonts/sans/b.ttf", b"planted")
    job = shop.run(
        "app", "all /usr/share/fonts/sans/b.ttf", "canonical /usr/share/fonts/default.ttf"
    )
    assert job.text == "ENOENT\n/usr/share/fonts/default.ttf\n"
    assert "refused /usr/share/fonts/sans/b.ttf, which is not listed" in job.output


def test_a_listed_file_that_the_device_lacks_is_named(shop):
    fonts = "/usr/share/fonts"
    line = f"mv {fonts} /away; ./app 'all {fonts}/sans/a.ttf'; mv /away {fonts}"
    assert "a.ttf is listed, but this device does not have it" in shop.board.run(line).output


def test_a_failure_names_the_system_call_that_was_refused(shop):
    assert "refused the system call shmget" in shop.run("app", "need-a-call").output


def test_one_run_finds_the_files_to_list(shop):
    steps = "'call ./one.so' 'all /usr/share/fonts/default.ttf' 'all /etc/passwd' cancel"
    said = shop.board.run(f"rushmore-files found.txt ./files-app {steps}", check=True).text
    shop.board.get("found.txt", shop.folder / "found.txt")
    found = (shop.folder / "found.txt").read_text().splitlines()
    assert {"one.so", "/usr/share/fonts/default.ttf"} <= set(found) and "/etc/passwd" not in found
    shop.sign("found", "--sysroot root --with-list found.txt")
    assert shop.board.run(f"./found {steps}").output == said


def test_debians_own_busybox_runs_signed(shop):
    shop.sign("busybox", program=unpacked("busybox") / "bin/busybox")
    script = "seq 1000 | sort -rn | head -1; sha256sum </usr/share/fonts/default.ttf"
    said = shop.run("busybox", "sh", "-c", script).check().text
    assert said.split() == ["1000", hashlib.sha256(FONT).hexdigest(), "-"]


@pytest.mark.long
def test_two_hundred_libraries_of_128_mib_and_then_room_for_another_app(boot, tmp_path):
    shop, count, size = Workshop(boot(), tmp_path), 200, (128 << 20) // 200 + 1
    (tmp_path / "many").mkdir()
    for n in range(count):
        (tmp_path / "filler").write_bytes(random.Random(n).randbytes(size))
        filler = '__asm__(".section .rodata\\n.incbin \\"filler\\"\\n.text");'
        shop.compile(f"many/lib{n}.so", filler + PLUG_IN % n, "-shared", "-fPIC")
    shop.sign("app", "--with many")
    board = boot(put=[tmp_path / "many", tmp_path / "app", paths.GUEST / "shielded-app"])
    hashed = []
    for _ in range(2):
        job = board.run(f"./app 'load-many {count}'", timeout=900, check=True)
        assert job.output == f"{sum(range(count))}\n"
        hashed.append(counters(board)["pages_hashed"])
    assert hashed[0] == hashed[1] > (128 << 20) // 4096
    release(holding(board, "hold-128"))
    board.run(f"./app 'load-many {count}'", timeout=900, check=True)


@pytest.mark.long
def test_debians_curl_speaks_tls(boot, tmp_path):
    key = "-newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -subj /CN=ward"
    request = f"openssl req -x509 {key} -addext subjectAltName=DNS:ward"
    subprocess.run(request.split(), cwd=tmp_path, check=True)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 5\r\n\r\nhello")

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
    root = debian.root(["curl"]) / debian.TREE
    shop = Workshop(boot(debian=["curl"], put=[tmp_path / "ca.pem"]), tmp_path)
    shop.sign("curl", f"--sysroot {root} --with ca.pem", root / "usr/bin/curl")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        line = (
            "date -s @$NOW; echo 10.0.2.2 ward >/etc/hosts; ./curl -sS --cacert ca.pem https://ward"
        )
        now = int((tmp_path / "ca.pem").stat().st_mtime) + 60
        job = shop.board.run(f"NOW={now}; {line}:{server.server_port}", timeout=600, check=True)
        server.shutdown()
    assert job.text.endswith("hello")
    assert counters(shop.board)["launches"] == 1
