"""Paints a frame's cover, such as a scan's shutter and overlays, into its picture."""

import numpy as np

from rushmore.content.pixels import Pixels, Window
from rushmore.render.layout import Size, resize
from rushmore.sources.source import Cover


def apply(cover: Cover, picture: Pixels, window: Window, size: Size) -> Pixels:
    """Returns the covered picture at `size`. A grey picture takes only grey covers."""
    picture = picture.copy()
    if picture.ndim == 3:
        picture[cover.where] = cover.colours[cover.where]
        return resize(picture, size)
    (low, high), grey = window, cover.colours[..., 0]
    picture[cover.where] = np.rint(low + grey[cover.where] * ((high - low) / 255))
    picture = resize(picture, size)
    # Black and white take the extreme codes, so that no later window changes them. That comes
    # after resizing, in which such codes would swamp their neighbours.
    for level, code in ((0, 0), (255, np.iinfo(picture.dtype).max)):
        share = resize((cover.where & (grey == level)) * np.uint8(255), size)
        picture[share == 255] = code
    return picture
