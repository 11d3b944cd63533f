"""The build cache, outside the checkout.

products/NAME/KEY holds finished files, never changed, under a digest of all their inputs. Finding
one takes no lock. trees/SOURCE holds one source tree per upstream version, with a build folder
per variant; a missing product is built there, incrementally from whatever was built last.
"""

import os
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path

from .. import paths
from ..common import files
from ..common.files import Snapshot
from ..common.steps import Step, step
from . import sources
from .tree import Tree

PRODUCTS_KEPT = 8
IN_USE_SECONDS = 3600
UNUSED_TREE_SECONDS = 14 * 24 * 3600


@dataclass(frozen=True)
class Inputs:
    """Read once, so that a product matches its key even if a file is edited during the build."""

    patches: Snapshot = field(default_factory=dict)
    ours: Snapshot = field(default_factory=dict)
    settings: Snapshot = field(default_factory=dict)


class Component(ABC):
    """Something built from an upstream package."""

    package: str
    name: str
    revision = 1
    """Raise it when a change to build() changes what it makes."""

    @abstractmethod
    def inputs(self) -> Inputs:
        """All that the product depends on, besides the upstream package."""

    @abstractmethod
    def build(self, step: Step, tree: Tree, inputs: Inputs, product: Path) -> None:
        """Builds in `tree`, and puts the finished files in `product`."""

    def unpack(self, step: Step, archive: Path, folder: Path) -> None:
        """Unpacks the upstream package's source."""
        sources.unpack(archive, folder)

    def lock(self, tree: Tree) -> Path:
        """The file that is locked while this is built."""
        return build_lock()

    def product(self) -> Path:
        """The folder of finished files, built if need be."""
        archive = sources.fetch(self.package)
        tree = Tree(paths.cache() / "trees" / sources.identity(archive))
        product = self._folder(archive, self.inputs())
        if not product.exists():
            waiting = f"Waiting for another build, to build {self.name}"
            with files.locked(self.lock(tree), waiting):
                inputs = self.inputs()
                product = self._folder(archive, inputs)
                if not product.exists():
                    self._make(archive, tree, inputs, product)
        os.utime(product)
        return product

    def _folder(self, archive: Path, inputs: Inputs) -> Path:
        upstream = {sources.identity(archive): str(self.revision).encode()}
        key = files.digest(upstream, inputs.patches, inputs.ours, inputs.settings)
        return paths.cache() / "products" / self.name / key

    def _make(self, archive: Path, tree: Tree, inputs: Inputs, product: Path) -> None:
        with step(self.name) as current, files.staged(product) as staging:
            if not tree.source.exists():
                with files.staged(tree.source) as folder:
                    self.unpack(current, archive, folder)
            os.utime(tree.folder)
            self.build(current, tree, inputs, staging)
        prune(product.parent, PRODUCTS_KEPT, IN_USE_SECONDS)
        prune(tree.folder.parent, 0, UNUSED_TREE_SECONDS)


def build_lock() -> Path:
    """The lock that lets one large build run at a time."""
    return Path(os.environ.get("RUSHMORE_BUILD_LOCK") or paths.cache() / "build.lock")


def prune(folder: Path, keep: int, unused_seconds: float) -> None:
    """Removes entries that are neither among the latest used nor used recently."""
    entries = sorted(folder.iterdir(), key=lambda entry: entry.stat().st_mtime, reverse=True)
    for entry in entries[keep:]:
        if time.time() - entry.stat().st_mtime > unused_seconds:
            files.remove(entry)


def patches_in(folder: str) -> Snapshot:
    """The patches in one folder of the checkout."""
    found = (paths.ROOT / folder).glob("*.patch")
    return {f"{folder}/{patch.name}": patch.read_bytes() for patch in found}


def read(*names: str) -> Snapshot:
    """Those files of the checkout."""
    return {name: (paths.ROOT / name).read_bytes() for name in names}
