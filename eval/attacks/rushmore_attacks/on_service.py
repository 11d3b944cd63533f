"""Attacks on the content service, by a device on the network that is not what it says.

Each works if the service releases the item's key, or acts on its message. Its control is the same
service with one check patched out.
"""

import copy
import dataclasses
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from rushmore import abi, api, revocations, roles, signature
from rushmore.confirm.evidence import APP
from rushmore.confirm.evidence import ITEM as PROMPT
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.keyring import Role
from rushmore.service import contacts, noise, policy
from rushmore.service.admin import LocalAdmin
from rushmore.service.challenges import accounts
from rushmore.service.core import ContentService
from rushmore.service.folder import ServiceFolder
from rushmore.service.handshakes import Handshakes, Pending
from rushmore_doubles.device import Fetched, SimulatedDevice
from rushmore_doubles.initiator import Initiator

ITEM = "scan"
Control = Callable[[], AbstractContextManager[Any]]


@dataclass(frozen=True)
class Scene:
    """A content service with one item, a device that is granted it, and one that is not."""

    service: ContentService
    key: bytes
    granted: SimulatedDevice
    neighbour: SimulatedDevice

    def evidence(self, device: SimulatedDevice) -> tuple[Initiator, bytes]:
        """Runs the handshake as far as the request for a grant, and returns that request."""
        link, hello = device.hello(self.service.link.certificate, ITEM)
        return link, device.evidence(link, self.service.link.hello(hello))

    def releases(self, device: SimulatedDevice, link: Initiator, evidence: bytes) -> bool:
        """Whether this request gets the item's key."""
        try:
            answer = b"".join(self.service.link.grant(evidence).chunks)
        except RushmoreError:
            return False
        return device.accept(link, answer).key == self.key

    def releases_to(self, device: SimulatedDevice) -> bool:
        """Whether a whole handshake by this device gets the item's key."""
        return self.releases(device, *self.evidence(device))


@dataclass(frozen=True)
class Attack:
    """One attack, its defence, and a control that takes the defence away."""

    name: str
    defence: str
    control: Control
    run: Callable[[Scene], bool]

    def works(self, *, defended: bool) -> bool:
        """Whether it gets the key from a new service, with or without the defence."""
        with tempfile.TemporaryDirectory() as scratch, _scene(Path(scratch)) as scene:
            if not scene.releases_to(scene.granted):
                raise RushmoreError("the service refuses even the device that it granted")
            with nullcontext() if defended else self.control():
                return self.run(scene)


ATTACKS: list[Attack] = []


def attack(defence: str, control: Control) -> Callable[[Callable[[Scene], bool]], None]:
    """Registers a function as an attack."""
    return lambda run: ATTACKS.append(Attack(run.__name__, defence, control, run))


@contextmanager
def _scene(folder: Path) -> Iterator[Scene]:
    deployment = Deployment(folder)
    deployment.init()
    granted, neighbour = (SimulatedDevice.enrolled(deployment, name) for name in ("a", "b"))
    with closing(ContentService(deployment)) as service:
        recipient = ServiceFolder(deployment).recipient()
        key = api.seal_array(np.zeros((8, 8), np.uint8), folder / "item.rsm", recipient)
        admin = LocalAdmin(deployment)
        admin.publish(ITEM, folder / "item.rsm")
        admin.grant(ITEM, "rushmore-show", "a", 60)
        admin.enrol("b")
        yield Scene(service, key, granted, neighbour)


def _any_caller() -> AbstractContextManager[Any]:
    return patch.multiple(
        policy,
        device_name=lambda *_: "a",
        decide=lambda *_: policy.Permission("a", "rushmore-show", 60),
    )


def _no_proof_of_key() -> AbstractContextManager[Any]:
    """The third message's agreement, the only one with the device's key, is left out."""
    agree = noise.Party._agree

    def first_two(party: Any, secret: bytes, peer: bytes) -> None:
        # The service takes up a saved handshake, which has had two, with no static key.
        party.agreements = getattr(party, "agreements", 0 if hasattr(party, "_secret") else 2) + 1
        if party.agreements < 3:
            agree(party, secret, peer)

    return patch.object(noise.Party, "_agree", first_two)


def _handshakes_are_kept() -> AbstractContextManager[Any]:
    take = Handshakes.take

    def look(handshakes: Handshakes, name: bytes) -> Pending:
        handshakes.add(name, pending := take(handshakes, name))
        return pending

    return patch.object(Handshakes, "take", look)


@attack("enrolment", _any_caller)
def false_device(scene: Scene) -> bool:
    """Asks from a device that was never enrolled."""
    return scene.releases_to(SimulatedDevice(scene.granted.deployment))


@attack("proof of the device's key", _no_proof_of_key)
def claim_another_devices_key(scene: Scene) -> bool:
    """Sends the granted device's public key, without having its secret."""
    victim = scene.granted
    return scene.releases_to(dataclasses.replace(victim, secret=b"\7" * 32, claimed_key=victim.key))


