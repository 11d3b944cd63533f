"""One series of a study: its frames' pyramids, and the records that describe them."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from rushmore import abi
from rushmore.content.pixels import Pixels
from rushmore.content.stripes import MAX_DURATION_US
from rushmore.errors import RushmoreError
from rushmore.render import layout, tone
from rushmore.render.layout import Size
from rushmore.render.rendering import Options, Rendering
from rushmore.sources.facts import FrameFacts
from rushmore.sources.parallel import map_frames
from rushmore.sources.source import Cover, Frame, Kind, Source, Span
from rushmore.study import codes
from rushmore.study.pyramid import Pyramid

THUMBNAIL = Size(abi.STUDY_THUMBNAIL_WIDTH, abi.STUDY_THUMBNAIL_HEIGHT)
THUMBNAIL_BYTES = 3 * THUMBNAIL.width * THUMBNAIL.height

_EIGHT_BITS = (0, 255)
_FARTHEST_MM = 1e9


class _Packed(NamedTuple):
    pyramids: bytes
    record: abi.StudyFrame
    span: Span
    thumbnail: bytes


def text_field(text: str, size: int) -> bytes:
    """For an array of that many char. It is cut between characters, and leaves room for a NUL."""
    printable = "".join(filter(str.isprintable, text))
    return printable.encode()[: size - 1].decode(errors="ignore").encode()


class Series:
    """Making one decodes no pixels. Its records are whole once `pixels` has been read."""

    def __init__(self, source: Source, options: Options) -> None:
        self.source, self._options = source, options
        is_colour = source.kind is Kind.COLOUR or source.tinted
        window = None if source.kind is Kind.COLOUR else options.window
        self._rendering = Rendering(source, replace(options, caption=None, window=window))
        self.numbers = self._rendering.numbers
        size, aspect = self._rendering.layout.picture, 1.0
        self._is_shrunk = size != self._rendering.natural_size
        # Grey keeps its own pixels, whatever their shape, so that its values can be measured.
        if not is_colour and not self._is_shrunk:
            size, aspect = Size(source.width, source.height), source.aspect
        if max(size) > abi.STUDY_MAX_SIDE:
            raise RushmoreError(f"is over {abi.STUDY_MAX_SIDE:,} pixels long; use --fit")
        self._size = size
        self._pyramid = Pyramid(*size, aspect, is_colour)
        self._is_curved = source.curved and not is_colour and not window
        self._slices = source.slices if len(self.numbers) > 1 else 1
        self.size = len(self.numbers) * self._pyramid.size * (1 + self._is_curved)
        self.thumbnail = b""
        self.frame_records = b""

    def pixels(self) -> Iterator[bytes]:
        """Each frame's pyramids."""
        if self.source.tinted:
            # Its colours need the whole series' window, and each worker would measure that again.
            _ = self._rendering.window
        records, spans = [], []
        for packed in map_frames(self.source, self.numbers, self._pack, "Tiling"):
            records.append(packed.record)
            spans.append(packed.span)
            self.thumbnail = packed.thumbnail or self.thumbnail
            yield packed.pyramids
        windows = ((each.window_low, each.window_high) for each in records)
        whole = tone.data_window(min(low for low, _ in spans), max(high for _, high in spans), 255)
        shared = next((window for window in windows if any(window)), whole)
        for record in records:
            if not record.window_low and not record.window_high:
                record.window_low, record.window_high = shared
        self.frame_records = b"".join(record.pack() for record in records)

    def record(self) -> abi.StudySeries:
        """All but its label, its space and its offsets."""
        facts, presets = self.source.facts, self.source.facts.presets[: abi.STUDY_PRESETS]
        flags = {
            abi.SERIES_COLOUR: self._pyramid.is_colour,
            abi.SERIES_INVERTED: self.source.inverted and not self._pyramid.is_colour,
            abi.SERIES_CURVED: self._is_curved,
            abi.SERIES_PAGES: facts.is_document,
            abi.SERIES_SHRUNK: self._is_shrunk,
        }
        presets = () if self._pyramid.is_colour else presets
        return abi.StudySeries(
            aspect=self._pyramid.aspect,
            width=self._size.width,
            height=self._size.height,
            level_count=self._pyramid.level_count,
            frame_count=len(self.numbers),
            slice_count=self._slices,
            flags=sum(flag for flag, is_set in flags.items() if is_set),
            number=facts.number,
            modality=text_field(facts.modality, 12),
            date=text_field(facts.date, 12),
            units=text_field("" if self._pyramid.is_colour else facts.units, 12),
            preset_count=len(presets),
            presets=b"".join(
                abi.StudyPreset(level=level, width=width, name=text_field(name, 24)).pack()
                for name, level, width in presets
            ),
        )

    def _pack(self, number: int, frame: Frame) -> _Packed:
        record = self._frame_record(frame)
        middle = self.numbers[(self._slices if self._slices > 1 else len(self.numbers)) // 2]
        is_cover = number == (self.numbers[0] if self.source.facts.is_document else middle)
        if not self._pyramid.is_colour:
            return self._pack_grey(self._resized(frame), record, is_cover)
        picture = layout.resize(self._rendering.picture(frame), self._size)
        record.slope, (record.window_low, record.window_high) = 1, _EIGHT_BITS
        thumbnail = self._thumbnail(picture) if is_cover else b""
        return _Packed(self._pyramid.pack(picture), record, _EIGHT_BITS, thumbnail)

    def _pack_grey(self, frame: Frame, record: abi.StudyFrame, is_cover: bool) -> _Packed:
        window, curved, inverted = self._options.window, None, self.source.inverted
        if frame.curve and not window:
            curved, window = codes.through_curve(frame, inverted=inverted)
        elif not window:
            window = _EIGHT_BITS if self.source.kind is Kind.GREY else frame.window
        coded = codes.encode(frame, window, inverted=inverted)
        record.slope, record.intercept, record.top = coded.slope, coded.intercept, coded.top
        record.window_low, record.window_high = window or (0, 0)
        record.flags |= abi.FRAME_COVERED * bool(coded.top)

        pyramids, thumbnail = self._pyramid.pack(coded.codes), b""
        if self._is_curved and curved is not None:
            record.flags |= abi.FRAME_CURVED
            pyramids += self._pyramid.pack(curved)
        if is_cover:
            low, high = window or tone.data_window(*coded.span, 255)
            ends = [(end / coded.slope - coded.intercept / coded.slope) for end in (low, high)]
            shown, ends = (coded.codes, ends) if curved is None else (curved, [0.0, codes.TOP])
            levels = np.interp(np.arange(codes.TOP + 1), ends, _EIGHT_BITS[:: 1 - 2 * inverted])
            thumbnail = self._thumbnail(levels.round().astype(np.uint8)[shown])
        pyramids = pyramids.ljust(self.size // len(self.numbers), b"\0")
        return _Packed(pyramids, record, coded.span, thumbnail)

    def _resized(self, frame: Frame) -> Frame:
        """Whatever a cover reaches is covered, so that no value is mixed with padding."""
        if not self._is_shrunk:
            return frame
        cover = None
        if frame.cover:
            cover = Cover(self._size[::-1])
            reached = layout.resize(frame.cover.where.astype(np.uint16) * 255, self._size) > 0
            cover.paint(reached, layout.resize(frame.cover.colours, self._size)[reached])
        values = Image.fromarray(frame.pixels.astype(np.float32))
        shrunk = np.asarray(values.resize(self._size, Image.Resampling.BILINEAR))
        return replace(frame, pixels=shrunk, cover=cover)

    def _thumbnail(self, picture: Pixels) -> bytes:
        width, height = self._size.width, self._size.height * self._pyramid.aspect
        scale = min(THUMBNAIL.width / width, THUMBNAIL.height / height)
        size = max(1, round(width * scale)), max(1, round(height * scale))
        small = Image.fromarray(picture).resize(size, Image.Resampling.BILINEAR)
        return ImageOps.pad(small.convert("RGB"), THUMBNAIL).tobytes()

    def _frame_record(self, frame: Frame) -> abi.StudyFrame:
        facts, fps = frame.facts(), self._options.fps
        # How many of the file's pixels one of ours spans.
        across, down = self.source.width / self._size.width, self.source.height / self._size.height
        width, height = facts.spacing or (0, 0)
        left, top, right, bottom = facts.calibrated or (0, 0, self.source.width, self.source.height)
        return abi.StudyFrame(
            spacing_across=width * across,
            spacing_down=height * down,
            left=_within(left / across, self._size.width),
            top_row=_within(top / down, self._size.height),
            right=_within(right / across, self._size.width),
            bottom=_within(bottom / down, self._size.height),
            normal=struct.pack("<3f", *facts.normal),
            depth=max(-_FARTHEST_MM, min(facts.depth, _FARTHEST_MM)),
            duration_us=min(round(1e6 / fps) if fps else frame.duration_us or 0, MAX_DURATION_US),
            flags=_flags(facts),
            window_step=0 if self._options.window or frame.curve else facts.window_step,
            rightward=facts.rightward.encode(),
            downward=facts.downward.encode(),
            view=text_field(facts.view, 24),
        )


def _within(place: float, side: int) -> int:
    return max(0, min(round(place), side))


def _flags(facts: FrameFacts) -> int:
    return abi.FRAME_LOSSY * facts.is_lossy | abi.FRAME_AT_DETECTOR * facts.is_at_detector
