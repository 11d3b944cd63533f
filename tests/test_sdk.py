"""The SDK as it is installed, its widgets, and `rushmore-show --control`, on one board."""

import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from display_model import View, assert_same, composed, noise

from rushmore import api
from rushmore.apps.sign import sign_app
from rushmore.service.running import running, scratch_copy
from rushmore_board import Board, Job, paths, unpacked
from rushmore_board.builder import guest, sdk
from rushmore_board.common.deployment import Deployment

SOURCES = Path(__file__).parent / "sdk"
IMAGE, BUTTON, SCAN = noise("rgb888", 50, 30), noise("rgb888", 40, 20), noise("grey16", 64, 48)
FILM = [noise("grey8", 40, 30, seed) for seed in range(3)]
COMPILERS = {"c": "gcc -std=c99", "c++": "g++ -std=c++11 -x c++"}
STRICT = "-Wall -Wextra -pedantic -Werror"
LINK = "-static $(pkg-config --static --cflags --libs rushmore)"


@dataclass
class Desk:
    """A user's folder outside the checkout, and the board."""

    board: Board
    folder: Path
    blank: np.ndarray

    @property
    def deployment(self) -> api.Deployment:
        return api.Deployment(self.board.build.deployment.folder)

    def tool(self, command: str) -> None:
        cross_tool(command, self.folder, self.folder / "prefix")

    def sign_and_put(self, program: str, name: str, **options) -> None:
        sign_app(self.deployment, self.folder / program, name=name, **options)
        self.board.put(self.folder / program)

    def seal(self, name: str, frames, app: str = "rushmore-show", **options) -> None:
        to = api.recipient(self.deployment, app=app)
        api.seal_array(frames, self.folder / name, to, **options)
        self.board.put(self.folder / name)

    def panel(self) -> np.ndarray:
        return np.asarray(self.board.screenshot())

    def expect(self, *layers) -> None:
        assert_same(self.panel(), composed(*layers, over=self.blank))

    def await_each(self, *scenes) -> None:
        missing = [composed(*layers, over=self.blank) for layers in scenes]
        deadline = time.monotonic() + 60
        while missing:
            assert time.monotonic() < deadline, f"{len(missing)} scenes never appeared"
            panel = self.panel()
            missing = [scene for scene in missing if not np.array_equal(scene, panel)]


def cross_tool(command: str, folder: Path, prefix: Path) -> None:
    variables = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    subprocess.run(paths.CROSS_COMPILE + command, shell=True, cwd=folder, env=variables, check=True)


@pytest.fixture(scope="module")
def shared_desk(board, tmp_path_factory) -> Desk:
    desk = Desk(board, tmp_path_factory.mktemp("desk"), np.asarray(board.screenshot()))
    sdk.write(desk.folder / "prefix")
    libraries = unpacked("libc6") / "lib/arm-linux-gnueabihf"
    names = "ld-linux-armhf.so.3", "libc.so.6", "libm.so.6", "libnss_compat.so.2"
    board.put(*(libraries / name for name in names), into="/lib")
    for name, frames in {"image": IMAGE, "button": BUTTON, "film": FILM}.items():
        desk.seal(f"{name}.rsm", frames, "widgets")
    desk.seal("Ada King  CT.rsm", SCAN)
    desk.seal("cine.rsm", FILM)
    desk.seal("visual.rsm", FILM[0], cipher=api.Cipher.VISUAL)
    return desk


@pytest.fixture
def desk(shared_desk) -> Desk:
    shared_desk.await_each([])
    return shared_desk


def line(job: Job, number: int) -> str:
    return job.wait_for("\n", count=number + 1).text.splitlines()[number]


@pytest.mark.parametrize("language", COMPILERS)
def test_widgets_follow_their_layout_and_the_tablet(desk, language):
    desk.tool(f"{COMPILERS[language]} {STRICT} '{SOURCES}/widgets.c' -o widgets {LINK}")
    desk.sign_and_put("widgets", "widgets")
    pointer = desk.board.pointer
    upright = (IMAGE, View(100, 180, zoom=8, mirror=True))
    turned = (IMAGE, View(180, 100, zoom=8, mirror=True, turns=1))
    button, held = ((BUTTON, View(600, 400, zoom=5, invert=invert)) for invert in (False, True))
    films = [(frame, View(600, 100, zoom=2)) for frame in FILM]

    with desk.board.start("exec ./widgets") as app:
        app.wait_for("shown")
        desk.await_each(*([upright, button, film] for film in films))
        pointer.down(799, 499)
        assert line(app, 1) == "down box 199 99 pixel 39 19"
        desk.await_each([upright, held, films[0]])
        pointer.up()
        assert line(app, 2) == "up box 199 99 pixel 39 19 clicked"
        desk.expect(turned, button)

        pointer.down(203, 417)
        assert line(app, 3) == "down box 103 317 pixel 10 27"
        assert (desk.panel()[417, 203] == IMAGE[27, 10]).all()
        pointer.move(700, 450)
        pointer.up()
        assert line(app, 5) == "up box 600 350 pixel 6 -36"
        desk.expect(turned, button)


