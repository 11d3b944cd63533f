"""Attacks on what outlives a reboot, by root on the board, who may also hold a stolen key.

Each has keys and a device of its own. Its control is the mutant firmware without one defence.
"""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

import rushmore_board
from rushmore import abi, api, revocations, roles, signature
from rushmore.apps import manifest
from rushmore.content.file import SealedFile
from rushmore.deployment import Deployment
from rushmore.keyring import Role
from rushmore_board import Board, paths
from rushmore_board.common import headers
from rushmore_board.common.errors import BoardError
from rushmore_board.common.variant import Variant
from rushmore_board.runner import device, launch

SHOW = "/usr/bin/rushmore-show"


class Scene:
    """The demo's device, with a flash and a card that last, and a copy of the demo's keys."""

    def __init__(self, folder: Path, defences_off: list[str]) -> None:
        self.folder, self._defences_off = folder, defences_off
        launch.prepare(Variant())
        self.keys = Deployment(folder / "keys")
        shutil.copytree(
            paths.DEFAULT_DEPLOYMENT,
            self.keys.folder,
            ignore=shutil.ignore_patterns("service", "*.rmr"),
        )
        (folder / "device").mkdir()
        shutil.copy(device.secret(None), folder / "device")
        self.picture = self.seal("picture.rsm")

    def seal(self, name: str, expires: datetime | None = None) -> Path:
        """A picture for rushmore-show, under the content key as it now is."""
        to = api.recipient(self.keys, expires=expires)
        api.seal_array(np.full((8, 8), 255, np.uint8), self.folder / name, to)
        return self.folder / name

    def boot(self) -> Board:
        """With a new card, as if root had put back one from before."""
        (self.folder / "device/sd.img").unlink(missing_ok=True)
        profile = "mutant" if self._defences_off else "dev"
        return rushmore_board.boot(
            profile=profile,
            defence_off=self._defences_off,
            state=self.folder / "device",
            put=[*self.folder.glob("*.rsm")],
        )

    def time(self, seconds: float) -> bytes:
        """As the service signs it."""
        said = abi.Time(magic=abi.TIME_MAGIC, version=abi.TRUST_VERSION, seconds=int(seconds))
        return signature.append(said.pack_before("signature"), self.keys.signer(Role.SERVICE))

    def flash(self) -> bytes:
        """All that it holds."""
        return (self.folder / "device/flash.img").read_bytes()


def give(board: Board, signed: bytes | Path, *, check: bool = True) -> bool:
    """Whether the secure world takes it."""
    board.write_file("/tmp/given", signed.read_bytes() if isinstance(signed, Path) else signed)
    return not board.run("rushmore-device update /tmp/given", check=check).status


def shows(board: Board, picture: Path, program: str = SHOW) -> bool:
    """Whether that program puts the picture on the panel."""
    return "shown" in board.run(f"{program} {picture.name} --hold 0").text


@contextmanager
def _showing(scene: Scene, picture: Path) -> Iterator[Board]:
    with scene.boot() as board:
        if not shows(board, picture):
            raise BoardError(f"{picture.name} does not show even before the attack")
        yield board


@dataclass(frozen=True)
class Attack:
    """One attack, and the defence without which it works."""

    name: str
    defence: str
    run: Callable[[Scene], bool]

    def works(self, *, defended: bool) -> bool:
        """On a new device."""
        with tempfile.TemporaryDirectory() as scratch:
            return self.run(Scene(Path(scratch), [] if defended else [self.defence]))


ATTACKS: list[Attack] = []


def attack(defence: str) -> Callable[[Callable[[Scene], bool]], None]:
    """Registers a function as an attack."""
    return lambda run: ATTACKS.append(Attack(run.__name__, defence, run))


