"""The prompts that wait for a person's answer. docs/confirm.md describes the exchange."""

import asyncio
import os
import time
from hashlib import sha256
from http import HTTPStatus
from typing import TYPE_CHECKING

from rushmore import abi, certificates, keyfile
from rushmore.confirm import evidence, text
from rushmore.confirm.evidence import APP
from rushmore.content.header import Cipher, Format, Header
from rushmore.errors import RushmoreError
from rushmore.names import check_device_name
from rushmore.service import audit, grants, items
from rushmore.service.database import Database, Row, Transaction
from rushmore.service.errors import Refused
from rushmore.service.fields import Json, field

if TYPE_CHECKING:
    from fastapi import APIRouter

DEFAULT_SECONDS, MAX_SECONDS = 120, 3000
MAX_WAITING = 100
PREFIX = "confirm/"
WAITING, UNSHOWABLE = "waiting", "unshowable"
POLL_SECONDS = 0.2
_HOLD_SECONDS = 25


def _ask(database: Database, fields: Json) -> Json:
    words = text.prepare(field(fields, "text", str))
    device = check_device_name(field(fields, "device", str))
    seconds = field(fields, "timeout", int) if "timeout" in fields else DEFAULT_SECONDS
    nonce = keyfile.parse_key(field(fields, "nonce", str)) if "nonce" in fields else os.urandom(32)
    if not nonce:
        raise RushmoreError("the nonce must be 64 hex digits")
    if not 1 <= seconds <= MAX_SECONDS:
        raise RushmoreError(f"a prompt waits from 1 to {MAX_SECONDS:,} seconds, not {seconds:,}")
    with database.transaction() as db:
        _admit(db, device, nonce.hex())
        asked = _log(db, "prompted", device, nonce=nonce.hex(), text=words, timeout=seconds)
        row = (nonce.hex(), device, words, time.time() + seconds, WAITING, asked)
        db.execute("INSERT INTO prompts VALUES (?, ?, ?, ?, ?, NULL, NULL, ?)", row)
    return {"answer": WAITING, "nonce": nonce.hex(), "text": words, "device": device}


def _admit(db: Transaction, device: str, nonce: str) -> None:
    """Also lets the device's rushmore-confirm fetch its prompts, on any terms that it has."""
    known = db.execute("SELECT * FROM devices WHERE name = ?", (device,)).fetchone()
    if not known:
        raise Refused(f"no device is enrolled as {device}", HTTPStatus.NOT_FOUND)
    if db.execute("SELECT 1 FROM revoked_devices WHERE key = ?", (known["key"],)).fetchone():
        raise Refused(f"{device} is revoked", HTTPStatus.CONFLICT)
    if not certificates.receipt_key_in(known["certificate"]):
        raise Refused(
            f"{device} was enrolled without its receipt key, so its answers could not be checked;"
            " enrol it again from `rushmore-device identity --full`",
            HTTPStatus.CONFLICT,
        )
    if db.execute("SELECT 1 FROM prompts WHERE nonce = ?", (nonce,)).fetchone():
        raise Refused("that nonce has been used; choose a new one", HTTPStatus.CONFLICT)
    _expire(db)
    waiting = "SELECT 1 FROM prompts WHERE answer = ? AND device = ?"
    if len(db.execute(waiting, (WAITING, device))) >= MAX_WAITING:
        raise Refused(f"{device} has {MAX_WAITING} prompts waiting", HTTPStatus.TOO_MANY_REQUESTS)
    if not grants.find(db, PREFIX, APP, device):
        grants.give(db, PREFIX, APP, device, MAX_SECONDS + 60)


def _log(db: Transaction, event: str, device: str, **detail: str | int) -> int:
    return audit.record(db, event, device=device, app=APP, item=PREFIX, **detail)


def _settle(db: Transaction, prompt: Row, answer: str, **proof: str) -> None:
    db.execute(
        "UPDATE prompts SET answer = ?, statement = ?, certificate = ? WHERE nonce = ?",
        (answer, proof.get("statement"), proof.get("certificate"), prompt["nonce"]),
    )
    what = {"nonce": prompt["nonce"], "text": prompt["text"]}
    _log(db, "confirmation", prompt["device"], answer=answer, **what, **proof)