def test_the_librarys_http_links_without_a_warning_and_beside_an_apps_own_libcurl(desk):
    desk.tool(f"gcc {STRICT} '{SOURCES}/own_curl.c' -o own-curl -Wl,--fatal-warnings {LINK}")
    desk.sign_and_put("own-curl", "own-curl")
    with running(scratch_copy(desk.deployment, desk.folder / "service")) as service:
        assert desk.board.run(f"./own-curl {service.board_url}").text == "the app's own, 400\n"


def test_the_wrong_app_error_names_both_apps(desk):
    said = desk.board.run("cp /usr/bin/rushmore-show /tmp/renamed && /tmp/renamed image.rsm").output
    assert "granted to widgets, and this app is rushmore-show;" in said


def test_a_dynamically_linked_program_drives_the_helper(desk):
    desk.tool(f"gcc '{SOURCES}/toolkit.c' -o toolkit")
    desk.board.put(desk.folder / "toolkit")
    desk.board.run("mkfifo lines", check=True)
    scan, cine = (SCAN, View(-5, 20, window=(1000, 30000))), View(30, 40)
    steps = [
        ("show 1 30 40 cine.rsm", "ok 40 30 3", [(FILM[0], cine)]),
        ("show 0 9 8 Ada King  CT.rsm\r", "ok 64 48 1", [(SCAN, View(9, 8)), (FILM[0], cine)]),
        ("move 0 -5 20", "ok", [(SCAN, View(-5, 20)), (FILM[0], cine)]),
        ("window 0 1000 30000", "ok", [scan, (FILM[0], cine)]),
        ("show 0 0 0 image.rsm", "error E_WRONG_APP", [scan, (FILM[0], cine)]),
        ("play 1", "ok", None),
        ("seek 1 2", "ok", [scan, (FILM[2], cine)]),
        ("remove 0", "ok", [(FILM[2], cine)]),
        ("show 1 7 7 Ada King  CT.rsm", "ok 64 48 1", [(SCAN, View(7, 7))]),
    ]
    with (
        desk.board.start("exec sleep 600 >lines") as holder,
        desk.board.start("exec ./toolkit <lines") as toolkit,
    ):
        for number, (command, answer, layers) in enumerate(steps):
            desk.board.run(f"echo '{command}' >lines", check=True)
            assert line(toolkit, number).partition(":")[0] == answer
            if layers:
                desk.expect(*layers)
            else:
                desk.await_each(*([scan, (frame, cine)] for frame in FILM))
        assert "/lib/libc.so.6" in desk.board.run(f"cat /proc/{toolkit.pid}/maps").text
        assert (
            desk.board.run("rushmore-status $(pidof rushmore-show-control)").text
            == "attested\nshielded\n"
        )
        holder.kill()
        toolkit.wait().check()
    desk.expect()


def test_the_helper_answers_every_line_once(desk):
    unknown, long = "error E_SYNTAX: start the line with show", "error E_SYNTAX: the line is over"
    script = [
        (b"", unknown),
        (b"\xff\xfeSHOW", unknown),
        (b"show 0 1 2", "error E_SYNTAX: write show ID X Y PATH"),
        (b"show cine.rsm", "error E_SYNTAX: write show ID X Y PATH"),
        (b"show 32 0 0 cine.rsm", "error E_SYNTAX: write show ID X Y PATH, with an ID from 0 to"),
        (b"show 0 0 0 cine.rsm\0x", "error E_SYNTAX: the line holds a NUL"),
        (b"show 0 0 0 missing.rsm", "error E_FILE: No such file"),
        (b"show 0 0 0 /init", "error E_NOT_SEALED"),
        (b"show 0 0 0 visual.rsm", "error E_WRONG_KIND"),
        (b"move 0 1 1", "error E_NO_SURFACE"),
        (b" show\t31  0 0 \tcine.rsm", "ok 40 30 3"),
        (b"move 31 1.5 1", "error E_SYNTAX: write move"),
        (b"move 31 4294967297 1", "error E_SYNTAX: write move"),
        (b"move 31 1 1 1", "error E_SYNTAX: write move"),
        (b"move 31 -2147483648 2147483647", "error E_BAD_POSITION"),
        (b"window 31 9 3", "error E_BAD_VIEW"),
        (b"seek 31 -1", "error E_SYNTAX: write seek"),
        (b"seek 31 3", "error E_NO_FRAME"),
        (b"seek 31 1".ljust(8192) + b"\r", "ok"),
        (b"seek 31 1".ljust(8193), long),
        (b"seek 31 1".ljust(8192) + b"\rx", long),
        (b" " * 100_000 + b"remove 31", long),
        (b"remove 31", "ok"),
        (b"remove 31", "error E_NO_SURFACE"),
    ]
    desk.board.write_file("script", b"\n".join(text for text, _ in script))
    answers = desk.board.run("rushmore-show --control <script", check=True).text.splitlines()
    for answer, (text, expected) in zip(answers, script, strict=True):
        assert answer.startswith(expected), text[:40]


