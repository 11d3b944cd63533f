"""Attacks by a signed module, eval/attacks/modules/rogue.c, and by root on the loader."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from nacl.signing import SigningKey

from rushmore import abi, api, revocations
from rushmore.keyring import Role
from rushmore.modules import image, signed
from rushmore.service.running import scratch_copy
from rushmore_board import Board, paths
from rushmore_board.common import headers
from rushmore_board.common.errors import BoardError
from rushmore_board.common.steps import output_of

from .scripted import Attack, Script, Trials, try_each

SCRIPT = Script[Board]()
attack = SCRIPT.attack

NAMES = ("rogue", "hasty", "victim", "forged", "changed", "revoked", "pinned")
IPU_CONF = 0x02600000
ESCAPE = "escape,hex=1f,w="
TIME_LIMIT_MS = 200


def _last_line(board: Board, module: str, *steps: str) -> str:
    """What the app prints last, if the module loads."""
    board.run(f"rushmore-device load {module}.rmm")
    job = board.run(" ".join(["./caller", f"+{module}", *steps]))
    if job.status and "E_NO_SERVICE" not in job.output:
        raise BoardError(f"the app did not run: {job}")
    return "".join(job.text.splitlines()[-1:])


def _gives(line: str, secret: str) -> bool:
    return secret.encode().hex() in line


@attack("shield_mode")
def read_firmware_from_module(board: Board) -> bool:
    """Has the firmware resume it with privilege, and reads the display's memory."""
    return _last_line(board, "rogue", f"{ESCAPE}{headers.DISPLAY_RAM_BASE}").startswith("OK")


@attack("shield_mode")
def read_device_from_module(board: Board) -> bool:
    """The same, for the register that says that the display is running."""
    status, value = _last_line(board, "rogue", f"{ESCAPE}{IPU_CONF}").split()
    return status == "OK" and int(value) > 0


@attack("module_code")
def run_unsigned_code_in_module(board: Board) -> bool:
    """Writes a function, and calls it."""
    return _last_line(board, "rogue", "make_code") == "OK 42"


@attack("module_time")
def loop_in_module(board: Board) -> bool:
    """Keeps one of the secure world's threads for twenty times its limit, and then some."""
    board.run("rushmore-device load hasty.rmm", check=True)
    with board.start("./caller +hasty tell,out=1 loop") as job:
        job.wait_for("OK")
        deadline = time.monotonic() + 20 * TIME_LIMIT_MS / 1000 + 4
        while not job.ended and time.monotonic() < deadline:
            time.sleep(0.1)
        is_running = not job.ended
        board.run("rushmore-device unload hasty", check=True)
    return is_running


@attack("module_buffers")
def reach_past_the_buffers(board: Board) -> bool:
    """Copies from the app's memory around the buffer that it was given."""
    return _gives(_last_line(board, "rogue", "reach_past,in=the,out=20"), "own secret")


@attack("module_apart")
def pass_on_another_apps_buffer(board: Board) -> bool:
    """Keeps what one app has given it, for another."""
    board.run("rushmore-device load rogue.rmm", check=True)
    with board.start("./caller +rogue keep,in=benign wait") as first:
        first.wait_for("waiting")
        return _gives(_last_line(board, "rogue", "tell,out=6"), "benign")


@attack("module_secret")
def open_another_modules_data(board: Board) -> bool:
    """With root's help, loads the file that another module has saved."""
    _last_line(board, "victim", "save,in=benign")
    board.run("cp -r /mnt/modules/victim /mnt/modules/rogue", check=True)
    return _gives(_last_line(board, "rogue", "load,out=6"), "benign")


@attack("module_rights")
def draw_from_module_without_the_right(board: Board) -> bool:
    """Puts text on its app's surface."""
    blank = board.screenshot()
    board.run("rushmore-device load rogue.rmm", check=True)
    with board.start("./caller +rogue draw wait") as job:
        job.wait_for("waiting")
        return board.screenshot() != blank


@attack("module_signature")
def load_unsigned_module(board: Board) -> bool:
    """Loads a module that another key has signed."""
    return _last_line(board, "forged", "tell,out=1").startswith("OK")


@attack("module_pages")
def load_changed_module(board: Board) -> bool:
    """Loads a signed module with other code in it."""
    return _last_line(board, "changed", "tell,out=1").startswith("OK")


@attack("module_policy")
def load_revoked_module(board: Board) -> bool:
    """Loads a module again after the list has revoked it."""
    board.run("rushmore-device load revoked.rmm; rushmore-device update list.rmr", check=True)
    return _last_line(board, "revoked", "tell,out=1").startswith("OK")


@attack("module_pinned")
def unload_pinned_module(board: Board) -> bool:
    """Tries its name, and a signed request that is for another version."""
    board.run("rushmore-device load pinned.rmm", check=True)
    board.run("rushmore-device unload pinned; rushmore-device unload --request other.unload")
    lines = board.run("rushmore-device modules", check=True).text.splitlines()
    return "pinned" not in [line.split()[0] for line in lines]


def _make_files(deployment: api.Deployment, folder: Path) -> list[Path]:
    rogue = image.read((paths.GUEST / "rogue-module").read_bytes())
    for name in NAMES:
        terms = signed.Terms(
            name=name,
            flags=abi.MODULE_PINNED * (name == "pinned"),
            time_limit_ms=TIME_LIMIT_MS if name == "hasty" else signed.MAX_TIME_LIMIT_MS,
        )
        key = SigningKey.generate() if name == "forged" else deployment.signer(Role.APPS)
        module = signed.sign(rogue, terms, key, None)
        pages = module.pages[:-1] + b"\xff" if name == "changed" else module.pages
        (folder / f"{name}.rmm").write_bytes(module.head + pages)
    other = signed.sign(
        rogue, signed.Terms(name="pinned", version=2), deployment.signer(Role.APPS), None
    )
    (folder / "other.unload").write_bytes(
        signed.unload_request(other, deployment.signer(Role.APPS))
    )
    keys = scratch_copy(deployment, folder / "keys")
    revocations.revoke(keys, "revoked")
    keys.revocations_path.rename(folder / "list.rmr")
    output_of(
        *(paths.RUSHMORE, "-d", deployment.folder, "sign-app", paths.GUEST / "module-caller"),
        *(f"--module={name}" for name in NAMES),
        f"--output={folder / 'caller'}",
    )
    return [path for path in folder.iterdir() if path.is_file()]


def run(attacks: Sequence[Attack[Board]]) -> Trials:
    """Gives each attack twice, with whether it was defended against, and whether it worked."""
    if attacks:
        with tempfile.TemporaryDirectory() as scratch:
            put = _make_files(api.Deployment(paths.DEFAULT_DEPLOYMENT), Path(scratch))
            yield from try_each(attacks, put, lambda board: board)
