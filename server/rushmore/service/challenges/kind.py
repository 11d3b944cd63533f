"""What a keypad and a grid have in common."""

from typing import Protocol

from rushmore.content.pixels import Pixels

# The apps draw the sealed pictures on this colour: CARD in apps/ui/theme.h.
BACKGROUND = (0x15, 0x1C, 0x32)


class Kind(Protocol):
    """A layout has a byte for each cell, along rows: the symbol that is shown there."""

    name: str

    def shuffle(self) -> bytes:
        """A new random layout: the symbol in each cell."""

    def render(self, secret: bytes, layout: bytes) -> list[Pixels]:
        """Frames in RGB, whose number and size depend on neither argument."""

    def is_right(self, secret: bytes, touched: bytes) -> bool:
        """`touched` is the symbols in the cells that were touched, in that order."""
