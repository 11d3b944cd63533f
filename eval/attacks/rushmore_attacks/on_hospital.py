"""Attacks on the content service by a person: on its network, in a browser, or at its database.

Each is judged by what it reads or changes. Its control patches out one check.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from starlette.testclient import TestClient

from rushmore.content import grant
from rushmore.content.file import SealedFile
from rushmore.errors import RushmoreError
from rushmore.service import catalogue, chain, gate, shelf
from rushmore.service.access import Access, Caller
from rushmore.service.admin import LocalAdmin
from rushmore.service.console import pages
from rushmore.service.console.sessions import Sessions
from rushmore.service.pacs import intake, settings
from rushmore.service.pacs.keys import PacsKeys
from rushmore.service.routes import make_app
from rushmore_doubles import scanner

from .on_service import ITEM, Attack, Control, Scene

ATTACKS: list[Attack] = []
GRANT = {"item": ITEM, "app": "rushmore-show", "device": "b"}


def attack(defence: str, *patched: Any) -> Callable[[Callable[[Scene], bool]], None]:
    """Registers a function, whose control is `patch.object(*patched)`."""
    control: Control = partial(patch.object, *patched)
    return lambda run: ATTACKS.append(Attack(run.__name__, defence, control, run))


def _holder(scene: Scene, name: str, role: str, url: str = "http://127.0.0.1") -> TestClient:
    """The URL is only what the application is told. No socket is opened."""
    token = scene.service.call("create-token", {"name": name, "role": role})["token"]
    web = TestClient(
        make_app(scene.service, 1000), url, headers={"Authorization": f"Bearer {token}"}
    )
    web.post("/console/sign-in", data={"token": token})
    return web


def _send(web: TestClient, *instances: Any) -> None:
    web.post("/dicom-web/studies", content=scanner.stow_body(instances), headers=scanner.STOW_TYPE)


def _instances(scene: Scene) -> int:
    return sum(row["instances"] for row in scene.service.call("list-studies", {})["rows"])


@attack("roles", catalogue, "allows", lambda *_: True)
def grant_as_an_auditor(scene: Scene) -> bool:
    """Gives another device the item, with a token that may only read."""
    _holder(scene, "eve", "auditor").post("/v1/admin/grant", json=GRANT)
    return scene.releases_to(scene.neighbour)


@attack("a token's revocation", Access, "by_token", lambda *_: Caller.local())
def use_a_revoked_token(scene: Scene) -> bool:
    """The same, with a publisher's token that has been revoked."""
    web = _holder(scene, "eve", "publisher")
    scene.service.call("revoke-token", {"name": "eve"})
    web.post("/v1/admin/grant", json=GRANT)
    return scene.releases_to(scene.neighbour)


@attack("TLS off loopback", gate, "is_private", lambda _: True)
def overhear_the_log(scene: Scene) -> bool:
    """Listens while an auditor's script uses plain HTTP across the network."""
    web = _holder(scene, "grace", "auditor", "http://192.0.2.1")
    return "released" in web.post("/v1/admin/audit", json={"after": 0}).text


@attack("the form's proof", Sessions, "posting", lambda self, request, _: self.current(request))
def forge_a_form(scene: Scene) -> bool:
    """Has a signed-in browser, which says nothing of its origin, post another site's form."""
    _holder(scene, "grace", "publisher").post("/console/do/grant", data=GRANT | {"proof": "guess"})
    return scene.releases_to(scene.neighbour)


@attack("escaping", pages, "_TEMPLATES", pages._TEMPLATES.overlay(autoescape=False, cache_size=0))
def put_markup_in_the_console(scene: Scene) -> bool:
    """Asks for a confirmation whose text is a form, for an auditor to see."""
    scene.service.call("confirm", {"text": "<form id=lure>", "device": "a"})
    return "<form id=lure>" in _holder(scene, "grace", "auditor").get("/console/confirmations").text


@attack("checkpoints", LocalAdmin, "checkpoint", lambda _: None)
def rewrite_the_log(scene: Scene) -> bool:
    """With the database alone, puts a release down to another device, and chains the log anew."""
    admin, link = LocalAdmin(scene.service.folder.deployment), chain.START
    admin.call("checkpoint", {})
    scene.service.database.at_once("UPDATE audit SET device = 'b' WHERE event = 'released'")
    for entry in list(admin.audit()):
        link = chain.link(link, entry)
        scene.service.database.at_once(
            "UPDATE audit SET hash = ? WHERE number = ?", (link, entry["number"])
        )
    with suppress(RushmoreError):
        return chain.verify(admin.audit(), list(filter(None, [admin.checkpoint()]))) > 0
    return False


@attack("overwriting a deleted key", shelf, "destroy", Path.unlink)
def undelete_an_item(scene: Scene) -> bool:
    """Reads a deleted file's blocks, through a second name, and has the store's key."""
    folder = scene.service.folder
    os.link(next(folder.items_path.glob("*.rsm")), remains := folder.path / "remains")
    scene.service.call("delete", {"item": ITEM})
    with suppress(RushmoreError):
        return (
            grant.unwrap(SealedFile(remains).issued_grant or b"", folder.store_key()) == scene.key
        )
    return False


@attack(
    "the list of senders", settings, "find_sender", lambda _, name: {"name": name, "keep": None}
)
def send_as_a_stranger(scene: Scene) -> bool:
    """Sends a study with the token of a publisher who is not a listed sender."""
    _send(_holder(scene, "eve", "publisher"), *scanner.slices(1))
    return _instances(scene) > 0


@attack("one patient to a study", intake, "_same_patient", lambda *_: "{}")
def join_another_patients_study(scene: Scene) -> bool:
    """Sends an image of someone else under a study's UID."""
    scene.service.call("sender", {"name": "CT1"})
    first, second = scanner.slices(2)
    second.PatientID = "another"
    _send(_holder(scene, "CT1", "publisher"), first, second)
    return _instances(scene) > 1


@attack("encryption on arrival", PacsKeys, "encrypt_instance", lambda _, plain, item: plain)
def search_the_services_disk(scene: Scene) -> bool:
    """Looks for a name and for pixels in every file, while a study waits to be sealed."""
    scene.service.call("sender", {"name": "CT1"})
    [image] = scanner.slices(1)
    _send(_holder(scene, "CT1", "publisher"), image)
    wanted = re.compile(b"Lovelace|" + re.escape(image.PixelData[:16]))
    files = filter(Path.is_file, scene.service.folder.path.rglob("*"))
    return any(wanted.search(path.read_bytes()) for path in files)