def test_the_helper_keeps_to_the_rights_that_it_is_signed_with(desk):
    helper = paths.GUEST / "unsigned/rushmore-show-control"
    options = ["-o", desk.folder / "narrow", "--name", "widgets", "--area", "0,0,640,800"]
    subprocess.run([paths.RUSHMORE, "sign-app", helper, *options], check=True)
    desk.board.put(desk.folder / "narrow")
    script = r"show 0 0 0 image.rsm\nmove 0 600 0\nshow 1 0 0 cine.rsm"
    answers = desk.board.run(f"printf '{script}' | ./narrow", check=True).text.splitlines()
    expected = ["ok 50 30 1", "error E_OUTSIDE_AREA", "error E_WRONG_APP"]
    assert [answer.partition(":")[0] for answer in answers] == expected


def test_the_viewer_has_no_control_mode_of_its_own(desk):
    alone = desk.board.run("cp /usr/bin/rushmore-show /tmp && /tmp/rushmore-show --control")
    assert alone.status == 1
    assert "RUSHMORE_CONTROL=yes" in alone.output
    assert desk.board.run("rushmore-show --control cine.rsm").status == 2


@pytest.mark.parametrize("asked", ["", "no", "yes"])
@pytest.mark.parametrize(
    ("variable", "program"),
    [("RUSHMORE_CONTROL", "rushmore-show-control"), ("RUSHMORE_FACES", "faces")],
)
def test_a_release_carries_extras_only_on_request(monkeypatch, tmp_path, variable, program, asked):
    monkeypatch.setenv(variable, asked)
    deployment = Deployment()
    listing = subprocess.check_output([*guest._make(deployment), "list-programs"])
    deployment.records = tmp_path
    (tmp_path / "programs.txt").write_bytes(listing)
    carried = {program.name for program in guest.installed(deployment, release=True)}
    assert "rushmore-show" in carried
    assert (program in carried) == (asked == "yes")


@pytest.fixture(scope="module")
def endings(shared_desk) -> Board:
    desk, gconv = shared_desk, "usr/lib/arm-linux-gnueabihf/gconv"
    desk.tool(f"gcc '{SOURCES}/endings.c' -o endings {LINK}")
    shutil.copy(desk.folder / "endings", desk.folder / "shielded")
    desk.sign_and_put("shielded", "endings")
    desk.sign_and_put("endings", "endings", shielded=False)
    desk.tool("strip endings -o stripped")
    desk.board.put(desk.folder / "stripped")
    modules = (unpacked("libc6") / gconv / name for name in ("gconv-modules", "ISO8859-1.so"))
    desk.board.put(*modules, into=f"/{gconv}")
    desk.board.write_file("/etc/nsswitch.conf", b"passwd: compat\n")
    return desk.board


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("endings libc-handler", "OK"),
        *((f"endings {case}", "E_FOREIGN_CODE") for case in ("dlopen", "iconv", "nss", "jit")),
        *((f"endings {c}", "E_CONTEXT_CHANGED") for c in ("ucontext", "unaligned", "no-restorer")),
        ("endings fork", "E_NOT_ATTESTED"),
        ("stripped nothing", "E_UNSIGNED"),
        *((f"shielded {case}", "OK") for case in ("nss", "ucontext", "no-restorer")),
        ("shielded fork", "E_NOT_ATTESTED"),
    ],
)
def test_what_ends_an_attestation(endings, command, status):
    assert endings.run(f"./{command}", check=True).text == f"{status}\n"


@pytest.mark.parametrize(
    ("case", "said"),
    [("dlopen", "failed to map"), ("iconv", "iconv_open"), ("jit", "SEGV"), ("unaligned", "BUS")],
)
def test_what_a_shielded_app_cannot_do(endings, case, said):
    job = endings.run(f"./shielded {case}")
    assert job.status
    assert said in job.output


@pytest.mark.long
def test_make_install_serves_c_and_cxx_outside_the_checkout(board, tmp_path):
    prefix = tmp_path / "prefix"
    subprocess.run(["make", "install", f"PREFIX={prefix}"], cwd=paths.ROOT, check=True)
    desk = Desk(board, tmp_path, np.asarray(board.screenshot()))
    for name, frames in {"image": IMAGE, "button": BUTTON, "film": FILM}.items():
        desk.seal(f"{name}.rsm", frames, "widgets")
    sign = [prefix / "bin/rushmore", "-d", board.build.deployment.folder, "sign-app", "widgets"]
    for compiler in COMPILERS.values():
        desk.tool(f"{compiler} {STRICT} '{SOURCES}/widgets.c' -o widgets {LINK}")
        subprocess.run(sign, cwd=tmp_path, env={}, check=True)
        board.put(tmp_path / "widgets")
        with board.start("exec ./widgets") as app:
            app.wait_for("shown")
        desk.await_each([])
