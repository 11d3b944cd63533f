"""PNG. The decoders get only the chunks that make the pixels, so no other can stop them."""

import io
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

import imagecodecs
import numpy as np

from rushmore.errors import RushmoreError
from rushmore.sources.picture import colour, orientation, pillow
from rushmore.sources.picture.page import Notes, Page, Raster
from rushmore.sources.source import Kind

_SIGNATURE_SIZE = 8
_END = b"\0\0\0\0IEND\xaeB`\x82"
_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT")
_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_SUBJECTS = {b"iCCP": "profile", b"eXIf": "exif", b"gAMA": "gamma", b"sRGB": "sRGB"}
_KEYWORDS = {b"XML:com.adobe.xmp": "xmp", b"Raw profile type exif": "exif", b"exif": "exif"}
_MAX_METADATA_SIZE = 64 << 20
# Where IHDR has the bit depth and the colour type.
_DEPTH, _COLOUR_TYPE = 24, 25
_GREY, _GREY_AND_ALPHA = 0, 4


def pages(file: BinaryIO, notes: Notes) -> list[Page]:
    """One page, or an animation's frames."""
    kept = [file.read(_SIGNATURE_SIZE)]
    described: dict[str, tuple[bytes, bytes]] = {}
    for name, chunk in _sound_chunks(file, notes):
        if name in _PIXEL_CHUNKS:
            kept.append(chunk)
        elif subject := _subject(name, chunk[8:-4]):
            described.setdefault(subject, (name, chunk[8:-4]))
    data = b"".join([*kept, _END])
    metadata = {subject: _content(subject, *chunk, notes) for subject, chunk in described.items()}
    turn = orientation.from_exif(metadata.get("exif"), metadata.get("xmp"), notes)

    image = pillow.open_image(io.BytesIO(data), "PNG")
    deep_grey = data[_DEPTH] == 16 and data[_COLOUR_TYPE] in (_GREY, _GREY_AND_ALPHA)
    profile = metadata.get("profile")
    # libpng marks deep grey as linear whatever it measures, so those values are left alone.
    if (gamma := metadata.get("gamma")) and not (profile or deep_grey or "sRGB" in metadata):
        profile = _gamma_profile(gamma, notes)
    if getattr(image, "is_animated", False):
        if deep_grey and data[_COLOUR_TYPE] == _GREY_AND_ALPHA:
            raise RushmoreError("is an animation in 16-bit grey with alpha; save it without alpha")
        return pillow.frames(image, turn, profile)
    plain_grey = data[_COLOUR_TYPE] == _GREY and not image.has_transparency_data
    kind = Kind.MEASURED if deep_grey else Kind.GREY if plain_grey else Kind.COLOUR
    return [Page(kind, *image.size, lambda: _decode(data, profile), turn)]


def _gamma_profile(gamma: bytes, notes: Notes) -> bytes | None:
    exponent = int.from_bytes(gamma) / 100_000
    if len(gamma) != 4 or not 0.1 <= exponent <= 10:
        notes.add("Warning: its gamma is damaged, and is not applied.")
        return None
    # Programs write 1/2.2 when they mean sRGB.
    return None if abs(exponent * 2.2 - 1) < 0.05 else colour.gamma_profile(1 / exponent)


def _decode(data: bytes, profile: bytes | None) -> Raster:
    """libpng keeps all 16 bits, and makes a palette into RGB and a clear colour into alpha."""
    samples = np.atleast_3d(imagecodecs.png_decode(data))
    if samples.shape[2] in (2, 4):
        return Raster(samples[..., :-1], samples[..., -1], profile)
    return Raster(samples, None, profile)


def _sound_chunks(file: BinaryIO, notes: Notes) -> Iterator[tuple[bytes, bytes]]:
    """Each chunk's name and all its bytes. If pixels are missing, the decoder will say so."""
    while len(head := file.read(8)) == 8 and (name := head[4:]) != b"IEND":
        [length] = struct.unpack_from(">I", head)
        chunk = head + file.read(length + 4)
        whole = len(chunk) == length + 12
        if whole and zlib.crc32(chunk[4:-4]).to_bytes(4) == chunk[-4:]:
            yield name, chunk
        elif name in _PIXEL_CHUNKS:
            cause = "fails its checksum" if whole else "is cut short"
            raise RushmoreError(f"is damaged: its {name.decode()} chunk {cause}; copy it again")
        else:
            label = name.decode() if name.isalpha() else "unnamed"
            notes.add(f"Warning: its {label} chunk is damaged, and is left out.")


def _subject(name: bytes, body: bytes) -> str | None:
    if name in _TEXT_CHUNKS:
        return _KEYWORDS.get(body.partition(b"\0")[0])
    return _SUBJECTS.get(name)


def _content(subject: str, name: bytes, body: bytes, notes: Notes) -> bytes | None:
    if name not in (b"iCCP", *_TEXT_CHUNKS):
        return body
    keyword, _, content = body.partition(b"\0")
    try:
        if name == b"iTXt":
            compressed, content = content[0], content[2:].split(b"\0", 2)[2]
            content = _expanded(content) if compressed else content
        elif name != b"tEXt":
            content = _expanded(content[1:])
        if keyword.startswith(b"Raw profile") and subject == "exif":
            # ImageMagick's form: a name, a length, and then hex digits.
            return bytes.fromhex(b"".join(content.split()[2:]).decode())
    except (IndexError, ValueError, zlib.error):
        notes.add(colour.UNUSABLE if subject == "profile" else orientation.UNREADABLE)
        return None
    return content


def _expanded(compressed: bytes) -> bytes:
    return zlib.decompressobj().decompress(compressed, _MAX_METADATA_SIZE)
