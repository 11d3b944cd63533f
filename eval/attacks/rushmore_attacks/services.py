"""The two content services that suite/service.c relays to: the deployment's, and an impostor."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from rushmore import api, certificates
from rushmore.deployment import Deployment
from rushmore.service.folder import ServiceFolder
from rushmore.service.running import running, scratch_copy

SECONDS = {"lasting": 3600, "brief": 1}


@contextmanager
def serving(deployment: Path, folder: Path) -> Iterator[str]:
    """Gives the shell's words that put their URLs in a command's environment."""
    genuine = scratch_copy(Deployment(deployment), folder / "genuine")
    impostor = Deployment(folder / "impostor")
    impostor.init()
    impostor.enrol("emulated", genuine.device_key("emulated"))
    certificates.certify(impostor, "emulated", development=True)
    words = []
    with ExitStack() as stack:
        for variable, keys in (("SERVICE", genuine), ("FALSE_SERVICE", impostor)):
            service = stack.enter_context(running(keys))
            sealed = keys.folder / "item.rsm"
            api.seal_array(np.zeros((8, 8), np.uint8), sealed, ServiceFolder(keys).recipient())
            for item, seconds in SECONDS.items():
                service.admin.publish(item, sealed)
                service.admin.grant(item, "attacks", "emulated", seconds, allow_unshielded=True)
            words.append(f"{variable}={service.board_url}")
        yield " ".join(words)
