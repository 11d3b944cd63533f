"""A signed module and a request to unload one, as abi/include/abi/module.h defines them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

from rushmore import abi, files, record, signature
from rushmore.content import grant
from rushmore.errors import RushmoreError
from rushmore.modules.image import PAGE_SIZE, Image, pages_in
from rushmore.modules.names import name_in, service_of
from rushmore.signature import Signer

MAGIC = record.magic(abi.MODULE_MAGIC)
SUFFIX = ".rmm"
MIB = 1 << 20
MAX_FILE_SIZE = (abi.MODULE_MAX_PAGES + 16) * PAGE_SIZE
MAX_TIME_LIMIT_MS = 600_000
FLAGS = {
    "draw": abi.MODULE_DRAW,
    "read": abi.MODULE_READ,
    "callable": abi.MODULE_CALLABLE,
    "pinned": abi.MODULE_PINNED,
}
DEVICES = {"bus1": abi.Device.BUS1, "bus2": abi.Device.BUS2, "touch": abi.Device.TOUCH_BUS}


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What the signer decides. The sizes are in bytes."""

    name: str
    version: int = 1
    flags: int = 0
    scratch: int = 8 * MIB
    """Its memory, beyond its code and variables."""
    lent: int = 0
    time_limit_ms: int = 10_000
    device: int = abi.Device.NO_DEVICE
    """What it drives."""
    entries: Sequence[str] | None = None
    """By default, all that it has."""


@dataclass(frozen=True)
class SignedModule:
    """`head` is what the signature covers, and the signature."""

    head: bytes
    pages: bytes

    @classmethod
    def unpack(cls, data: bytes) -> "SignedModule":
        """Takes a whole module, or its head alone. It does not check the signature."""
        if not data.startswith(MAGIC) or len(data) < abi.ModuleManifest.SIZE:
            raise RushmoreError("is not a signed module; make it with `rushmore sign-module`")
        manifest = abi.ModuleManifest.unpack(data)
        if manifest.version != abi.MODULE_VERSION:
            raise RushmoreError(f"is a module of version {manifest.version}; upgrade rushmore")
        count = abi.ModuleLayout.unpack(manifest.layout).pages
        size = manifest.SIZE + count * abi.DIGEST_SIZE + signature.SIZE
        if len(data) < size or not name_in(manifest.name):
            raise RushmoreError("is a damaged module; copy or sign it again")
        return cls(data[:size], data[size:])

    @classmethod
    def read(cls, path: Path) -> "SignedModule":
        """The one in a file."""
        return cls.unpack(files.read_limited(path, MAX_FILE_SIZE, "a module"))

    @property
    def manifest(self) -> abi.ModuleManifest:
        """As the device reads it."""
        return abi.ModuleManifest.unpack(self.head)

    @property
    def name(self) -> str:
        """Its name."""
        return self.manifest.name.rstrip(b"\0").decode()

    @property
    def hash(self) -> bytes:
        """What the device knows it by."""
        return signature.digest(self.head)

    @property
    def entries(self) -> list[str]:
        """The entry points that can be called."""
        listed = abi.ModuleEntry.unpack_array(self.manifest.entries)
        return [e.name.rstrip(b"\0").decode(errors="replace") for e in listed if e.address]

    def has_its_pages(self) -> bool:
        """Whether they are all there, and as they were signed."""
        return _hashes(self.pages) == self.head[abi.ModuleManifest.SIZE : -signature.SIZE]


