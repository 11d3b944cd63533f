"""Which top-level folder may depend on which: the direction of includes and of imports."""

import ast
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from .. import paths

FIRMWARE = ("platform", "trust", "integrity-monitor", "monitor", "secret-channel", "rushmore-core")
# From the bottom. A folder's tests may use any folder that comes before it.
ORDER = (
    *("abi", "crypto-reg-only", "server", "tools", *FIRMWARE),
    *("nw-trampolines", "board", "client-lib", "apps", "eval", "tests"),
)
# What the rest of a folder may use, by the start of its path.
ALLOWED = {
    "abi": (),
    "crypto-reg-only": ("abi/",),
    "server": ("crypto-reg-only/",),
    "tools": ("server/",),
    "platform": ("abi/",),
    "trust": ("abi/", "platform/include/"),
    "integrity-monitor": ("abi/", "platform/include/"),
    "monitor": ("abi/", "platform/include/", "trust/include/", "integrity-monitor/include/"),
    "secret-channel": (
        *("abi/", "platform/include/", "trust/include/", "integrity-monitor/include/"),
        *("monitor/include/", "crypto-reg-only/include/"),
    ),
    "rushmore-core": ("abi/", "platform/include/", "trust/include/", "secret-channel/include/"),
    "nw-trampolines": ("abi/",),
    "board": ("abi/", "platform/include/"),
    "client-lib": ("abi/", "crypto-reg-only/include/"),
    "apps": ("abi/include/rushmore/", "client-lib/include/"),
}
# Each SoC has its own, under the one name.
MEMORY_MAP = "hal/memory_map.h"

INCLUDE = re.compile(r'^\s*[#.]\s*include\s*[<"]([^>"]+)', re.MULTILINE)
SOC_NAME = re.compile(r"i\.?mx|sabre", re.IGNORECASE)
C_SUFFIXES = (".c", ".h", ".S", ".inc", ".dts", ".dtsi")


def faults(texts: Mapping[str, str]) -> list[str]:
    """Each dependency that points the wrong way, given every source file's text by its path."""
    found = [
        f"{name} may not use {used}"
        for name, used in dependencies(texts)
        if not _is_allowed(PurePosixPath(name), used)
    ]
    return found + [
        f"{name} names the SoC; only platform/{paths.SOC} may"
        for name, text in texts.items()
        if _is_portable_firmware(PurePosixPath(name)) and SOC_NAME.search(text)
    ]


def dependencies(texts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Pairs of a file, and a file of ours that it includes or imports."""
    headers = {name.partition("/include/")[2]: name for name in texts if "/include/" in name}
    headers[MEMORY_MAP] = f"platform/include/{MEMORY_MAP}"
    modules = {_module_name(name, texts): name for name in texts if name.endswith(".py")}
    for name, text in texts.items():
        if name.endswith(C_SUFFIXES):
            for included in INCLUDE.findall(text):
                beside = os.path.normpath(PurePosixPath(name).parent / included)
                if used := beside if beside in texts else headers.get(included):
                    yield name, used
        elif name.endswith(".py"):
            yield from ((name, modules[m]) for m in _imports(text) if m in modules)


def _module_name(name: str, texts: Mapping[str, str]) -> str:
    path = PurePosixPath(name)
    packages = [parent.name for parent in path.parents if f"{parent}/__init__.py" in texts]
    return ".".join([*reversed(packages), path.stem]).removesuffix(".__init__")


def _imports(text: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


def _is_allowed(file: PurePosixPath, used: str) -> bool:
    ours, theirs = file.parts[0], used.partition("/")[0]
    if ours == theirs:
        return True
    if ours in ALLOWED and "tests" not in file.parts:
        return used.startswith(ALLOWED[ours])
    return ours in ORDER and theirs in ORDER[: ORDER.index(ours)]


def _is_portable_firmware(file: PurePosixPath) -> bool:
    is_firmware = file.parts[0] in (*FIRMWARE, "abi") and "tests" not in file.parts
    return is_firmware and file.parts[:2] != ("platform", paths.SOC)
