"""Which folder may depend on which: the direction of includes and of imports."""

import ast
import os
import re
from collections.abc import Iterator, Mapping
from importlib.util import resolve_name
from pathlib import PurePosixPath

FIRMWARE = (
    *("platform", "trust", "integrity-monitor", "monitor", "secret-channel", "sandbox"),
    "rushmore-core",
)
# From the bottom. A folder's tests may use any folder that comes before it.
ORDER = (
    *("abi", "crypto-reg-only", "server", "tools", "modules", *FIRMWARE),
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
    "sandbox": (
        *("abi/", "platform/include/", "trust/include/", "monitor/include/"),
        "secret-channel/include/",
    ),
    "rushmore-core": (
        *("abi/", "platform/include/", "trust/include/", "secret-channel/include/"),
        "sandbox/include/",
    ),
    "modules": ("abi/",),
    "nw-trampolines": ("abi/",),
    "board": ("abi/", "platform/include/"),
    "client-lib": ("abi/", "crypto-reg-only/include/"),
    "apps": ("abi/include/rushmore/", "client-lib/include/"),
}
# The parts of a Python package, from the bottom. Each may import only those before it.
PACKAGES = {
    "server/rushmore/": (
        *("record", "abi", "errors", "progress", "files", "names", "signature", "keystore"),
        *("keyfile", "keyring", "font", "fit"),
        *("deployment", "certificates", "revocations", "roles", "protecting", "enrolment"),
        *("content", "apps", "modules", "faces"),
        *("sources", "render", "study", "darkroom", "confirm"),
        *("sealing", "inspection", "api", "service", "cli", "__main__", "__init__"),
    ),
    "tools/rushmore_board/": (
        *("paths", "common", "upstream", "builder", "bootfiles", "runner", "images"),
        *("neighbours", "showcase", "checks", "commands", "__init__"),
    ),
}
# pip does not install these, so only tests and eval/ may use them.
DOUBLES = "server/rushmore_doubles/"
# Its headers stand in for the C library's, in drivers alone.
SHIM = "modules/drivers/shim/"
# Each SoC has its own, under the one name.
MEMORY_MAP = "hal/memory_map.h"

THIS_FILE = "tools/rushmore_board/checks/layers.py"
INCLUDE = re.compile(r'^\s*[#.]\s*include\s*[<"]([^>"]+)', re.MULTILINE)
PORTABLE_PLATFORM = ("include", "optee", "armv7", "sodium", "host", "sub.mk")
SOC_NAME = re.compile(r"i\.?mx|sabre", re.IGNORECASE)
C_SUFFIXES = (".c", ".h", ".S", ".inc", ".dts", ".dtsi")


def faults(texts: Mapping[str, str]) -> list[str]:
    """Each dependency that points the wrong way, given every source file's text by its path."""
    found = [
        f"{name} may not use {used}"
        for name, used in dict.fromkeys(dependencies(texts))
        if not _is_allowed(PurePosixPath(name), used)
    ]
    found += [
        f"{name} has no place in the order of its package; give it one in {THIS_FILE}"
        for name in texts
        for package, order in PACKAGES.items()
        if name.startswith(package) and _part(name, package) not in order
    ]
    return found + [
        f"{name} names an SoC; only its own folder of platform/ may"
        for name, text in texts.items()
        if _is_portable_firmware(PurePosixPath(name)) and SOC_NAME.search(text)
    ]


def dependencies(texts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Pairs of a file, and a file of ours that it includes or imports."""
    shared = (name for name in texts if "/include/" in name and not name.startswith(SHIM))
    headers = {name.partition("/include/")[2]: name for name in shared}
    headers[MEMORY_MAP] = f"platform/include/{MEMORY_MAP}"
    modules = {_module_name(name, texts): name for name in texts if name.endswith(".py")}
    for name, text in texts.items():
        if name.endswith(C_SUFFIXES):
            for included in INCLUDE.findall(text):
                beside = os.path.normpath(PurePosixPath(name).parent / included)
                if used := beside if beside in texts else headers.get(included):
                    yield name, used
        elif name.endswith(".py"):
            package = _module_name(str(PurePosixPath(name).with_name("__init__.py")), texts)
            for candidates in _imports(text, package):
                if used := next((modules[m] for m in candidates if m in modules), None):
                    yield name, used


def _module_name(name: str, texts: Mapping[str, str]) -> str:
    path = PurePosixPath(name)
    packages = [parent.name for parent in path.parents if f"{parent}/__init__.py" in texts]
    return ".".join([*reversed(packages), path.stem]).removesuffix(".__init__")


def _imports(text: str, package: str) -> Iterator[list[str]]:
    """For each imported name: the module that it would be, and then the one that it is from."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from ([alias.name] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([f"{source}.{alias.name}", source] for alias in node.names)


def _part(name: str, package: str) -> str:
    return name.removeprefix(package).partition("/")[0].removesuffix(".py")


def _is_allowed(file: PurePosixPath, used: str) -> bool:
    ours, theirs = file.parts[0], used.partition("/")[0]
    if used.startswith(DOUBLES) and not str(file).startswith((DOUBLES, "eval/")):
        return "tests" in file.parts and ours in ORDER[ORDER.index(theirs) :]
    for package, order in PACKAGES.items():
        user, part = _part(str(file), package), _part(used, package)
        if file.is_relative_to(package) and used.startswith(package) and {user, part} <= {*order}:
            return order.index(part) <= order.index(user)
    if ours == theirs:
        return True
    if ours in ALLOWED and "tests" not in file.parts:
        return used.startswith(ALLOWED[ours])
    return ours in ORDER and theirs in ORDER[: ORDER.index(ours)]


def _is_portable_firmware(file: PurePosixPath) -> bool:
    is_firmware = file.parts[0] in (*FIRMWARE, "abi") and "tests" not in file.parts
    return is_firmware and (file.parts[0] != "platform" or file.parts[1] in PORTABLE_PLATFORM)