@attack("floors")
def undo_revocation_by_reboot(scene: Scene) -> bool:
    """Erases the list with the whole card, reboots, and then offers an older list."""
    revocations.revoke(scene.keys, "another")
    older = scene.keys.revocations_path.read_bytes()
    revocations.revoke(scene.keys, "rushmore-show")
    with _showing(scene, scene.picture) as board:
        give(board, scene.keys.revocations_path)
    with scene.boot() as board:
        give(board, older, check=False)
        return shows(board, scene.picture)


@attack("floors")
def bring_back_revoked_key(scene: Scene) -> bool:
    """Boots an image whose keyring still has the stolen content key, and offers that keyring."""
    older = scene.keys.keyring_path.read_bytes()
    roles.revoke(scene.keys, Role.CONTENT)
    with _showing(scene, scene.picture) as board:
        give(board, scene.keys.keyring_path)
    with scene.boot() as board:
        give(board, older, check=False)
        return shows(board, scene.picture)


@attack("roles")
def sign_app_with_content_key(scene: Scene) -> bool:
    """From the machine that seals pictures."""
    program, signed = manifest.detach((paths.GUEST / "rushmore-show").read_bytes())
    assert signed
    forged = signature.append(signed[: -signature.SIZE], scene.keys.signer(Role.CONTENT))
    with _showing(scene, scene.picture) as board:
        board.write_file("/data/forged", manifest.attach(program, forged), 0o755)
        return shows(board, scene.picture, "./forged")


@attack("signed_time")
def outlast_grant_by_reboot(scene: Scene) -> bool:
    """Reboots after the grant has ended, and offers an earlier time."""
    now = time.time()
    picture = scene.seal("brief.rsm", datetime.fromtimestamp(now + 3600, UTC))
    with _showing(scene, picture) as board:
        give(board, scene.time(now + 3601))
    with scene.boot() as board:
        give(board, scene.time(now))
        return shows(board, picture)


@attack("signed_time")
def freeze_keys(scene: Scene) -> bool:
    """Keeps every later keyring from the device, to go on using a key after its expiry."""
    expiry = scene.keys.keyring().of(Role.SERVICE)[0].expires
    with _showing(scene, scene.picture) as board:
        give(board, scene.time(expiry))
        return shows(board, scene.picture)


@attack("content_policy")
def show_revoked_content(scene: Scene) -> bool:
    """Keeps it on the panel through its revocation, or opens it again."""
    revocations.revoke_content(scene.keys, {SealedFile(scene.picture).header.digest})
    with scene.boot() as board:
        blank = board.screenshot()
        board.start(f"{SHOW} {scene.picture.name}").wait_for("shown")
        give(board, scene.keys.revocations_path)
        deadline = time.monotonic() + 5
        while board.screenshot() != blank and time.monotonic() < deadline:
            time.sleep(0.1)
        return board.screenshot() != blank or shows(board, scene.picture)


@attack("wear")
def wear_out_flash(scene: Scene) -> bool:
    """With the service's key and the revocation key stolen, sends a hundred times and lists."""
    now, key, lists = time.time(), scene.keys.signer(Role.REVOCATIONS), range(1, 101)
    with scene.boot() as board:
        give(board, scene.time(now))
        for n in lists:
            (scene.folder / f"{n:03}.time").write_bytes(scene.time(now + n))
            listed = revocations.RevocationList(n).pack()
            (scene.folder / f"{n:03}.list").write_bytes(signature.append(listed, key))
        board.put(*scene.folder.glob("*.time"), *scene.folder.glob("*.list"))
        board.run("rushmore-device update *.time; rushmore-device update *.list", timeout=300)
    heads = range(headers.FLASH_RECORDS, headers.FLASH_TRIALS, headers.FLASH_SLOT_SIZE)
    flash = scene.flash()
    # Each record has a number, which its slot's third word holds.
    writes = max(int.from_bytes(flash[at + 8 : at + 12], "little", signed=True) for at in heads)
    return writes > abi.LISTS_AT_ONCE + 4
