"""Embeds a signed manifest in an executable."""

import stat
from collections.abc import Sequence
from pathlib import Path

from rushmore import files, signature
from rushmore.apps import executable, manifest
from rushmore.apps.manifest import Manifest, Rights
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError, about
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
) -> Manifest:
    """Signs `path`, in place unless there is an `output`. Any earlier manifest is replaced.

    `environment` is a shielded app's: "NAME=VALUE" sets a variable, and "NAME" lets Linux's in.
    """
    if isinstance(environment, str):
        raise RushmoreError('the environment is a list of entries, such as ["TZ=UTC", "DEBUG"]')
    key = deployment.signer()
    files.check_output(output or path)
    with about(path):
        program, _ = manifest.detach(files.read_limited(path, MAX_FILE_SIZE, "an app"))
        loaded = executable.load(program)
        if shielded:
            executable.check_shieldable(loaded)
        _prove_gate(loaded)
    measured = Manifest(
        name=path.name if name is None else name,
        app_version=version,
        rights=rights or Rights(),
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
        file.write(manifest.attach(program, signed))
    deployment.note_signed(measured.name)
    return measured


def signed_manifest(path: Path) -> Manifest | None:
    """The program's manifest, if it has one that can be read."""
    try:
        _, signed = manifest.detach(files.read_limited(path, MAX_FILE_SIZE, "an app"))
        return Manifest.unpack(signed) if signed else None
    except RushmoreError:
        return None


def _prove_gate(loaded: executable.Executable) -> None:
    """On the very bytes that are hashed, not on a second reading of the file."""
    code = next(mapping for mapping in loaded.mappings if loaded.gate in mapping)
    if findings := check_gate(code.content, code.address, loaded.gate):
        lines = ["has a gate that could leak its key; link librushmore's, unchanged:", *findings]
        raise RushmoreError("\n  ".join(map(str, lines)))
