"""The challenges' items, administrator's commands and route.

POST /v1/answers takes {"challenge": the content's digest in hex, "positions": [cell, ...]}, and
gives {"verdict": ..., "tries_left": ...}. The HTTP status is 200 only for "accepted".
"""

import base64
import dataclasses
import json
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from rushmore.errors import RushmoreError
from rushmore.service.challenges import accounts, grid, keypad
from rushmore.service.database import Database
from rushmore.service.items import Extension
from rushmore.service.operations import flag

if TYPE_CHECKING:
    from fastapi import APIRouter

_STATUSES = {
    "accepted": HTTPStatus.OK,
    "wrong": HTTPStatus.FORBIDDEN,
    "locked": HTTPStatus.LOCKED,
    "expired": HTTPStatus.GONE,
}


def _text(order: dict[str, Any], name: str) -> str:
    if not isinstance(value := order.get(name), str):
        raise RushmoreError(f"{name!r} must be text")
    return value


def _tiles(order: dict[str, Any], name: str) -> list[bytes]:
    try:
        return [base64.b64decode(tile, validate=True) for tile in order[name]]
    except (KeyError, TypeError, ValueError):
        raise RushmoreError(f"{name!r} must be a list of tiles in base64") from None


def _enrol_pin(database: Database, order: dict[str, Any]) -> dict[str, Any]:
    item = accounts.item_of(keypad.Keypad.name, _text(order, "user"))
    secret = keypad.secret_of(_text(order, "pin"))
    accounts.enrol(database, item, secret, replace=flag(order, "replace"))
    return {"item": item}


def _enrol_pictures(database: Database, order: dict[str, Any]) -> dict[str, Any]:
    item = accounts.item_of(grid.Grid.name, _text(order, "user"))
    secret = grid.secret_of(_tiles(order, "own"), _tiles(order, "decoys"))
    accounts.enrol(database, item, secret, replace=flag(order, "replace"))
    return {"item": item}


def _parse_answer(body: bytes) -> tuple[str, list[int]]:
    try:
        answer = json.loads(body)
    except (ValueError, RecursionError):
        answer = None
    match answer:
        case {"challenge": str(id_), "positions": [*positions]} if (
            id_.isascii()
            and 1 <= len(positions) <= keypad.LONGEST_PIN
            and all(type(position) is int for position in positions)
        ):
            return id_, positions
    raise RushmoreError(
        f'an answer is {{"challenge": ID, "positions": [1 to {keypad.LONGEST_PIN} whole numbers]}}'
    )


def _routes(database: Database) -> "APIRouter":
    """Only a running service pays for these imports."""
    from fastapi import APIRouter, Request
    from fastapi.concurrency import run_in_threadpool
    from fastapi.responses import JSONResponse

    router = APIRouter()

    @router.post("/v1/answers")
    async def answer(request: Request) -> JSONResponse:
        id_, positions = _parse_answer(await request.body())
        verdict = await run_in_threadpool(accounts.answer, database, id_, positions)
        return JSONResponse(dataclasses.asdict(verdict), _STATUSES[verdict.verdict])

    return router


CHALLENGES = Extension(
    "challenges",
    schema=accounts.SCHEMA,
    items={f"{name}/": accounts.issue for name in accounts.KINDS},
    operations={
        "enrol-pin": _enrol_pin,
        "enrol-pictures": _enrol_pictures,
        "unlock-user": lambda db, order: {"items": accounts.unlock(db, _text(order, "user"))},
        "forget-user": lambda db, order: {"items": accounts.forget(db, _text(order, "user"))},
    },
    routes=_routes,
)
