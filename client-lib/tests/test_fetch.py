"""`rushmore-show --from`, built for the host on the real display core, under the sanitizers."""

import contextlib
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import core_driver
import numpy as np
import pytest

from rushmore import api, keyfile
from rushmore.service.folder import ServiceFolder
from rushmore.service.running import running
from rushmore.service.simulated import send

TESTS = Path(__file__).parent
SOURCES = [
    *(s for s in TESTS.parent.glob("src/*.c") if not s.name.startswith(("channel", "transport"))),
    *(core_driver.ROOT / f"apps/rushmore-show/{name}.c" for name in ("layout", "main", "options")),
    TESTS / "loopback_channel.c",
]


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    program = core_driver.build(tmp_path_factory.mktemp("show") / "show", *SOURCES)

    def run(url: str, item: str = "scan", **environment: str) -> str:
        # An app that exits on an error frees nothing.
        environment = core_driver.KEYS | {"ASAN_OPTIONS": "detect_leaks=0"} | environment
        command = [program, "--from", url, "--hold", "0", "--", item]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
        assert len((done.stdout + done.stderr).splitlines()) == 1, done.stderr
        assert done.returncode == bool(done.stderr)
        return done.stdout + done.stderr

    return run


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    deployment = api.Deployment(tmp_path_factory.mktemp("deployment"))
    deployment.secret_path.write_bytes(keyfile.format_signer(bytes(core_driver.SIGNER)))
    deployment.init()
    deployment.enrol("host", core_driver.VIEWER.device)
    with running(deployment) as started:
        sealed = deployment.folder / "scan.rsm"
        frames = [np.full((400, 600, 3), number, np.uint8) for number in range(3)]
        api.seal_array(frames, sealed, ServiceFolder(deployment).recipient())
        started.admin.publish("scan", sealed)
        started.admin.grant("scan", "viewer", "host", 60)
        yield started


@contextlib.contextmanager
def mock(answer: Callable[[str, bytes], bytes]) -> Iterator[str]:
    """A server that sends whatever bytes `answer` makes of a request's path and body."""

    def serve() -> None:
        with contextlib.suppress(OSError):
            while True:
                with listener.accept()[0] as peer, peer.makefile("rb") as request:
                    head = list(iter(request.readline, b"\r\n"))
                    body = request.read(int(head[-1].split()[1]))
                    peer.sendall(answer(head[0].split()[1].decode(), body))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join()


def test_an_item_is_fetched_shown_and_receipted(show, service):
    assert show(service.url.replace("127.0.0.1", "LocalHost") + "/", ASAN_OPTIONS="") == "shown\n"
    *_, shown = service.admin.audit()
    assert (shown["event"], shown["app"], shown["detail"]["pixels"]) == ("shown", "viewer", 240_000)


def test_a_refusal_gives_the_services_cause(show, service):
    assert "E_REFUSED: no such item: other is not published" in show(service.url, "other")


def test_a_missing_temporary_folder_is_named(show, service, tmp_path):
    assert f"in {tmp_path}/x: No such" in show(service.url, TMPDIR=f"{tmp_path}/x")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("127.0.0.1:8700", "must begin with http://"),
        ("https://127.0.0.1", "must begin with http://"),
        ("http://", "not HOST"),
        ("http://127.0.0.1:", "not HOST"),
        ("http://127.0.0.1:65536", "not HOST"),
        ("http://[::1", "not HOST"),
        ("http://me@127.0.0.1", "not HOST"),
        ("http://127.0.0.1/a\r\nb", "no space"),
        ("http://" + "a" * 300, "at most 255"),
        ("http://service.invalid", "cannot use DNS"),
    ],
)
def test_a_bad_url_names_its_fault(show, url, cause):
    said = show(url)
    assert "E_BAD_URL" in said and cause in said


@pytest.mark.parametrize("item", ["", "a b", "a" * 64])
def test_a_bad_id_is_refused(show, service, item):
    assert "an id is 1 to 63" in show(service.url, item)


def test_a_service_that_is_down_is_reported(show):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert "Connection refused" in show(f"http://127.0.0.1:{unused.getsockname()[1]}")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (b"", "not HTTP"),
        (b"SSH-2.0\r\n\r\n", "not HTTP"),
        (b"HTTP/1.1 200 OK\r\n" + b"a" * 9000, "E_NETWORK"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\n", "not HTTP"),
        (b"HTTP/1.1 200 OK\r\ncontent-length: 104\r\n\r\nshort", "cut short"),
        (b"HTTP/1.1 200 OK\r\n\r\n<html>", "not a Rushmore service's"),
        (b"HTTP/1.1 200 OK\r\n\r\n" + bytes(5000), "E_TOO_LARGE"),
        (b"HTTP/1.1 200 OK\r\n\r\n" + bytes(104), "E_WRONG_SERVICE"),
        (b"HTTP/1.1 502 Bad\r\n\r\nno\x1b[2J\nway", "no [2J way (HTTP 502)"),
    ],
    ids=range(9),
)
def test_a_server_that_is_not_the_service(show, reply, cause):
    with mock(lambda *_: reply) as url:
        assert cause in show(url)


@pytest.mark.parametrize(
    ("change", "outcome"),
    [
        (lambda answer: answer, "shown"),
        (lambda answer: answer[:100], "E_NETWORK"),
        (lambda answer: answer[:-1], "E_TRUNCATED"),
        (lambda answer: bytes(88) + answer[88:], "E_BAD_HANDSHAKE"),
        (lambda answer: answer[:500] + bytes(16) + answer[516:], "E_BAD_TAG"),
    ],
)
def test_through_a_proxy_that_damages_the_item(show, service, change, outcome):
    def relay(path: str, body: bytes) -> bytes:
        answer = send(service.url, path.removeprefix("/behind"), body or None)
        return b"HTTP/1.0 200 OK\r\n\r\n" + (change(answer) if "grant" in path else answer)

    with mock(relay) as url:
        assert outcome in show(f"{url}/behind")
