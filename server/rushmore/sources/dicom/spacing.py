"""The shape of a pixel, from wherever a kind of image states it."""

from collections.abc import Iterator

from rushmore.sources.dicom.attributes import Attributes, Unreadable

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
_CENTIMETRES = 3
_MAX_ASPECT = 1000


def aspect(attributes: Attributes) -> float:
    """A pixel's height over its width."""
    for keyword, (down, across) in _stated(attributes):
        if down > 0 and across > 0 and 1 / _MAX_ASPECT <= down / across <= _MAX_ASPECT:
            return down / across
        # Makers write zeros for a spacing that they do not know.
        if down or across:
            attributes.ignore(Unreadable(keyword))
    return 1.0


def _stated(attributes: Attributes) -> Iterator[tuple[str, list[float]]]:
    for keyword in _SPACINGS:
        if pair := attributes.numbers(keyword, 2):
            yield keyword, pair
    try:
        regions = attributes.items(_REGIONS)
    except Unreadable as fault:
        attributes.ignore(fault)
        return
    # C.8.5.5. A region that has time or speed along an axis is a graph, with no true shape.
    pairs = [
        [abs(region.number(f"PhysicalDelta{axis}")) for axis in "YX"]
        for region in regions
        if all(region.number(f"PhysicalUnits{axis}Direction") == _CENTIMETRES for axis in "YX")
    ]
    if len({round(down / across, 2) for down, across in pairs if across}) > 1:
        attributes.warn("the ultrasound regions' pixels differ in shape, so the first's is used")
    for pair in pairs:
        yield _REGIONS, pair
