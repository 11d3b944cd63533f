"""Debian's SoftHSM, as a PKCS #11 token in a folder."""

import subprocess
from pathlib import Path

from ..upstream import host

PIN = "246810"


def new_token(folder: Path) -> tuple[str, dict[str, str]]:
    """Returns the token's URI, and the variables with which a process can use it."""
    root = host.unpacked("softhsm2")
    [module] = root.glob("usr/lib/*-gnu*/softhsm/libsofthsm2.so")
    (folder / "tokens").mkdir(parents=True)
    (folder / "softhsm2.conf").write_text(f"directories.tokendir = {folder / 'tokens'}\n")
    variables = {"SOFTHSM2_CONF": str(folder / "softhsm2.conf"), "RUSHMORE_PIN": PIN}
    options = ["--init-token", "--free", "--label", "ward 3", "--pin", PIN, "--so-pin", PIN]
    subprocess.run(
        [root / "usr/bin/softhsm2-util", "--module", module, *options],
        env=host.environment(root) | variables,
        check=True,
        capture_output=True,
    )
    return f"pkcs11:token=ward%203?module-path={module}", variables
