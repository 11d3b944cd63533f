"""A NIfTI header's fields, read as leniently as the format's reference library reads them.

nibabel only unpacks the fields: its own checks refuse files that other programs open.
"""

import math
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
from nibabel.orientations import io_orientation
from nibabel.quaternions import quat2mat

from rushmore.content.header import MAX_FRAMES
from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError
from rushmore.sources import sniff, stream
from rushmore.sources.source import Span, check_size

_CIFTI_INTENTS = range(3000, 3100)
_MAX_EXPANDED_SIZE = 32 << 30
_MILLIMETRES = {1: 1000.0, 2: 1.0, 3: 0.001}


class Header:
    """Where the voxels are and what they mean. `notes` names each field that had to be left out."""

    def __init__(self, path: Path) -> None:
        self._fields, self.data_path = _read(path)
        self.notes: list[str] = []
        self.shape = self._shape()
        self.dtype = self._dtype()
        self.offset = self._offset()
        self.slope, self.intercept = self._scaling()
        self.window = self._window()
        stated = self._stated_axes()
        self.is_oriented = stated is not None
        # Column n is a step along stored axis n, towards the patient's right, front and head.
        self.axes = np.diag(self._voxel_size() * (-1, 1, 1)) if stated is None else stated
        # In a unit of those steps, or 0 if that is not known.
        self.millimetres = self._millimetres()

    def _shape(self) -> tuple[int, int, int, int]:
        if int(self._fields["intent_code"]) in _CIFTI_INTENTS:
            raise RushmoreError("is a CIFTI matrix, not a volume; export a NIfTI volume from it")
        count, *lengths = map(int, self._fields["dim"])
        if not 1 <= count <= len(lengths) or lengths[0] < 1:
            raise RushmoreError(f"is damaged: its dim is {[count, *lengths]}; export it again")
        if min(lengths[:count]) < 1:
            self.notes.append(f"Warning: its shape is {lengths[:count]}; below 1 is read as 1.")
        x, y, z, *rest = [*(max(length, 1) for length in lengths[:count]), 1, 1]
        if sum(length > 1 for length in rest) > 1:
            raise RushmoreError("has more than four dimensions; split it into 4-D files")
        check_size(*sorted((x, y, z))[1:])
        if min(x, y, z) * math.prod(rest) > MAX_FRAMES:
            raise RushmoreError(f"has more than {MAX_FRAMES:,} slices; split it")
        return x, y, z, math.prod(rest)

    def _dtype(self) -> np.dtype[Any]:
        try:
            dtype: np.dtype[Any] = self._fields.get_data_dtype()
            if dtype.itemsize:
                return dtype
        except KeyError:
            pass
        code = self._fields["datatype"]
        raise RushmoreError(f"has the data type {code}, which cannot be read; save it as float32")

    def _offset(self) -> int:
        fields = self._fields
        size = stream.expanded_size(self.data_path, _MAX_EXPANDED_SIZE)
        needed = math.prod(self.shape) * self.dtype.itemsize
        offset = int(self._finite("vox_offset"))
        if not fields["magic"].item().startswith(b"n+"):
            # Below zero, it means that the voxels end the file.
            offset = offset if offset >= 0 else max(size - needed, 0)
        elif offset < fields.single_vox_offset:
            # Early programs left out the four bytes that follow the header.
            bare = size == fields.sizeof_hdr + needed and offset == fields.sizeof_hdr
            offset = fields.sizeof_hdr if bare else fields.single_vox_offset
        if size < offset + needed:
            raise RushmoreError(
                f"is truncated: it has {size:,} bytes and its header calls for"
                f" {offset + needed:,}; copy it again"
            )
        return offset

    def _scaling(self) -> tuple[float, float]:
        """Colour is never scaled, and programs write a slope of 0 or NaN for no scaling."""
        if self.dtype.names or np.isnan(self._fields["scl_slope"]):
            return 1, 0
        slope = self._finite("scl_slope")
        return (slope, self._finite("scl_inter")) if slope else (1, 0)

    def _window(self) -> Span | None:
        low, high = self._finite("cal_min"), self._finite("cal_max")
        if low > high:
            self.notes.append("Warning: its cal_min is above its cal_max, so neither is used.")
        return (low, high) if low < high else None

    def _finite(self, name: str) -> float:
        value = float(self._fields[name])
        if math.isfinite(value):
            return value
        self.notes.append(f"Warning: its {name} is {value}, and is read as 0.")
        return 0.0

    def _voxel_size(self) -> Pixels:
        sizes = np.abs(self._fields["pixdim"][1:4].astype(float))
        usable = np.isfinite(sizes) & (sizes > 0)
        if not usable[np.array(self.shape[:3]) > 1].all():
            self.notes.append(f"Warning: its voxel size is {sizes}; an unusable side is read as 1.")
        return np.where(usable, sizes, 1)

    def _millimetres(self) -> float:
        """Many programs state no unit, and mean millimetres. Steps of 1 may be only a default."""
        if not (self._fields["pixdim"][1:3] > 0).all():
            return 0
        is_default = np.allclose(np.linalg.norm(self.axes, axis=0), 1)
        return _MILLIMETRES.get(int(self._fields["xyzt_units"]) & 7, 0 if is_default else 1)

    def _stated_axes(self) -> Pixels | None:
        """From the sform, else the qform."""
        sform = self._sform() if self._fields["sform_code"] > 0 else None
        if self._fields["qform_code"] <= 0:
            return sform
        if sform is None:
            return self._qform()
        if np.linalg.det(sform) * self._handedness() < 0:
            self.notes.append(
                "Warning: the file's sform and qform mirror each other; sform is used."
            )
        return sform

    def _sform(self) -> Pixels | None:
        axes = np.array([self._fields[f"srow_{row}"][:3] for row in "xyz"], float)
        for axis in range(3):
            # A single slice needs no thickness, and its normal follows from the other two axes.
            if self.shape[axis] == 1 and not np.nan_to_num(axes[:, axis]).any():
                normal = np.cross(axes[:, axis - 2], axes[:, axis - 1]) * self._handedness()
                axes[:, axis] = normal / (np.linalg.norm(normal) or 1)
        if np.isfinite(np.linalg.norm(axes)) and not np.isnan(directions(axes)).any():
            return axes
        self.notes.append("Warning: its sform is damaged, and is not used.")
        return None

    def _qform(self) -> Pixels:
        b, c, d = (self._finite(f"quatern_{part}") for part in "bcd")
        # Rounding can take a half turn's three parts over 1. quat2mat() scales them back.
        a = math.sqrt(max(0, 1 - (b * b + c * c + d * d)))
        rotation: Pixels = quat2mat((a, b, c, d))  # type: ignore[no-untyped-call]
        return np.asarray(rotation * self._voxel_size() * (1, 1, self._handedness()))

    def _handedness(self) -> int:
        return -1 if self._fields["pixdim"][0] < 0 else 1


def directions(axes: Pixels) -> Pixels:
    """For each stored axis, the nearest world axis and whether it runs with it (1) or against."""
    affine = np.eye(4)
    affine[:3, :3] = axes
    return np.asarray(io_orientation(affine))  # type: ignore[no-untyped-call]


def _read(path: Path) -> tuple[Any, Path]:
    """The fields, and the file that has the voxels."""
    header_path = sniff.sibling(path, ".img", ".hdr") or path
    with stream.open_stream(path) as file:
        if sniff.is_nifti(file.read(348)):
            header_path = path
    with stream.open_stream(header_path) as file:
        block = file.read(540)
    version: Any = (
        nibabel.Nifti2Header if block[4:8] in (b"n+2\0", b"ni2\0") else nibabel.Nifti1Header
    )
    fields = version(block[: version.sizeof_hdr], check=False)
    if fields["magic"].item().startswith(b"n+"):
        return fields, path
    data_path = path if header_path != path else sniff.sibling(path, ".hdr", ".img")
    if data_path is None:
        raise RushmoreError("is a NIfTI header without its .img file; put the two side by side")
    return fields, data_path
