"""Attacks that are Python functions. The control of each is the mutant, less one defence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

import rushmore_board
from rushmore_board import Board

Scene = TypeVar("Scene")


@dataclass(frozen=True)
class Attack(Generic[Scene]):
    """One attack, and the defence that stops it."""

    name: str
    defence: str
    works: Callable[[Scene], bool]


Trials: TypeAlias = Iterator[tuple[Attack[Any], bool, bool]]


class Script(Generic[Scene]):
    """The attacks of one file."""

    def __init__(self) -> None:
        self.attacks: list[Attack[Scene]] = []

    def attack(self, defence: str) -> Callable[[Callable[[Scene], bool]], None]:
        """Registers a function as an attack."""
        return lambda works: self.attacks.append(Attack(works.__name__, defence, works))


def try_each(
    attacks: Sequence[Attack[Scene]], put: Sequence[Path], stage: Callable[[Board], Scene]
) -> Trials:
    """On the product, and then on a mutant for each defence."""
    for off in ("", *dict.fromkeys(attack.defence for attack in attacks)):
        options = {"profile": "mutant", "defence_off": [off]} if off else {}
        with rushmore_board.boot(put=put, **options) as board:
            for each in attacks:
                if off in ("", each.defence):
                    yield each, not off, each.works(stage(board))
