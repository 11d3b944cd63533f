"""OpenSSL's ChaCha20, Poly1305 and SHA-256 for ARM, generated from its source package."""

import tarfile
from pathlib import Path

from .. import paths
from ..common import files
from ..common.steps import output_of
from . import sources

GENERATORS = [
    "crypto/chacha/asm/chacha-armv4.pl",
    "crypto/poly1305/asm/poly1305-armv4.pl",
    "crypto/sha/asm/sha256-armv4.pl",
]
HEADER = "crypto/arm_arch.h"
TRANSLATOR = "crypto/perlasm/arm-xlate.pl"


def assembly() -> Path:
    """A folder with arm_arch.h, and the .S file of each generator."""
    archive = sources.fetch("openssl")
    key = files.digest({name: sources.identity(archive).encode() for name in GENERATORS})
    folder = paths.cache() / "generated" / key
    with files.locked(folder.with_name(".openssl.lock")):
        if not folder.exists():
            with files.staged(folder) as staging:
                _generate(archive, staging)
    return folder


def _generate(archive: Path, folder: Path) -> None:
    scripts = folder / "scripts"
    with tarfile.open(archive) as tar:
        for member in tar:
            name = member.name.partition("/")[2]
            if name in (*GENERATORS, HEADER, TRANSLATOR) and (file := tar.extractfile(member)):
                files.write_if_changed(scripts / name, file.read())
    for generator in GENERATORS:
        output_of("perl", scripts / generator, "linux32", f"{Path(generator).stem}.S", cwd=folder)
    (scripts / HEADER).rename(folder / Path(HEADER).name)
    files.remove(scripts)
