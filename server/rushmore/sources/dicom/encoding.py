"""How a frame's values are stored, from the header and from a compressed frame itself."""

from dataclasses import dataclass, replace

import numpy as np

from rushmore.content.pixels import Pixels
from rushmore.errors import RushmoreError
from rushmore.sources.dicom.attributes import Attributes
from rushmore.sources.dicom.codestream import Claim, Codec
from rushmore.sources.source import Span, check_size

GREY = ("MONOCHROME1", "MONOCHROME2")
PALETTE = "PALETTE COLOR"

_LUMA_AND_CHROMA = ("YBR_FULL", "YBR_FULL_422", "YBR_PARTIAL_422")
_SAMPLES = {
    **dict.fromkeys([*GREY, PALETTE], 1),
    **dict.fromkeys(["RGB", "YBR_ICT", "YBR_RCT", *_LUMA_AND_CHROMA], 3),
}
_RETIRED = ("ARGB", "CMYK", "HSV", "YBR_PARTIAL_420")
_WORD_SIZES = (1, 8, 16, 32, 64)
# Some encoders round a frame up to whole blocks.
_JPEG_BLOCK = 16


@dataclass(frozen=True)
class Encoding:
    """A value is `bits` bits of a word of `allocated` bits, `shift` bits from its bottom."""

    width: int
    height: int
    samples: int
    photometric: str
    allocated: int
    bits: int
    shift: int
    signed: bool
    floating: bool

    @property
    def span(self) -> Span:
        """The lowest and the highest value that can be stored."""
        if self.floating:
            return -np.inf, np.inf
        low = -(1 << self.bits - 1) if self.signed else 0
        return low, low + (1 << self.bits) - 1

    def values(self, words: Pixels) -> Pixels:
        """Takes the stored values out of their words, whose other bits may hold anything."""
        if self.floating:
            return words
        size = words.itemsize
        spare = max(8 * size - self.bits, 0)
        at_top = words.view(f"u{size}") << max(spare - self.shift, 0)
        return np.asarray(at_top.view(f"{'i' if self.signed else 'u'}{size}") >> spare)


def encoding_of(header: Attributes, claim: Claim | None, float_bits: int | None) -> Encoding:
    """A compressed frame knows its own form, so it wins where the two disagree (PS3.5 8.2)."""
    width, height = _size(header, claim)
    check_size(width, height)
    samples, photometric = _colours(header, claim)
    allocated = float_bits or int(header.number("BitsAllocated"))
    if claim and allocated < claim.bits:
        allocated = claim.bits
    elif not allocated:
        raise _lacks("BitsAllocated")
    elif not claim and allocated not in _WORD_SIZES:
        raise RushmoreError(f"has words of {allocated} bits; export it with 8 or 16")
    bits, shift = (allocated, 0) if float_bits else _bit_field(header, allocated)
    signed = header.number("PixelRepresentation", bool(claim and claim.signed)) != 0
    form = allocated, bits, shift, signed and samples == 1 and bits > 1, bool(float_bits)
    stated = Encoding(width, height, samples, photometric, *form)
    return _as_compressed(stated, claim, header) if claim else stated


def _lacks(keyword: str) -> RushmoreError:
    return RushmoreError(f"is damaged: it has pixels but no {keyword}; export it again")


def _size(header: Attributes, claim: Claim | None) -> tuple[int, int]:
    width, height = int(header.number("Columns")), int(header.number("Rows"))
    if claim is None:
        if not width or not height:
            raise _lacks("Columns" if height else "Rows")
        return width, height
    claimed = claim.width, claim.height
    if claimed != (width, height):
        rounded = (
            0 <= claim.width - width < _JPEG_BLOCK and 0 <= claim.height - height < _JPEG_BLOCK
        )
        # Any other difference is as likely to be damage to the frame.
        if width and height and not rounded and claimed != (height, width):
            raise misfit(claim, width, height)
        header.warn(f"the header says {width}x{height}, but the compressed frames' size is used")
    return claimed


def misfit(claim: Claim, width: int, height: int) -> RushmoreError:
    """The refusal of a compressed frame that does not belong in its image."""
    return RushmoreError(
        f"is damaged: a compressed frame claims {claim.width}x{claim.height}x{claim.samples}"
        f" in an image of {width}x{height}; export it again"
    )


def _colours(header: Attributes, claim: Claim | None) -> tuple[int, str]:
    stated = header.term("PhotometricInterpretation").replace("PALETTE_", "PALETTE ")
    if stated and stated not in _SAMPLES:
        model = f"the colour model {stated}" if stated in _RETIRED else "an unknown colour model"
        raise RushmoreError(f"has {model} as its PhotometricInterpretation; export it as RGB")
    samples = claim.samples if claim else int(header.number("SamplesPerPixel"))
    samples = samples or _SAMPLES.get(stated, 1)
    if samples not in (1, 3):
        raise RushmoreError(f"has {samples} samples a pixel; export it as grey or RGB")
    if _SAMPLES.get(stated) == samples:
        if claim is None or claim.photometric is None:
            return samples, stated
        if (stated in _LUMA_AND_CHROMA) != (claim.photometric in _LUMA_AND_CHROMA):
            header.warn(f"the header says {stated}, but the frames' own colour model is used")
        return samples, claim.photometric
    taken = (claim and claim.photometric) or ("RGB" if samples == 3 else "MONOCHROME2")
    header.warn(f"PhotometricInterpretation is missing or does not fit the pixels; {taken} is used")
    return samples, taken


def _bit_field(header: Attributes, allocated: int) -> tuple[int, int]:
    bits = int(header.number("BitsStored", allocated))
    if not 1 <= bits <= allocated:
        header.warn("BitsStored does not fit in a word, so the whole word is used")
        return allocated, 0
    high = int(header.number("HighBit", bits - 1))
    if not bits - 1 <= high < allocated:
        header.warn("HighBit does not fit BitsStored, so the lowest bits are used")
        return bits, 0
    return bits, high + 1 - bits


def _as_compressed(stated: Encoding, claim: Claim, header: Attributes) -> Encoding:
    if claim.bits > header.number("BitsAllocated"):
        header.warn(f"BitsAllocated is too small for the frames, so their {claim.bits} are used")
        return replace(stated, bits=claim.bits, shift=0)
    if claim.codec is Codec.JPEG_2000 and stated.samples == 1 and claim.signed != stated.signed:
        header.warn("the frames' sign differs from PixelRepresentation, which is followed")
    # A codec that was not told of the sign coded two's complement of the header's width.
    sign_is_hidden = stated.signed and not claim.signed
    if claim.verbatim or sign_is_hidden:
        fits = stated.bits + stated.shift <= claim.bits
        return stated if fits else replace(stated, bits=min(stated.bits, claim.bits), shift=0)
    if stated.samples == 3 and claim.bits != stated.bits:
        header.warn(f"BitsStored differs from the frames' {claim.bits} bits, which are used")
    # Lossy values overshoot BitsStored, and must not wrap round.
    return replace(stated, bits=claim.bits, shift=0)
