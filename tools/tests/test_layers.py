"""The check of which folder may depend on which."""

import pytest

from rushmore_board.checks import layers

TREE = {
    "abi/include/abi/smc.h": "",
    "abi/include/rushmore/status.h": "",
    "monitor/group.h": "#include <abi/smc.h>\n#include <hal/memory_map.h>",
    "secret-channel/include/channel/caller.h": "",
    "client-lib/channel/channel.h": "",
    "server/rushmore/__init__.py": "",
    "tools/rushmore_board/__init__.py": "import rushmore",
    "tools/rushmore_board/paths.py": "",
    "tools/rushmore_board/common/__init__.py": "from .. import paths",
    "tools/rushmore_board/runner/__init__.py": "",
    "tools/rushmore_board/runner/job.py": "from ..common import name\nfrom rushmore import api",
    "server/rushmore/api.py": "",
    "server/rushmore/content/__init__.py": "",
    "server/rushmore_doubles/__init__.py": "from rushmore import api",
    "server/tests/test_a.py": "import rushmore_doubles",
    "eval/attacks/a.py": "import rushmore_doubles",
    "platform/imx6q/csu.c": "/* The i.MX6's. */",
    "monitor/tests/test_a.py": "from rushmore_board.paths import ROOT",
}


def test_what_points_down_passes():
    assert layers.faults(TREE) == []


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("monitor/a.c", "#include <channel/caller.h>", "may not use secret-channel"),
        ("monitor/tests/a.c", "#include <channel/caller.h>", "may not use secret-channel"),
        ("secret-channel/a.c", '#include "../monitor/group.h"', "may not use monitor/group.h"),
        ("nw-trampolines/a.S", "#include <hal/memory_map.h>", "may not use platform"),
        (
            "apps/examples/a.c",
            '#include "../../client-lib/channel/channel.h"',
            "may not use client",
        ),
        ("apps/examples/a.c", "#include <abi/smc.h>", "may not use abi"),
        ("server/rushmore/files.py", "def f():\n    import rushmore_board", "may not use tools"),
        ("server/rushmore/content/a.py", "from rushmore import api", "server/rushmore/api.py"),
        ("server/rushmore/files.py", "import rushmore_doubles", "may not use server/rushmore_d"),
        ("server/rushmore/new.py", "", "has no place"),
        ("tools/rushmore_board/common/a.py", "from ..runner import job", "runner/job.py"),
        ("tools/rushmore_board/common/a.py", "from ..runner.job import A, B", "runner/job.py"),
        ("tools/rushmore_board/common/a.py", "from .. import boot", "rushmore_board/__init__"),
        ("tools/rushmore_board/runner/a.py", "import rushmore_doubles", "may not use server"),
        ("monitor/a.c", "#define CORES IMX6_CORES", "names an SoC"),
    ],
)
def test_what_points_up_or_inside_is_named(name, text, fault):
    [found] = layers.faults(TREE | {name: text})
    assert found.startswith(name) and fault in found
