"""What the structs of rushmore.abi share: packing and unpacking."""

from struct import Struct
from typing import ClassVar, Self


class Record:
    """A little-endian C struct. An array, or a struct inside it, is a field of bytes.

    A field that is left out is zero, and bytes that are too few for a field are padded with zeros.
    """

    LAYOUT: ClassVar[Struct]
    SIZE: ClassVar[int]
    OFFSETS: ClassVar[dict[str, int]]
    """Where each field starts, in the order of the fields."""

    def pack(self) -> bytes:
        """The bytes of the struct."""
        return self.LAYOUT.pack(*(getattr(self, name) for name in self.OFFSETS))

    def pack_before(self, field: str) -> bytes:
        """The bytes that come before a field, such as those that a signature covers."""
        return self.pack()[: self.OFFSETS[field]]

    @classmethod
    def unpack(cls, data: bytes | bytearray, offset: int = 0) -> Self:
        """Reads the struct at `offset`. The caller has checked that the data is long enough."""
        return cls(**dict(zip(cls.OFFSETS, cls.LAYOUT.unpack_from(data, offset), strict=True)))

    @classmethod
    def unpack_array(cls, data: bytes) -> list[Self]:
        """Reads structs that follow one another to the end of the data."""
        return [cls.unpack(data, offset) for offset in range(0, len(data), cls.SIZE)]


def magic(number: int) -> bytes:
    """A format's magic number, as a file holds it."""
    return number.to_bytes(4, "little")
