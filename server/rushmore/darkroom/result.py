"""A processed picture with its history, and the two files that hold them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path

from rushmore.content.pixels import Pixels
from rushmore.darkroom import chain, history, pictures, records
from rushmore.darkroom.history import History
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.modules.signed import SignedModule

SUFFIX = ".history"


@dataclass(frozen=True)
class Provenance:
    """A history that has been checked, with the device's name and the transforms' own."""

    device: str
    history: History
    transforms: Sequence[SignedModule]

    @property
    def chain(self) -> list[str]:
        """Every step since the upload, as `--chain` would give it."""
        return [chain.spell(order, self.transforms) for order in self.history.orders]


@dataclass(frozen=True)
class Result(Provenance):
    """`pixels` is uint8 of (height, width, 3)."""

    pixels: Pixels

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the picture, and beside it the same name with .history added."""
        pictures.write_picture(Path(path), self.pixels)
        fields = {
            "device": self.device,
            "identity": self.history.identity.pack(),
            "history": self.history.signed,
            "transforms": [transform.head for transform in self.transforms],
            "file": _digest(Path(path)),
        }
        records.write(Path(f"{os.fspath(path)}{SUFFIX}"), "history", fields)


def check_history(
    deployment: Deployment, picture: str | os.PathLike[str], device: str | None = None
) -> Provenance:
    """Checks the history beside a saved result, offline. `device` is the one that it must be."""
    path = Path(os.fspath(picture).removesuffix(SUFFIX))
    beside = Path(f"{path}{SUFFIX}")
    if not beside.exists():
        raise RushmoreError(f"{path} has no history: {beside} is missing")
    with records.reading(beside, "history") as fields:
        name = deployment.name_of(device or fields["device"])
        identity = history.check_identity(deployment, name, bytes.fromhex(fields["identity"]))
        checked = History.check(identity, bytes.fromhex(fields["history"]))
        heads = [SignedModule.unpack(bytes.fromhex(head)) for head in fields["transforms"]]
        digest = bytes.fromhex(fields["file"])
    if _digest(path) != digest:
        raise RushmoreError(f"{path} has changed since it was saved with that history")
    return Provenance(name, checked, history.genuine(deployment, heads))


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return file_digest(file, "sha256").digest()
