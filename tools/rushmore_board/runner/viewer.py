"""Serves noVNC on loopback, and carries its WebSocket to the emulator's VNC server."""

import contextlib
import functools
import logging
import socket
import threading
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync import server

from ..common.errors import BoardError
from ..upstream import sources
from .control import Control
from .wiring import listen

USUAL_PORT = 6080
LOOPBACK_NAMES = {"127.0.0.1", "localhost"}
LED_GPIO, LED_PIN = "/machine/soc/gpio5", 19
PAGE = Path(__file__).with_name("viewer.html")


@contextlib.contextmanager
def serve(qmp: Control) -> Iterator[str]:
    """Yields the page's address."""
    novnc = sources.unpacked("novnc") / "usr/share/novnc"
    served = {f"/{path.relative_to(novnc)}": path for path in novnc.rglob("*.js")} | {"/": PAGE}
    # It would write a traceback over the console whenever a browser drops a connection.
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
    listener = _listen()
    handler, responder = functools.partial(_carry, qmp), functools.partial(_respond, qmp, served)
    with server.serve(handler, sock=listener, process_request=responder, compression=None) as web:
        threading.Thread(target=web.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"


def led_is_lit(qmp: Control) -> bool:
    """The secure world's LED, which is on while the overlay shows something."""
    return bool(qmp.call("qom-get", path=LED_GPIO, property="outputs") >> LED_PIN & 1)


def _listen() -> socket.socket:
    try:
        return listen(USUAL_PORT)
    except BoardError:
        return listen(0)


def _respond(
    qmp: Control, served: dict[str, Path], connection: server.ServerConnection, request: Request
) -> Response | None:
    """A page from another site must not see the panel or touch it, even through its own DNS."""
    host = request.headers.get("Host", "")
    origin = request.headers.get("Origin", f"http://{host}")
    if host.partition(":")[0] not in LOOPBACK_NAMES or origin != f"http://{host}":
        return connection.respond(HTTPStatus.FORBIDDEN, "Open the address that make printed.\n")
    name = urlsplit(request.path).path
    if name == "/vnc":
        return None
    if name == "/led":
        return connection.respond(HTTPStatus.OK, "lit" if led_is_lit(qmp) else "dark")
    if name not in served:
        return connection.respond(HTTPStatus.NOT_FOUND, "Not found.\n")
    body = served[name].read_bytes()
    kind = "text/html" if name == "/" else "text/javascript"
    headers = {"Content-Type": kind, "Content-Length": str(len(body)), "Connection": "close"}
    return Response(HTTPStatus.OK, "OK", Headers(headers | {"X-Frame-Options": "DENY"}), body)


def _carry(qmp: Control, browser: server.ServerConnection) -> None:
    with qmp.connect_vnc() as vnc, contextlib.suppress(ConnectionClosed, OSError):
        threading.Thread(target=_carry_back, args=(vnc, browser), daemon=True).start()
        try:
            while True:
                vnc.sendall(browser.recv(decode=False))
        finally:
            vnc.shutdown(socket.SHUT_RDWR)


def _carry_back(vnc: socket.socket, browser: server.ServerConnection) -> None:
    with contextlib.suppress(ConnectionClosed, OSError):
        while data := vnc.recv(1 << 16):
            browser.send(data)
    browser.close()
