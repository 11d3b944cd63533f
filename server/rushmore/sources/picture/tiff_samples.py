"""Decodes one page of a TIFF, and works out what its samples mean."""

import mmap
from typing import Any

import imagecodecs
import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, PLANARCONFIG

from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError
from rushmore.sources.picture import colour, orientation
from rushmore.sources.picture.page import Notes
from rushmore.sources.source import MAX_PIXELS, Kind

_GREYS = (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.MINISBLACK)
_CHANNELS = {
    **dict.fromkeys([*_GREYS, PHOTOMETRIC.PALETTE], 1),
    **dict.fromkeys([PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR, PHOTOMETRIC.CIELAB], 3),
    PHOTOMETRIC.SEPARATED: 4,
}
_FAX = (COMPRESSION.CCITTRLE, COMPRESSION.CCITTFAX3, COMPRESSION.CCITTFAX4)
_PHOTOMETRIC, _INK_SET = 262, 332
_CMYK_INKS = 1
_MAX_SAMPLES = 5 * MAX_PIXELS


def kind(page: Any) -> Kind:
    """Refuses samples that cannot be shown."""
    model = _model(page)
    if model not in _CHANNELS or page.tags.valueof(_INK_SET, _CMYK_INKS) != _CMYK_INKS:
        name = getattr(model, "name", model)
        raise RushmoreError(f"has the colour model {name}; export it as RGB or grey")
    if page.dtype is None or page.samplesperpixel < _CHANNELS[model]:
        raise RushmoreError("has a damaged or unsupported sample type; export it again")
    if page.size > _MAX_SAMPLES:
        raise RushmoreError(f"has {page.samplesperpixel} channels; export those to show")
    if model not in _GREYS:
        return Kind.COLOUR
    if page.dtype not in (np.uint8, np.bool_):
        return Kind.MEASURED
    return Kind.GREY if _alpha_channel(page) is None else Kind.COLOUR


def is_white_at_zero(page: Any) -> bool:
    """Whether the page is grey, with white as its lowest value."""
    return bool(_model(page) == PHOTOMETRIC.MINISWHITE)


def decode(page: Any, plane: int, notes: Notes) -> tuple[Pixels, Pixels | None]:
    """The samples and the alpha of a Raster. `plane` counts the images behind this directory."""
    model = _model(page)
    if _needs_libtiff(page):
        if page.extrasamples:
            notes.add("Warning: its extra channels, such as alpha, cannot be read.")
        return _through_libtiff(page), None
    stored, channels, measured = _stored(page, plane), _CHANNELS[model], kind(page) is Kind.MEASURED
    if np.iscomplexobj(stored):
        notes.add("Complex values are shown as their magnitude.")
        stored = np.abs(stored)
    bits = np.broadcast_to(page.bitspersample, stored.shape[2])
    samples = stored[..., :channels]
    if model == PHOTOMETRIC.PALETTE:
        samples = _palette(page, notes)[samples[..., 0].astype(np.uint16)]
    elif model == PHOTOMETRIC.CIELAB:
        samples = _from_lab(samples)
    elif not measured:
        samples = _full_scale(samples, bits[:channels], notes)

    alpha, place = None, _alpha_channel(page)
    if place is not None:
        alpha = _full_scale(stored[..., place], bits[place], notes)
        if EXTRASAMPLE.ASSOCALPHA in page.extrasamples and model != PHOTOMETRIC.PALETTE:
            samples = _divided(samples, alpha)
    if spare := stored.shape[2] - channels - (place is not None):
        notes.add(f"Warning: {spare} of its {stored.shape[2]} channels cannot be shown.")
    return (~samples if is_white_at_zero(page) and not measured else samples), alpha


def _model(page: Any) -> Any:
    """Where the tag is missing, this is what libtiff assumes."""
    if _PHOTOMETRIC in page.tags or page.compression in (*_FAX, COMPRESSION.OJPEG):
        return page.photometric
    return PHOTOMETRIC.RGB if page.samplesperpixel >= 3 else PHOTOMETRIC.MINISBLACK


def _alpha_channel(page: Any) -> int | None:
    channels = _CHANNELS[_model(page)]
    if _model(page) == PHOTOMETRIC.RGB and page.samplesperpixel == 4 and not page.extrasamples:
        return channels
    for place, use in zip(range(channels, page.samplesperpixel), page.extrasamples, strict=False):
        if use in (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA):
            return place
    return None


