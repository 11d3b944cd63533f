"""Display shutters (PS3.3 C.7.6.11 and C.7.6.15), which hide all but an opening.

Rows and columns count from 1, and a pixel on the opening's edge is shown.
"""

import numpy as np
from PIL import Image, ImageDraw

from rushmore.content.pixels import Pixels
from rushmore.sources.dicom import overlays, spacing
from rushmore.sources.dicom.attributes import Attributes, Unreadable
from rushmore.sources.dicom.pixel_data import Stored

_EDGES = ("LeftVertical", "RightVertical", "UpperHorizontal", "LowerHorizontal")
_MAX_COORDINATE = 1 << 20


def hidden(stored: Stored, attributes: Attributes, frame: int) -> Pixels | None:
    """The pixels that any of the shutter's shapes hides."""
    covered = None
    for shape in filter(None, attributes.term("ShutterShape").split("\\")):
        try:
            opening = _opening(shape, stored, attributes, frame)
            # Makers write zeros for a shutter that is not in use.
            if not opening.any():
                raise Unreadable("ShutterShape")
        except Unreadable as fault:
            attributes.ignore(fault, "that shutter hides nothing")
            continue
        covered = ~opening if covered is None else covered | ~opening
    return covered


def level(attributes: Attributes) -> int:
    """The grey that the shutter shows, from 0 to 255."""
    return round(int(attributes.number("ShutterPresentationValue")) % 0x10000 / 257)


def _opening(shape: str, stored: Stored, attributes: Attributes, frame: int) -> Pixels:
    height, width = stored.words.shape[:2]
    rows, columns = np.ogrid[1 : height + 1, 1 : width + 1]
    match shape:
        case "RECTANGULAR":
            edges = (attributes.required(f"Shutter{edge}Edge", 1)[0] for edge in _EDGES)
            left, right, upper, lower = edges
            across, down = (left <= columns) & (columns <= right), (upper <= rows) & (rows <= lower)
            return np.asarray(across & down)
        case "CIRCULAR":
            row, column = attributes.required("CenterOfCircularShutter", 2)
            [radius] = attributes.required("RadiusOfCircularShutter", 1)
            # The radius counts pixels along a row, and the circle is round on the patient.
            rise = (rows - row) * spacing.aspect(attributes)
            return np.asarray(rise**2 + (columns - column) ** 2 <= radius**2) & (radius > 0)
        case "POLYGONAL":
            return _polygon(attributes, width, height)
        case "BITMAP":
            group = int(attributes.required("ShutterOverlayGroup", 1)[0]) % 0x10000
            return ~overlays.plane(group, stored, attributes, frame)
    raise Unreadable("ShutterShape")


def _polygon(attributes: Attributes, width: int, height: int) -> Pixels:
    key = "VerticesOfThePolygonalShutter"
    stated = attributes.required(key)
    if len(stated) < 6 or len(stated) % 2 or max(map(abs, stated)) > _MAX_COORDINATE:
        raise Unreadable(key)
    corners = [(x - 1, y - 1) for y, x in zip(stated[0::2], stated[1::2], strict=True)]
    opening = Image.new("L", (width, height))
    ImageDraw.Draw(opening).polygon(corners, fill=1)
    return np.asarray(opening, bool)
