"""`enrol-pin`, `enrol-pictures`, `unlock-user` and `forget-user`."""

import base64
import getpass
import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from rushmore.cli.admin import add_content_service_options, connect
from rushmore.cli.command import Commands, add_command
from rushmore.errors import RushmoreError

_LONGEST_LINE = 256


def register(commands: Commands) -> None:
    """Adds this module's commands to the parser."""
    _add_enrolment(commands, "enrol-pin", enrol_pin)
    parser = _add_enrolment(commands, "enrol-pictures", enrol_pictures)
    for option, what in (("--own", "the user's 2 to 4"), ("--decoys", "others, to make nine")):
        parser.add_argument(option, metavar="FILE", type=Path, nargs="+", required=True, help=what)
    _add(commands, "unlock-user", unlock_user)
    _add(commands, "forget-user", forget_user)


def _add(commands: Commands, name: str, run: Callable[[Namespace], None]) -> ArgumentParser:
    parser = add_command(commands, name, run)
    parser.add_argument("user", metavar="USER", help="1 to 48 of A-Z a-z 0-9 . _ + -")
    add_content_service_options(parser)
    return parser


def _add_enrolment(
    commands: Commands, name: str, run: Callable[[Namespace], None]
) -> ArgumentParser:
    parser = _add(commands, name, run)
    parser.add_argument("--replace", action="store_true", help="replace the user's, and unlock")
    return parser


def enrol_pin(arguments: Namespace) -> None:
    """Set a user's PIN for the keypad app.

    Asks for 4 to 12 digits, or reads them from standard input.
    """
    service = connect(arguments)
    pin = _read_pin()
    who = {"user": arguments.user, "replace": arguments.replace}
    reply = service.call("enrol-pin", {**who, "pin": pin})
    _report_enrolled(reply["item"])


def _read_pin() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.buffer.read(_LONGEST_LINE).decode("utf-8-sig", "replace").strip()
    try:
        pin, again = getpass.getpass("PIN: "), getpass.getpass("Again: ")
    except EOFError:
        raise RushmoreError("no PIN was given, so nothing has changed") from None
    if pin != again:
        raise RushmoreError("the two PINs differ, so nothing has changed")
    return pin


def enrol_pictures(arguments: Namespace) -> None:
    """Set a user's pictures for the twofactor app.

    Each is cut to a square. Choose decoys that are as likely to be the user's as
    their own are.

    Example: rushmore enrol-pictures ada --own a.jpg b.jpg c.jpg --decoys others/*.jpg
    """
    from rushmore.service.challenges import grid

    grid.check_counts(len(arguments.own), len(arguments.decoys))
    tiles = {
        name: [base64.b64encode(grid.tile_of(path)).decode() for path in getattr(arguments, name)]
        for name in ("own", "decoys")
    }
    who = {"user": arguments.user, "replace": arguments.replace}
    reply = connect(arguments).call("enrol-pictures", {**who, **tiles})
    print(f"A guess is right 1 time in {math.comb(grid.TILES, len(arguments.own))}.")
    _report_enrolled(reply["item"])


def _report_enrolled(item: str) -> None:
    app = item.partition("/")[0]
    print(f"Enrolled. Allow it with `rushmore grant {item} --app {app} --device ID --ttl 120`.")


def unlock_user(arguments: Namespace) -> None:
    """Clear a user's wrong answers, so that they can sign in again."""
    reply = connect(arguments).call("unlock-user", {"user": arguments.user})
    print(f"Unlocked {' and '.join(reply['items'])}.")


def forget_user(arguments: Namespace) -> None:
    """Erase a user's PIN and pictures."""
    reply = connect(arguments).call("forget-user", {"user": arguments.user})
    print(f"Erased {' and '.join(reply['items'])}.")
