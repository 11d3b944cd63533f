"""A device in Python, for tests and load. It claims whatever it is told to, as no real one does.

    device = SimulatedDevice.enrolled(deployment, "ward-3")
    fetched = device.fetch(url, "scan")

Its steps are separate too, so that a test can change or repeat any message.
"""

import os
import urllib.error
import urllib.request
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from nacl.signing import SigningKey

from rushmore import abi, certificates, revocations, signature
from rushmore.content.file import PREAMBLE_SIZE
from rushmore.content.header import HEADER_SIZE, Header
from rushmore.content.stripes import FrameCipher
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.keyring import Role
from rushmore.names import DEFAULT_APP, pack_app_name
from rushmore.service import noise, wire
from rushmore.service.errors import Refused
from rushmore.service.receipt import Receipt, View
from rushmore_doubles.initiator import Initiator

_TIMEOUT_SECONDS = 120
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def send(url: str, path: str, body: bytes | None = None) -> bytes:
    """A POST, or with no body a GET. A refusal raises Refused."""
    request = urllib.request.Request(url + path, body, {"Content-Type": "application/octet-stream"})
    try:
        with _DIRECT.open(request, timeout=_TIMEOUT_SECONDS) as reply:
            return bytes(reply.read())
    except urllib.error.HTTPError as error:
        with error:
            raise Refused(error.read().decode(errors="replace"), error.code) from None


@dataclass(frozen=True)
class Fetched:
    """An item as a device gets it: its grant's terms, and the sealed file."""

    grant: bytes  # its id
    key: bytes = field(repr=False)
    lifetime_ms: int
    file: bytes = field(repr=False)
    link: Initiator = field(repr=False)

    @property
    def header(self) -> Header:
        """The sealed file's."""
        return Header.unpack(self.file[:HEADER_SIZE])

    def plain(self, frame: int = 0) -> bytes:
        """One frame's bytes."""
        size = self.header.sealed_frame_size
        start = PREAMBLE_SIZE + frame * size
        return FrameCipher(self.header, self.key).open(frame, self.file[start : start + size])


