"""Receives instances by C-STORE, from listed senders only."""

import logging
import socket
import socketserver
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any
from weakref import WeakKeyDictionary

from pydicom import Dataset
from pynetdicom import AE, _config, evt
from pynetdicom.association import Association
from pynetdicom.sop_class import Verification  # type: ignore[attr-defined]
from pynetdicom.transport import ThreadedAssociationServer

from rushmore.errors import RushmoreError
from rushmore.service import audit, telemetry
from rushmore.service.core import ContentService
from rushmore.service.errors import Refused
from rushmore.service.pacs import intake, settings
from rushmore.service.pacs.header import read_header

MAX_ASSOCIATIONS = 32
STORED, NOT_AUTHORISED, OUT_OF_RESOURCES, CANNOT_UNDERSTAND = 0, 0x0124, 0xA700, 0xC000
_SILENCE_SECONDS = 60
# A-ASSOCIATE-RJ: permanent, by the service user, since the calling title is not recognised.
_UNKNOWN_CALLER = (1, 1, 3)


def status_of(error: RushmoreError) -> int:
    """The DICOM status for a refused instance. A sender tries again after OUT_OF_RESOURCES."""
    status = error.status if isinstance(error, Refused) else HTTPStatus.BAD_REQUEST
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return OUT_OF_RESOURCES
    return NOT_AUTHORISED if status == HTTPStatus.FORBIDDEN else CANNOT_UNDERSTAND


class _Receiver:
    def __init__(self, service: ContentService) -> None:
        self._service = service
        self._unstored: WeakKeyDictionary[Association, int] = WeakKeyDictionary()

    def admit(self, event: evt.Event) -> None:
        peer = event.assoc.requestor
        asked: Any = peer.primitive
        titles = (asked.calling_ae_title.strip(), asked.called_ae_title.strip())
        try:
            listed = settings.senders_at(self._service.database, peer.address)
        except Refused:
            listed = []
        if titles not in [(row["name"], row["called"]) for row in listed]:
            telemetry.log(logging.WARNING, "unlisted sender", address=peer.address, titles=titles)
            event.assoc.acse.send_reject(*_UNKNOWN_CALLER)
            event.assoc.kill()

    def count(self, event: evt.Event) -> None:
        size = self._unstored[event.assoc] = self._unstored.get(event.assoc, 0) + len(event.data)
        if size > intake.MAX_INSTANCE_SIZE and (link := event.assoc.dul.socket):
            telemetry.log(logging.WARNING, "instance refused", cause=str(intake.too_large()))
            link.close()

    def store(self, event: evt.Event) -> Dataset:
        sender, reply = event.assoc.requestor.ae_title.strip(), Dataset()
        self._unstored[event.assoc], reply.Status = 0, STORED
        try:
            data = event.encoded_dataset()
            with audit.acting(f"sender:{sender}"):
                self._service.intake.take(sender, read_header(data), data)
        except RushmoreError as error:
            telemetry.log(logging.WARNING, "instance refused", sender=sender, cause=str(error))
            reply.Status = status_of(error)
            is_ours = reply.Status == OUT_OF_RESOURCES
            reply.ErrorComment = "send it again later" if is_ours else str(error)[:64]
        return reply


@contextmanager
def receiving(
    service: ContentService, listener: socket.socket, context: ssl.SSLContext | None
) -> Iterator[None]:
    """Serves a socket, which other workers may share, for the length of a `with` block."""

    class Server(ThreadedAssociationServer):
        daemon_threads = True

        def server_bind(self) -> None:
            if self.socket:
                self.socket.close()
            self.socket, self.server_address = listener, listener.getsockname()

        def get_request(self) -> tuple[socket.socket, Any]:
            """A stranger's bytes reach no parser. socketserver drops a request that raises."""
            connection, peer = listener.accept()
            try:
                if not settings.senders_at(service.database, peer[0]):
                    raise Refused("unlisted sender")
            except Refused as refusal:
                connection.close()
                telemetry.log(logging.WARNING, str(refusal), address=peer[0])
                raise ConnectionRefusedError from None
            connection.settimeout(_SILENCE_SECONDS)
            return context.wrap_socket(
                connection, server_side=True
            ) if context else connection, peer

    # Every storage class and transfer syntax is taken as it comes.
    _config.UNRESTRICTED_STORAGE_SERVICE, _config.LOG_HANDLER_LEVEL = True, "none"
    receiver, entity = _Receiver(service), AE(settings.OUR_TITLE)
    entity.add_supported_context(Verification)
    entity.maximum_associations, entity.maximum_pdu_size = MAX_ASSOCIATIONS, 1 << 20
    handlers: list[Any] = [
        (evt.EVT_REQUESTED, receiver.admit),
        (evt.EVT_DATA_RECV, receiver.count),
        (evt.EVT_C_STORE, receiver.store),
    ]
    listener.setblocking(False)
    server = entity.make_server(listener.getsockname(), evt_handlers=handlers, server_class=Server)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield
    finally:
        # pynetdicom's own would close the socket for every worker.
        socketserver.BaseServer.shutdown(server)
        entity.shutdown()
