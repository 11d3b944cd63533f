"""The SDK as it is installed, and its widgets, on one board."""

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
from rushmore.apps.sign import sign_app, signed_manifest
from rushmore.service.running import running, scratch_copy
from rushmore_board import Board, Job, paths
from rushmore_board.builder import guest, sdk
from rushmore_board.common.deployment import Deployment

SOURCES = Path(__file__).parent / "sdk"
IMAGE, BUTTON = noise("rgb888", 50, 30), noise("rgb888", 40, 20)
FILM = [noise("grey8", 40, 30, seed) for seed in range(3)]
COMPILERS = {"c": "gcc -std=c99", "c++": "g++ -std=c++11 -x c++"}
STRICT = "-Wall -Wextra -pedantic -Werror"
LINK = "-static $(pkg-config --static --cflags --libs rushmore)"
DYNAMIC_LINK = "$(pkg-config --cflags --libs rushmore)"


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
    for name, frames in {"image": IMAGE, "button": BUTTON, "film": FILM}.items():
        desk.seal(f"{name}.rsm", frames, "widgets")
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


@pytest.mark.parametrize(("target", "flags"), [("rushmore", ""), ("static", "-static")])
def test_cmake_builds_and_signs_an_app(desk, tmp_path, target, flags):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(widgets C)\n"
        "find_package(rushmore REQUIRED)\n"
        f'add_executable(widgets "{SOURCES}/widgets.c")\nrushmore_sign_app(widgets --surfaces 3)\n'
        f"target_link_libraries(widgets rushmore::{target} {flags})\n"
    )
    toolchain = sdk.SDK / "lib/cmake/rushmore/toolchain.cmake"
    for words in (["-B", "build", "--toolchain", toolchain], ["--build", "build"]):
        subprocess.run(["cmake", *words], cwd=tmp_path, check=True)
    _, listed = signed_manifest(tmp_path / "build/widgets")
    assert ("librushmore.so.0" in listed.files) == (target == "rushmore")
    desk.board.put(tmp_path / "build/widgets")
    with desk.board.start("exec ./widgets") as app:
        app.wait_for("shown")


@pytest.mark.parametrize("asked", ["", "no", "yes"])
def test_a_release_carries_faces_only_on_request(monkeypatch, tmp_path, asked):
    monkeypatch.setenv("RUSHMORE_FACES", asked)
    deployment = Deployment()
    listing = subprocess.check_output([*guest._make(deployment), "list-programs"])
    deployment.records = tmp_path
    (tmp_path / "programs.txt").write_bytes(listing)
    carried = {program.name for program in guest.installed(deployment, release=True)}
    assert "rushmore-show" in carried
    assert ("faces" in carried) == (asked == "yes")


@pytest.fixture(scope="module")
def endings(shared_desk) -> Board:
    desk = shared_desk
    desk.tool(f"gcc '{SOURCES}/endings.c' -o endings {LINK}")
    shutil.copy(desk.folder / "endings", desk.folder / "shielded")
    desk.sign_and_put("shielded", "endings")
    desk.sign_and_put("endings", "endings", shielded=False)
    desk.tool("strip endings -o stripped")
    desk.board.put(desk.folder / "stripped")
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
    for compiler, link in zip(COMPILERS.values(), (LINK, DYNAMIC_LINK), strict=True):
        desk.tool(f"{compiler} {STRICT} '{SOURCES}/widgets.c' -o widgets {link}")
        subprocess.run(sign, cwd=tmp_path, env={}, check=True)
        board.put(tmp_path / "widgets")
        with board.start("exec ./widgets") as app:
            app.wait_for("shown")
        desk.await_each([])
