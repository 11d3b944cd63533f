"""What the frames of one picture must share."""

from typing import NamedTuple

from rushmore.sources.dicom import colour, pipeline, spacing
from rushmore.sources.dicom.encoding import GREY
from rushmore.sources.dicom.file import DicomFile
from rushmore.sources.source import Kind


class Form(NamedTuple):
    """The fields are those of `Source`."""

    kind: Kind
    width: int
    height: int
    aspect: float
    inverted: bool
    tinted: bool


def form_of(file: DicomFile, frame: int = 0) -> Form:
    """Decodes no pixels."""
    encoding, attributes = file.pixels.encoding, file.header.of_frame(frame)
    return Form(
        Kind.MEASURED if encoding.photometric in GREY else Kind.COLOUR,
        encoding.width,
        encoding.height,
        spacing.aspect(attributes),
        pipeline.is_inverted(encoding, attributes),
        any(colour.has_supplement(encoding, stated) for stated in (file.header, attributes)),
    )