def _expire(db: Transaction) -> None:
    late = "SELECT * FROM prompts WHERE answer = ? AND expires <= ?"
    for prompt in db.execute(late, (WAITING, time.time())):
        with audit.acting(audit.SERVICE):
            _settle(db, prompt, evidence.TIMED_OUT)


def _result(database: Database, fields: Json) -> Json:
    nonce = (keyfile.parse_key(field(fields, "nonce", str)) or b"").hex()
    with database.transaction() as db:
        _expire(db)
        prompt = db.execute("SELECT * FROM prompts WHERE nonce = ?", (nonce,)).fetchone()
    if not prompt:
        raise Refused("no prompt has that nonce", HTTPStatus.NOT_FOUND)
    names = ("answer", "nonce", "text", "device", "statement", "certificate")
    return {name: prompt[name] for name in names if prompt[name] is not None}


def _issue(database: Database, request: items.Request) -> items.Sealed:
    """The oldest that waits. It is given again until it is answered, so a crash loses none."""
    with database.transaction() as db:
        _expire(db)
        oldest = "SELECT * FROM prompts WHERE answer = ? AND device = ? ORDER BY asked"
        prompt = db.execute(oldest, (WAITING, request.device)).fetchone()
    if not prompt or request.app != APP:
        raise Refused(f"no prompt is waiting for {request.app}", HTTPStatus.NOT_FOUND)
    plain = abi.ConfirmPrompt(
        magic=abi.CONFIRM_MAGIC,
        version=abi.CONFIRM_VERSION,
        ms_left=max(0, int(1000 * (prompt["expires"] - time.time()))),
        nonce=bytes.fromhex(prompt["nonce"]),
        text=prompt["text"].encode(),
    ).pack()
    header = Header(Cipher.CHACHA20_POLY1305, Format.DATA, len(plain), 1, readable=True)
    return items.seal(header, [plain])


def _hear(database: Database, request: items.Request, said: abi.Statement) -> bytes:
    answer = abi.ConfirmAnswer.unpack(said.message)
    with database.transaction() as db:
        _expire(db)
        prompt = db.execute(
            "SELECT prompts.*, devices.certificate AS pem FROM prompts"
            " JOIN devices ON device = name WHERE nonce = ? AND device = ? AND answer = ?",
            (answer.nonce.hex(), request.device, WAITING),
        ).fetchone()
        if not prompt or answer.text_hash != sha256(prompt["text"].encode()).digest():
            return b"\0"
        if choice := evidence.CHOICES.get(answer.choice):
            proof = {"statement": said.pack().hex(), "certificate": prompt["pem"].decode()}
            _settle(db, prompt, choice, **proof)
        else:
            is_late = answer.choice == abi.ConfirmChoice.TIMED_OUT
            _settle(db, prompt, evidence.TIMED_OUT if is_late else UNSHOWABLE)
    return b"\1"


class _Bell:
    """Which devices have a prompt. However many are listening, it looks once in each poll."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._looked, self._keys = 0.0, frozenset[bytes]()

    async def rings_for(self, key: bytes) -> bool:
        if time.monotonic() >= self._looked + POLL_SECONDS:
            self._looked = time.monotonic()
            self._keys = await asyncio.to_thread(self._look)
        return key in self._keys

    def _look(self) -> frozenset[bytes]:
        with self._database.transaction() as db:
            _expire(db)
            keys = "SELECT key FROM prompts JOIN devices ON device = name WHERE answer = ?"
            return frozenset(row["key"] for row in db.execute(keys, (WAITING,)))


def _routes(database: Database) -> "APIRouter":
    """Only a running service pays for these imports."""
    from fastapi import APIRouter, Request, Response

    router, bell = APIRouter(), _Bell(database)

    @router.post("/v1/prompts", tags=["devices"])
    async def wait(request: Request) -> Response:
        """From a device's key to one byte, which is 1 as soon as a prompt waits for it."""
        key, until = await request.body(), time.monotonic() + _HOLD_SECONDS
        while not (rings := await bell.rings_for(key)) and time.monotonic() < until:
            if await request.is_disconnected():
                break
            await asyncio.sleep(POLL_SECONDS)
        return Response(bytes([rings]), media_type="application/octet-stream")

    return router


CONFIRMATIONS = items.Extension(
    "confirmations",
    items={PREFIX: _issue},
    operations={"confirm": _ask, "confirmation": _result},
    routes=_routes,
    listeners={PREFIX: _hear},
)