@dataclass
class SimulatedDevice:
    """A device's keys, and the claims that it makes for its app."""

    deployment: Deployment
    app: str | None = DEFAULT_APP  # None is the unauthenticated firmware
    version: int = 1
    measurement: bytes = bytes(32)
    secret: bytes = field(default_factory=lambda: os.urandom(wire.KEY_SIZE), repr=False)
    receipt_key: SigningKey = field(default_factory=SigningKey.generate, repr=False)
    claimed_key: bytes | None = None  # sent in place of its own
    shielded: bool = True
    flags: int = abi.BOOT_RELEASE | abi.BOOT_CLOSED
    image_version: int = 1
    held: Deployment | None = None  # whose keyring and list it reports, if not the latest

    @classmethod
    def enrolled(
        cls, deployment: Deployment, name: str, app: str = DEFAULT_APP
    ) -> "SimulatedDevice":
        """A new device that the deployment has enrolled and certified."""
        device = cls(deployment, app)
        deployment.enrol(name, device.key)
        certificates.certify(deployment, name, bytes(device.receipt_key.verify_key))
        return device

    @property
    def key(self) -> bytes:
        """Its X25519 public key."""
        return noise.public_key(self.secret)

    def hello(self, certificate: bytes, item: str) -> tuple[Initiator, bytes]:
        """A new handshake, and the body for /v1/hello."""
        by = self.deployment.keyring().signer_of(certificate, Role.SERVICE)
        link = Initiator(self.secret, wire.certified_key(certificate, by and by.public))
        return link, link.hello(wire.check_item_id(item).encode().ljust(abi.ITEM_ID_SIZE, b"\0"))

    def evidence(self, link: Initiator, challenge: bytes) -> bytes:
        """The whole body for /v1/grant."""
        evidence = link.evidence(challenge, self.claimed_key or self.key, self._claims())
        return challenge[: wire.KEY_SIZE] + evidence + self.report(challenge[: wire.KEY_SIZE])

    def report(self, nonce: bytes) -> bytes:
        """Signed. It has heard of every revocation, unless it is `held` back."""
        known = self.held or self.deployment
        try:
            generation, serial = revocations.current(known).age
        except RushmoreError:
            generation, serial = 0, 0
        said = abi.Report(
            magic=abi.REPORT_MAGIC,
            version=abi.TRUST_VERSION,
            nonce=nonce,
            root=known.public_key(),
            flags=self.flags,
            image_version=self.image_version,
            keyring_serial=known.keyring().serial,
            list_generation=generation,
            list_serial=serial,
        )
        return signature.append(said.pack_before("signature"), self.receipt_key)

    def sync(self, url: str) -> abi.Offer | None:
        """Reports to the service, and returns its offer."""
        nonce = send(url, "/v1/trust")[: abi.CHALLENGE_SIZE]
        answer = send(url, "/v1/report", self.key + self.report(nonce))
        return abi.Offer.unpack(answer) if answer else None

    def _claims(self) -> bytes:
        flags = abi.CLAIM_ATTESTED | (abi.CLAIM_SHIELDED if self.shielded else 0)
        claims = abi.Claims(
            app=pack_app_name(self.app) if self.app else b"",
            measurement=self.measurement,
            receipt_key=bytes(self.receipt_key.verify_key),
            app_version=self.version,
            flags=(flags if self.app else 0)
            | abi.CLAIM_RELEASE * bool(self.flags & abi.BOOT_RELEASE)
            | abi.CLAIM_CLOSED * bool(self.flags & abi.BOOT_CLOSED),
        )
        return claims.pack()

    def accept(self, link: Initiator, answer: bytes) -> Fetched:
        """Opens the answer from /v1/grant."""
        terms = abi.Terms.unpack(link.open_grant(answer[: wire.GRANT_SIZE]))
        file = answer[wire.GRANT_SIZE :]
        if sha256(file[:HEADER_SIZE]).digest() != terms.content:
            raise RushmoreError("the grant is for other content")
        return Fetched(link.hash, terms.key, terms.lifetime_ms, file, link)

    def attest(self, url: str, item: str) -> tuple[Initiator, bytes]:
        """All that comes before /v1/grant, and the body for that."""
        link, hello = self.hello(send(url, "/v1/certificate"), item)
        return link, self.evidence(link, send(url, "/v1/hello", hello))

    def fetch(self, url: str, item: str, part: str = "") -> Fetched:
        """The whole exchange for one item. Of a study, the file has no stripes."""
        link, evidence = self.attest(url, item)
        return self.accept(link, send(url, "/v1/grant" + f"?part={part}" * bool(part), evidence))

    def state(self, fetched: Fetched, message: bytes) -> bytes:
        """Its signed statement that the app said this."""
        said = abi.Statement(
            magic=abi.STATEMENT_MAGIC,
            version=abi.STATEMENT_VERSION,
            grant=fetched.grant,
            device=self.key,
            claims=self._claims(),
            message=message,
        )
        return signature.append(said.pack_before("signature"), self.receipt_key)

    def message(self, fetched: Fetched, message: bytes) -> bytes:
        """The body for /v1/tell."""
        end = self.state(fetched, message)[abi.Statement.OFFSETS["message"] :]
        return fetched.grant + fetched.link.seal_message(end)

    def tell(self, url: str, fetched: Fetched, message: bytes) -> bytes:
        """Sends a message, and returns the reply."""
        return fetched.link.open_grant(send(url, "/v1/tell", self.message(fetched, message)))

    def receipt(self, fetched: Fetched, frames: int = 1, **fields: Any) -> bytes:
        """The body for /v1/receipt. `fields` are those of a Receipt."""
        header = fetched.header
        fields.setdefault("longest", View(pixels=header.width * header.height))
        fields.setdefault("is_shielded", self.shielded)
        receipt = Receipt(fetched.grant, header.digest, frames=frames, **fields)
        return sign_receipt(receipt, self.receipt_key)


def sign_receipt(receipt: Receipt, key: SigningKey) -> bytes:
    """Packs and signs a receipt, as the secure world does."""
    longest = abi.ReceiptView(**vars(receipt.longest)).pack()
    fields: dict[str, Any] = vars(receipt) | {"longest": longest}
    raw = abi.Receipt(magic=abi.RECEIPT_MAGIC, **fields)
    return signature.append(raw.pack_before("signature"), key)
