"""The headers that the SDK installs, which are all that an app may include of ours."""

from pathlib import Path

from .. import paths
from ..common import files

SDK_FOLDER = paths.OUT / "sdk/include"
FOLDERS = ("client-lib/include", "abi/include")
NAMES = ("rushmore.h", "rushmore/*.h")


def public() -> dict[str, Path]:
    """Each header, by the name that it is included by."""
    return {
        str(header.relative_to(paths.ROOT / folder)): header
        for folder in FOLDERS
        for name in NAMES
        for header in sorted((paths.ROOT / folder).glob(name))
    }


def write(folder: Path = SDK_FOLDER) -> None:
    """Copies them into an include folder, and leaves its other files alone."""
    for name, header in public().items():
        files.write_if_changed(folder / name, header.read_bytes())
