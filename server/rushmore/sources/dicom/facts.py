"""What a header says of the patient, the series and a frame's place in the patient."""

import re
from dataclasses import replace

import numpy as np
from pydicom import uid

from rushmore.sources.dicom import spacing
from rushmore.sources.dicom.attributes import Attributes
from rushmore.sources.dicom.order import Place
from rushmore.sources.facts import FrameFacts, Preset, SeriesFacts, letters

_ALWAYS_LOSSY = (uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit, *uid.MPEGTransferSyntaxes)
_MAYBE_LOSSY = (uid.JPEGLSNearLossless, uid.JPEG2000, uid.JPEG2000MC, uid.HTJ2K)
_UNITS = {"HU": "HU", "BQML": "Bq/ml", "GML": "g/ml", "CNTS": "counts", "MGML": "mg/ml", "PCT": "%"}
# Letters from here on are of scripts that put no comma after the family name.
_FIRST_NON_EUROPEAN = "\u0590"


def of_series(attributes: Attributes) -> SeriesFacts:
    """From the attributes of its first frame."""
    header = _quiet(attributes)
    spellings = map(_spelling, header.text("PatientName").split("="))
    return SeriesFacts(
        is_scan=True,
        names=tuple(filter(None, spellings)),
        patient_id=header.text("PatientID"),
        born=_date(header.text("PatientBirthDate")),
        sex=header.term("PatientSex")[:1],
        study=header.text("StudyDescription"),
        date=_date(header.text("StudyDate")) or _date(header.text("SeriesDate")),
        number=int(header.number("SeriesNumber")) % 2**31,
        modality=header.term("Modality"),
        description=header.text("SeriesDescription") or header.text("DocumentTitle"),
        units=_units(header),
        presets=_presets(header),
        space=header.text("FrameOfReferenceUID"),
    )


def of_frame(attributes: Attributes, place: Place | None = None) -> FrameFacts:
    """What is unreadable is left out, so that a viewer says nothing in its place."""
    header = _quiet(attributes)
    syntax, stated = header.text("TransferSyntaxUID"), header.text("LossyImageCompression")
    side = header.term("ImageLaterality") or header.term("Laterality")
    is_linear = header.term("VOILUTFunction") in ("", "LINEAR")
    facts = replace(
        spacing.calibration(header),
        is_lossy=stated == "01"
        or syntax in _ALWAYS_LOSSY
        or (syntax in _MAYBE_LOSSY and not stated),
        view=" ".join(filter(None, [side, header.term("ViewPosition")])),
        window_step=int(is_linear and header.number("WindowWidth") >= 2),
    )
    # An animal's sides have other names.
    if header.term("AnatomicalOrientationType") == "QUADRUPED":
        return facts
    return _placed(facts, header, place)


def _placed(facts: FrameFacts, header: Attributes, place: Place | None) -> FrameFacts:
    across, down = (place.orientation[:3], place.orientation[3:]) if place else ((), ())
    normal = np.cross(across, down) if down else np.zeros(3)
    if not place or not 0.9 < np.linalg.norm(normal) < 1.1:
        stated = re.fullmatch(
            r"([LRAPHF]{1,3})\\([LRAPHF]{1,3})", header.term("PatientOrientation")
        )
        return replace(facts, rightward=stated[1], downward=stated[2]) if stated else facts
    facts = replace(facts, rightward=letters(across), downward=letters(down))
    if not place.position:
        return facts
    return replace(facts, normal=tuple(normal), depth=float(normal @ place.position))


def _quiet(attributes: Attributes) -> Attributes:
    """The pixels' own stages warn of whatever changes the picture."""
    return replace(attributes, warnings={})


def _spelling(group: str) -> str:
    family, given, middle, prefix, suffix = [*map(str.strip, group.split("^", 4)), *[""] * 4][:5]
    rest = " ".join(filter(None, [prefix, given, middle, suffix.strip("^ ")]))
    is_european = (
        max(family, default="") < _FIRST_NON_EUROPEAN or "\u1e00" <= max(family) < "\u2000"
    )
    return (", " if is_european else " ").join(filter(None, [family, rest]))


def _date(text: str) -> str:
    found = re.fullmatch(r"(\d{4})[.-]?(\d\d)[.-]?(\d\d)", text, re.ASCII)
    return "-".join(found.groups()) if found else ""


def _units(header: Attributes) -> str:
    """C.8.2.1: a rescaled CT image is in Hounsfield units unless it names others."""
    stated = header.term("Units") or header.term("RescaleType")
    is_ct = header.term("Modality") == "CT" and "RescaleIntercept" in header
    is_slice = "LOCALIZER" not in header.term("ImageType")
    return "HU" if is_ct and is_slice and not stated else _UNITS.get(stated, "")


def _presets(header: Attributes) -> tuple[Preset, ...]:
    names = header.texts("WindowCenterWidthExplanation")
    windows = zip(header.numbers("WindowCenter"), header.numbers("WindowWidth"), strict=False)
    return tuple(
        Preset("".join(names[number : number + 1]) or f"Window {number + 1}", level, width)
        for number, (level, width) in enumerate(windows)
        if width > 0
    )