def sign(image: Image, terms: Terms, signer: Signer, device: bytes | None) -> SignedModule:
    """With a device's key, it is encrypted for that device."""
    layout = abi.ModuleLayout(
        code_pages=image.code_pages,
        fixed_pages=image.fixed_pages,
        pages=len(image.data) // PAGE_SIZE,
        memory=pages_in(image.size + terms.scratch) * PAGE_SIZE,
        lent=-(-terms.lent // abi.MODULE_LENT_STEP) * abi.MODULE_LENT_STEP,
    )
    _check(terms, layout)
    by_name = service_of(terms.name)
    pages, key = image.data, b""
    if device:
        pages, key = _encrypted(pages, device)
    manifest = abi.ModuleManifest(
        magic=abi.MODULE_MAGIC,
        version=abi.MODULE_VERSION,
        flags=terms.flags | abi.MODULE_PINNED * (terms.device == abi.Device.TOUCH_BUS),
        module_version=terms.version,
        name=by_name,
        service=image.service or by_name,
        layout=layout.pack(),
        time_limit_ms=terms.time_limit_ms,
        device=terms.device,
        entries=b"" if terms.device == abi.Device.TOUCH_BUS else _entries(image, terms.entries),
        grant=key,
    )
    return SignedModule(signature.append(manifest.pack() + _hashes(pages), signer), pages)


def unload_request(module: SignedModule, signer: Signer) -> bytes:
    """It is for that very module, and no other version of it."""
    request = abi.Unload(
        magic=abi.UNLOAD_MAGIC,
        version=abi.MODULE_VERSION,
        name=module.manifest.name,
        hash=module.hash,
    )
    return signature.append(request.pack_before("signature"), signer)


def _check(terms: Terms, layout: abi.ModuleLayout) -> None:
    if not 0 <= terms.version < 1 << 32:
        raise RushmoreError(f"a version is from 0 to {(1 << 32) - 1:,}, not {terms.version}")
    if not 1 <= terms.time_limit_ms <= MAX_TIME_LIMIT_MS:
        raise RushmoreError(f"--time-limit is from 1 to {MAX_TIME_LIMIT_MS:,} milliseconds")
    limit = abi.MODULE_MAX_MEMORY
    if terms.scratch < 0 or layout.memory > limit:
        raise RushmoreError(f"its code, variables and --memory are at most {limit // MIB} MiB")
    if not 0 <= terms.lent <= limit:
        raise RushmoreError(f"--lend is from 0 to {limit // MIB} MiB")
    if terms.lent and terms.flags & abi.MODULE_CALLABLE:
        raise RushmoreError("calls between modules go one deep; give --lend or --callable")
    if terms.device and (terms.lent or terms.flags & ~abi.MODULE_PINNED):
        raise RushmoreError("all apps share a driver, so it takes no right but --pinned")


def _entries(image: Image, wanted: Sequence[str] | None) -> bytes:
    names = sorted(image.entries if wanted is None else set(wanted))
    if missing := [name for name in names if name not in image.entries]:
        known = ", ".join(sorted(image.entries)) or "none"
        raise RushmoreError(f"has no entry point {missing[0]!r}; it has {known}")
    if not names and not image.service:
        raise RushmoreError("has nothing to call; give it an RM_ENTRY or an RM_SERVICE")
    if names and image.service:
        raise RushmoreError("has both an RM_SERVICE and entry points; make a module of each")
    if len(names) > abi.MODULE_MAX_ENTRIES:
        raise RushmoreError(f"has {len(names)} entry points; the limit is {abi.MODULE_MAX_ENTRIES}")
    return b"".join(
        abi.ModuleEntry(name=n.encode(), address=image.entries[n]).pack() for n in names
    )


def _split(data: bytes) -> list[bytes]:
    return [data[at : at + PAGE_SIZE] for at in range(0, len(data), PAGE_SIZE)]


def _hashes(pages: bytes) -> bytes:
    return b"".join(sha256(page).digest() for page in _split(pages))


def _encrypted(pages: bytes, device: bytes) -> tuple[bytes, bytes]:
    """The pages, and the grant of their key."""
    key, encrypted = os.urandom(abi.CONTENT_KEY_SIZE), []
    for number, page in enumerate(_split(pages)):
        counter_and_nonce = bytes(4) + number.to_bytes(12, "little")
        stream = Cipher(algorithms.ChaCha20(key, counter_and_nonce), None).encryptor()
        encrypted.append(stream.update(page))
    return b"".join(encrypted), grant.wrap(key, abi.Grant(magic=abi.MODULE_MAGIC, device=device))
