"""A made-up detector's output: people who cross the view, one of them not in people.csv."""

import json
import math
from collections.abc import Iterator

FPS = 20
SECONDS = 12

# The id; where the face starts and ends; its top; its width.
_WALKS = [
    (108, 330, 520, 110, 50),
    (991, 950, 850, 118, 56),
    (17, 70, 190, 220, 96),
    (42, 740, 640, 270, 116),
]


def lines() -> Iterator[str]:
    """A line of JSON for each frame."""
    for frame in range(FPS * SECONDS):
        # There and back, so that it loops.
        along = (1 - math.cos(2 * math.pi * frame / (FPS * SECONDS))) / 2
        faces = []
        for id_, start, end, top, width in _WALKS:
            bob = 3 * math.sin(2 * math.pi * frame / FPS + id_)
            box = [start + (end - start) * along, top + bob, width, 1.2 * width]
            faces.append({"id": id_, "box": [round(length) for length in box]})
        yield json.dumps({"t": frame / FPS, "faces": faces}) + "\n"
