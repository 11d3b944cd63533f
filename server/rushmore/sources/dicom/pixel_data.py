"""Finds each frame in a file's pixel data, and reads its words."""

import struct
from typing import BinaryIO, NamedTuple

import numpy as np

from rushmore.content.header import MAX_FRAMES
from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError
from rushmore.sources.dicom import codestream
from rushmore.sources.dicom.attributes import Attributes, Unreadable
from rushmore.sources.dicom.encoding import Encoding, encoding_of, misfit

_FLOAT_BITS = {0x0008: 32, 0x0009: 64}
_LONG_VRS = (b"OB\0\0", b"OW\0\0", b"OF\0\0", b"OD\0\0", b"UN\0\0")
_UNDEFINED_LENGTH = 0xFFFFFFFF
_ITEM = b"\xfe\xff\x00\xe0"
_ITEM_HEADER_SIZE = 8


class Extent(NamedTuple):
    """A run of bytes in the file."""

    offset: int
    length: int


class Stored(NamedTuple):
    """A frame's whole words, and how to take its values out of them."""

    words: Pixels
    encoding: Encoding


class Element(NamedTuple):
    """The pixel data's element, whose value pydicom has left unread."""

    value: Extent
    vr: bytes
    float_bits: int | None
    file_size: int


def find_element(file: BinaryIO, little_endian: bool, file_size: int) -> Element | None:
    """Reads the element at which the header ended. An empty one counts as none."""
    order, at = "<" if little_endian else ">", file.tell()
    start = file.read(12)
    # Some files are not in the VR form that they declare. A length is even, and these are odd.
    size = 12 if start[4:8] in _LONG_VRS else 8
    if len(start) < size:
        return None
    (number,) = struct.unpack_from(order + "H", start, 2)
    (length,) = struct.unpack_from(order + "I", start, size - 4)
    element = Element(Extent(at + size, length), start[4:6], _FLOAT_BITS.get(number), file_size)
    return element if length else None


def open_frames(
    file: BinaryIO, element: Element, header: Attributes, said_compressed: bool
) -> "Native | Compressed":
    """Goes by what the data is, since converters forget to change the transfer syntax."""
    start = _read(file, Extent(element.value.offset, codestream.SIGNATURE_SIZE))
    if element.value.length == _UNDEFINED_LENGTH or (said_compressed and start[:4] == _ITEM):
        return Compressed(file, _fragments(file, element), header)
    if sum(element.value) > element.file_size:
        raise _truncated()
    if said_compressed and codestream.is_start(start):
        return Compressed(file, [element.value], header)
    if said_compressed:
        header.warn("the transfer syntax is a compressed one, but the pixels are read as plain")
    return Native(element, header)


def read_stream(file: BinaryIO, element: Element) -> bytes:
    """A video, which is cut into fragments without regard to its frames (PS3.5 8.2.5)."""
    return b"".join(_read(file, fragment) for fragment in _fragments(file, element))


