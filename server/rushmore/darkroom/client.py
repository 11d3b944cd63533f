"""A client of Darkroom on one device."""

import functools
import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path

import numpy as np

from rushmore import abi, signature
from rushmore.content.pixels import Pixels
from rushmore.darkroom import chain as chains
from rushmore.darkroom import history
from rushmore.darkroom.history import History
from rushmore.darkroom.item import CHANGED, Item, check_size
from rushmore.darkroom.link import Link
from rushmore.darkroom.result import Result
from rushmore.darkroom.ticket import Ticket
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError, about
from rushmore.keyring import Role
from rushmore.modules import signed
from rushmore.modules.signed import SignedModule

MAX_SECONDS = 86_400


class Darkroom:
    """`device` is an enrolled name, and `url` its daemon's. Any refusal is a RushmoreError."""

    def __init__(self, deployment: Deployment, device: str, url: str) -> None:
        self._deployment, self._link = deployment, Link(url)
        history.receipt_key(deployment, device)
        self._device = deployment.name_of(device)

    def process(self, pixels: Pixels, chain: str) -> Result:
        """Uploads, runs the chain and downloads. Nothing is left on the device."""
        chains.parse(chain, self.transforms())
        with ExitStack() as kept:
            kept.callback(self.discard, source := self.upload(pixels))
            kept.callback(self.discard, result := self.apply(source, chain))
            return self.download(result)

    def upload(self, pixels: Pixels) -> Ticket:
        """`pixels` is uint8 of (height, width, 3). It stays on the device until it is deleted."""
        if pixels.dtype != np.uint8 or pixels.shape[2:] != (3,):
            raise RushmoreError("a picture is uint8 of (height, width, 3)")
        with about("the picture"):
            ticket = Ticket(Item.new(pixels.shape[1], pixels.shape[0], self._identity.box_key))
        with ExitStack() as unfinished:
            unfinished.callback(self.discard, ticket)
            self._link.put(ticket.item.id, ticket.item.seal(pixels))
            unfinished.pop_all()
        return ticket

    def apply(self, source: Ticket, chain: str) -> Ticket:
        """Makes a new item on the device, and checks that its history is what was asked."""
        transforms = self.transforms()
        orders = chains.parse(chain, transforms)
        request = self._request(source, abi.DarkroomAction.PROCESS, orders).pack()
        made = self._run(source, request)
        header = self._link.get(made, 0, abi.DarkroomHeader.SIZE)
        if len(header) < abi.DarkroomHeader.SIZE or sha256(header).digest() != made:
            raise RushmoreError(CHANGED)
        item = Item(abi.DarkroomHeader.unpack(header), source.item.key)
        with about("the result"):
            check_size(item.header.width, item.header.height)

        told = self._history(item, self._link.get(made, item.history_offset, item.size))
        if told.head.request != sha256(request).digest() or told.orders[-len(orders) :] != orders:
            raise RushmoreError("the result is of another job; try again, and distrust that Linux")
        used = {order.transform for order in told.orders}
        heads = {head.hash: head for head in (*source.transforms, *transforms) if head.hash in used}
        return Ticket(item, tuple(heads.values()))

    def download(self, ticket: Ticket) -> Result:
        """Of an item that has been processed."""
        item = ticket.item
        sealed = self._link.get(item.id, 0, item.size)
        told = self._history(item, sealed[item.history_offset :])
        heads = history.genuine(self._deployment, ticket.transforms)
        return Result(self._device, told, heads, item.open_pixels(sealed))

    def show(self, ticket: Ticket, seconds: int = 60) -> None:
        """Puts it on the panel's overlay, shrunk to fit. This needs the content key."""
        if not 1 <= seconds <= MAX_SECONDS:
            raise RushmoreError(f"a picture is shown for 1 to {MAX_SECONDS:,} seconds")
        width, height = ticket.size
        scale, orders = min(abi.PANEL_WIDTH / width, abi.PANEL_HEIGHT / height), []
        if scale < 1:
            fitted = f"resize:{max(round(width * scale), 1)}x{max(round(height * scale), 1)}"
            orders = chains.parse(fitted, self.transforms())
        request = self._request(ticket, abi.DarkroomAction.SHOW, orders).pack_before("signature")
        self._run(ticket, signature.append(request, self._deployment.signer(Role.CONTENT)), seconds)

    def delete(self, ticket: Ticket) -> None:
        """Linux may keep a copy, which nobody can open without the ticket but the device."""
        self._link.ask("DELETE", f"items/{ticket.item.id.hex()}")

    def discard(self, ticket: Ticket) -> None:
        """The same, if the device can be reached."""
        with suppress(RushmoreError):
            self.delete(ticket)

    def transforms(self) -> list[SignedModule]:
        """Those that the daemon lists, and that the deployment has signed and not revoked."""
        listing, heads = self._link.ask("GET", "transforms"), []
        with about("the device's list of transforms"):
            while listing:
                heads.append(SignedModule(SignedModule.unpack(listing).head, b""))
                listing = listing[len(heads[-1].head) :]
        return [
            head
            for head in history.genuine(self._deployment, heads)
            if head.name.startswith(chains.PREFIX)
            and not history.is_revoked(self._deployment, head.name, head.manifest.module_version)
        ]

    def load(self, path: str | os.PathLike[str]) -> SignedModule:
        """Adds a transform from `rushmore sign-module`. The daemon keeps it."""
        with about(path):
            module = SignedModule.read(Path(path))
            needed = abi.MODULE_CALLABLE | abi.MODULE_PINNED
            if not module.name.startswith(chains.PREFIX) or ~module.manifest.flags & needed:
                raise RushmoreError(
                    f"is not a transform; sign it --callable --pinned --name {chains.PREFIX}NAME"
                )
        self._link.ask("POST", "load", module.head + module.pages)
        return module

    def unload(self, name: str) -> None:
        """By a request that the apps key signs."""
        module = chains.find(name, self.transforms())
        self._link.ask(
            "POST", "unload", signed.unload_request(module, self._deployment.signer(Role.APPS))
        )

    @functools.cached_property
    def _identity(self) -> abi.DarkroomIdentity:
        packed = self._link.ask("GET", "identity")
        identity = history.check_identity(self._deployment, self._device, packed)
        version = history.engine_of(identity).version
        if history.is_revoked(self._deployment, abi.DARKROOM_MODULE.decode(), version):
            raise RushmoreError(
                f"{self._device} runs version {version} of Darkroom, which is revoked"
            )
        return identity

    def _history(self, item: Item, sealed: bytes) -> History:
        plain = item.open_history(sealed)
        if not abi.DarkroomHistory.unpack(plain).step_count:
            raise RushmoreError("that item has not been processed; give a chain")
        told = History.check(self._identity, plain)
        if told.head.item != item.id:
            raise RushmoreError(CHANGED)
        return told

    def _run(self, source: Ticket, request: bytes, seconds: int | None = None) -> bytes:
        route = f"items/{source.item.id.hex()}"
        return self._link.ask("POST", route, source.item.seal_request(request), seconds)[:32]

    @staticmethod
    def _request(
        source: Ticket, action: abi.DarkroomAction, orders: Sequence[abi.DarkroomOrder]
    ) -> abi.DarkroomRequest:
        return abi.DarkroomRequest(
            magic=abi.DARKROOM_REQUEST_MAGIC,
            version=abi.DARKROOM_VERSION,
            action=action,
            step_count=len(orders),
            item=source.item.id,
            nonce=os.urandom(16),
            chain=b"".join(order.pack() for order in orders),
        )
