"""A deployment's folder of keys, as far as the board needs it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import rushmore.deployment
from rushmore import abi, keyfile, revocations
from rushmore.errors import RushmoreError
from rushmore.keyring import Role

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
        self.keys = rushmore.deployment.Deployment(self.folder)
        self.emulated_device = self.folder / "devices/emulated.pub"

    def prepare(self) -> None:
        """Makes the demo deployment's keys. Any other deployment must exist."""
        if self.is_default and not (self.folder / "signer.pub").exists():
            say(f"Making a demo deployment in {os.path.relpath(self.folder)}")
            output_of(paths.RUSHMORE, "-d", self.folder, "init")
        if self.is_default and not self.keys.keyring_path.exists():
            output_of(paths.RUSHMORE, "-d", self.folder, "keys", "migrate")
        root = self.signer()
        with as_build_error():
            apps = self.keys.keyring().of(Role.APPS)[0].public
        # Programs depend on this file, so they are signed again if the key is replaced.
        files.write_if_changed(self.records / "signer", root + apps)

    def trust(self, *, is_image: bool, release: bool, version: int = 0) -> bytes:
        """What the secure world starts with: a struct rm_boot, the keyring and an image's list."""
        root, kept = self.signer(), [self.keys.keyring_path, self.keys.revocations_path]
        # The firmware would not boot with a bad one.
        with as_build_error():
            has = [self.keys.keyring().serial, is_image and revocations.current(self.keys).serial]
        ring, listed = (
            p.read_bytes() if is_there else b"" for p, is_there in zip(kept, has, strict=True)
        )
        boot = abi.Boot(
            root=root,
            image_version=version,
            flags=abi.BOOT_RELEASE * release,
            keyring_size=len(ring),
            list_size=len(listed),
        )
        return boot.pack() + ring + listed

    def signer(self) -> bytes:
        """Its public key, read as the `rushmore` command reads it."""
        path = self.folder / "signer.pub"
        if not path.is_file():
            raise BuildError(f"there is no {path}; make it with `rushmore -d {self.folder} init`")
        with as_build_error():
            return keyfile.read_public(path)


@contextmanager
def as_build_error() -> Iterator[None]:
    """Passes on a refusal of the `rushmore` package's."""
    try:
        yield
    except RushmoreError as error:
        raise BuildError(str(error)) from None
