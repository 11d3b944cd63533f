"""Sets a line of text in any script, so that a device needs no font but for digits and buttons."""

import math
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from rushmore.content.pixels import Pixels
from rushmore.study import fonts
from rushmore.study.fonts import Face

NO_FONT = (
    "Warning: no font here has every letter of its names, so some show as their numbers; install"
    " fontconfig, libfribidi0, fonts-noto-core and fonts-noto-cjk."
)

_SMALLEST = 13
# DICOM's own limit is 64 characters, and only a damaged file goes far past it.
_LONGEST = 200
_BETWEEN_PHRASES = "  \u00b7  "


class Label(NamedTuple):
    """Rows of ink, from 0 to 255, and the text that they show."""

    ink: Pixels
    text: str
    is_whole: bool = True


class _Run(NamedTuple):
    face: Face
    text: str
    is_backward: bool


def set_label(phrases: Sequence[str], size: int, width: int) -> Label:
    """The phrases from left to right. A long line is made smaller and narrower, and never cut."""
    given = list(filter(None, map(_clean, phrases)))
    if not given:
        return Label(np.zeros((0, 0), np.uint8), "")
    spelt = list(map(_spelt, given))
    between = _Run(fonts.OURS, _BETWEEN_PHRASES, False)
    runs = [run for phrase in spelt for run in (between, *_runs(phrase))][1:]
    height, baseline = round(size * 1.6), round(size * 1.15)
    while size > _SMALLEST and _length(runs, size) > width:
        size -= 1
    line = Image.new("L", (_length(runs, size), height))
    pen = 1.0
    for run in runs:
        ImageDraw.Draw(line).text((pen, baseline), run.text, 255, run.face.at_size(size), "ls")
        pen += run.face.at_size(size).getlength(run.text)
    if line.width > width:
        line = line.resize((width, height), Image.Resampling.LANCZOS)
    return Label(np.asarray(line), _BETWEEN_PHRASES.join(given), spelt == given)


def _length(runs: list[_Run], size: int) -> int:
    return math.ceil(sum(run.face.at_size(size).getlength(run.text) for run in runs)) + 2


def _clean(text: str) -> str:
    """Without what could reorder or hide the rest."""
    spaced = " ".join(unicodedata.normalize("NFC", text[:_LONGEST]).split())
    return "".join(c for c in spaced if c.isprintable() or c in fonts.JOINERS)


def _spelt(text: str) -> str:
    """A name with a letter missing could be someone else's, so its number stands in."""
    return "".join(c if fonts.face_for(c, text) else f"<U+{ord(c):04X}>" for c in text)


def _runs(text: str) -> list[_Run]:
    """Each in one font and one direction, in order from the left."""
    runs: list[_Run] = []
    for character in text:
        if runs and not character.isalnum() and runs[-1].face.has(character):
            face, _, is_backward = runs[-1]
        else:
            face = fonts.face_for(character, text) or fonts.OURS
            is_backward = fonts.is_backward(character)
        is_same = bool(runs) and (runs[-1].face, runs[-1].is_backward) == (face, is_backward)
        runs.append(_Run(face, (runs.pop().text if is_same else "") + character, is_backward))
    spans = [
        list(span)[:: -1 if is_backward else 1]
        for is_backward, span in groupby(runs, lambda run: run.is_backward)
    ]
    return [run for span in spans[:: -1 if runs[0].is_backward else 1] for run in span]
