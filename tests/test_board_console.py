"""`make run`, at a terminal and from a browser's side."""

import os
import pty
import re
import select
import struct
import subprocess
import urllib.error
import urllib.request

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from rushmore_board import paths
from rushmore_board.common.variant import Variant
from rushmore_board.runner import launch

LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Terminal:
    def __init__(self, descriptor, process):
        self.descriptor, self.process, self.screen = descriptor, process, ""

    def type(self, text):
        os.write(self.descriptor, text.encode())

    def expect(self, pattern):
        while not (match := re.search(pattern, self.screen)):
            assert select.select([self.descriptor], [], [], 120)[0], self.screen
            self.screen += os.read(self.descriptor, 4096).decode(errors="replace")
        return match


@pytest.fixture(scope="module")
def terminal(tmp_path_factory):
    launch.prepare(Variant())
    note = tmp_path_factory.mktemp("put") / "a note"
    note.write_text("from the host")
    ours, theirs = pty.openpty()
    command = ["make", "-C", paths.ROOT, "run", f"PUT={note}"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        try:
            terminal = Terminal(ours, process)
            terminal.expect("/data # ")
            yield terminal
            terminal.type("exit\n")
            assert process.wait(60) == 0
        finally:
            process.terminate()
            os.close(ours)


@pytest.fixture
def address(terminal):
    return terminal.expect(r"http://(127\.0\.0\.1:\d+)/")[1]


def test_the_shell_has_the_files_and_ctrl_c_stops_only_its_command(terminal):
    terminal.type("sh -c 'cat \"a note\"; sleep 600'\n")
    terminal.expect("from the host")
    terminal.type("\x03")
    terminal.expect(r"(?s)from the host.*/data # ")
    terminal.type("echo user $(id -u)\n")
    terminal.expect("user 0")


def test_the_page_and_the_panel_are_served(address):
    assert b"core/rfb.js" in LOCAL.open(f"http://{address}/").read()
    assert b"class RFB" in LOCAL.open(f"http://{address}/core/rfb.js").read()
    with connect(f"ws://{address}/vnc", origin=f"http://{address}", proxy=None) as vnc:
        for answer in (vnc.recv(30), b"\1", b"\1"):
            vnc.send(answer)
            reply = vnc.recv(30)
    assert struct.unpack_from(">HH", reply) == (1280, 800)


def test_another_site_cannot_reach_the_panel(address):
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://{address}/vnc", origin="http://other.example", proxy=None).close()
    rebound = urllib.request.Request(f"http://{address}/", headers={"Host": "other.example"})
    with pytest.raises(urllib.error.HTTPError, match="403"):
        LOCAL.open(rebound)
