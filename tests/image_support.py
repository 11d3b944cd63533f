"""What the tests of images share."""

import os
import subprocess
from pathlib import Path

from PIL import Image

from rushmore_board import paths
from rushmore_board.common.deployment import Deployment
from rushmore_board.common.variant import Variant
from rushmore_board.images import image

COLOUR = (200, 30, 90)


def rushmore(keys: Path, *arguments) -> None:
    subprocess.run([paths.RUSHMORE, "-d", keys, *arguments], check=True, capture_output=True)


def new_deployment(folder: Path) -> Path:
    rushmore(folder, "init", *["--passphrase"] * ("RUSHMORE_PASSPHRASE" in os.environ))
    return folder


def make_image(folder: Path, keys: Path, profile="dev", **contents) -> Path:
    image.make(Variant(profile=profile), Deployment(keys), image.Contents(**contents), folder)
    return folder / "sd.img"


def seal(keys: Path, output: Path, *options) -> Path:
    """A square of COLOUR."""
    output.parent.mkdir(exist_ok=True)
    Image.new("RGB", (64, 64), COLOUR).save(output.with_suffix(".png"))
    rushmore(keys, "seal", output.with_suffix(".png"), "-o", output, *options)
    output.with_suffix(".png").unlink()
    return output


def shows_the_square(panel: Image.Image) -> bool:
    return (64 * 64, COLOUR) in panel.getcolors()


def sign_viewer(keys: Path, output: Path, version: int) -> Path:
    options = ["--name", "viewer", "--app-version", str(version)]
    rushmore(keys, "sign-app", paths.GUEST / "unsigned/rushmore-show", "-o", output, *options)
    return output


def overwrite(path: Path, offset: int, content: bytes) -> None:
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)
