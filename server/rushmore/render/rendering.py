"""One input, rendered frame by frame into a pixel format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from rushmore.content import pixels
from rushmore.content.header import Cipher, Format
from rushmore.content.pixels import Pixels, Window
from rushmore.content.stripes import MAX_DURATION_US
from rushmore.errors import RushmoreError
from rushmore.render import covers, layout, tone
from rushmore.render.caption import Caption
from rushmore.render.layout import Size
from rushmore.sources.parallel import map_frames
from rushmore.sources.source import Colour, Frame, Kind, Selection, Source, Span

DEFAULT_DURATION_US = 100_000


@dataclass(frozen=True)
class Options:
    """The choices of `rushmore seal` and `preview`. None leaves one to the file or a default."""

    selection: Selection = field(default_factory=Selection)
    frame: int | None = None
    fit: Size | None = None
    window: Span | None = None
    background: Colour = (0, 0, 0)
    caption: str | None = None
    font: Path | None = None
    format: Format | None = None
    cipher: Cipher | None = None
    dither: bool = False
    fps: float | None = None
    readable: bool = False
    # A study, and no frames for the secure world to paint.
    study_only: bool = False


class Rendering:
    """Making one decodes no pixels, so that a caller can refuse its size first."""

    def __init__(self, source: Source, options: Options) -> None:
        self.source = source
        self.options = options
        self.numbers = _numbers(source, options.frame)
        self.natural_size = layout.square_size(source)
        default = Cipher.VISUAL if options.format is Format.PAIRS else Cipher.CHACHA20_POLY1305
        self.cipher = options.cipher or default
        caption = None if options.caption is None else Caption(options.caption, options.font)
        even_height = self.cipher is Cipher.VISUAL
        self.layout = layout.plan(self.natural_size, options.fit, caption, even_height)
        self._was_transparent = False
        if options.window and source.kind is Kind.COLOUR:
            raise RushmoreError("is in colour, and --window is for grey images; leave it out")

    @cached_property
    def format(self) -> Format:
        """For grey values, finding it decodes every frame."""
        return self.options.format or self._natural_format(self._dtype)

    @property
    def largest_format(self) -> Format:
        """Bounds the sealed size from headers alone, by taking unmeasured values to be deep."""
        dtype = np.dtype(np.uint16 if self._is_measured else np.uint8)
        return self.options.format or self._natural_format(dtype)

    @property
    def window(self) -> Window:
        """The default window, as the header holds it."""
        return pixels.header_window(self.format, self._dtype, self._window)

    def frames(self) -> Iterator[tuple[bytes, int]]:
        """Each plain frame, and how many microseconds it stays up."""
        form, window = self.format, self._window

        def render(_: int, frame: Frame) -> tuple[bytes, int]:
            composed = self.layout.compose(self.picture(frame), window)
            plain = pixels.encode(composed, window, form, dither=self.options.dither)
            return plain, self._duration_us(frame)

        return map_frames(self.source, self.numbers, render, "Sealing")

    @property
    def keeps_values(self) -> bool:
        """Whether the stored values are the file's own. Finding that decodes every frame."""
        return self._tone is None or self._tone.keeps_values

    def notes(self) -> Iterator[str]:
        """What the user should know about how the picture was read and changed."""
        yield from self.source.notes
        stored = Size(self.source.width, self.source.height)
        if self.natural_size != stored:
            yield f"Its pixels are not square, so {stored} is stretched to {self.natural_size}."
        if self.layout.picture != self.natural_size:
            yield f"Shrunk from {self.natural_size} to {self.layout.picture}."
        if self._was_transparent:
            yield "Transparent parts show the --background, #{:02x}{:02x}{:02x}.".format(
                *self.options.background
            )
        if self._tone:
            yield self._tone.describe()

    @cached_property
    def _tone(self) -> tone.Tone | None:
        return tone.survey(self.source, self.options.window) if self._is_measured else None

    @cached_property
    def _window(self) -> Window:
        return self._tone.window if self._tone and not self.source.tinted else (0, 255)

    @property
    def _dtype(self) -> np.dtype[Any]:
        return self._tone.dtype if self._tone and not self.source.tinted else np.dtype(np.uint8)

    @property
    def _is_measured(self) -> bool:
        return self.source.kind is Kind.MEASURED or self.options.window is not None

    def _natural_format(self, dtype: np.dtype[Any]) -> Format:
        colour = self.source.kind is Kind.COLOUR or self.source.tinted
        return pixels.natural_format(self.cipher, colour, dtype)

    def picture(self, frame: Frame) -> Pixels:
        """A frame's colours or codes, with its cover."""
        if self._tone is None:
            picture = self._opaque(frame.pixels)
        elif self.source.tinted:
            picture = np.dstack([pixels.levels(self._tone.codes(frame), self._tone.window)] * 3)
        else:
            picture = self._tone.codes(frame)
        if frame.cover:
            return covers.apply(frame.cover, picture, self._window, self.layout.picture)
        return picture

    def _opaque(self, picture: Pixels) -> Pixels:
        if picture.shape[2:] != (4,):
            return picture
        self._was_transparent |= bool(picture[..., 3].min() < 255)
        front = Image.fromarray(picture)
        back = Image.new("RGBA", front.size, self.options.background)
        return np.asarray(Image.alpha_composite(back, front).convert("RGB"))

    def _duration_us(self, frame: Frame) -> int:
        if len(self.numbers) == 1:
            return 0
        wanted = round(1e6 / self.options.fps) if self.options.fps else frame.duration_us
        return min(wanted or DEFAULT_DURATION_US, MAX_DURATION_US)


def _numbers(source: Source, frame: int | None) -> range:
    if frame is None:
        return range(source.count)
    if not 0 <= frame < source.count:
        raise RushmoreError(f"has no frame {frame}; give --frame 0 to {source.count - 1}")
    return range(frame, frame + 1)
