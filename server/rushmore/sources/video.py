"""Video, through FFmpeg's libraries. Sound is left out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice, pairwise
from typing import BinaryIO

import av
import numpy as np
from av.video.stream import VideoStream

from rushmore.errors import RushmoreError
from rushmore.sources.facts import FrameFacts
from rushmore.sources.source import Frame, Kind, Source, check_size

MAX_DECODED_SIZE = 32 << 30

# MP4, and what DICOM may hold. Others, such as playlists, can name more files to read.
_CONTAINERS = "mov,mpeg,mpegts,mpegvideo,h264,hevc"
_LOSSLESS = ("png", "rawvideo", "ffv1", "qtrle")
_HIGH_RANGE_TRANSFERS = (16, 18)


def open_video(opener: Callable[[], BinaryIO]) -> Source:
    """Decodes it once, since only that tells how many frames it shows, and when."""
    with _stream(opener) as stream:
        _check_length(stream)
    with _stream(opener) as stream:
        frames = _decoded(stream)
        if (first := next(frames, None)) is None:
            raise RushmoreError("has no frames; export it again")
        times = [first.pts, *(frame.pts for frame in frames)]
        durations = _durations_us(times, stream)
        aspect = float(1 / (stream.sample_aspect_ratio or 1))
        facts = partial(FrameFacts, is_lossy=stream.codec_context.name not in _LOSSLESS)
        is_high_range = stream.codec_context.color_trc in _HIGH_RANGE_TRANSFERS
    turns = round(first.rotation / 90)

    def read(numbers: range) -> Iterator[Frame]:
        with _stream(opener) as stream:
            wanted = islice(_decoded(stream), numbers.start, numbers.stop)
            for number, frame in zip(numbers, wanted, strict=True):
                rgb = frame.to_ndarray(format="rgb24", width=first.width, height=first.height)
                upright = np.ascontiguousarray(np.rot90(rgb, turns))
                yield Frame(upright, durations[number], facts=facts)

    width, height = first.width, first.height
    if turns % 2:
        width, height, aspect = height, width, 1 / aspect
    notes = ["Warning: it is HDR, which the panel shows with dull colours."] * is_high_range
    return Source(Kind.COLOUR, width, height, len(times), read, aspect=aspect, notes=notes)


@contextmanager
def _stream(opener: Callable[[], BinaryIO]) -> Iterator[VideoStream]:
    with opener() as file, av.open(file, "r", options={"format_whitelist": _CONTAINERS}) as video:
        if not isinstance(stream := video.streams.best("video"), VideoStream):
            raise RushmoreError("has no video in it")
        yield stream


def _decoded(stream: VideoStream) -> Iterator[av.VideoFrame]:
    """A decoder would otherwise paint over damage with what it guesses."""
    assert isinstance(stream.container, av.container.InputContainer)
    stream.codec_context.options = {"err_detect": "explode"}
    for frame in stream.container.decode(stream):
        if frame.is_corrupt:
            raise RushmoreError("has a damaged frame; copy it again")
        yield frame


def _check_length(stream: VideoStream) -> None:
    assert isinstance(stream.container, av.container.InputContainer)
    check_size(stream.width, stream.height)
    most, count = MAX_DECODED_SIZE // (3 * stream.width * stream.height), 0
    for packet in stream.container.demux(stream):
        count += packet.size > 0
        if packet.is_corrupt:
            raise RushmoreError("is truncated or damaged; copy it again")
        if count > most:
            raise RushmoreError(f"is too long: at its size the limit is {most:,} frames; trim it")


def _durations_us(times: list[int | None], stream: VideoStream) -> list[int | None]:
    """The last frame stays up for as long as the one before it."""
    usual = round(1_000_000 / stream.guessed_rate) if stream.guessed_rate else None
    steps = [
        usual
        if start is None or end is None or end <= start or not stream.time_base
        else round((end - start) * stream.time_base * 1_000_000)
        for start, end in pairwise(times)
    ]
    return steps + (steps[-1:] or [usual])
