"""Finds the libraries that a program loads, and the other files that its signer names."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from rushmore import abi, files
from rushmore.apps import libraries
from rushmore.apps.file_list import Content, FileList
from rushmore.apps.libraries import Linked
from rushmore.apps.sysroot import ROOT, Sysroot
from rushmore.errors import RushmoreError, about

MAX_BYTES = 1 << 30
MAX_NAMES = 50_000

_LIBC = "libc.so.6"
_OURS = "librushmore.so"
_CHARACTER_SETS = PurePosixPath("/usr/lib/arm-linux-gnueabihf/gconv")
# The host has these too, and its own are never what is meant.
_SYSTEM_FOLDERS = ("etc", "lib", "usr")
_ORIGIN = re.compile(r"\$(ORIGIN\b|\{ORIGIN\})")


@dataclass(frozen=True)
class _Found:
    """A file on the host, and its path on the device if that is known."""

    host: Path
    path: PurePosixPath | None = None


@dataclass
class _Gathering:
    sysroot: Sysroot
    search: Sequence[str]
    """The folders of LD_LIBRARY_PATH, and the program's own RPATH."""
    files: dict[str, Content] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    sources: dict[str, Path] = field(default_factory=dict)
    read: dict[Path, tuple[Content, Linked | None]] = field(default_factory=dict)
    converts_text: bool = False
    size: int = 0

    def add(self, name: str, host: Path) -> Linked | None:
        content, linked = self._read(host)
        if self.files.setdefault(name, content) != content:
            raise RushmoreError(
                f"both {self.sources[name]} and {host} would be listed as {name};"
                " name the folders that hold them instead"
            )
        self.sources.setdefault(name, host)
        if len(self.files) > MAX_NAMES:
            raise RushmoreError(f"an app can list {MAX_NAMES:,} names; give --with less")
        return linked

    def _read(self, host: Path) -> tuple[Content, Linked | None]:
        if (real := host.resolve()) not in self.read:
            self.size += real.stat().st_size
            if self.size > MAX_BYTES:
                raise RushmoreError(
                    f"with {host}, the app's files come to over {MAX_BYTES >> 30} GiB;"
                    " give --with less"
                )
            with about(host):
                content = files.read_limited(real, abi.FILE_MAX_SIZE, "a listed file")
                linked = libraries.read(content)
            self.converts_text |= bool(linked) and _converts_text(content, host)
            self.read[real] = Content.of(content, linked.code if linked else range(0)), linked
        return self.read[real]

    def add_named(self, given: Path) -> list[tuple[_Found, bool]]:
        """Lists a file or a folder. Returns each file, and whether it was itself named."""
        found = self._locate(given)
        if found.host.is_dir():
            return [(file, False) for file in self.add_folder(found, given.resolve().name)]
        if not found.host.is_file():
            raise RushmoreError(f"--with {given} is not a file or a folder")
        linked = self._add_file(found, given.name)
        # A program names a library as dlopen() is given it, which is often its soname.
        if linked and linked.soname and (not found.path or found.path.parent in libraries.FOLDERS):
            self.add(linked.soname, found.host)
        return [(found, True)]

    def _locate(self, given: Path) -> _Found:
        root = self.sysroot.folder.absolute()
        host = Path(os.path.abspath(given))
        is_inside = host.is_relative_to(root)
        path = ROOT / (host.relative_to(root) if is_inside else host)
        if (is_inside or given.is_absolute()) and (there := self.sysroot.find(path)):
            return _Found(there, path)
        if not given.exists() or (given.is_absolute() and host.parts[1] in _SYSTEM_FOLDERS):
            where = f" in the sysroot, {self.sysroot.folder}" if given.is_absolute() else ""
            raise RushmoreError(f"--with {given}: there is no such file or folder{where}")
        return _Found(host)

    def _add_file(self, found: _Found, ending: str) -> Linked | None:
        for name in map(str, self.sysroot.spellings(found.path)) if found.path else [ending]:
            self.add(name, found.host)
        return self._read(found.host)[1]

    def add_folder(self, top: _Found, ending: str, above: Sequence[Path] = ()) -> Iterator[_Found]:
        """Lists all that is in it, and gives each file."""
        if top.host.resolve() in above:
            return
        if top.path:
            self.folders.update(map(str, self.sysroot.spellings(top.path)))
        for name in sorted(os.listdir(top.host)):
            path = top.path and top.path / name
            host = self.sysroot.find(path) if path else top.host / name
            if host and host.is_dir():
                inside = [*above, top.host.resolve()]
                yield from self.add_folder(_Found(host, path), f"{ending}/{name}", inside)
            elif host and host.is_file():
                self._add_file(_Found(host, path), f"{ending}/{name}")
                yield _Found(host, path)

    def add_needs(self, file: _Found, linked: Linked, *, must: bool) -> None:
        """Unless it `must` load, what it lacks is left out, as the loader would leave it."""
        waiting = [(file, linked)]
        for user, needs in waiting:
            for name in needs.needed:
                if posixpath.basename(name) in self.files:
                    continue
                found = self.find_library(name, user, needs)
                library = found and self.add(posixpath.basename(name), found.host)
                if found and library:
                    waiting.append((found, library))
                elif must:
                    raise RushmoreError(
                        f"{user.host} needs {name}, and {self.sysroot.folder} has no such library"
                        " for the board; give --sysroot a copy of the device's files, or name the"
                        " library with --with"
                    )
        for found, library in waiting:
            if must and library.flaw:
                raise RushmoreError(f"{found.host} {library.flaw}")

    def find_library(self, name: str, user: _Found, needs: Linked) -> _Found | None:
        for found in self._places(name, user, needs):
            if found.host.is_file() and self._read(found.host)[1]:
                return found
        return None

    def _places(self, name: str, user: _Found, needs: Linked) -> Iterator[_Found]:
        folders = [*needs.rpath, *self.search, *needs.runpath, *map(str, libraries.FOLDERS)]
        for place in [name] if "/" in name else [f"{folder}/{name}" for folder in folders]:
            if user.path:
                place = _ORIGIN.sub(lambda _: str(user.path and user.path.parent), place)
            if not place.startswith("/"):
                yield _Found(user.host.parent / _ORIGIN.sub(".", place))
            elif host := self.sysroot.find(PurePosixPath(place)):
                yield _Found(host, PurePosixPath(place))
        # `board/run --debian` gives a board ours, which Debian's files do not have.
        ours = libraries.FOLDERS[0] / name
        if name.startswith(_OURS) and (host := Sysroot.of_the_board().find(ours)):
            yield _Found(host)

    def add_what_libc_loads(self, program: _Found) -> None:
        """For threads' cancellation, for names of hosts and users, and for iconv()."""
        names = ["libgcc_s.so.1"]
        for folder in filter(None, map(self.sysroot.find, libraries.FOLDERS)):
            names += sorted(path.name for path in folder.glob("libnss_*.so.2"))
        self.add_needs(program, Linked(range(0), needed=tuple(names)), must=False)
        if self.converts_text and (host := self.sysroot.find(_CHARACTER_SETS)):
            list(self.add_folder(_Found(host, _CHARACTER_SETS), ""))


def _converts_text(content: bytes, host: Path) -> bool:
    return b"iconv_open\0" in content and host.name != _LIBC


def gather(
    program: Path,
    content: bytes,
    sysroot: Sysroot,
    named: Sequence[Path],
    library_path: Sequence[str] = (),
) -> FileList:
    """Lists what the program needs, and what is `named`, with all that those need in turn."""
    linked = libraries.read(content)
    assert linked, "it has been loaded as a program"
    if linked.interpreter:
        sysroot.check()
    found = _Gathering(sysroot, [*linked.rpath, *library_path])
    found.converts_text = _converts_text(content, program)
    extras = [file for given in named for file in found.add_named(given)]
    if linked.interpreter:
        interpreter = Linked(range(0), needed=(linked.interpreter,))
        found.add_needs(_Found(program), interpreter, must=True)
        found.add_needs(_Found(program), linked, must=True)
    for file, was_named in extras:
        if library := found.read[file.host.resolve()][1]:
            found.add_needs(file, library, must=was_named and bool(library.needed))
    if linked.interpreter and _LIBC in found.files:
        found.add_what_libc_loads(_Found(program))
    return FileList(found.files, frozenset(found.folders), named=len(named))
