"""Look-up tables: modality, VOI and presentation (PS3.3 C.11), and palettes (C.7.6.3.1.5)."""

from dataclasses import dataclass

import numpy as np

from rushmore.content.pixels import Pixels
from rushmore.sources.dicom.attributes import Attributes, Unreadable
from rushmore.sources.source import Span

PALETTE_DESCRIPTOR = "RedPaletteColorLookupTableDescriptor"

_WORD = 1 << 16
# A table that stays this many bits under its stated depth would show nearly black.
_UNUSED_BITS = 4
_DISCRETE, _LINEAR, _INDIRECT = range(3)


@dataclass(frozen=True)
class Table:
    """Maps `first` to the first entry. Values beyond either end take the entry at that end."""

    first: int
    entries: Pixels
    stated_bits: int

    def look_up(self, values: Pixels) -> Pixels:
        """Takes the nearest entry for a value that is not whole."""
        index = np.rint(np.nan_to_num(values - np.float64(self.first)))
        return np.asarray(self.entries[index.clip(0, len(self.entries) - 1).astype(np.intp)])

    def white(self, attributes: Attributes) -> int:
        """The top of the output's range: the descriptor's, unless the entries belie it."""
        used = max(int(self.entries.max()).bit_length(), 8)
        if used <= self.stated_bits < used + _UNUSED_BITS:
            return (1 << self.stated_bits) - 1
        attributes.warn(f"a table's entries have {used} bits, not the {self.stated_bits} stated")
        return (1 << used) - 1


def table_in(attributes: Attributes, sequence: str, inputs: Span) -> Table | None:
    """The sequence's first table, if it has one. `inputs` is what may be looked up in it."""
    for item in attributes.items(sequence):
        try:
            if item.exact("LUTDescriptor") or item.octets("LUTData").size:
                count, first, bits = _descriptor(item, "LUTDescriptor", inputs)
                entries = _entries(item, "LUTData", count)
                return Table(first, entries, 8 if entries.itemsize == 1 else bits)
        except Unreadable:
            raise Unreadable(sequence) from None
    return None


def palette_in(attributes: Attributes, inputs: Span) -> Table:
    """A table of 8-bit RGB."""
    count, first, bits = _descriptor(attributes, PALETTE_DESCRIPTOR, inputs)
    channels = []
    for colour in ("Red", "Green", "Blue"):
        key = f"{colour}PaletteColorLookupTableData"
        if key not in attributes and f"Segmented{key}" in attributes:
            channels.append(_segmented(attributes, f"Segmented{key}", count, bits))
        else:
            channels.append(_entries(attributes, key, count))
        if len(channels[-1]) != len(channels[0]):
            raise Unreadable(key)
    entries = np.stack(channels, axis=-1)
    # Entries have 8 bits or 16, and makers put either in words under either descriptor.
    return Table(first, (entries >> 8 if entries.max() > 0xFF else entries).astype(np.uint8), 8)


def as_input(word: float, inputs: Span, attributes: Attributes) -> int:
    """Gives its sign to a 16-bit value that is signed if the values that it refers to can be.

    An implicit-VR file does not say which it is, and an explicit one often says wrongly.
    """
    unsigned, (low, high) = int(word) % _WORD, inputs
    said_negative = word < 0 and not attributes.implicit_vr
    negative = unsigned >= _WORD // 2 and (low < 0 or unsigned > high or said_negative)
    return unsigned - _WORD * negative


def _descriptor(attributes: Attributes, key: str, inputs: Span) -> tuple[int, int, int]:
    count, first, bits = attributes.required(key, 3)
    return int(count) % _WORD or _WORD, as_input(first, inputs, attributes), min(int(bits), 16)


def _entries(attributes: Attributes, key: str, count: int) -> Pixels:
    octets = attributes.octets(key)
    if count > 1 and len(octets) == count + count % 2:
        return octets[:count]
    words = octets.view("<u2")
    # A count of 65,535 is often written for 65,536, and the other way about.
    if not words.size or len(words) < count - 1:
        raise Unreadable(key)
    return words[:count]


def _segmented(attributes: Attributes, key: str, count: int, bits: int) -> Pixels:
    """PS3.3 C.7.9.2."""
    octets = attributes.octets(key)
    units = octets if bits == 8 else octets.view("<u2")
    entries: list[int] = []

    def expand(at: int, *, copying: bool = False) -> int:
        kind, length = map(int, units[at : at + 2])
        if kind == _DISCRETE and length:
            entries.extend(units[at + 2 : at + 2 + length].tolist())
            return at + 2 + length
        if kind == _LINEAR and length:
            line = np.linspace(entries[-1], int(units[at + 2]), length + 1)
            entries.extend(np.rint(line[1:]).astype(int).tolist())
            return at + 3
        if kind != _INDIRECT or copying:
            raise ValueError
        end = at + 2 + 4 // units.itemsize
        source = int.from_bytes(units[at + 2 : end].tobytes(), "little") // units.itemsize
        for _ in range(length):
            if len(entries) < count:
                source = expand(source, copying=True)
        return end

    try:
        at = 0
        while len(entries) < count:
            at = expand(at)
    except (IndexError, ValueError):
        raise Unreadable(key) from None
    return np.array(entries[:count], np.uint16)
