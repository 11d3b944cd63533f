"""The cache, with a small upstream project that make really builds."""

import difflib
import os
import signal
import subprocess
import sys
import tarfile
import time
from pathlib import Path

import pytest

from rushmore_board.common import files
from rushmore_board.common.errors import BuildError
from rushmore_board.upstream import cache, sources
from rushmore_board.upstream.cache import Component, Inputs

UPSTREAM = {
    "a.txt": "one\n",
    "b.txt": "two\n",
    "Makefile": (
        "all: $(patsubst %.txt,%.out,$(sort $(wildcard *.txt)))\n\tcat $^ >result\n"
        "%.out: %.txt\n\t$(BEFORE_$*)\n\techo $* >>compiled\n\tcp $< $@\n"
    ),
}


class Widget(Component):
    package = name = "widget"

    def __init__(self, patches=(), ours=None, make_options=()):
        numbered = {f"{n}.patch": patch for n, patch in enumerate(patches)}
        self._inputs = Inputs(numbered, ours or {})
        self.make_options = make_options
        self.compiled = []

    def inputs(self):
        return self._inputs

    def build(self, step, tree, inputs, product):
        tree.overlay(inputs.patches, inputs.ours)
        (tree.source / "compiled").write_text("")
        step.run("make", *self.make_options, cwd=tree.source)
        self.compiled = (tree.source / "compiled").read_text().split()
        (tree.source / "result").rename(product / "result")

    def result(self):
        # File times advance in ticks, and make takes an equal time for up to date.
        time.sleep(0.02)
        return (self.product() / "result").read_text().split()


def change(name, old, new):
    lines = difflib.unified_diff(
        old.splitlines(True), new.splitlines(True), f"a/{name}", f"b/{name}"
    )
    return "".join(lines).encode()


@pytest.fixture(autouse=True)
def archive(tmp_path, monkeypatch):
    for name, text in UPSTREAM.items():
        files.write_if_changed(tmp_path / "widget-1.0" / name, text.encode())
    path = tmp_path / "widget-0123/widget.tar"
    path.parent.mkdir()
    with tarfile.open(path, "w") as tar:
        tar.add(tmp_path / "widget-1.0", "widget-1.0")
    monkeypatch.setattr(sources, "fetch", lambda _: path)
    return path


def test_a_finished_product_is_found_while_another_build_holds_the_lock():
    product = Widget().product()
    with files.locked(cache.build_lock()):
        assert Widget(make_options=["no-such-target"]).product() == product


def test_an_edited_patch_recompiles_only_its_file():
    first = change("a.txt", "one\n", "uno\n")
    assert Widget([first, change("b.txt", "two\n", "dos\n")]).result() == ["uno", "dos"]
    edited = Widget([first, change("b.txt", "two\n", "zwei\n")])
    assert edited.result() == ["uno", "zwei"]
    assert edited.compiled == ["b"]


def test_patches_apply_in_order():
    patches = [change("a.txt", "one\n", "uno\n"), change("a.txt", "uno\n", "eins\n")]
    assert Widget(patches).result() == ["eins", "two"]


def test_a_dropped_patch_and_a_deleted_file_leave_no_trace():
    patched = Widget([change("a.txt", "one\n", "uno\n")], {"c.txt": b"three\n"})
    assert patched.result() == ["uno", "two", "three"]
    assert Widget().result() == ["one", "two"]


def test_an_earlier_product_is_reused_and_never_changed():
    product = Widget().product()
    Widget(ours={"c.txt": b"three\n"}).result()
    again = Widget()
    assert (again.product(), again.compiled) == (product, [])
    assert again.result() == ["one", "two"]


def test_a_stale_patch_is_named_and_spoils_nothing():
    with pytest.raises(BuildError, match=r"0\.patch does not apply"):
        Widget([change("a.txt", "other\n", "uno\n")]).result()
    assert Widget().result() == ["one", "two"]


def test_a_failure_gives_its_cause_and_its_log_and_is_not_cached():
    noise = "seq 500; echo b.txt:1: error: no good; seq 500; false"
    with pytest.raises(BuildError, match=r"(?s)\n  b.txt:1: error: no good.*log is .*widget.log"):
        Widget(make_options=["-s", f"BEFORE_b={noise}"]).result()
    assert Widget().result() == ["one", "two"]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    status = Path(f"/proc/{pid}/stat")
    try:
        return status.read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_stops_its_compilers_and_resumes(tmp_path, archive, interruption):
    mark = tmp_path / "compiler"
    stall = f"BEFORE_b=echo $$$$ >{mark}; exec sleep 600"
    script = (
        "import runpy, pathlib, signal; from rushmore_board import paths\n"
        "from rushmore_board.upstream import sources\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"paths.LOGS = pathlib.Path({str(tmp_path)!r})\n"
        f"sources.fetch = lambda _: pathlib.Path({str(archive)!r})\n"
        f"runpy.run_path({__file__!r})['Widget'](make_options=[{stall!r}]).product()"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as builder:
        eventually(lambda: mark.exists() and mark.read_text())
        builder.send_signal(interruption)
    eventually(lambda: not is_running(int(mark.read_text())))
    resumed = Widget()
    assert resumed.result() == ["one", "two"]
    assert resumed.compiled == ["b"]


def test_old_products_are_pruned_but_recent_ones_are_not(monkeypatch):
    monkeypatch.setattr(cache, "PRODUCTS_KEPT", 1)
    old, recent = (Widget(ours={"c.txt": text}).product() for text in (b"1", b"2"))
    os.utime(old, (0, 0))
    newest = Widget().product()
    assert set(newest.parent.iterdir()) == {recent, newest}


def test_the_callers_make_variables_do_not_reach_upstream(monkeypatch):
    monkeypatch.setenv("MAKEFLAGS", " -- BEFORE_a=false")
    assert Widget().result() == ["one", "two"]
