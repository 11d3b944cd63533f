"""A deployment's folder of keys, as far as the board needs it."""

import os
from pathlib import Path

from rushmore import keyfile
from rushmore.errors import RushmoreError

from .. import paths
from . import files
from .errors import BuildError
from .steps import output_of, say


class Deployment:
    """The deployment in a folder, or the demo's, and where its signed programs go."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder or paths.DEFAULT_DEPLOYMENT).resolve()
        self.is_default = self.folder == paths.DEFAULT_DEPLOYMENT.resolve()
        name = "default" if self.is_default else files.digest({"": os.fsencode(self.folder)})
        self.records = paths.OUT / "signed" / name
        self.programs = paths.GUEST if self.is_default else self.records / "guest"
        self.emulated_device = self.folder / "devices/emulated.pub"

    def prepare(self) -> None:
        """Makes the demo deployment's keys. Any other deployment must exist."""
        if self.is_default and not (self.folder / "signer.pub").exists():
            say(f"Making a demo deployment in {os.path.relpath(self.folder)}")
            output_of(paths.RUSHMORE, "-d", self.folder, "init")
        # Programs depend on this file, so they are signed again if the key is replaced.
        files.write_if_changed(self.records / "signer", self.signer())

    def signer(self) -> bytes:
        """Its public key, read as the `rushmore` command reads it."""
        path = self.folder / "signer.pub"
        if not path.is_file():
            raise BuildError(f"there is no {path}; make it with `rushmore -d {self.folder} init`")
        try:
            return keyfile.read_public(path)
        except RushmoreError as error:
            raise BuildError(str(error)) from None