@attack("single use of a handshake", _handshakes_are_kept)
def replay_evidence(scene: Scene) -> bool:
    """The service would then log a second release. The recorder itself learns nothing."""
    link, evidence = scene.evidence(scene.granted)
    first = scene.releases(scene.granted, copy.deepcopy(link), evidence)
    with scene.service.database.transaction() as db:
        # The handshake must stop it, and not merely the table's unique key.
        db.execute("DELETE FROM releases")
    return first and scene.releases(scene.granted, link, evidence)


@attack("the grant's app", _any_caller)
def ask_as_another_app(scene: Scene) -> bool:
    """Asks from the granted device, as an app that has no grant."""
    return scene.releases_to(dataclasses.replace(scene.granted, app="other"))


@attack("the grant's device", _any_caller)
def ask_as_another_device(scene: Scene) -> bool:
    """Asks from an enrolled device that has no grant."""
    return scene.releases_to(scene.neighbour)


def _any_message() -> AbstractContextManager[Any]:
    """As a service would that took answers by plain HTTP."""
    stack = ExitStack()
    stack.enter_context(patch.object(noise.Responder, "decrypt_message", lambda _, m: m[:-16]))
    stack.enter_context(patch.object(signature, "is_valid", lambda *_: True))
    return stack


def _fetched(scene: Scene, app: str, item: str) -> Fetched:
    device, link = dataclasses.replace(scene.granted, app=app), scene.service.link
    ours, hello = device.hello(link.certificate, item)
    evidence = device.evidence(ours, link.hello(hello))
    return device.accept(ours, b"".join(link.grant(evidence).chunks))


def _say_as_a_stranger(scene: Scene, overheard: Fetched, message: bytes) -> None:
    """A grant's name can be worked out from what crosses the network."""
    with suppress(RushmoreError):
        scene.service.link.tell(abi.FetchMessage(grant=overheard.grant, message=message).pack())


@attack("the link's keys", _any_message)
def lock_user_out_from_the_network(scene: Scene) -> bool:
    """Gives a wrong answer to each of the user's challenges, before the user can."""
    scene.service.call("enrol-pin", {"user": "ada", "pin": "2719"})
    scene.service.call("grant", {"item": "keypad/", "app": "keypad", "device": "a"})
    try:
        for _ in range(accounts.TRIES + 1):
            _say_as_a_stranger(scene, _fetched(scene, "keypad", "keypad/ada"), b"\1")
    except RushmoreError as refusal:
        return "is locked" in str(refusal)
    return False


@attack("the link's keys", _any_message)
def approve_from_the_network(scene: Scene) -> bool:
    """Answers a prompt whose text and nonce it knows."""
    asked = scene.service.call("confirm", {"text": "Go?", "device": "a"})
    answer = abi.ConfirmAnswer(
        choice=abi.ConfirmChoice.APPROVED,
        nonce=bytes.fromhex(asked["nonce"]),
        text_hash=sha256(b"Go?").digest(),
    )
    _say_as_a_stranger(scene, _fetched(scene, APP, PROMPT), answer.pack())
    return bool(scene.service.call("confirmation", asked)["answer"] == "approved")


def _any_image() -> AbstractContextManager[Any]:
    return patch.object(policy, "_check_certificate")


def _any_age() -> AbstractContextManager[Any]:
    return patch.object(contacts, "is_stale", lambda *_: False)


def _held_back(scene: Scene) -> SimulatedDevice:
    """The granted device, which hears of nothing more."""
    folder = scene.granted.deployment.folder
    shutil.copytree(folder, folder / "held", ignore=shutil.ignore_patterns("service", "held"))
    return dataclasses.replace(scene.granted, held=Deployment(folder / "held"))


@attack("the image's kind", _any_image)
def fetch_from_dev_image(scene: Scene) -> bool:
    """Asks from the granted device, once that runs an image with a root agent."""
    return scene.releases_to(dataclasses.replace(scene.granted, flags=abi.BOOT_CLOSED))


@attack("the part's fuse", _any_image)
def fetch_from_open_part(scene: Scene) -> bool:
    """Asks from a part that boots anything."""
    return scene.releases_to(dataclasses.replace(scene.granted, flags=abi.BOOT_RELEASE))


@attack("fresh revocations", _any_age)
def withhold_keyring(scene: Scene) -> bool:
    """Goes on running an app that a stolen key signed, and passes on only the latest list."""
    frozen = _held_back(scene)
    roles.revoke(frozen.deployment, Role.APPS)
    revocations.revoke(frozen.deployment, "another")
    assert frozen.held
    shutil.copy(frozen.deployment.revocations_path, frozen.held.folder)
    return scene.releases_to(frozen)


@attack("fresh revocations", _any_age)
def withhold_list_and_report(scene: Scene) -> bool:
    """Keeps a new list from the device, and leaves the report out of the request."""
    frozen = _held_back(scene)
    revocations.revoke(frozen.deployment, "a-module")
    link, evidence = scene.evidence(frozen)
    return scene.releases(frozen, link, evidence[: -abi.Report.SIZE])
