"""A receipt: the secure world's signed account of what the panel showed under one grant."""

import struct
from dataclasses import dataclass
from typing import Any

from rushmore import abi
from rushmore.errors import RushmoreError

SIZE = abi.Receipt.SIZE

# No header has this any more. Its frames, pixels and age follow the content's digest.
_TALLY_OF_VERSION_1 = struct.Struct("<32xIIQ")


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
    """A device sends an earlier version until its firmware is updated.

    Version 1 has no times or view, and before version 3 no app is shielded.
    """

    grant: bytes
    content: bytes
    is_still_up: bool = False
    is_shielded: bool = False
    age_ms: int = 0
    shown_ms: int = 0
    frames: int = 1
    views: int = 1
    lowest_frame: int = 0
    highest_frame: int = 0
    longest: View = View()
    version: int = abi.RECEIPT_VERSION

    @classmethod
    def unpack(cls, signed: bytes) -> "Receipt":
        """Does not check the signature."""
        raw = abi.Receipt.unpack(signed.ljust(SIZE))
        is_known = raw.magic == abi.RECEIPT_MAGIC and 1 <= raw.version <= abi.RECEIPT_VERSION
        if len(signed) != SIZE or not is_known:
            raise RushmoreError(f"that is not a receipt of version 1 to {abi.RECEIPT_VERSION}")
        if raw.version == 1:
            frames, pixels, age_ms = _TALLY_OF_VERSION_1.unpack_from(signed, raw.OFFSETS["age_ms"])
            view = View(pixels=pixels)
            return cls(
                raw.grant, raw.content, age_ms=age_ms, frames=frames, longest=view, version=1
            )
        return cls(
            grant=raw.grant,
            content=raw.content,
            is_still_up=bool(raw.is_still_up),
            is_shielded=raw.version >= 3 and bool(raw.is_shielded),
            age_ms=raw.age_ms,
            shown_ms=raw.shown_ms,
            frames=raw.frames,
            views=raw.views,
            lowest_frame=raw.lowest_frame,
            highest_frame=raw.highest_frame,
            longest=View(**vars(abi.ReceiptView.unpack(raw.longest))),
            version=raw.version,
        )

    @property
    def progress(self) -> int:
        """From 1. Of two receipts for one grant, the one that has news has more."""
        return 1 if self.version == 1 else 2 * self.shown_ms + 2 - self.is_still_up

    def detail(self) -> dict[str, Any]:
        """Its figures, under the names that the audit log gives them."""
        view = self.longest
        figures: dict[str, Any] = {
            "shielded": self.is_shielded,
            "frames": self.frames,
            "pixels": view.pixels,
        }
        if self.version == 1:
            return figures | {"age_ms": self.age_ms}
        flags = {"mirror": abi.VIEW_MIRROR, "invert": abi.VIEW_INVERT, "grey": abi.VIEW_GREY}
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
