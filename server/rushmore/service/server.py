"""Opens the service's ports, and runs it on uvicorn."""

import os
import socket
import ssl
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import uvicorn
from starlette.types import ASGIApp

from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.service import chores, location, telemetry, tls, workers
from rushmore.service.console.oidc import Provider
from rushmore.service.core import ContentService
from rushmore.service.folder import ServiceFolder
from rushmore.service.installed import EXTENSIONS

DEFAULT_TLS_PORT = 8743
MAX_WORKERS = 64
_BACKLOG = 4096
_SHUTDOWN_SECONDS = 5


@dataclass(frozen=True)
class Settings:
    """The options of `rushmore serve`."""

    host: str
    port: int
    tls_port: int | None
    certificate: Path | None
    key: Path | None
    dicom_port: int | None
    dicom_plain: bool
    database: str | None
    workers: int
    rate: float
    log_level: str
    provider: Provider | None


class _Port(NamedTuple):
    listener: socket.socket
    context: ssl.SSLContext | None


def serve(deployment: Deployment, settings: Settings) -> None:
    """Prints each address that it listens on, and serves until a signal stops it."""
    folder = ServiceFolder(deployment).prepare()
    # A key that needs a passphrase or a PIN is asked for now, and not when a device syncs.
    folder.signer()
    if not 1 <= settings.workers <= MAX_WORKERS or not settings.rate > 0:
        raise RushmoreError(f"give from 1 to {MAX_WORKERS} --workers, and a --rate above 0")
    if settings.workers > 1 and not (settings.database or folder.database_url_path.exists()):
        raise RushmoreError("several workers need --database postgresql://...")
    with ExitStack() as stack:
        ports = _open_ports(folder, settings, stack)
        if settings.database:
            location.move(folder, EXTENSIONS, settings.database)
        with closing(ContentService(deployment)) as service:
            service.store.shelf.sweep()
        if settings.workers > 1:
            shared = stack.enter_context(tempfile.TemporaryDirectory(prefix="rushmore-metrics-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
        # Once, so that a new worker starts at once and a missing library is named now.
        for module in ("routes", *["pacs.dimse"] * ("dicom" in ports)):
            import_module(f"rushmore.service.{module}")
        telemetry.configure(settings.log_level)
        print(*(_announcement(kind, port) for kind, port in ports.items()), sep="\n", flush=True)
        work = partial(_work, deployment, settings, ports)
        if settings.workers > 1:
            workers.supervise(settings.workers, work)
        else:
            work()


def _open_ports(folder: ServiceFolder, settings: Settings, stack: ExitStack) -> dict[str, _Port]:
    host, tls_port, context = settings.host, settings.tls_port, None
    is_exposed = not tls.is_loopback(host)
    if settings.key and not settings.certificate:
        raise RushmoreError("--key goes with --certificate")
    if tls_port is None and (is_exposed or settings.certificate):
        tls_port = settings.port and DEFAULT_TLS_PORT
    ports = {"http": _Port(stack.enter_context(_listen(host, settings.port, "--port")), None)}
    if tls_port is not None:
        certificate = settings.certificate or tls.own_certificate(folder, host)
        context = tls.server_context(certificate, settings.key)
        ports["https"] = _Port(stack.enter_context(_listen(host, tls_port, "--tls-port")), context)
    if settings.dicom_port is not None:
        listener = stack.enter_context(_listen(host, settings.dicom_port, "--dicom-port"))
        ports["dicom"] = _Port(listener, None if settings.dicom_plain else context)
    return ports


def _announcement(kind: str, port: _Port) -> str:
    host, number, *_ = port.listener.getsockname()
    scheme = "dicom-tls" if kind == "dicom" and port.context else kind
    return f"Listening on {scheme}://{f'[{host}]' if ':' in host else host}:{number}"


def _work(deployment: Deployment, settings: Settings, ports: dict[str, _Port]) -> None:
    from rushmore.service.routes import make_app

    with closing(ContentService(deployment)) as service, ExitStack() as stack:
        app = make_app(service, settings.rate, settings.provider)
        stack.enter_context(chores.running(service))
        if "dicom" in ports:
            from rushmore.service.pacs import dimse

            stack.enter_context(dimse.receiving(service, *ports["dicom"]))
        if "https" in ports:
            stack.enter_context(_serving_beside(app, ports["https"]))
        _server(app, None).run([ports["http"].listener])


@contextmanager
def _serving_beside(app: ASGIApp, port: _Port) -> Iterator[None]:
    server = _server(app, port.context)
    thread = threading.Thread(target=server.run, args=([port.listener],), daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join(_SHUTDOWN_SECONDS)


def _server(app: ASGIApp, context: ssl.SSLContext | None) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        access_log=False,
        backlog=_BACKLOG,
        lifespan="off",
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        ws="none",
    )
    config.load()
    config.ssl = context
    return uvicorn.Server(config)


def _listen(host: str, port: int, option: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, OverflowError) as error:
        raise RushmoreError(
            f"cannot listen on {host}, port {port}: {error}; pass another --host or {option}"
        ) from None
    # Connections inherit it. Without it, each small reply waits for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
