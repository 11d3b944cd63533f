"""What every reader gives."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

import numpy as np

from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError
from rushmore.sources.facts import FrameFacts, SeriesFacts

MAX_PIXELS = 256_000_000

Span: TypeAlias = tuple[float, float]
Colour: TypeAlias = tuple[int, int, int]


class Kind(Enum):
    """Whether pixels are colours or greys to show as they are, or values that need a window."""

    COLOUR = auto()  # uint8 RGB or RGBA
    GREY = auto()  # uint8, ready to show
    MEASURED = auto()  # numbers of any type, which need a window


@dataclass(frozen=True)
class Selection:
    """Which series, plane and orientation the user asked for."""

    series: str | None = None
    plane: str | None = None
    orientation: str | None = None

    def refuse_series(self) -> None:
        """For an input that is one file."""
        if self.series is not None:
            raise RushmoreError(
                "is one file, and --series chooses within a folder; give the folder"
            )


class Cover:
    """What shows in place of some of a frame's pixels, whatever the window.

    It is false while it covers nothing.
    """

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.where = np.zeros(shape, bool)
        self.colours = np.zeros((*shape, 3), np.uint8)

    def __bool__(self) -> bool:
        return bool(self.where.any())

    def paint(self, where: Pixels | None, colour: int | Pixels) -> None:
        """Takes a grey from 0 to 255, or RGB for each pixel painted."""
        if where is not None:
            self.where |= where
            self.colours[where] = colour


@dataclass(frozen=True)
class Frame:
    """One frame's pixels, and what its file says about showing them."""

    pixels: Pixels
    duration_us: int | None = None
    # The values that the file shows as black and white, after `curve` if it has one.
    window: Span | None = None
    curve: Callable[[Pixels], Pixels] | None = None
    cover: Cover | None = None
    # Only a study needs them, and they are slow to find.
    facts: Callable[[], FrameFacts] = FrameFacts


@dataclass(frozen=True)
class Source:
    """An opened input. Its frames are read only when they are asked for."""

    kind: Kind
    width: int
    height: int
    count: int
    read: Callable[[range], Iterator[Frame]]
    slices: int = 1
    # A pixel's height over its width.
    aspect: float = 1.0
    # The lowest value is white.
    inverted: bool = False
    # Its measured values are grey, but their covers are in colour.
    tinted: bool = False
    # What the user should know about how the file was read.
    notes: list[str] = field(default_factory=list)
    facts: SeriesFacts = field(default_factory=SeriesFacts)
    # Some of its frames may have a curve.
    curved: bool = False
    # Each read opens its own files, so several processes can read at once.
    shareable: bool = False

    def __post_init__(self) -> None:
        check_size(self.width, self.height)
        if self.count < 1:
            raise RushmoreError("has no frames; export it again")

    def frames(self, numbers: range) -> Iterator[Frame]:
        """Reads those frames. A decoder's failure becomes a refusal."""
        with decoding():
            yield from self.read(numbers)


class Collection(NamedTuple):
    """The series of one input, and why each other one could not be read."""

    sources: list[Source]
    left_out: list[str]


def check_size(width: int, height: int) -> None:
    """Refuses a picture that is empty, or too large to decode."""
    if min(width, height) < 1:
        raise RushmoreError(f"is damaged: it claims {width}x{height} pixels; export it again")
    if width * height > MAX_PIXELS:
        raise RushmoreError(
            f"is too large: {width}x{height} is over {MAX_PIXELS // 10**6} megapixels;"
            " crop or shrink it first"
        )


@contextmanager
def decoding() -> Iterator[None]:
    """Turns a decoder's failure, which may be of any class, into a one-line refusal."""
    try:
        yield
    except RushmoreError:
        raise
    except MemoryError:
        raise RushmoreError("is damaged, or too large for free memory; export it again") from None
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            raise
        cause = " ".join(str(error).split())[:240] or type(error).__name__
        raise RushmoreError(f"is damaged or unsupported ({cause}); export it again") from error
