"""Gives each image of a deployment a version, which rises when anything in the image changes."""

from ..common import files
from ..common.deployment import Deployment
from ..common.errors import BuildError

RECORD = "image-version"
HIGHEST = 2**32 - 2


def choose(deployment: Deployment, digest: str, wanted: int | None) -> int:
    """The same contents get the same version again, so that a build can be repeated."""
    path = deployment.folder / RECORD
    with files.locked(deployment.records / ".version.lock"):
        number, _, last = (
            (path.read_text("utf-8-sig") if path.exists() else "0").strip().partition(" ")
        )
        if not number.isdecimal():
            raise BuildError(
                f"{path} is damaged; write the highest version that you have made in it"
            )
        version = wanted or int(number) + (last != digest)
        if version > HIGHEST:
            raise BuildError(f"an image's version is 1 to {HIGHEST}")
        if version >= int(number):
            files.write_if_changed(path, f"{version} {digest}\n".encode())
    return version
