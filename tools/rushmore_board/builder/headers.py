"""The headers that the SDK installs, which are all that an app or a module may include of ours."""

from pathlib import Path

from .. import paths
from ..common import files

SDK_FOLDER = paths.OUT / "sdk/include"
# For each folder of the SDK's: where its headers come from, and which they are.
SETS = {
    "": (("client-lib/include", "abi/include"), ("rushmore.h", "rushmore/*.h")),
    "rushmore-module/": (("modules/include", "abi/include"), ("*/*.h",)),
}


def public(part: str = "") -> dict[str, Path]:
    """Each header of an app's, or of another of the SETS, by the name that it is included by."""
    folders, names = SETS[part]
    return {
        str(header.relative_to(paths.ROOT / folder)): header
        for folder in folders
        for name in names
        for header in sorted((paths.ROOT / folder).glob(name))
    }


def write(folder: Path = SDK_FOLDER) -> None:
    """Copies them into an include folder, and leaves its other files alone."""
    for part in SETS:
        for name, header in public(part).items():
            files.write_if_changed(folder / part / name, header.read_bytes())
