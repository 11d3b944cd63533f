"""Debian's archive, through apt, without touching the host's apt set-up."""

import os
import re
import tempfile
from pathlib import Path
from urllib.parse import unquote

from .errors import BuildError
from .steps import output_of

TRUST = "signed-by=/usr/share/keyrings/debian-archive-keyring.gpg"
URI_LINE = re.compile(r"^'(?P<uri>[^']+)' \S+ \d+ SHA256:(?P<sha256>[0-9a-f]{64})", re.MULTILINE)


def mirror(suite: str) -> str:
    """The address of the archive that holds a suite: DEBIAN_MIRROR, or else the host's."""
    security = suite.endswith("-security")
    if named := os.environ.get("DEBIAN_MIRROR", "").rstrip("/"):
        return f"{named}-security" if security else named
    release = "bookworm-security" if security else "bookworm"
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", f"Release: {release}"]
    for narrowing in (["Origin: Debian"], ["--no-release-info", "Component: main"]):
        if found := output_of(*query, *narrowing).decode().split():
            return found[0].rstrip("/")
    raise BuildError(f"apt has no source for {release}; set DEBIAN_MIRROR to a Debian mirror")


def download(uri: str, sha256: str, destination: Path) -> None:
    helper = ["/usr/lib/apt/apt-helper", "-o", "Acquire::Retries=3", "download-file"]
    output_of(*helper, uri, destination, f"SHA256:{sha256}")


def current(package: str, suite: str, *, like: str) -> tuple[str, str]:
    """The address and checksum that the suite's signed index gives today for such a file."""
    source = not like.endswith(".deb")
    ending = r"\.debian\.tar\.\w+$" if ".debian.tar." in like else r"(\.orig\.tar\.\w+|\.deb)$"
    with tempfile.TemporaryDirectory() as scratch:
        private = Path(scratch)
        apt = _private_apt(private, "deb-src" if source else "deb", suite)
        output_of(*apt, "update", "--error-on=any")
        verb = ["source", "--only-source"] if source else ["download"]
        listing = output_of(*apt, *verb, "--print-uris", package, cwd=private).decode()
    for line in URI_LINE.finditer(listing):
        if re.search(ending, line["uri"]):
            return unquote(line["uri"]), line["sha256"]
    raise BuildError(f"{suite} has no file for {package}")


def _private_apt(folder: Path, kind: str, suite: str) -> list[str]:
    for needed in ("lists/partial", "cache", "parts"):
        (folder / needed).mkdir(parents=True)
    line = f"{kind} [{TRUST}] {mirror(suite)} {suite} main\n"
    (folder / "sources.list").write_text(line)
    options = {
        "Dir::Etc::sourcelist": folder / "sources.list",
        "Dir::Etc::sourceparts": folder / "parts",
        "Dir::State::lists": folder / "lists",
        "Dir::State::status": "/dev/null",
        "Dir::Cache": folder / "cache",
        "APT::Architecture": "armhf",
        "APT::Architectures": "armhf",
    }
    return ["apt-get", *(f"-o{name}={value}" for name, value in options.items())]
