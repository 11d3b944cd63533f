"""The process that seals one study. Its plain instances are files in memory, with no name on disk.

It reads its order from standard input, and prints its notes, or why it failed.
"""

import json
import os
import resource
import sys
import tempfile
from pathlib import Path
from typing import Any

from rushmore import sealing
from rushmore.errors import NoRoom, RushmoreError
from rushmore.render.rendering import Options
from rushmore.service.folder import store_recipient
from rushmore.service.pacs.keys import PacsKeys


def _seal(order: dict[str, Any], folder: Path) -> list[str]:
    keys = PacsKeys(Path(order["key"]))
    for number, path in enumerate(order["instances"], 1):
        plain = Path(f"/proc/self/fd/{os.memfd_create('instance')}")
        plain.write_bytes(keys.decrypt_instance(Path(path).read_bytes(), order["item"]))
        (folder / f"instance-{number}.dcm").symlink_to(plain)
    to = store_recipient(keys.signer(), bytes.fromhex(order["store"]))
    return sealing.seal_file(folder, Path(order["output"]), to, Options()).notes[:-1]


def main() -> int:
    """Its status is EX_TEMPFAIL if the cause is the machine's, and not the study's."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    order = json.load(sys.stdin)
    with tempfile.TemporaryDirectory(prefix="rushmore-") as folder:
        try:
            print(*_seal(order, Path(folder)))
        except (RushmoreError, OSError, MemoryError) as error:
            print(str(error).replace(folder, "the study") or "out of memory")
            return os.EX_TEMPFAIL if isinstance(error, NoRoom | OSError | MemoryError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
