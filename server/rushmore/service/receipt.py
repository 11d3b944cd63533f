"""A receipt: the secure world's signed account of what the panel showed under one grant."""

import struct
from dataclasses import astuple, dataclass
from typing import Any

from nacl.signing import SigningKey

from rushmore import signature
from rushmore.errors import RushmoreError

_HEAD = struct.Struct("<4sHH32s32s")
_TALLY = struct.Struct("<QIHHII")
_VIEW = struct.Struct("<hhHHBBHIII")
_TALLY_OF_VERSION_1 = struct.Struct("<32xIIQ")
_MAGIC = b"RMRC"

SIZE = _HEAD.size + _TALLY.size + _VIEW.size + signature.SIZE
MIRROR, INVERT, GREY = 1, 2, 4


@dataclass(frozen=True)
class View:
    """An unbroken time in one view, with the same part uncovered."""

    x: int = 0
    y: int = 0
    window_low: int = 0
    window_high: int = 0
    """0 stands for the content's own window."""
    zoom: int = 1
    quarter_turns: int = 0
    flags: int = 0
    pixels: int = 0
    frame: int = 0
    """The last that it showed."""
    ms: int = 0


@dataclass(frozen=True)
class Receipt:
    """Version 1, which a device sends until its firmware is updated, has no times or view."""

    grant: bytes
    content: bytes
    is_still_up: bool = False
    age_ms: int = 0
    shown_ms: int = 0
    frames: int = 1
    views: int = 1
    lowest_frame: int = 0
    highest_frame: int = 0
    longest: View = View()
    version: int = 2

    def sign(self, receipt_key: SigningKey) -> bytes:
        """Does what the secure world does."""
        head = _HEAD.pack(_MAGIC, 2, self.is_still_up, self.grant, self.content)
        tally = _TALLY.pack(*astuple(self)[3:9])
        return signature.append(head + tally + _VIEW.pack(*astuple(self.longest)), receipt_key)

    @classmethod
    def unpack(cls, signed: bytes) -> "Receipt":
        """Does not check the signature."""
        magic, version, is_up, grant, content = _HEAD.unpack_from(signed.ljust(SIZE))
        if len(signed) != SIZE or magic != _MAGIC or version not in (1, 2):
            raise RushmoreError("that is not a receipt of version 1 or 2")
        if version == 1:
            frames, pixels, age_ms = _TALLY_OF_VERSION_1.unpack_from(signed, _HEAD.size)
            view = View(pixels=pixels)
            return cls(grant, content, age_ms=age_ms, frames=frames, longest=view, version=1)
        age_ms, shown_ms, frames, views, lowest, highest = _TALLY.unpack_from(signed, _HEAD.size)
        view = View(*_VIEW.unpack_from(signed, _HEAD.size + _TALLY.size))
        return cls(
            grant, content, bool(is_up), age_ms, shown_ms, frames, views, lowest, highest, view
        )

    @property
    def progress(self) -> int:
        """From 1. Of two receipts for one grant, the one that has news has more."""
        return 1 if self.version == 1 else 2 * self.shown_ms + 2 - self.is_still_up

    def detail(self) -> dict[str, Any]:
        """Its figures, under the names that the audit log gives them."""
        view = self.longest
        figures: dict[str, Any] = {"frames": self.frames, "pixels": view.pixels}
        if self.version == 1:
            return figures | {"age_ms": self.age_ms}
        flags = {"mirror": MIRROR, "invert": INVERT, "grey": GREY}
        return figures | {
            "frame_range": [self.lowest_frame, self.highest_frame],
            "shown_ms": self.shown_ms,
            "still_up": self.is_still_up,
            "views": self.views,
            "view": {
                "ms": view.ms,
                "at": [view.x, view.y],
                "zoom": view.zoom,
                "rotate": 90 * view.quarter_turns,
                "window": [view.window_low, view.window_high] if view.window_high else None,
                **{name: True for name, flag in flags.items() if view.flags & flag},
            },
            "age_ms": self.age_ms,
        }
