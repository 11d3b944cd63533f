"""What a client keeps of an item that stays on the device."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from rushmore import abi
from rushmore.darkroom import records
from rushmore.darkroom.item import Item
from rushmore.modules.signed import SignedModule


@dataclass(frozen=True)
class Ticket:
    """Whoever has it can open the item, and all that shares its upload. It cannot be made again."""

    item: Item = field(repr=False)
    transforms: tuple[SignedModule, ...] = field(default=(), repr=False)
    """The heads of those in its history."""

    @property
    def size(self) -> tuple[int, int]:
        """The picture's width and height."""
        return self.item.header.width, self.item.header.height

    def save(self, path: str | os.PathLike[str]) -> None:
        """Only its owner can read the file."""
        heads = [transform.head for transform in self.transforms]
        fields = {"header": self.item.header.pack(), "key": self.item.key, "transforms": heads}
        records.write(Path(path), "ticket", fields, 0o600)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Ticket":
        """From a file of `save`'s."""
        with records.reading(Path(path), "ticket") as fields:
            header, key = bytes.fromhex(fields["header"]), bytes.fromhex(fields["key"])
            if (len(header), len(key)) != (abi.DarkroomHeader.SIZE, abi.CONTENT_KEY_SIZE):
                raise ValueError
            heads = tuple(SignedModule.unpack(bytes.fromhex(head)) for head in fields["transforms"])
            return cls(Item(abi.DarkroomHeader.unpack(header), key), heads)
