"""Puts frames in anatomical order."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rushmore.sources.dicom.file import DicomFile
from rushmore.sources.dicom.mosaic import Mosaic

_SAME_PLACE_MM = 0.01
_SAME_DIRECTION = 0.01
_EVEN_SPACING = 1.1


class Place(NamedTuple):
    """Where a frame is stored, and where and when it was taken."""

    path: Path
    frame: int
    position: tuple[float, ...]
    orientation: tuple[float, ...]
    time: tuple[float, float]


class Order(NamedTuple):
    """The frames in order, the slices in each volume, and notes for the user."""

    places: list[Place]
    slices: int
    notes: list[str]


def places_in(file: DicomFile) -> list[Place]:
    """Refuses a file whose frames are not all there."""
    if "PerFrameFunctionalGroupsSequence" in file.header:
        return [_place(file, frame) for frame in range(file.pixels.count)]
    first = _place(file, 0)
    if isinstance(pixels := file.pixels, Mosaic):
        return [
            first._replace(frame=frame, position=pixels.position(file.header, frame))
            for frame in range(pixels.count)
        ]
    return [first._replace(frame=frame) for frame in range(file.pixels.count)]


def _place(file: DicomFile, frame: int) -> Place:
    attributes = file.header.of_frame(frame)
    phase = attributes.number("TemporalPositionIndex")
    phase = phase or attributes.number("TemporalPositionIdentifier")
    return Place(
        file.path,
        frame,
        tuple(attributes.numbers("ImagePositionPatient", 3)),
        tuple(attributes.numbers("ImageOrientationPatient", 6)),
        (phase, attributes.number("InstanceNumber")),
    )


def arrange(places: list[Place]) -> Order:
    """Keeps the given order among frames that nothing tells apart."""
    places = sorted(places, key=lambda place: place.time)
    depths = _depths(places)
    if depths is None:
        several = len({place.path for place in places}) > 1
        note = "The images are not parallel slices, so they are in order of instance number."
        return Order(places, 1, [note] if several else [])
    levels = _levels(places, depths)
    if len(levels) == 1:
        return Order(places, 1, [])
    notes = ["Slices are in order of position, along the normal of the image."]
    gaps = np.diff(list(levels))
    if gaps.max() > gaps.min() * _EVEN_SPACING + _SAME_PLACE_MM:
        notes.append(
            f"Warning: slices are {gaps.min():.3g} to {gaps.max():.3g} mm apart; are some missing?"
        )
    if len({len(level) for level in levels.values()}) > 1:
        notes.append("Warning: some positions have more images than others.")
        return Order([place for level in levels.values() for place in level], 1, notes)
    volumes = zip(*levels.values(), strict=True)
    return Order([place for volume in volumes for place in volume], len(levels), notes)


def _depths(places: list[Place]) -> list[float] | None:
    if any(len(place.position) != 3 or len(place.orientation) != 6 for place in places):
        return None
    orientations = np.array([place.orientation for place in places])
    if np.ptp(orientations, axis=0).max() > _SAME_DIRECTION:
        return None
    normal = np.cross(orientations[0, :3], orientations[0, 3:])
    return [float(depth) for depth in np.array([place.position for place in places]) @ normal]


def _levels(places: list[Place], depths: list[float]) -> dict[float, list[Place]]:
    """The frames at each depth, in rising order of depth."""
    rising = sorted(set(depths))
    level_of = {rising[0]: rising[0]}
    for below, depth in pairwise(rising):
        level_of[depth] = level_of[below] if depth - below < _SAME_PLACE_MM else depth
    levels: dict[float, list[Place]] = {level: [] for level in level_of.values()}
    for place, depth in zip(places, depths, strict=True):
        levels[level_of[depth]].append(place)
    return levels
