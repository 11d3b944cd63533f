"""The challenges' items, the administrator's commands, and the answers.

An answer comes over the link. It is a count, and then that many cells, a byte each. The reply is
the verdict's number, and then how many tries are left.
"""

import base64
from typing import Any

from rushmore import abi
from rushmore.errors import RushmoreError
from rushmore.service.challenges import accounts, grid, keypad
from rushmore.service.database import Database
from rushmore.service.fields import flag
from rushmore.service.items import Extension, Request

VERDICTS = {"accepted": 1, "wrong": 2, "locked": 3, "expired": 4}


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


def _answer(database: Database, request: Request, said: abi.Statement) -> bytes:
    count = said.message[0]
    if not 1 <= count <= keypad.LONGEST_PIN:
        raise RushmoreError(f"an answer has 1 to {keypad.LONGEST_PIN} positions")
    verdict = accounts.answer(database, request.grant, list(said.message[1 : 1 + count]))
    return bytes([VERDICTS[verdict.verdict], verdict.tries_left])


CHALLENGES = Extension(
    "challenges",
    items={f"{name}/": accounts.issue for name in accounts.KINDS},
    operations={
        "enrol-pin": _enrol_pin,
        "enrol-pictures": _enrol_pictures,
        "unlock-user": lambda db, order: {"items": accounts.unlock(db, _text(order, "user"))},
        "forget-user": lambda db, order: {"items": accounts.forget(db, _text(order, "user"))},
    },
    listeners={f"{name}/": _answer for name in accounts.KINDS},
)
