"""libcurl, cut down to the plain HTTP that librushmore needs."""

import os
import shutil
from pathlib import Path

from .. import paths
from ..common import files
from ..common.steps import JOBS, Step
from .cache import Component, Inputs
from .tree import Tree

PROTOCOLS = "dict file ftp gopher imap ipfs ldap ldaps mqtt pop3 rtsp smb smtp telnet tftp"
FEATURES = (
    "alt-svc aws basic-auth bearer-auth bindlocal cookies dateparse digest-auth dnsshuffle doh"
    " form-api get-easy-options headers-api hsts http-auth httpsig kerberos-auth mime"
    " negotiate-auth netrc ntlm progress-meter proxy sha512-256 socketpair threaded-resolver"
    " unix-sockets websockets"
)
EXTRAS = "dependency-tracking docs manual shared"
LIBRARIES = "brotli libgsasl libidn2 libpsl nghttp2 ssl zlib zstd"
CONFIGURE = [
    *(f"--disable-{name}" for name in f"{PROTOCOLS} {FEATURES} {EXTRAS}".split()),
    *(f"--without-{name}" for name in LIBRARIES.split()),
    "CFLAGS=-Os -fPIC -ffunction-sections -fdata-sections",
]
# glibc's resolver can load code, which ends an attestation. client-lib/net/curl has these.
RESOLVER = [f"--redefine-sym={name}=rushmore__{name}" for name in ("getaddrinfo", "freeaddrinfo")]


class Curl(Component):
    """Makes libcurl.a and include/: for the board, or the same for the host's tests."""

    package = "curl"

    def __init__(self, *, for_host: bool = False) -> None:
        self.name = "curl-host" if for_host else "curl"
        self._tools = "" if for_host else paths.CROSS_COMPILE
        self._options = [*CONFIGURE, f"CC={self._tools}gcc"]
        if not for_host:
            self._options.append(f"--host={self._tools.rstrip('-')}")

    def lock(self, tree: Tree) -> Path:
        """It is small, and the host's tests need it, so it does not queue behind a kernel."""
        return tree.folder / "curl.lock"

    def inputs(self) -> Inputs:
        """Only its options: it has no patch or file of ours."""
        return Inputs(settings={"options": "\n".join([*self._options, *RESOLVER]).encode()})

    def build(self, step: Step, tree: Tree, inputs: Inputs, product: Path) -> None:
        """Makes libcurl.a, and copies its headers."""
        objects = tree.folder / self.name
        files.remove(objects)
        objects.mkdir()
        # By a relative path, so that the library is the same wherever the cache is.
        configure = os.path.relpath(tree.source / "configure", objects)
        step.run(configure, *self._options, cwd=objects)
        step.run("make", JOBS, "-C", "lib", "libcurl.la", cwd=objects)
        built = objects / "lib/.libs/libcurl.a"
        step.run(f"{self._tools}objcopy", *RESOLVER, built, product / built.name)
        shutil.copytree(tree.source / "include/curl", product / "include/curl")
