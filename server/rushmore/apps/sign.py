"""Embeds a signed manifest in an executable."""

import posixpath
import stat
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rushmore import files, signature
from rushmore.apps import dependencies, executable, manifest
from rushmore.apps.file_list import STREAMS, FileList
from rushmore.apps.manifest import Manifest, Rights
from rushmore.apps.sysroot import Sysroot
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError, about
from rushmore.keyring import Role
from rushmore_gatecheck import check_gate

MAX_FILE_SIZE = 512 << 20


def sign_app(
    deployment: Deployment,
    path: Path,
    output: Path | None = None,
    *,
    name: str | None = None,
    version: int = 1,
    rights: Rights | None = None,
    shielded: bool = True,
    environment: Sequence[str] = (),
    sysroot: Path | None = None,
    with_files: Sequence[Path] = (),
    writes: Sequence[str] = (),
) -> Manifest:
    """Signs `path`, in place unless there is an `output`. Any earlier manifest is replaced.

    `environment` is a shielded app's: "NAME=VALUE" sets a variable, and "NAME" lets Linux's in.
    `sysroot`, `with_files` and `writes` are the options --sysroot, --with and --write.
    """
    if isinstance(environment, str):
        raise RushmoreError('the environment is a list of entries, such as ["TZ=UTC", "DEBUG"]')
    rights = rights or Rights()
    if writes and not rights.read:
        raise RushmoreError("only an app with --read has its writes refused; leave out --write")
    key = deployment.signer(Role.APPS)
    files.check_output(output or path)
    with about(path):
        program, _ = manifest.split_file_list(*_detach(path))
        loaded = executable.load(program)
        if not shielded and (loaded.is_dynamic or with_files):
            raise RushmoreError(
                "is dynamically linked or lists files, and only the shield can check those;"
                " leave out --unshielded, or link it with -static and leave out --with"
            )
        if not (loaded.is_dynamic or with_files or rights.draw or rights.read):
            executable.check_standalone(loaded)
    root = Sysroot(sysroot) if sysroot else Sysroot.of_the_board()
    if sysroot:
        root.check()
    listed = dependencies.gather(path, program, root, with_files, _library_path(environment))
    listed = _with_writes(listed, writes)
    block = listed.pack() if listed else b""
    with about(path):
        loaded = loaded.with_file_list(block)
        if shielded:
            executable.check_shieldable(loaded)
        if loaded.gate:
            _prove_gate(loaded)
    measured = Manifest(
        name=path.name if name is None else name,
        app_version=version,
        rights=rights,
        entry=loaded.entry,
        gate=loaded.gate,
        relocatable=loaded.relocatable,
        segments=loaded.segments,
        hashes=loaded.page_hashes(),
        shielded=shielded,
        environment=tuple(environment),
    )
    signed = signature.append(measured.pack(), key)
    with files.replacing(output or path, stat.S_IMODE(path.stat().st_mode)) as file:
        file.write(manifest.attach(manifest.pad(program) + block, signed))
    deployment.note_signed(measured.name)
    return measured


def signed_manifest(path: Path) -> tuple[Manifest, FileList] | None:
    """The program's manifest and its file list, if it has a manifest that can be read."""
    try:
        program, signed = _detach(path)
        _, block = manifest.split_file_list(program, signed)
        listed = FileList.unpack(block) if block else FileList()
        return (Manifest.unpack(signed), listed) if signed else None
    except RushmoreError:
        return None


def _detach(path: Path) -> tuple[bytes, bytes | None]:
    return manifest.detach(files.read_limited(path, MAX_FILE_SIZE, "an app"))


def _library_path(environment: Sequence[str]) -> list[str]:
    entries = (entry.partition("=") for entry in environment)
    return [p for name, _, value in entries if name == "LD_LIBRARY_PATH" for p in value.split(":")]


def _with_writes(listed: FileList, writes: Sequence[str]) -> FileList:
    paths = {"/" + posixpath.normpath(w).lstrip("/") for w in writes if w.startswith("/")}
    for write in writes:
        if write not in STREAMS and not write.startswith("/"):
            raise RushmoreError(
                f"--write {write} is neither a whole path on the device, which starts with a"
                f" slash, nor one of {', '.join(STREAMS)}"
            )
    if "/" in paths:
        raise RushmoreError("--write / would let the app write anywhere; name a file or a folder")
    streams = frozenset(STREAMS[write] for write in writes if write in STREAMS)
    return replace(listed, writable=frozenset(paths), streams=streams)


def _prove_gate(loaded: executable.Executable) -> None:
    """On the very bytes that are hashed, not on a second reading of the file."""
    code = next(mapping for mapping in loaded.mappings if loaded.gate in mapping)
    if findings := check_gate(code.content, code.address, loaded.gate):
        lines = ["has a gate that could leak its key; link librushmore's, unchanged:", *findings]
        raise RushmoreError("\n  ".join(map(str, lines)))
