"""The shape and size of a pixel, from wherever a kind of image states it."""

from collections.abc import Iterator

from rushmore.sources.dicom.attributes import Attributes, Unreadable
from rushmore.sources.facts import FrameFacts

# Each is a height and a width. Those measured in the patient come first.
_SPACINGS = (
    "PixelSpacing",
    "ObjectPixelSpacingInCenterOfBeam",
    "ImagerPixelSpacing",
    "ImagePlanePixelSpacing",
    "NominalScannedPixelSpacing",
    "PixelAspectRatio",
)
_REGIONS = "SequenceOfUltrasoundRegions"
_CORNERS = ("MinX0", "MinY0", "MaxX1", "MaxY1")
_PROJECTIONS = ("CR", "DX", "MG", "XA", "RF", "IO", "PX")
_CENTIMETRES = 3
_MAX_ASPECT = 1000


def aspect(attributes: Attributes) -> float:
    """A pixel's height over its width."""
    _, down, across = _first_usable(attributes)
    return down / across


def calibration(attributes: Attributes) -> FrameFacts:
    """A pixel's size, and where that holds."""
    keyword, down, across = _first_usable(attributes)
    if keyword in ("", "PixelAspectRatio"):
        return FrameFacts()
    if keyword == _REGIONS:
        region = _distance_regions(attributes)[0]
        left, top, right, bottom = (int(region.number(f"RegionLocation{c}")) for c in _CORNERS)
        within = (left, top, right + 1, bottom + 1)
        # The image was cropped or shrunk after its regions were written.
        if right > attributes.number("Columns") or bottom > attributes.number("Rows"):
            return FrameFacts()
        return FrameFacts(spacing=(10 * across, 10 * down), calibrated=within)
    is_in_patient = keyword == "ObjectPixelSpacingInCenterOfBeam"
    if keyword == "PixelSpacing":
        # 10.7.1.1: a radiograph's is corrected for magnification only if it says so, or differs.
        is_projection = attributes.term("Modality") in _PROJECTIONS
        differs = attributes.numbers("ImagerPixelSpacing", 2) not in ([], [down, across])
        is_in_patient = not is_projection or differs or "PixelSpacingCalibrationType" in attributes
    return FrameFacts(spacing=(across, down), is_at_detector=not is_in_patient)


def _first_usable(attributes: Attributes) -> tuple[str, float, float]:
    for keyword, (down, across) in _stated(attributes):
        if down > 0 and across > 0 and 1 / _MAX_ASPECT <= down / across <= _MAX_ASPECT:
            return keyword, down, across
        # Makers write zeros for a spacing that they do not know.
        if down or across:
            attributes.ignore(Unreadable(keyword))
    return "", 1, 1


def _distance_regions(attributes: Attributes) -> list[Attributes]:
    """C.8.5.5. A region that has time or speed along an axis is a graph, with no true shape."""
    return [
        region
        for region in attributes.items(_REGIONS)
        if all(region.number(f"PhysicalUnits{axis}Direction") == _CENTIMETRES for axis in "YX")
        and any(region.number(f"PhysicalDelta{axis}") for axis in "YX")
    ]


def _stated(attributes: Attributes) -> Iterator[tuple[str, list[float]]]:
    for keyword in _SPACINGS:
        if pair := attributes.numbers(keyword, 2):
            yield keyword, pair
    try:
        regions = _distance_regions(attributes)
    except Unreadable as fault:
        attributes.ignore(fault)
        return
    pairs = [[abs(region.number(f"PhysicalDelta{axis}")) for axis in "YX"] for region in regions]
    if len({round(down / across, 2) for down, across in pairs if across}) > 1:
        attributes.warn("the ultrasound regions' pixels differ in shape, so the first's is used")
    for pair in pairs:
        yield _REGIONS, pair
