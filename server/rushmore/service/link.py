"""What the service does for a device: the handshake, the grant, a message and the receipt."""

from collections.abc import Iterator, Mapping
from functools import partial
from hashlib import sha256
from typing import BinaryIO, NamedTuple

from rushmore import abi, signature
from rushmore.content.file import PREAMBLE_SIZE, Content
from rushmore.content.grant import GRANT_SIZE
from rushmore.content.header import HEADER_SIZE
from rushmore.errors import RushmoreError
from rushmore.service import audit, policy, sighting, studies, wire
from rushmore.service.conversations import Conversations
from rushmore.service.database import Database
from rushmore.service.errors import Refused
from rushmore.service.folder import ServiceFolder
from rushmore.service.handshakes import Handshakes, Pending
from rushmore.service.items import Listener, MakeItem, Request, Sealed, prefix_of
from rushmore.service.noise import Responder
from rushmore.service.receipt import Receipt
from rushmore.service.store import Store
from rushmore.service.studies import Part

_CHUNK = 1 << 20


class Delivery(NamedTuple):
    """An answer that is sent in pieces, and its whole length."""

    size: int
    chunks: Iterator[bytes]


class Link:
    """Answers each of a device's messages. docs/protocol.md gives the exchange."""

    def __init__(
        self,
        folder: ServiceFolder,
        database: Database,
        store: Store,
        makers: Mapping[str, MakeItem],
        listeners: Mapping[str, Listener],
    ) -> None:
        self.certificate = folder.certificate()
        self._secret = folder.link_key()
        self._deployment = folder.deployment
        self._database = database
        self._store = store
        self._makers = makers
        self._listeners = listeners
        self._handshakes = Handshakes()
        self._conversations = Conversations()

    def hello(self, message: bytes) -> bytes:
        """Starts a handshake, and returns the challenge."""
        _expect_size(message, wire.HELLO_SIZE, "a hello")
        noise = Responder(self._secret)
        item, challenge = noise.answer(message)
        pending = Pending(noise, wire.unpack_item_id(item))
        self._handshakes.add(challenge[: wire.KEY_SIZE], pending)
        return challenge

    def grant(self, message: bytes, part: Part = Part.FRAMES) -> Delivery:
        """Checks the evidence and the policy, and returns the grant and then the sealed item."""
        _expect_size(message, wire.KEY_SIZE + wire.EVIDENCE_SIZE, "a request for a grant")
        noise, item = self._handshakes.take(message[: wire.KEY_SIZE])
        key, payload = noise.read_evidence(message[wire.KEY_SIZE :])
        claims = wire.Claims.unpack(payload)
        # A stranger's refusal is not logged, or anyone could fill the disk.
        with self._database.transaction() as db:
            device = policy.device_name(db, key)
        try:
            if part is Part.WORKLIST:
                return self._release_worklist(noise, key, claims, item)
            return self._release(noise, key, payload, item, part)
        except Refused as refusal:
            with self._database.transaction() as db:
                who = {"device": device, "app": claims.app or "", "item": item}
                audit.record(db, "refused", **who, cause=refusal.cause, shielded=claims.shielded)
            raise

    def _release(
        self, noise: Responder, key: bytes, payload: bytes, item: str, part: Part
    ) -> Delivery:
        claims, prefix = wire.Claims.unpack(payload), prefix_of(item, self._makers)
        # One transaction, or a replacement could come between a permission and its item.
        with self._database.transaction() as db:
            permission = policy.decide(db, self._deployment, key, claims, item, prefix)
            if not prefix:
                file = self._store.open(db, item)
        request = _request(permission, claims, item, noise)
        if prefix:
            delivery = self._deliver(
                noise, request, claims, self._makers[prefix](self._database, request)
            )
            listener = self._listeners.get(prefix)
        else:
            delivery, is_study = self._deliver_stored(noise, request, claims, file, part)
            listener = studies.record_viewing if is_study else None
        if listener and claims.shielded:
            answer = partial(self._answer, listener, request, prefix)
            self._conversations.add(noise, key, payload, answer, request.ttl)
        return delivery

    def _release_worklist(
        self, noise: Responder, key: bytes, claims: wire.Claims, item: str
    ) -> Delivery:
        with self._database.transaction() as db:
            ttl = abi.WORKLIST_SECONDS
            permission = policy.admit_to_worklist(db, self._deployment, key, claims, ttl)
            request = _request(permission, claims, item, noise)
            page = studies.worklist(db, self._store, key, request)
        return self._deliver(noise, request, claims, page)

    def _deliver(
        self, noise: Responder, request: Request, claims: wire.Claims, made: Sealed
    ) -> Delivery:
        whole = self._terms(noise, request, claims, made.file[:HEADER_SIZE], made.key) + made.file
        return Delivery(len(whole), iter([whole]))

    def _deliver_stored(
        self, noise: Responder, request: Request, claims: wire.Claims, file: BinaryIO, part: Part
    ) -> tuple[Delivery, bool]:
        """And whether it is a study, whose stripes a viewer asks for as it needs them."""
        try:
            content = studies.choose(self._store, file, part, request.app)
            header, key = content.header.pack(), self._store.key_of(content)
            head = self._terms(noise, request, claims, header, key) + header + bytes(GRANT_SIZE)
        except BaseException:
            file.close()
            raise
        start, is_study = content.start + PREAMBLE_SIZE, content.header.is_study
        size = 0 if is_study else content.end - start
        return Delivery(len(head) + size, _chunks(head, file, start, size)), is_study

    def _terms(
        self, noise: Responder, request: Request, claims: wire.Claims, header: bytes, key: bytes
    ) -> bytes:
        digest = sha256(header).digest()
        self._record(request, digest, claims.receipt_key)
        terms = abi.Terms(content=digest, key=key, lifetime_ms=request.ttl * 1000)
        return noise.encrypt(terms.pack())

    def stripes(self, message: bytes) -> bytes:
        """Some of a study's sealed stripes."""
        _expect_size(message, abi.StripesRequest.SIZE, "a request for stripes")
        return studies.stripes(self._database, self._store, message)

    def tell(self, message: bytes) -> bytes:
        """Passes an app's message to its item's listener, and returns the sealed reply."""
        _expect_size(message, abi.FetchMessage.SIZE, "a message")
        return self._conversations.hear(message)

    def _answer(
        self, listener: Listener, request: Request, prefix: str | None, said: abi.Statement
    ) -> bytes:
        """The device or the app may have been revoked since its grant."""
        claims = wire.Claims.unpack(said.claims)
        with self._database.transaction() as db:
            policy.decide(db, self._deployment, said.device, claims, request.item, prefix)
        return listener(self._database, request, said)

    def _record(self, request: Request, digest: bytes, receipt_key: bytes) -> None:
        """On disk before the key leaves."""
        who = {"device": request.device, "app": request.app, "item": request.item}
        with self._database.transaction() as db:
            db.execute(
                "INSERT INTO releases VALUES (?, ?, ?, ?, ?, ?, 0)",
                (request.grant, *who.values(), digest, receipt_key),
            )
            audit.record(
                db,
                "released",
                **who,
                grant=request.grant.hex(),
                content=digest.hex(),
                version=request.version,
                measurement=request.measurement.hex(),
                shielded=request.shielded,
                ttl=request.ttl,
            )

    def receipt(self, signed: bytes) -> bool:
        """Logs a receipt. False if it says no more than one that was logged before."""
        receipt = Receipt.unpack(signed)
        with self._database.transaction() as db:
            row = db.execute("SELECT * FROM releases WHERE id = ?", (receipt.grant,)).fetchone()
        if not row or not signature.is_valid(signed, row["receipt_key"]):
            raise Refused("the receipt is not signed by a device that got this grant")
        if receipt.content != row["content"] or not receipt.frames:
            raise Refused("the receipt is not for what this grant released")
        if receipt.progress <= row["receipted"]:
            return False

        levels = self._count_levels(receipt, row["item"])
        with self._database.transaction() as db:
            update = "UPDATE releases SET receipted = ?1 WHERE id = ?2 AND receipted < ?1"
            if not db.execute(update, (receipt.progress, receipt.grant)).rowcount:
                return False
            audit.record(
                db,
                sighting.event(receipt, levels),
                device=row["device"],
                app=row["app"],
                item=row["item"],
                grant=receipt.grant.hex(),
                **receipt.detail(),
                **({} if levels is None else {"levels": levels}),
                receipt=signed.hex(),
                receipt_key=row["receipt_key"].hex(),
            )
        return True

    def _count_levels(self, receipt: Receipt, item: str) -> int | None:
        try:
            with self._database.transaction() as db:
                file = self._store.open(db, item)
            with file:
                key = self._store.key_of(Content.read(file, 0))
                return sighting.count_levels(receipt, file, key)
        except (RushmoreError, OSError):
            # The receipt is evidence whatever has become of the item.
            return None


def _expect_size(message: bytes, size: int, what: str) -> None:
    if len(message) != size:
        raise RushmoreError(f"{what} is {size} bytes, not {len(message)}")


def _request(
    permission: policy.Permission, claims: wire.Claims, item: str, noise: Responder
) -> Request:
    device, app, ttl = permission
    return Request(
        device, app, claims.version, claims.measurement, item, noise.hash, ttl, claims.shielded
    )


def _chunks(head: bytes, file: BinaryIO, start: int, size: int) -> Iterator[bytes]:
    with file:
        file.seek(start)
        yield head + file.read(min(size, _CHUNK))
        for done in range(_CHUNK, size, _CHUNK):
            yield file.read(min(size - done, _CHUNK))
