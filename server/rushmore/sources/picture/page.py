"""What the reader of each picture format gives."""

from collections.abc import Callable
from dataclasses import dataclass

from rushmore.content.pixels import Pixels
from rushmore.sources.source import Kind


class Notes(list[str]):
    """What the user should know. Pages often share a fault, so each is said once."""

    def add(self, note: str) -> None:
        """Keeps the note unless it is there already."""
        if note not in self:
            self.append(note)


@dataclass(frozen=True)
class Raster:
    """Decoded samples, as rows, columns and channels: grey, RGB or CMYK.

    They are uint8 or uint16 over the whole range, except that a measured page's may be any numbers.
    """

    samples: Pixels
    # Rows and columns of uint8 or uint16, by which the samples have not been multiplied.
    alpha: Pixels | None = None
    profile: bytes | None = None
    duration_us: int | None = None


@dataclass(frozen=True)
class Page:
    """A still, a TIFF's page or an animation's frame. Its size and aspect are as it is stored."""

    kind: Kind
    width: int
    height: int
    decode: Callable[[], Raster]
    orientation: int = 1
    # A pixel's height over its width.
    aspect: float = 1.0
    # The lowest measured value is white.
    inverted: bool = False
    lossy: bool = False
