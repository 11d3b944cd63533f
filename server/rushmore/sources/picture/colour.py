"""Converts samples to the panel's sRGB, through their ICC profile if they have one."""

from functools import lru_cache
from itertools import product

import imagecodecs
import numpy as np
from PIL import Image

from rushmore.content.pixels import Pixels
from rushmore.sources.picture.page import Notes

UNUSABLE = "Warning: its colour profile is damaged or does not fit it, and is not applied."

_SPACES = {1: "gray", 3: "rgb", 4: "cmyk"}
_PROFILE_SPACE = slice(16, 20)
_SRGB = imagecodecs.cms_profile("srgb")
_WHITE, _PRIMARIES = (0.3127, 0.3290, 1), (0.64, 0.33, 1, 0.30, 0.60, 1, 0.15, 0.06, 1)
_TOP = 0xFFFF
_PROBE = np.array([list(product(range(0, 256, 15), repeat=3))], np.uint8)


def eight_bits(samples: Pixels) -> Pixels:
    """Rounds uint16 to uint8."""
    if samples.dtype == np.uint8:
        return samples
    return np.asarray((np.minimum(samples, _TOP - 128) + 128) // 257, np.uint8)


def to_srgb(samples: Pixels, profile: bytes | None, notes: Notes) -> Pixels:
    """Grey stays one channel, and CMYK becomes RGB. The result is uint8."""
    channels = samples.shape[2]
    if channels == 1:
        curve = grey_curve(profile, notes)
        if curve is not None:
            samples = (curve[::257] if samples.dtype == np.uint8 else curve)[samples]
        return eight_bits(samples)
    if profile:
        try:
            if channels == 4 or not _is_srgb(profile):
                return eight_bits(_transform(samples, profile))
        except imagecodecs.CmsError:
            notes.add(UNUSABLE)
    samples = eight_bits(samples)
    if channels == 3:
        return samples
    height, width, _ = samples.shape
    return np.asarray(Image.frombytes("CMYK", (width, height), samples.tobytes()).convert("RGB"))


def from_lab(lab: Pixels) -> Pixels:
    """CIELAB under D50, in its own units, as uint8 RGB."""
    return imagecodecs.cms_transform(
        np.ascontiguousarray(lab, np.float32),
        imagecodecs.cms_profile("lab4"),
        _SRGB,
        colorspace="lab",
        outcolorspace="rgb",
        outdtype=np.uint8,
        planar=False,
        outplanar=False,
    )


def gamma_profile(gamma: float) -> bytes:
    """A profile with sRGB's primaries, in which light is a sample to this power."""
    return imagecodecs.cms_profile("rgb", whitepoint=_WHITE, primaries=_PRIMARIES, gamma=gamma)


def grey_curve(profile: bytes | None, notes: Notes) -> Pixels | None:
    """The sRGB level of each 16-bit grey, or None if the profile changes nothing."""
    try:
        return _grey_curve(profile) if profile else None
    except imagecodecs.CmsError:
        notes.add(UNUSABLE)
        return None


@lru_cache(maxsize=1)
def _grey_curve(profile: bytes) -> Pixels | None:
    # An editor that saves a picture as grey often leaves its RGB profile in it.
    channels = 3 if profile[_PROFILE_SPACE] == b"RGB " else 1
    ramp = np.arange(_TOP + 1, dtype=np.uint16)
    curve = _transform(np.dstack([ramp] * channels), profile)[0, :, 1]
    return None if np.abs(curve.astype(int) - ramp).max() < 257 else curve


@lru_cache(maxsize=1)
def _is_srgb(profile: bytes) -> bool:
    """Judged by its effect, since linear profiles have sRGB in their names too."""
    return bool(np.abs(_transform(_PROBE, profile).astype(int) - _PROBE).max() <= 1)


def _transform(samples: Pixels, profile: bytes) -> Pixels:
    # Little CMS speeds up 16 bits with a coarse table, which spoils a linear picture's shadows.
    flags = 0 if samples.dtype == np.uint8 else imagecodecs.CMS.FLAGS.NOOPTIMIZE
    return imagecodecs.cms_transform(
        np.ascontiguousarray(samples if samples.shape[2] > 1 else samples[..., 0]),
        profile,
        _SRGB,
        colorspace=_SPACES[samples.shape[2]],
        outcolorspace="rgb",
        planar=False,
        outplanar=False,
        flags=flags,
    )
