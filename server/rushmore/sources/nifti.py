"""NIfTI-1 and NIfTI-2 volumes, through nibabel, as slices in a stated orientation."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
from nibabel.arrayproxy import ArrayProxy
from nibabel.orientations import io_orientation

from rushmore.content.header import MAX_FRAMES
from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError
from rushmore.sources import sniff, stream
from rushmore.sources.source import Frame, Kind, Selection, Source, check_size

# The world's axes rise towards the patient's right, front and head.
_X, _Y, _Z = range(3)
# The world axis of the slices, of the rows and of the columns.
_PLANES = {"axial": (_Z, _Y, _X), "coronal": (_Y, _Z, _X), "sagittal": (_X, _Z, _Y)}
_DESCRIPTIONS = {
    "axial": "from feet to head, with the front at the top",
    "coronal": "from back to front, with the head at the top",
    "sagittal": "from left to right, with the head at the top and the front on the left",
}
_CIFTI_INTENTS = range(3000, 3100)
_SLAB_VOXELS = 1 << 22
_MAX_COMPRESSED_SLABS = 16
_MAX_EXPANDED_SIZE = 32 << 30


class _Slicer:
    """Cuts the stored array, whose axes may be in any order and direction, a slab at a time."""

    def __init__(self, header: Any, data: Any, selection: Selection, compressed: bool) -> None:
        self._data = data
        affine = header.get_best_affine()
        world = _directions(affine)
        stored_axis = {int(axis): stored for stored, (axis, _) in enumerate(world)}
        flat = (name for name, axes in _PLANES.items() if data.shape[stored_axis[axes[0]]] == 1)
        self.plane = selection.plane or next(flat, "axial")
        self.mirrored = selection.orientation == "neurological" and self.plane != "sagittal"
        self._axes = [stored_axis[axis] for axis in _PLANES[self.plane]]
        wanted = (1, -1, 1 if self.mirrored else -1)
        self._steps = [int(world[a][1]) * sign for a, sign in zip(self._axes, wanted, strict=True)]
        self.slices, self.height, self.width = (int(data.shape[axis]) for axis in self._axes)
        _, row_size, column_size = (np.linalg.norm(affine[:3, axis]) for axis in self._axes)
        self.aspect = float(row_size / column_size)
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
    header, data_path = _read_header(path)
    shape = _shape(header)
    _check_length(header, data_path)
    data = ArrayProxy(files.enter_context(stream.open_stream(data_path)), header, mmap=False)  # type: ignore[no-untyped-call]
    slicer = _Slicer(header, data.reshape(shape), selection, stream.is_compressed(data_path))  # type: ignore[no-untyped-call]
    low, high = float(header["cal_min"]), float(header["cal_max"])
    window = (low, high) if -math.inf < low < high < math.inf else None
    return Source(
        Kind.COLOUR if header.get_data_dtype().names else Kind.MEASURED,
        slicer.width,
        slicer.height,
        slicer.slices * shape[3],
        lambda numbers: (Frame(_numbers(plane), window=window) for plane in slicer.read(numbers)),
        slices=slicer.slices,
        aspect=slicer.aspect,
        notes=_notes(header, slicer),
    )


def _directions(affine: Pixels) -> Pixels:
    """For each stored axis, the nearest world axis and whether it runs with it (1) or against."""
    if np.isfinite(affine).all():
        world: Pixels = io_orientation(affine)  # type: ignore[no-untyped-call]
        if not np.isnan(world).any():
            return world
    raise RushmoreError("has a damaged orientation matrix; export it again")


def _read_header(path: Path) -> tuple[Any, Path]:
    header_path = sniff.sibling(path, ".img", ".hdr") or path
    with stream.open_stream(path) as file:
        if sniff.is_nifti(file.read(348)):
            header_path = path
    with stream.open_stream(header_path) as file:
        block = file.read(540)
    version: Any = (
        nibabel.Nifti2Header if block[4:8] in (b"n+2\0", b"ni2\0") else nibabel.Nifti1Header
    )
    header = version(block[: version.sizeof_hdr])
    if header["magic"].item().startswith(b"n+"):
        header["vox_offset"] = header["vox_offset"] or header.single_vox_offset
        return header, path
    data_path = path if header_path != path else sniff.sibling(path, ".hdr", ".img")
    if data_path is None:
        raise RushmoreError("is a NIfTI header without its .img file; put the two side by side")
    return header, data_path


def _shape(header: Any) -> tuple[int, int, int, int]:
    if int(header["intent_code"]) in _CIFTI_INTENTS:
        raise RushmoreError("is a CIFTI matrix, not a volume; export a NIfTI volume from it")
    shape = [int(length) for length in header.get_data_shape()]
    if min(shape) < 1:
        raise RushmoreError(f"is damaged: it claims the shape {tuple(shape)}; export it again")
    x, y, z, *rest = [*shape, 1, 1]
    if sum(length > 1 for length in rest) > 1:
        raise RushmoreError("has more than four dimensions; split it into 4-D files")
    check_size(*sorted((x, y, z))[1:])
    if min(x, y, z) * math.prod(rest) > MAX_FRAMES:
        raise RushmoreError(f"has more than {MAX_FRAMES:,} slices; split it")
    return x, y, z, math.prod(rest)


def _check_length(header: Any, data_path: Path) -> None:
    voxels = math.prod(int(length) for length in header.get_data_shape())
    needed = header.get_data_offset() + voxels * header.get_data_dtype().itemsize
    if (size := stream.expanded_size(data_path, _MAX_EXPANDED_SIZE)) < needed:
        raise RushmoreError(
            f"is truncated: it has {size:,} bytes and its header calls for {needed:,};"
            " copy it again"
        )


def _numbers(plane: Pixels) -> Pixels:
    if plane.dtype.names:
        return np.dstack([plane[name] for name in plane.dtype.names])
    return np.abs(plane) if np.iscomplexobj(plane) else plane


def _notes(header: Any, slicer: _Slicer) -> list[str]:
    if not header["sform_code"] and not header["qform_code"]:
        return [
            "Warning: the file states no orientation, so left and right are unknown and the"
            " picture may be mirrored."
        ]
    note = f"{slicer.plane.capitalize()} slices {_DESCRIPTIONS[slicer.plane]}"
    if slicer.plane != "sagittal":
        side = "right (neurological)" if slicer.mirrored else "left (radiological)"
        note += f" and the patient's right on the {side}"
    notes = [f"{note}."]
    if header["sform_code"] and header["qform_code"]:
        handedness = np.linalg.det(header.get_sform()) * np.linalg.det(header.get_qform())
        if handedness < 0:
            notes.append("Warning: the file's sform and qform mirror each other; sform is used.")
    if header.get_data_dtype().kind == "c":
        notes.append("Complex values are shown as their magnitude.")
    return notes
