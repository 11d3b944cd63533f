"""An app's file list, as abi/include/abi/files.h defines it."""

import os
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field

from rushmore import abi
from rushmore.abi import EntryKind, Stream
from rushmore.apps.manifest import PAGE_SIZE, pad, page_hashes
from rushmore.errors import RushmoreError

STREAMS = {stream.name.lower(): stream for stream in Stream}


@dataclass(frozen=True)
class Content:
    """One file's bytes, by the hash of each page."""

    size: int
    code: range
    hashes: tuple[bytes, ...]

    @classmethod
    def of(cls, content: bytes, code: range = range(0)) -> "Content":
        """`code` is the pages that may be executed."""
        return cls(len(content), code, page_hashes(pad(content)))


@dataclass(frozen=True)
class FileList:
    """What an app depends on, and where it may write."""

    files: Mapping[str, Content] = field(default_factory=dict)
    """By its whole path, or by the end of one if that has no slash in front."""
    folders: frozenset[str] = frozenset()
    writable: frozenset[str] = frozenset()
    streams: frozenset[Stream] = frozenset()
    named: int = 0
    """How many files and folders the signer named."""

    def __bool__(self) -> bool:
        return bool(self.files or self.folders or self.writable or self.streams)

    @property
    def contents(self) -> list[Content]:
        """Each file once, however many names it has."""
        return list(dict.fromkeys(self.files[name] for name in sorted(self.files)))

    def pack(self) -> bytes:
        """In whole pages."""
        code: list[bytes] = []
        data: list[bytes] = []
        facts: dict[Content, dict[str, int]] = {}
        all_code = sum(len(content.code) for content in self.contents)
        for identity, content in enumerate(self.contents):
            facts[content] = {
                "identity": identity,
                "size": content.size,
                "first_code_page": content.code.start,
                "code_pages": len(content.code),
                "code_hash": len(code),
                "data_hash": all_code + len(data),
            }
            for page, digest in enumerate(content.hashes):
                (code if page in content.code else data).append(digest)

        kinds = self._kinds()
        head = abi.FileList(
            code_pages=len(code),
            pages=len(code) + len(data),
            entry_count=len(kinds),
            streams=sum(self.streams),
            named=self.named,
        )
        parts = [head.pack(), *code, *data]
        names = sorted(kinds, key=os.fsencode)
        at = (len(parts) + len(names)) * abi.FileEntry.SIZE
        for name in names:
            size = len(os.fsencode(name))
            known = facts[self.files[name]] if name in self.files else {}
            parts.append(abi.FileEntry(name=at, name_size=size, kind=kinds[name], **known).pack())
            at += size
        return pad(b"".join([*parts, *map(os.fsencode, names)]))

    def _kinds(self) -> dict[str, EntryKind]:
        if both := sorted(self.writable & {*self.files, *self.folders}):
            raise RushmoreError(
                f"{both[0]} cannot be both listed and written; leave it out of --with or --write"
            )
        kinds = dict.fromkeys(self.files, EntryKind.FILE)
        kinds |= dict.fromkeys(self.folders, EntryKind.FOLDER)
        kinds |= dict.fromkeys(self.writable, EntryKind.WRITABLE)
        for name in kinds:
            if len(os.fsencode(name)) > abi.FILE_MAX_NAME or "\0" in name:
                raise RushmoreError(
                    f"{name[:60]!a} is no path: one has at most {abi.FILE_MAX_NAME:,} bytes,"
                    " and no NUL"
                )
        return kinds

    @classmethod
    def unpack(cls, block: bytes) -> "FileList":
        """The block may be anyone's."""
        try:
            return _unpack(block)
        except (struct.error, ValueError, KeyError):
            raise RushmoreError("has a damaged file list; sign it again") from None


def _unpack(block: bytes) -> FileList:
    head = abi.FileList.unpack(block)
    size = abi.FileEntry.SIZE
    if (1 + head.pages + head.entry_count) * size > len(block):
        raise ValueError
    hashes = [block[at : at + size] for at in range(size, (1 + head.pages) * size, size)]
    contents: dict[int, Content] = {}
    files: dict[str, Content] = {}
    others: dict[int, set[str]] = {EntryKind.FOLDER: set(), EntryKind.WRITABLE: set()}
    for number in range(head.entry_count):
        entry = abi.FileEntry.unpack(block, (1 + head.pages + number) * size)
        name = os.fsdecode(block[entry.name : entry.name + entry.name_size])
        if entry.kind != EntryKind.FILE:
            others[entry.kind].add(name)
            continue
        if entry.identity not in contents:
            contents[entry.identity] = _content(entry, hashes)
        files[name] = contents[entry.identity]
    return FileList(
        files,
        frozenset(others[EntryKind.FOLDER]),
        frozenset(others[EntryKind.WRITABLE]),
        frozenset(stream for stream in Stream if head.streams & stream),
        head.named,
    )


def _content(entry: abi.FileEntry, hashes: list[bytes]) -> Content:
    first, count = entry.first_code_page, entry.code_pages
    data = hashes[entry.data_hash : entry.data_hash + -(-entry.size // PAGE_SIZE) - count]
    data[first:first] = hashes[entry.code_hash : entry.code_hash + count]
    return Content(entry.size, range(first, first + count), tuple(data))
