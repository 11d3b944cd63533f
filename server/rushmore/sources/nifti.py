"""NIfTI-1 and NIfTI-2 volumes, through nibabel, as slices in a stated orientation."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from nibabel.arrayproxy import ArrayProxy

from rushmore.content.pixels import Pixels
from rushmore.sources import stream
from rushmore.sources.facts import FrameFacts, SeriesFacts, letters
from rushmore.sources.nifti_header import Header, directions
from rushmore.sources.source import Frame, Kind, Selection, Source

# The world's axes rise towards the patient's right, front and head.
_X, _Y, _Z = range(3)
# The world axis of the slices, of the rows and of the columns.
_PLANES = {"axial": (_Z, _Y, _X), "coronal": (_Y, _Z, _X), "sagittal": (_X, _Z, _Y)}
_DESCRIPTIONS = {
    "axial": "from feet to head, with the front at the top",
    "coronal": "from back to front, with the head at the top",
    "sagittal": "from left to right, with the head at the top and the front on the left",
}
_SLAB_VOXELS = 1 << 22
_MAX_COMPRESSED_SLABS = 16
_MAX_ASPECT = 1000


class _Slicer:
    """Cuts the stored array, whose axes may be in any order and direction, a slab at a time."""

    def __init__(self, axes: Pixels, data: Any, selection: Selection, compressed: bool) -> None:
        self._data = data
        world = directions(axes)
        stored_axis = {int(axis): stored for stored, (axis, _) in enumerate(world)}
        flat = (name for name, cut in _PLANES.items() if data.shape[stored_axis[cut[0]]] == 1)
        self.plane = selection.plane or next(flat, "axial")
        self.mirrored = selection.orientation == "neurological" and self.plane != "sagittal"
        self._axes = [stored_axis[axis] for axis in _PLANES[self.plane]]
        wanted = (1, -1, 1 if self.mirrored else -1)
        self._steps = [int(world[a][1]) * sign for a, sign in zip(self._axes, wanted, strict=True)]
        self.slices, self.height, self.width = (int(data.shape[axis]) for axis in self._axes)
        _, row_size, column_size = (np.linalg.norm(axes[:, axis]) for axis in self._axes)
        self.aspect = float(row_size / column_size)
        # A step to the next slice, row and column, towards the patient's left, back and head.
        self.moves = axes[:, self._axes].T * np.array(self._steps)[:, None] * (-1, -1, 1)
        self._thickness = max(1, _SLAB_VOXELS // (self.width * self.height))
        if compressed and (self._axes[0], self._steps[0]) != (2, 1):
            # Unless slices come in the file's order, each slab expands it from its start.
            self._thickness = max(self._thickness, -(-self.slices // _MAX_COMPRESSED_SLABS))

    def read(self, numbers: range) -> Iterator[Pixels]:
        number = numbers.start
        while number < numbers.stop:
            time, first = divmod(number, self.slices)
            count = min(self._thickness, self.slices - first, numbers.stop - number)
            yield from (plane.copy() for plane in self._slab(time, first, count))
            number += count

    def _slab(self, time: int, first: int, count: int) -> Pixels:
        if self._steps[0] < 0:
            first = self.slices - first - count
        index = [slice(None)] * 3
        index[self._axes[0]] = slice(first, first + count)
        slab: Pixels = self._data[(*index, time)]
        return slab.transpose(self._axes)[tuple(slice(None, None, s) for s in self._steps)]


def open_nifti(path: Path, selection: Selection, files: ExitStack) -> Source:
    """Reads the header. The voxels' file stays open until `files` closes."""
    header = Header(path)
    file = files.enter_context(stream.open_stream(header.data_path))
    data = ArrayProxy(file, (header.shape, header.dtype, header.offset), mmap=False)  # type: ignore[no-untyped-call]
    slicer = _Slicer(header.axes, data, selection, stream.is_compressed(header.data_path))

    notes, aspect = [*_notes(header, slicer), *header.notes], slicer.aspect
    if not 1 / _MAX_ASPECT <= aspect <= _MAX_ASPECT:
        notes.append("Warning: its voxel size is damaged, so its pixels are taken to be square.")
        aspect = 1
    facts = _facts(header, slicer.moves, has_size=aspect == slicer.aspect)

    def read(numbers: range) -> Iterator[Frame]:
        for plane in slicer.read(numbers):
            yield Frame(_values(plane, header), window=header.window, facts=lambda: facts)

    return Source(
        Kind.COLOUR if header.dtype.names else Kind.MEASURED,
        slicer.width,
        slicer.height,
        slicer.slices * header.shape[3],
        read,
        slices=slicer.slices,
        aspect=aspect,
        notes=notes,
        facts=SeriesFacts(is_scan=True, description=slicer.plane.capitalize() * header.is_oriented),
    )


def _facts(header: Header, moves: Pixels, *, has_size: bool) -> FrameFacts:
    _, down, across = moves
    width, height = (float(np.linalg.norm(move)) * header.millimetres for move in (across, down))
    return FrameFacts(
        spacing=(width, height) if has_size and header.millimetres else None,
        rightward=letters(across) * header.is_oriented,
        downward=letters(down) * header.is_oriented,
    )


def _values(plane: Pixels, header: Header) -> Pixels:
    if plane.dtype.names:
        return np.dstack([plane[name] for name in plane.dtype.names])
    if np.iscomplexobj(plane):
        return np.asarray(np.hypot(_values(plane.real, header), _values(plane.imag, header)))
    if (header.slope, header.intercept) == (1, 0):
        return plane
    return plane.astype(np.float64) * header.slope + header.intercept


def _notes(header: Header, slicer: _Slicer) -> Iterator[str]:
    if header.is_oriented:
        note = f"{slicer.plane.capitalize()} slices {_DESCRIPTIONS[slicer.plane]}"
        if slicer.plane != "sagittal":
            side = "right (neurological)" if slicer.mirrored else "left (radiological)"
            note += f" and the patient's right on the {side}"
        yield f"{note}."
    else:
        yield (
            "Warning: the file states no orientation, so left and right are unknown and the"
            " picture may be mirrored."
        )
    if header.dtype.kind == "c":
        yield "Complex values are shown as their magnitude."
