"""Runs the service on uvicorn."""

import socket
from contextlib import closing

import uvicorn

from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.service.core import ContentService
from rushmore.service.routes import make_app

_BACKLOG = 2048
_SHUTDOWN_SECONDS = 5


def serve(deployment: Deployment, host: str, port: int) -> None:
    """Prints the address that it listens on, and serves until a signal stops it."""
    with closing(ContentService(deployment)) as service, _listen(host, port) as listener:
        service.store.sweep()
        config = uvicorn.Config(
            make_app(service),
            backlog=_BACKLOG,
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            ws="none",
        )
        shown = f"[{host}]" if ":" in host else host
        print(f"Listening on http://{shown}:{listener.getsockname()[1]}", flush=True)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, OverflowError) as error:
        raise RushmoreError(
            f"cannot listen on {host}, port {port}: {error}; pass another --host or --port"
        ) from None
    # Connections inherit it. Without it, each small reply waits for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
