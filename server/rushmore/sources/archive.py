"""A study in a ZIP file."""

import shutil
import tempfile
import zipfile
from contextlib import ExitStack
from pathlib import Path

from rushmore.errors import RushmoreError
from rushmore.progress import progress

MAX_FILES = 200_000
MAX_EXPANDED_SIZE = 32 << 30
_ENCRYPTED = 1


def unpack(path: Path, files: ExitStack) -> Path:
    """Into a folder that only this user can read, and that goes when `files` closes."""
    folder = Path(files.enter_context(tempfile.TemporaryDirectory(prefix="rushmore-")))
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        _check(members, folder)
        for number, member in enumerate(progress(members, len(members), "Unpacking")):
            # Two members can have one name, and neither may replace the other.
            parts = [part for part in member.filename.split("/") if part not in ("", ".", "..")]
            is_repeat = folder.joinpath(*parts).exists()
            archive.extract(member, folder / f"repeat-{number}" if is_repeat else folder)
    return folder


def _check(members: list[zipfile.ZipInfo], folder: Path) -> None:
    """zipfile gives no more of a member than its stated size."""
    size = sum(member.file_size for member in members)
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise RushmoreError("has a password; unpack it, and give the folder")
    if len(members) > MAX_FILES or size > MAX_EXPANDED_SIZE:
        raise RushmoreError(
            f"holds over {MAX_FILES:,} files or {MAX_EXPANDED_SIZE >> 30} GiB; give one study"
        )
    if size > shutil.disk_usage(folder).free:
        raise RushmoreError(f"needs {size >> 20:,} MiB in {folder.parent} to unpack; set TMPDIR")