def _needs_libtiff(page: Any) -> bool:
    """tifffile converts YCbCr only inside plain JPEG, and cannot decode JPEG in planes."""
    jpeg, planes = page.compression == COMPRESSION.JPEG, page.planarconfig != PLANARCONFIG.CONTIG
    if page.photometric == PHOTOMETRIC.YCBCR:
        return bool(not jpeg or planes or page.extrasamples)
    return bool(jpeg and planes and page.samplesperpixel > 1)


def _from_lab(stored: Pixels) -> Pixels:
    """Lightness is unsigned and spans its bits. The other two are signed, in 8 or 8.8 bits."""
    bits = 8 * stored.itemsize
    lab = stored.astype(f"i{stored.itemsize}") / np.float32(2 ** (bits - 8))
    lab[..., 0] = stored[..., 0].astype(f"u{stored.itemsize}") * (100 / (2**bits - 1))
    return colour.from_lab(lab)


def _through_libtiff(page: Any) -> Pixels:
    with mmap.mmap(page.parent.filehandle.fileno(), 0, access=mmap.ACCESS_READ) as data:
        rgba = imagecodecs.tiff_decode(data, index=page.index, asrgb=True)
    # It mirrors the page as the tag says, but never swaps the sides. Mirroring again undoes that.
    code = orientation.from_tag(page.tags.valueof(orientation.TAG), None, Notes())
    rgba = rgba.reshape(page.imagelength, page.imagewidth, 4)
    return orientation.upright(rgba[..., :3], (code - 1) % 4 + 1)


def _stored(page: Any, plane: int) -> Pixels:
    """Rows, columns and channels, whether the file interleaves the channels or not."""
    if plane:
        file = page.parent.filehandle
        file.seek(page.dataoffsets[0] + plane * page.nbytes)
        stored = file.read_array(page.parent.byteorder + page.dtype.char, page.size)
    else:
        stored = page.asarray(squeeze=False, maxworkers=1)
    channels_last: Pixels = np.moveaxis(stored.reshape(page.shaped), 0, -1)
    return channels_last.reshape(page.imagelength, page.imagewidth, -1)


def _palette(page: Any, notes: Notes) -> Pixels:
    if page.colormap is None or page.colormap.ndim != 2:
        raise RushmoreError("has a missing or damaged palette; export it again")
    entries: Pixels = page.colormap.T
    if entries.max() > 255:
        # Programs widen 8 bits by 256 or by 257, and the top byte undoes both.
        return np.asarray(entries >> 8, np.uint8)
    # Entries have 16 bits, but some programs write 8. libtiff tells them in the same way.
    notes.add("Its palette is read as 8-bit, since no entry is over 255.")
    return entries.astype(np.uint8)


def _full_scale(samples: Pixels, bits: Any, notes: Notes) -> Pixels:
    """As uint8 or uint16. Unsigned samples span their bits, and others span 0 to 1."""
    if samples.dtype in (np.uint8, np.uint16) and np.all(bits == 8 * samples.itemsize):
        return samples
    if samples.dtype == np.bool_:
        return samples * np.uint8(255)
    if samples.dtype.kind == "u":
        black, white = 0.0, 2.0**bits - 1
    else:
        finite = samples[np.isfinite(samples)]
        black, white = float(finite.min(initial=0)), float(finite.max(initial=1))
        # Editors overshoot a little when they sharpen or convert.
        if black > -1 and white < 2:
            black, white = 0, 1
        else:
            notes.add("Its colours have no fixed white, so each page is scaled to its own range.")
    # In halves, because the difference of two float64 values can overflow.
    above = samples.astype(np.float64) / 2 - black / 2
    fraction = np.nan_to_num(above / (white / 2 - black / 2)).clip(0, 1)
    dtype = np.uint8 if samples.dtype == np.uint8 else np.uint16
    return np.asarray(np.rint(fraction * np.iinfo(dtype).max), dtype)


def _divided(samples: Pixels, alpha: Pixels) -> Pixels:
    """Undoes the multiplication by alpha."""
    divided = samples * (np.iinfo(alpha.dtype).max / np.maximum(alpha, 1))[..., None]
    if samples.dtype.kind == "f":
        return np.asarray(divided)
    limits = np.iinfo(samples.dtype)
    return np.asarray(np.rint(divided).clip(limits.min, limits.max), samples.dtype)
