"""An upstream source tree with our patches and files laid over it.

Moving from one set of patches to another rewrites only the files whose content differs, so the
upstream build stays incremental. Every operation can be interrupted and run again.
"""

import json
import re
import subprocess
import tempfile
from pathlib import Path

from ..common import files
from ..common.errors import BuildError
from ..common.files import Snapshot

PATCHED_PATH = re.compile(rb"^(?:---|\+\+\+) [^/\s]+/(\S+)", re.MULTILINE)


class Tree:
    """The cache's folder for one upstream version: its source, and the builds beside it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.source = folder / "source"
        self._originals = folder / "originals"
        self._changed_list = folder / "changed.json"

    def overlay(self, patches: Snapshot, ours: Snapshot) -> None:
        """Makes the tree equal to upstream, plus the patches in order of name, plus our files."""
        patched = {m.decode() for patch in patches.values() for m in PATCHED_PATH.findall(patch)}
        changed = self._remember_originals(patched | ours.keys())
        wanted = self._patch(patches, changed) | ours
        for name in changed:
            path = self.source / name
            if name in wanted:
                mode = path.stat().st_mode if path.exists() else 0o644
                files.write_if_changed(path, wanted[name], mode)
            else:
                path.unlink(missing_ok=True)

    def _remember_originals(self, names: set[str]) -> set[str]:
        """Returns every path that was ever changed. Those that upstream has are in _originals."""
        known: set[str] = set()
        if self._changed_list.exists():
            known = set(json.loads(self._changed_list.read_text()))
        for name in names - known:
            if (self.source / name).is_file():
                files.write_if_changed(self._originals / name, (self.source / name).read_bytes())
        files.write_if_changed(self._changed_list, json.dumps(sorted(known | names)).encode())
        return known | names

    def _patch(self, patches: Snapshot, names: set[str]) -> Snapshot:
        with tempfile.TemporaryDirectory() as scratch:
            stage = Path(scratch)
            for name, content in _read(self._originals, names).items():
                files.write_if_changed(stage / name, content)
            for name, patch in sorted(patches.items()):
                _apply(name, patch, stage)
            return _read(stage, names)


def _read(folder: Path, names: set[str]) -> Snapshot:
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}


def _apply(name: str, patch: bytes, folder: Path) -> None:
    result = subprocess.run(
        ["patch", "-p1", "--force", "--fuzz=0", "--reject-file=-"],
        input=patch,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    if result.returncode != 0:
        report = result.stdout.decode(errors="replace")
        raise BuildError(f"{name} does not apply; refresh it against upstream:\n{report}")
