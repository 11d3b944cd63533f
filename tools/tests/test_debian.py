"""Laying out Debian's packages, on small ones that the test makes."""

import subprocess

import pytest

from rushmore_board.common.errors import BoardError
from rushmore_board.runner.options import Options
from rushmore_board.upstream import debian


@pytest.fixture
def package(tmp_path):
    def make(name, files=(), links=(), postinst=None):
        folder = tmp_path / name
        control = f"Package: {name}\nVersion: 1\nArchitecture: armhf\n"
        contents = {"DEBIAN/control": control, **dict.fromkeys(files, name)}
        if postinst:
            contents["DEBIAN/postinst"] = f"#!/bin/sh\n{postinst}\n"
        for path in (*contents, *dict(links)):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
        for path, text in contents.items():
            (folder / path).write_text(text)
            (folder / path).chmod(0o755)
        for path, target in dict(links).items():
            (folder / path).symlink_to(target)
        subprocess.run(["dpkg-deb", "--nocheck", "--build", folder], check=True)
        return tmp_path / f"{name}.deb"

    return make


def test_bin_and_lib_are_merged_into_usr(package, tmp_path):
    old = package("old", ["bin/a", "lib/x/b", "libexec/c"], {"lib/x/link": "./lib/b"})
    debian.unpack([old, package("new", ["usr/lib/x/d"])], tree := tmp_path / "tree")
    assert {path.name for path in (tree / "lib/x").iterdir()} == {"b", "d", "link"}
    assert (tree / "usr/bin/a").read_text() == (tree / "libexec/c").read_text() == "old"
    assert (tree / "usr/lib/x/link").readlink().parts == ("lib", "b")


def test_the_alternative_of_highest_priority_is_linked(package, tmp_path):
    def offer(name, priority):
        script = (
            f"update-alternatives --quiet --install /usr/bin/ed ed /usr/bin/{name} {priority} \\\n"
            f"  --slave /usr/bin/view view /usr/bin/{name}-view"
        )
        return package(name, [f"usr/bin/{name}"], postinst=script)

    debian.unpack([offer("aa", 9), offer("bb", 10), offer("cc", 5)], tree := tmp_path / "tree")
    assert str((tree / "usr/bin/ed").readlink()) == "/usr/bin/bb"
    assert str((tree / "usr/bin/view").readlink()) == "/usr/bin/bb-view"


def test_a_packages_absolute_link_never_leads_a_write_onto_the_host(package, tmp_path):
    (host := tmp_path / "host").mkdir()
    script = "update-alternatives --install /var/lock/link link /usr/bin/x 1"
    first = package("first", links={"var/run": host, "var/lock": host}, postinst=script)
    debian.unpack([first, package("second", ["var/run/file"])], tmp_path / "tree")
    assert not list(host.iterdir())


@pytest.mark.parametrize("names", ["", "python3,", "-oDebug", "a b", "lib*", "Python3"])
def test_what_is_no_packages_name_is_refused(names):
    with pytest.raises(BoardError, match="not the name of a Debian package"):
        Options(debian=names)
