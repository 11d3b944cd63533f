"""Lays a study out, and gives it a stripe at a time: its head and labels, pixels, then records."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from rushmore import abi
from rushmore.content.header import Cipher, Header
from rushmore.errors import RushmoreError
from rushmore.render.caption import Caption
from rushmore.render.rendering import Options
from rushmore.sources.source import Collection
from rushmore.study import labels
from rushmore.study.labels import Label
from rushmore.study.pyramid import whole_stripes
from rushmore.study.series import THUMBNAIL_BYTES, Series, text_field

# The size of each label's type, and the most that it may be wide.
_NAME, _ID, _STUDY, _SERIES = (22, 640), (16, 300), (16, 380), (14, 330)
_CAPTION_WIDTH = 540


class Study:
    """Making one decodes no pixels, so that a caller can refuse its size first."""

    def __init__(self, collection: Collection, options: Options) -> None:
        if len(collection.sources) > abi.STUDY_MAX_SERIES:
            raise RushmoreError(f"holds over {abi.STUDY_MAX_SERIES:,} series; choose with --series")
        self.series = [Series(source, options) for source in collection.sources]
        self._left_out = collection.left_out
        self._lacks_font = False
        self._front = bytearray(abi.StudyHead.SIZE)
        self._head = abi.StudyHead(
            magic=abi.STUDY_MAGIC,
            version=abi.STUDY_VERSION,
            series_count=len(self.series),
            left_out=min(len(self._left_out), 0xFFFF),
            subject=self._subject(),
            caption=self._caption(options),
        )
        self._records = self._lay_out()
        end = self._head.series + len(self.series) * abi.StudySeries.SIZE
        self.header = Header.of_study(options.cipher or Cipher.CHACHA20_POLY1305, end)

    def frames(self, *, rescaled: bool = False) -> Iterator[tuple[bytes, int]]:
        """Each plain stripe, with the duration of a still. See RM_STUDY_RESCALED."""
        self._head.flags = abi.STUDY_RESCALED * rescaled
        self._front[: abi.StudyHead.SIZE] = self._head.pack()
        stripes = chain(_stripes(self._pieces()), repeat(bytes(abi.STRIPE_SIZE)))
        return ((next(stripes), 0) for _ in range(self.header.frame_count))

    def notes(self) -> Iterator[str]:
        """What the user should know."""
        for each in self.series:
            named = f"Series {each.source.facts.number}: " * (len(self.series) > 1)
            yield from (named + note for note in each.source.notes)
        yield from (f"Warning: a series is left out, since {fault}." for fault in self._left_out)
        if self._lacks_font:
            yield labels.NO_FONT

    def _subject(self) -> bytes:
        """The folder was seen to be one patient's, but some of its files may say less."""

        def stated(name: str) -> str:
            values = (getattr(each.source.facts, name) for each in self.series)
            return next(filter(None, values), "")

        names = max((each.source.facts.names for each in self.series), key=len)
        return abi.StudySubject(
            name=self._add(labels.set_label(names, *_NAME)),
            id=self._add(labels.set_label([stated("patient_id")], *_ID)),
            description=self._add(labels.set_label([self.series[0].source.facts.study], *_STUDY)),
            born=text_field(stated("born"), 12),
            date=text_field(self.series[0].source.facts.date, 12),
            sex=text_field(stated("sex"), 4),
            modality=text_field(self._modalities(), 12),
        ).pack()

    def _modalities(self) -> str:
        """As many as fit whole."""
        found = dict.fromkeys(each.source.facts.modality for each in self.series)
        return textwrap.shorten(" ".join(found), 11, placeholder=" +")

    def _caption(self, options: Options) -> bytes:
        if options.caption is None:
            return b""
        width = min(self.series[0].source.width, _CAPTION_WIDTH)
        band = Caption(options.caption, options.font).draw(width, _CAPTION_WIDTH)
        if len(band) > abi.PANEL_HEIGHT // 2:
            raise RushmoreError("the caption would take over half of the panel; use fewer lines")
        return self._add(Label(band, options.caption))

    def _add(self, label: Label) -> bytes:
        (height, width), text = label.ink.shape, label.text.encode(errors="replace")
        text = text[: abi.STUDY_MAX_TEXT]
        where = abi.StudyLabel(
            offset=len(self._front), width=width, height=height, text_size=len(text)
        )
        self._front += label.ink.tobytes() + text
        self._lacks_font |= not label.is_whole
        return where.pack()

    def _lay_out(self) -> list[abi.StudySeries]:
        records, spaces = [each.record() for each in self.series], {"": 0}
        for each, record in zip(self.series, records, strict=True):
            facts = each.source.facts
            record.description = self._add(labels.set_label([facts.description], *_SERIES))
            record.space = spaces.setdefault(facts.space, len(spaces))
        at = whole_stripes(len(self._front))
        for each, record in zip(self.series, records, strict=True):
            record.pixels, at = at, at + whole_stripes(each.size)
        for record in records:
            record.frames, at = at, at + record.frame_count * abi.StudyFrame.SIZE
        for record in records:
            record.thumbnail, at = at, at + THUMBNAIL_BYTES
        self._head.series = at
        return records

    def _pieces(self) -> Iterator[bytes]:
        yield bytes(self._front).ljust(self._records[0].pixels, b"\0")
        for each in self.series:
            yield from each.pixels()
            yield bytes(whole_stripes(each.size) - each.size)
        yield from (each.frame_records for each in self.series)
        yield from (each.thumbnail for each in self.series)
        yield from (record.pack() for record in self._records)


def _stripes(pieces: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for piece in pieces:
        joined = rest + piece
        whole = len(joined) - len(joined) % abi.STRIPE_SIZE
        yield from (joined[at : at + abi.STRIPE_SIZE] for at in range(0, whole, abi.STRIPE_SIZE))
        rest = joined[whole:]
    yield rest.ljust(abi.STRIPE_SIZE, b"\0")
