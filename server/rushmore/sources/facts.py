"""What a file says about its pictures, besides their pixels. Empty means that it does not say."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

# Towards the patient's left, back and head, as in DICOM.
Vector: TypeAlias = tuple[float, ...]

_LETTERS = ("RL", "AP", "FH")
# A direction that leans less than this, about 15 degrees, towards a side does not name it.
_NAMED_LEAN = 0.25


class Preset(NamedTuple):
    """A window, as DICOM states one."""

    name: str
    level: float
    width: float


@dataclass(frozen=True, repr=False)
class SeriesFacts:
    """Dates are YYYY-MM-DD, and a name has one spelling for each script that it is given in."""

    is_scan: bool = False
    is_document: bool = False
    names: tuple[str, ...] = ()
    patient_id: str = ""
    born: str = ""
    sex: str = ""
    study: str = ""
    date: str = ""
    number: int = 0
    modality: str = ""
    description: str = ""
    units: str = ""
    presets: tuple[Preset, ...] = ()
    # Series with the same one give their positions in the same coordinates.
    space: str = ""


@dataclass(frozen=True)
class FrameFacts:
    """The fields are those of `struct rm_study_frame`."""

    is_lossy: bool = False
    # Millimetres across and down a pixel.
    spacing: tuple[float, float] | None = None
    is_at_detector: bool = False
    # Left, top, right and bottom, if the spacing holds for only a part.
    calibrated: tuple[int, ...] | None = None
    rightward: str = ""
    downward: str = ""
    normal: Vector = (0, 0, 0)
    depth: float = 0
    view: str = ""
    window_step: int = 0


def letters(direction: Vector) -> str:
    """The sides of the patient that a direction leads to, the main one first."""
    length = sum(part * part for part in direction) ** 0.5
    axes = sorted(range(3), key=lambda axis: -abs(direction[axis]))
    named = (axis for axis in axes if abs(direction[axis]) > _NAMED_LEAN * length)
    return "".join(_LETTERS[axis][int(direction[axis] > 0)] for axis in named)
