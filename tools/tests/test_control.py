"""The control connection, against a peer that speaks just enough QMP."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Thread

import pytest

from rushmore_board import BoardError
from rushmore_board.runner import control


def answer(peer: socket.socket) -> None:
    def send(message):
        peer.sendall(json.dumps(message).encode() + b"\n")

    with peer:
        send({"QMP": {"version": {}, "capabilities": []}})
        while data := peer.recv(1 << 16):
            request = json.loads(data)
            reply = {"id": request["id"]} if "id" in request else {}
            match request["execute"]:
                case "die":
                    return
                case "hang":
                    continue
                case "refuse":
                    reply["error"] = {"class": "GenericError", "desc": "no such thing"}
                case "echo":
                    send({"event": "STOP"})
                    reply["return"] = request["arguments"]["value"]
                case _:
                    reply["return"] = {}
            send(reply)


@pytest.fixture
def connection():
    near, far = socket.socketpair()
    Thread(target=answer, args=[far], daemon=True).start()
    made = control.Control(near)
    made.connect()
    return made


def test_each_thread_gets_its_own_answers(connection):
    with closing(connection), ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda n: connection.call("echo", value=n), range(50))
        assert list(answers) == list(range(50))


@pytest.mark.parametrize(
    ("command", "cause"), [("refuse", "refused refuse: no such thing"), ("hang", "did not answer")]
)
def test_a_failed_command_is_named_and_the_next_works(connection, monkeypatch, command, cause):
    with closing(connection):
        with monkeypatch.context() as patch, pytest.raises(BoardError, match=cause):
            patch.setattr(control, "REPLY_SECONDS", 0.01 if command == "hang" else 60)
            connection.call(command)
        assert connection.call("echo", value=1) == 1


def test_an_emulator_that_has_gone_is_reported_every_time(connection):
    for command in ("die", "cont"):
        with pytest.raises(BoardError, match=f"ended before it answered {command}"):
            connection.call(command)
    connection.close()
    with pytest.raises(BoardError, match="ended before"):
        connection.call("cont")


def test_a_signal_before_the_greeting_ends_quietly():
    script = """
import signal, socket, sys
from contextlib import closing
from rushmore_board.runner.control import Control
signal.signal(signal.SIGALRM, lambda *_: sys.exit(7))
near, far = socket.socketpair()
with closing(Control(near)) as connection:
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    connection.connect()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (7, "")
