"""Gets a passphrase or a PIN, from the environment or from whoever is at the terminal."""

import getpass
import os
import sys
from pathlib import Path

from rushmore.errors import RushmoreError


def ask(variable: str, what: str, *, twice: bool = False) -> str:
    """From the file that `variable`_FILE names, else from `variable`, else from a prompt."""
    if path := os.environ.get(f"{variable}_FILE"):
        secret = Path(path).read_text("utf-8-sig", "replace").rstrip("\r\n")
    elif variable in os.environ:
        secret = os.environ[variable]
    elif sys.stdin and sys.stdin.isatty():
        secret = getpass.getpass(f"Give {what}: ")
        if twice and getpass.getpass("And again: ") != secret:
            raise RushmoreError("the two differ, so nothing has changed")
    else:
        raise RushmoreError(f"needs {what}; use a terminal, or set {variable}_FILE or {variable}")
    if not secret:
        raise RushmoreError(f"needs {what}, and that was empty")
    return secret
