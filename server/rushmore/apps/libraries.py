"""What a dynamically linked file needs, and where libc's loader will look for it."""

import io
from dataclasses import dataclass
from pathlib import PurePosixPath

from elftools.common.exceptions import ELFError
from elftools.elf.constants import P_FLAGS
from elftools.elf.dynamic import DynamicSegment
from elftools.elf.elffile import ELFFile

from rushmore.apps.manifest import PAGE_SIZE
from rushmore.errors import RushmoreError

FOLDERS = tuple(
    map(
        PurePosixPath,
        ("/lib/arm-linux-gnueabihf", "/usr/lib/arm-linux-gnueabihf", "/lib", "/usr/lib"),
    )
)
"""The loader's own, in its order."""


@dataclass(frozen=True)
class Linked:
    """The part of an ELF file that the loader reads."""

    code: range
    """The pages of the file that hold it."""
    interpreter: str | None = None
    soname: str | None = None
    needed: tuple[str, ...] = ()
    rpath: tuple[str, ...] = ()
    """Where to look, for this file and for all that it loads."""
    runpath: tuple[str, ...] = ()
    """The same, for this file alone."""
    flaw: str | None = None
    """Why no shielded app can load it."""


def read(content: bytes) -> Linked | None:
    """None unless it is a program or a library for the board."""
    if not content.startswith(b"\x7fELF\x01\x01"):
        return None
    try:
        elf = ELFFile(io.BytesIO(content))
        is_ours = elf["e_machine"] == "EM_ARM" and elf["e_type"] in ("ET_DYN", "ET_EXEC")
        return _read(elf, len(content)) if is_ours else None
    except (ELFError, ValueError, OverflowError, AssertionError) as error:
        raise RushmoreError("is a damaged or truncated ELF file; link or copy it again") from error


def _read(elf: ELFFile, size: int) -> Linked:
    segments = list(elf.iter_segments())
    loads = [s for s in segments if s["p_type"] == "PT_LOAD" and s["p_filesz"]]
    if any(s["p_offset"] + s["p_filesz"] > size for s in loads):
        raise ValueError
    code = [s for s in loads if s["p_flags"] & P_FLAGS.PF_X]
    stacks = [s["p_flags"] for s in segments if s["p_type"] == "PT_GNU_STACK"]
    tags = [tag for s in segments if isinstance(s, DynamicSegment) for tag in s.iter_tags()]

    def texts(kind: str) -> list[str]:
        return [getattr(tag, kind) for tag in tags if tag["d_tag"] == f"DT_{kind.upper()}"]

    def folders(kind: str) -> tuple[str, ...]:
        return tuple(folder for text in texts(kind) for folder in text.split(":"))

    flaw = None
    if any(tag["d_tag"] == "DT_TEXTREL" for tag in tags) or any(
        s["p_flags"] & P_FLAGS.PF_W for s in code
    ):
        flaw = "has writable code; compile every object of it with -fPIC"
    elif not stacks or stacks[0] & P_FLAGS.PF_X:
        flaw = "asks for an executable stack; link it with -Wl,-z,noexecstack"
    interpreters = [s.data() for s in segments if s["p_type"] == "PT_INTERP"]
    return Linked(
        code=range(
            min((s["p_offset"] // PAGE_SIZE for s in code), default=0),
            max((-(-(s["p_offset"] + s["p_filesz"]) // PAGE_SIZE) for s in code), default=0),
        ),
        interpreter=interpreters[0].rstrip(b"\0").decode() if interpreters else None,
        soname=next(iter(texts("soname")), None),
        needed=tuple(texts("needed")),
        rpath=() if texts("runpath") else folders("rpath"),
        runpath=folders("runpath"),
        flaw=flaw,
    )
