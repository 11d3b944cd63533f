"""A chain of transforms as people write it, such as `grey,crop:0:0:640:480,resize:320x240`."""

import re
from collections.abc import Sequence
from struct import pack, unpack

from rushmore import abi
from rushmore.errors import RushmoreError
from rushmore.modules.signed import SignedModule

PREFIX = "tf-"
_NUMBERS = f"<{abi.DARKROOM_ARGUMENTS}i"
_STEP = re.compile(r"([\w.+-]+)(?::(-?\d{1,9}(?:[:x]-?\d{1,9})*))?", re.ASCII)
_HASH = re.compile(r"[0-9a-f]{64}")
_REGION = "X:Y:WIDTH:HEIGHT"
# What those that we ship take, so that a slip is caught before the upload.
_FORMS = {
    **dict.fromkeys(("grey", "invert", "swap", "rotate90", "rotate180", "mirror"), ("", (0,))),
    "resize": ("WIDTHxHEIGHT", (2,)),
    "crop": (_REGION, (4,)),
    "blank": (_REGION, (4,)),
    "blur": (f"{_REGION}[:RADIUS]", (4, 5)),
}


def parse(chain: str, transforms: Sequence[SignedModule]) -> list[abi.DarkroomOrder]:
    """A step names one of `transforms`, or gives any module's hash."""
    steps = [step.strip() for step in chain.split(",")]
    if len(steps) > abi.DARKROOM_MAX_CHAIN:
        raise RushmoreError(f"a chain has up to {abi.DARKROOM_MAX_CHAIN} steps; use two jobs")
    return [_order(step, transforms) for step in steps]


def find(name: str, transforms: Sequence[SignedModule]) -> SignedModule:
    """The one that a chain would know by that name."""
    for transform in transforms:
        if transform.name == PREFIX + name or transform.hash.hex() == name:
            return transform
    known = ", ".join(sorted(name_of(transform) for transform in transforms)) or "none"
    raise RushmoreError(f"the device has no transform {name!r}; it has {known}")


def name_of(transform: SignedModule) -> str:
    """As a chain gives it."""
    return transform.name.removeprefix(PREFIX)


def spell(order: abi.DarkroomOrder, transforms: Sequence[SignedModule]) -> str:
    """The step as `parse` would take it."""
    names = {transform.hash: name_of(transform) for transform in transforms}
    numbers = list(unpack(_NUMBERS, order.arguments))
    while numbers and not numbers[-1]:
        numbers.pop()
    return ":".join([names.get(order.transform, order.transform.hex()), *map(str, numbers)])


def _order(step: str, transforms: Sequence[SignedModule]) -> abi.DarkroomOrder:
    if not (found := _STEP.fullmatch(step)):
        raise RushmoreError(f"{step!r} is not a step; write NAME or NAME:1:2, and commas between")
    name = found[1]
    numbers = [int(number) for number in re.findall(r"-?\d+", found[2] or "")]
    transform = bytes.fromhex(name) if _HASH.fullmatch(name) else find(name, transforms).hash
    form, counts = _FORMS.get(name, ("at most six numbers", range(abi.DARKROOM_ARGUMENTS + 1)))
    if len(numbers) not in counts:
        raise RushmoreError(f"{step!r} is not right: {name} takes {form or 'no arguments'}")
    numbers += [0] * (abi.DARKROOM_ARGUMENTS - len(numbers))
    return abi.DarkroomOrder(transform=transform, arguments=pack(_NUMBERS, *numbers))