class Native:
    """Uncompressed frames, which follow one another with no gap (PS3.5 8.1)."""

    def __init__(self, element: Element, header: Attributes) -> None:
        self._element, self._little_endian = element, header.little_endian
        self.encoding = form = encoding_of(header, None, element.float_bits)
        self._planar = form.samples == 3 and header.number("PlanarConfiguration") == 1
        stated, held_bits = _stated_count(header), 8 * element.value.length
        self._bits = form.width * form.height * form.samples * form.allocated
        # Decompressors often leave "422" in the header of pixels that they have made whole.
        self._paired = form.photometric.endswith("422") and held_bits < self._bits * (stated or 1)
        if self._paired:
            self._bits = self._bits * 2 // 3
        self.count = _checked(stated or max(held_bits // self._bits, 1))
        spare = (held_bits - self.count * self._bits) // 8
        if spare < 0:
            raise _truncated()
        if not header.little_endian and form.allocated > 16 and not form.floating:
            header.warn(
                "makers order big-endian words of over 16 bits in two ways;"
                " if the picture is noise, export it as little-endian"
            )
        if spare > 1:
            header.warn("there is more pixel data than the header accounts for; it is left out")

    def read(self, file: BinaryIO, frame: int) -> Stored:
        """One frame."""
        form = self.encoding
        words = self._words_in_order(file, frame)
        if self._paired:
            words = words.reshape(-1, 4)[:, [0, 2, 3, 1, 2, 3]]
        elif self._planar:
            words = words.reshape(3, -1).T
        return _stored(words, form)

    def _words_in_order(self, file: BinaryIO, frame: int) -> Pixels:
        form = self.encoding
        first_word, skipped = divmod(frame * self._bits, 16)
        length = 2 * -(-(skipped + self._bits) // 16)
        data = _read(file, Extent(self._element.value.offset + 2 * first_word, length))
        if 8 * len(data) < skipped + self._bits:
            raise _truncated()
        octets = np.frombuffer(data, np.uint8)
        if not self._little_endian and form.allocated <= 8 and self._element.vr == b"OW":
            octets = octets.view(np.uint16).byteswap().view(np.uint8)
        if form.allocated == 1:
            return np.unpackbits(octets, bitorder="little")[skipped : skipped + self._bits]
        word = np.dtype(f"{'f' if form.floating else 'u'}{form.allocated // 8}")
        stored = word.newbyteorder("<" if self._little_endian else ">")
        return octets[skipped // 8 : (skipped + self._bits) // 8].view(stored).astype(word)


class Compressed:
    """Frames that are each compressed alone, and cut into fragments (PS3.5 A.4)."""

    def __init__(self, file: BinaryIO, fragments: list[Extent], header: Attributes) -> None:
        stated = _stated_count(header)
        self._frames = _frames(file, fragments, stated)
        self.count = _checked(len(self._frames))
        if self.count < (stated or 1):
            raise _truncated()
        if stated and self.count > stated:
            header.warn(f"the header counts {stated:,} of the {self.count:,} frames; all are used")
        first = self._data(file, 0)
        if not codestream.is_start(first):
            raise RushmoreError(
                "is damaged, or is not compressed with RLE, JPEG, JPEG-LS or JPEG 2000;"
                " export it uncompressed"
            )
        self._header, self._is_rle = header, codestream.is_rle(first)
        claim = None if self._is_rle else codestream.claim_of(first)
        self.encoding = encoding_of(header, claim, None)

    def read(self, file: BinaryIO, frame: int) -> Stored:
        """One frame."""
        form, data = self.encoding, self._data(file, frame)
        if self._is_rle:
            shape = form.width, form.height, form.samples
            return _stored(codestream.decode_rle(data, *shape, form.allocated), form)
        claim = codestream.claim_of(data)
        if (claim.width, claim.height, claim.samples) != (form.width, form.height, form.samples):
            raise misfit(claim, form.width, form.height)
        # Encoders may choose the depth or the colour model anew for each frame.
        return _stored(codestream.decode(data, claim), encoding_of(self._header, claim, None))

    def _data(self, file: BinaryIO, frame: int) -> bytes:
        return b"".join(_read(file, fragment) for fragment in self._frames[frame])


def _fragments(file: BinaryIO, element: Element) -> list[Extent]:
    fragments, at = [], element.value.offset
    while (start := _read(file, Extent(at, _ITEM_HEADER_SIZE))).startswith(_ITEM):
        fragment = Extent(at + _ITEM_HEADER_SIZE, int.from_bytes(start[4:], "little"))
        if (at := sum(fragment)) > element.file_size:
            raise _truncated()
        fragments.append(fragment)
    # The first item is the table of offsets, unless its maker left that out.
    if fragments and not _starts_frame(file, fragments[0]):
        del fragments[0]
    return [fragment for fragment in fragments if fragment.length]


def _frames(file: BinaryIO, fragments: list[Extent], stated: int | None) -> list[list[Extent]]:
    """Goes by how the fragments begin, because tables of offsets are often empty or stale."""
    frames: list[list[Extent]] = []
    for fragment in fragments:
        if not frames or len(fragments) == stated or _starts_frame(file, fragment):
            frames.append([])
        frames[-1].append(fragment)
    return frames


def _starts_frame(file: BinaryIO, fragment: Extent) -> bool:
    length = min(fragment.length, codestream.SIGNATURE_SIZE)
    return codestream.is_start(_read(file, Extent(fragment.offset, length)))


def _stated_count(header: Attributes) -> int | None:
    """None means that the pixel data must tell."""
    try:
        [count] = header.exact("NumberOfFrames", 1) or [1]
        if count < 1:
            raise Unreadable("NumberOfFrames")
        return _checked(int(count))
    except Unreadable as fault:
        header.ignore(fault, "the frames are counted")
        return None


def _checked(count: int) -> int:
    if count > MAX_FRAMES:
        raise RushmoreError(f"claims {count:,} frames; the limit is {MAX_FRAMES:,}")
    return count


def _stored(words: Pixels, form: Encoding) -> Stored:
    return Stored(words.reshape(form.height, form.width, *([3] if form.samples == 3 else [])), form)


def _read(file: BinaryIO, extent: Extent) -> bytes:
    file.seek(extent.offset)
    return file.read(extent.length)


def _truncated() -> RushmoreError:
    return RushmoreError("is truncated: part of its pixel data is missing; copy it again")
