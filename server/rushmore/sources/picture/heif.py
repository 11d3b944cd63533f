"""HEIC, through libheif, which also turns and crops it as its file says."""

from typing import BinaryIO

import numpy as np
import pi_heif  # type: ignore[import-untyped]

from rushmore.sources.picture.page import Notes, Page, Raster
from rushmore.sources.source import Kind


def pages(file: BinaryIO, _: Notes) -> list[Page]:
    """The primary image. A camera's others, such as depth maps, are left out."""
    image = pi_heif.open_heif(file, convert_hdr_to_8bit=True)

    def decode() -> Raster:
        samples = np.atleast_3d(np.asarray(image))
        profile = image.info.get("icc_profile")
        if not image.has_alpha:
            return Raster(samples, profile=profile)
        return Raster(samples[..., :-1], samples[..., -1], profile)

    width, height = image.size
    return [Page(Kind.COLOUR, width, height, decode, lossy=True)]
