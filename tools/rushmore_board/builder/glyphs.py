"""Rasterises the sealer's font into the C that modules/sdk/glyphs.h declares."""

from pathlib import Path

import PIL
from PIL import Image, ImageDraw

from rushmore import font

from .. import paths
from ..common import files

SIZE, BASELINE = 21, 24
LINE_HEIGHT, GLYPH_WIDTH = 32, 28
# The blocks in which Roboto has anything.
CANDIDATES = (
    *range(0x20, 0x2E80),
    *range(0xA4D0, 0xAC00),
    *range(0xF900, 0x10000),
    *range(0x1F100, 0x1F200),
)


def source() -> Path:
    """The file, which is made again only if the font or the way that it is drawn has changed."""
    made_of = {"font": font.PATH.read_bytes(), PIL.__version__: Path(__file__).read_bytes()}
    path = paths.OUT / "generated" / f"glyphs-{files.digest(made_of)}.c"
    if not path.exists():
        files.write_if_changed(path, _text().encode())
    return path


def _text() -> str:
    rows, coverage = [], bytearray()
    for code in (0, *(code for code in CANDIDATES if font.has(chr(code)))):
        character = chr(code) if code else font.MISSING
        line = Image.new("L", (4 * GLYPH_WIDTH, LINE_HEIGHT))
        ImageDraw.Draw(line).text((GLYPH_WIDTH, BASELINE), character, 255, font.at_size(SIZE), "ls")
        left, top, right, bottom = line.getbbox() or (0, 0, 0, 0)
        glyph = line.crop((left, top, right, bottom))
        if glyph.width > GLYPH_WIDTH:
            glyph = glyph.resize((GLYPH_WIDTH, glyph.height))
        advance = min(round(font.at_size(SIZE).getlength(character)), GLYPH_WIDTH)
        rows.append((code, len(coverage), left, top, *glyph.size, advance))
        coverage += glyph.tobytes()
    return (
        '#include "../../modules/sdk/glyphs.h"\n'
        f"const uint32_t rm__glyph_count = {len(rows)};\n"
        "const struct rm__glyph rm__glyphs[] = {\n"
        + "".join(f"{{{','.join(map(str, row))}}},\n" for row in rows)
        + f"}};\nconst uint8_t rm__coverage[] = {{{','.join(map(str, coverage))}}};\n"
    )
