"""What the library's parts may use of each other, and what an app can see of it."""

import re
import subprocess

import pytest
from host_library import LIBRARY

from rushmore_board import paths
from rushmore_board.builder import build, guest, headers
from rushmore_board.checks import layers
from rushmore_board.common.deployment import Deployment

# Besides its own folder and the public headers.
MAY_USE = {
    "channel": ("abi/", "crypto-reg-only/"),
    "admin": ("abi/", "client-lib/channel/"),
    "display": ("abi/", "client-lib/channel/"),
    "net": ("abi/", "client-lib/display/"),
    "study": ("abi/", "client-lib/net/", "client-lib/display/"),
    "text": (),
    "widgets": (),
}


def symbols(*options):
    listing = subprocess.check_output([f"{paths.CROSS_COMPILE}nm", "-j", *options], text=True)
    return set(listing.split())


@pytest.fixture(scope="module")
def programs():
    build.build_programs(Deployment())
    return paths.GUEST / "unsigned"


@pytest.mark.parametrize("part", MAY_USE)
def test_includes_point_one_way(part):
    folders = (LIBRARY, paths.ROOT / "abi", paths.ROOT / "crypto-reg-only")
    found = (path for folder in folders for path in folder.rglob("*.[ch]"))
    texts = {str(path.relative_to(paths.ROOT)): path.read_text() for path in found}
    own = f"client-lib/{part}/"
    used = {header for name, header in layers.dependencies(texts) if name.startswith(own)}
    allowed = (own, "client-lib/include/", *MAY_USE[part])
    assert used and not [header for header in used if not header.startswith(allowed)]


@pytest.mark.parametrize("language", [["c", "-std=c99"], ["c++", "-std=c++11"]])
@pytest.mark.parametrize("name", headers.public())
def test_an_installed_header_stands_alone(tmp_path, name, language):
    headers.write(tmp_path)
    strict = ["-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror", "-fsyntax-only"]
    command = ["cc", *strict, f"-I{tmp_path}", "-x", *language, "-"]
    subprocess.run(command, input=f"#include <{name}>\n", text=True, check=True)


@pytest.mark.parametrize(("name", "is_found"), [("rushmore/faces.h", True), ("abi/pta.h", False)])
def test_the_apps_are_compiled_with_only_the_installed_headers(name, is_found):
    commands = guest.compile_commands()
    for options in {tuple(commands[source]) for source in commands if source.startswith("apps/")}:
        command = [f"{paths.CROSS_COMPILE}gcc", *options, "-fsyntax-only", "-xc", "-"]
        source = f"#include <{name}>\n".encode()
        done = subprocess.run(command, input=source, cwd=paths.ROOT, capture_output=True)
        assert (done.returncode == 0) == is_found, done.stderr
    assert "apps/system/rushmore-status/status.c" in commands


@pytest.mark.usefixtures("programs")
def test_no_name_in_the_library_can_meet_an_apps_own():
    names = symbols("--extern-only", "--defined-only", guest.LIBRARY)
    assert "rushmore_connect" in names
    assert not [name for name in names if not name.startswith("rushmore_")]


def test_only_an_app_that_uses_the_network_links_libcurl(programs):
    assert "curl_easy_init" in symbols(programs / "rushmore-show")
    assert "curl_easy_init" not in symbols(programs / "rushmore-status")


def test_the_shared_library_exports_just_the_documented_functions(programs):
    headers = "".join(path.read_text() for path in (paths.ROOT / "client-lib/include").rglob("*.h"))
    declared = set(re.findall(r"^(?:\w.*?[ *])?(rushmore_\w+)\(", headers, re.MULTILINE))
    assert set(symbols("--dynamic", "--defined-only", guest.SHARED_LIBRARY)) == declared
