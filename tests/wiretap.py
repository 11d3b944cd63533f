"""A relay on loopback that keeps what passes between the board and a service."""

import contextlib
import socket
import socketserver
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass
class Exchange:
    request: bytearray = field(default_factory=bytearray)
    reply: bytearray = field(default_factory=bytearray)


@dataclass
class Wiretap:
    board_url: str
    exchanges: list[Exchange]

    def to(self, path: str) -> list[Exchange]:
        return [each for each in self.exchanges if f" {path} ".encode() in each.request[:40]]

    def holds(self, needle: bytes) -> bool:
        return any(needle in each.request or needle in each.reply for each in self.exchanges)


def body(message: bytearray) -> bytes:
    return bytes(message.partition(b"\r\n\r\n")[2])


def _carry(source: socket.socket, sink: socket.socket, kept: bytearray, change=bytes) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            kept += data
            sink.sendall(change(data))
        sink.shutdown(socket.SHUT_WR)


@contextlib.contextmanager
def wiretap(service_url: str, change=lambda exchange, data: data) -> Iterator[Wiretap]:
    """`change` gets each piece of a reply on its way."""
    port = int(service_url.rpartition(":")[2])
    exchanges: list[Exchange] = []

    class Relay(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            exchanges.append(exchange := Exchange())
            with socket.create_connection(("127.0.0.1", port)) as service:
                outward = (self.request, service, exchange.request)
                threading.Thread(target=_carry, args=outward, daemon=True).start()
                _carry(service, self.request, exchange.reply, lambda data: change(exchange, data))

    with _serving(Relay) as url:
        yield Wiretap(url, exchanges)


@contextlib.contextmanager
def playback(recorded: Wiretap) -> Iterator[str]:
    """Gives the recorded replies in order, whatever is asked."""
    replies = iter([bytes(each.reply) for each in recorded.exchanges])

    class Player(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            self.request.sendall(next(replies))
            self.request.shutdown(socket.SHUT_WR)
            while self.request.recv(1 << 16):
                pass

    with _serving(Player) as url:
        yield url


@contextlib.contextmanager
def _serving(handler) -> Iterator[str]:
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://10.0.2.2:{server.server_address[1]}"
        finally:
            server.shutdown()
