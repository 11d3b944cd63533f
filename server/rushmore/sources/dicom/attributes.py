"""Reads a header's values as makers write them, and reports each one that it cannot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from pydicom.datadict import keyword_for_tag
from pydicom.dataelem import DataElement
from pydicom.dataset import Dataset
from pydicom.tag import Tag

from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError

# A keyword, or a tag.
Key: TypeAlias = str | int

# No measurement is larger, and products of such numbers stay finite.
_MAX_MAGNITUDE = 1e38
# A frame's attributes are looked up some hundreds of times, and pydicom is slow to find a keyword.
_tag = cache(Tag)
_FUNCTIONAL_GROUPS = (
    "CTImageFrameTypeSequence",
    "FrameContentSequence",
    "FrameDisplayShutterSequence",
    "FramePixelDataPropertiesSequence",
    "FrameVOILUTSequence",
    "MRImageFrameTypeSequence",
    "PixelMeasuresSequence",
    "PixelValueTransformationSequence",
    "PlaneOrientationSequence",
    "PlanePositionSequence",
    "ProjectionPixelCalibrationSequence",
    "UnassignedPerFrameConvertedAttributesSequence",
    "UnassignedSharedConvertedAttributesSequence",
)


class Unreadable(RushmoreError):
    """A value that is there but makes no sense. It refuses the file unless it is caught."""

    def __init__(self, key: Key) -> None:
        self.name = key if isinstance(key, str) else keyword_for_tag(key) or str(Tag(key))
        super().__init__(f"is damaged: its {self.name} cannot be read; export it again")


@dataclass(frozen=True)
class Attributes:
    """A value comes from the first layer that has it. An empty value counts as absent.

    Messages name attributes and never quote them, because a damaged one can run on into a
    patient's name.
    """

    layers: tuple[Dataset, ...]
    # In order, and each once. All the views of one file share it.
    warnings: dict[str, None]
    implicit_vr: bool
    little_endian: bool

    def warn(self, text: str) -> None:
        """Tells the user, who sees each text once."""
        self.warnings[text] = None

    def ignore(self, fault: Unreadable, result: str = "it is ignored") -> None:
        """Goes on without a value, and says so."""
        self.warn(f"{fault.name} cannot be read, so {result}")

    def __contains__(self, key: Key) -> bool:
        tag = _tag(key)
        return any(tag in layer for layer in self.layers)

    def of_frame(self, frame: int) -> "Attributes":
        """Puts what an enhanced file says of one frame in front of the header."""
        own = self._groups("PerFrameFunctionalGroupsSequence")[frame : frame + 1]
        shared = self._groups("SharedFunctionalGroupsSequence")[:1]
        stated = [
            item
            for groups in [*own, *shared]
            for keyword in _FUNCTIONAL_GROUPS
            for item in replace(self, layers=(groups,))._groups(keyword)[:1]
        ]
        return replace(self, layers=(*stated, *self.layers))

    def nearest(self, *keys: Key) -> "Attributes":
        """The first layer with any of these, for attributes that replace one another."""
        views = (replace(self, layers=(layer,)) for layer in self.layers)
        return next((view for view in views if any(key in view for key in keys)), self)

    def items(self, key: Key) -> list["Attributes"]:
        """A sequence's items that are not empty. Raises Unreadable if it is no sequence."""
        return [replace(self, layers=(item,)) for item in self._datasets(key) if len(item)]

    def texts(self, key: Key) -> list[str]:
        """Each value as text."""
        try:
            return [_text(value) for value in self._values(key)]
        except Unreadable as fault:
            self.ignore(fault)
            return []

    def text(self, key: Key) -> str:
        """All of the value as text, which is empty if there is none."""
        return "\\".join(self.texts(key))

    def term(self, key: Key) -> str:
        """One of the standard's defined terms, which are in capitals."""
        return self.text(key).upper()

    def exact(self, key: Key, count: int | None = None) -> list[float]:
        """The numbers, or none. Raises Unreadable for anything else, or for another count."""
        values = [self._number(key, value) for value in self._values(key)]
        if values and count not in (None, len(values)):
            raise Unreadable(key)
        return values

    def required(self, key: Key, count: int | None = None) -> list[float]:
        """As `exact`, but a missing value is unreadable too."""
        if values := self.exact(key, count):
            return values
        raise Unreadable(key)

    def numbers(self, key: Key, count: int | None = None) -> list[float]:
        """As `exact`, for a value that the picture can do without."""
        try:
            return self.exact(key, count)
        except Unreadable as fault:
            self.ignore(fault)
            return []

    def number(self, key: Key, default: float = 0) -> float:
        """The first of `numbers`."""
        return (self.numbers(key) or [default])[0]

    def octets(self, key: Key) -> Pixels:
        """Binary data, with the low byte of each word first."""
        element = self._element(key)
        if element is None:
            return np.empty(0, np.uint8)
        if not isinstance(element.value, bytes):
            try:
                return np.array(self._values(key), np.int64).astype("<u2").view(np.uint8)
            except (TypeError, ValueError, OverflowError):
                raise Unreadable(key) from None
        data = np.frombuffer(element.value + bytes(len(element.value) % 2), np.uint8)
        swapped = not self.little_endian and element.VR != "OB"
        return data.view(np.uint16).byteswap().view(np.uint8) if swapped else data

    def _element(self, key: Key) -> DataElement | None:
        tag = _tag(key)
        for layer in self.layers:
            try:
                if tag in layer and not layer[tag].is_empty:
                    return layer[tag]
            # pydicom parses a value on first use, and fails in many ways.
            except Exception:
                raise Unreadable(key) from None
        return None

    def _values(self, key: Key) -> Sequence[Any]:
        element = self._element(key)
        if element is None:
            return []
        several = isinstance(element.value, Sequence) and not isinstance(element.value, str | bytes)
        return element.value if several else [element.value]

    def _datasets(self, key: Key) -> Sequence[Dataset]:
        items = self._values(key)
        if items and not isinstance(items[0], Dataset):
            raise Unreadable(key)
        return items

    def _groups(self, key: Key) -> Sequence[Dataset]:
        try:
            return self._datasets(key)
        except Unreadable as fault:
            self.ignore(fault)
            return []

    def _number(self, key: Key, value: object) -> float:
        # Programs that print numbers in their user's locale write a decimal comma.
        text = value if isinstance(value, int | float) else _text(value).replace(",", ".")
        try:
            number = float(text)
        except (ValueError, OverflowError):
            raise Unreadable(key) from None
        if not abs(number) <= _MAX_MAGNITUDE:
            raise Unreadable(key)
        if "," in _text(value):
            self.warn(f"{Unreadable(key).name} has a comma, which is read as a decimal point")
        return number


def _text(value: object) -> str:
    return (value.decode("latin-1") if isinstance(value, bytes) else str(value)).strip(" \0")
