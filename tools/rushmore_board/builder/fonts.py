"""Rasterises Roboto into the assembly that apps/ui/text.c reads. The argument is the file."""

import sys
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from ..common import files

# The names are those of apps/ui/text.h.
FONTS = {
    "font_small": ("Regular", 14),
    "font_body": ("Regular", 17),
    "font_strong": ("Medium", 17),
    "font_heading": ("Medium", 22),
    "font_display": ("Light", 42),
}
CHARACTERS = range(0x20, 0x100)


def load(name: str) -> ImageFont.FreeTypeFont:
    """One of FONTS."""
    weight, size = FONTS[name]
    path = resources.files("font_roboto") / "files" / f"Roboto-{weight}.ttf"
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)


def assembly(name: str) -> Iterator[str]:
    """The lines that define one font: its metrics, and each character's coverage."""
    font = load(name)
    coverage = bytearray()
    yield f".balign 4\n.global {name}\n{name}:"
    yield f".word {-font.getbbox('H', anchor='ls')[1]}"
    for character in map(chr, CHARACTERS):
        left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
        image = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(image).text((-left, -top), character, 255, font, anchor="ls")
        yield f".word {len(coverage)}, {round(font.getlength(character))}"
        yield f".byte {left}, {top}, {image.width}, {image.height}"
        coverage += image.tobytes()
    yield '.ascii "' + "".join(f"\\{byte:o}" for byte in coverage) + '"'


def main() -> None:
    """Writes every font to the file that is named."""
    lines = [line for name in FONTS for line in assembly(name)]
    output = Path(sys.argv[1])
    files.write_if_changed(output, "\n".join([".section .rodata", *lines, ""]).encode())
    output.touch()


if __name__ == "__main__":
    main()
