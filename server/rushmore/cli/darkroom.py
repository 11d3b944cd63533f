"""`darkroom`, and its own commands."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from rushmore import files
from rushmore.cli.command import Commands, add_command, add_deployment
from rushmore.errors import RushmoreError
from rushmore.names import DEFAULT_DEVICE

if TYPE_CHECKING:
    from rushmore.content.pixels import Pixels
    from rushmore.darkroom import Darkroom, Ticket

_INPUT = "a picture, or the ticket of one that is on the device"


def register(commands: Commands) -> None:
    """Adds this module's commands to the parser."""
    summary = "Have pictures processed on a device whose Linux you do not trust."
    parser = commands.add_parser("darkroom", help=summary, description=summary)
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    add = _remote(actions, process).add_argument
    add("input", metavar="INPUT", type=Path, help=_INPUT)
    add("--chain", metavar="STEPS", required=True, help="such as grey,rotate90,resize:800x600")
    add("-o", "--output", metavar="OUT", type=Path, help="a PNG, JPEG or TIFF file")
    add("--keep", metavar="TICKET", type=Path, help="leave the result there, and write its ticket")

    add = _remote(actions, upload).add_argument
    add("input", metavar="PICTURE", type=Path)
    add("-o", "--output", metavar="TICKET", type=Path, required=True, help="where its ticket goes")

    add = _remote(actions, show).add_argument
    add("input", metavar="INPUT", type=Path, help=_INPUT)
    add("--seconds", metavar="N", type=int, default=60, help="(default: 60)")

    _remote(actions, delete).add_argument("input", metavar="TICKET", type=Path)
    _remote(actions, transforms)
    _remote(actions, load).add_argument("module", metavar="MODULE", type=Path)
    _remote(actions, unload).add_argument("name", metavar="NAME", help="as a chain gives it")

    add = add_deployment(add_command(actions, "history", history)).add_argument
    add("result", metavar="RESULT", type=Path, help="a picture that `process` wrote")
    add("--device", metavar="ID", help="the device that must have made it")
    add("--input", metavar="PICTURE", type=Path, help="the picture that it must be made from")


def _remote(actions: Commands, run: Callable[[Namespace], None]) -> ArgumentParser:
    parser = add_deployment(add_command(actions, run.__name__, run))
    add = parser.add_argument
    add("--device", metavar="ID", default=DEFAULT_DEVICE, help=f"(default: {DEFAULT_DEVICE})")
    add("--via", metavar="URL", required=True, help="its daemon, such as http://10.0.0.7:8710")
    return parser


def _connect(arguments: Namespace) -> "Darkroom":
    from rushmore.darkroom import Darkroom
    from rushmore.deployment import Deployment

    return Darkroom(Deployment(arguments.deployment), arguments.device, arguments.via)


def _read(path: Path) -> "Pixels":
    from rushmore.darkroom import read_picture

    notes: list[str] = []
    pixels = read_picture(path, notes)
    for note in notes:
        print(f"rushmore: {path}: {note}", file=sys.stderr)
    return pixels


def _on_device(device: "Darkroom", path: Path, uploads: ExitStack) -> "Ticket":
    """A picture stays there only until `uploads` closes."""
    from rushmore.darkroom import Ticket, records

    if records.is_one(path):
        return Ticket.load(path)
    uploads.callback(device.discard, ticket := device.upload(_read(path)))
    return ticket


def _check_new_ticket(path: Path) -> None:
    if path.exists():
        raise RushmoreError(f"{path} exists, and a ticket is an item's only key; name a new file")
    if not path.absolute().parent.is_dir():
        raise RushmoreError(f"there is no folder {path.parent}; make it first")


def process(arguments: Namespace) -> None:
    """Run a chain of transforms on a picture, in the device's sandbox.

    The picture travels encrypted, and only you can open the result. Its signed history
    is written beside it, as OUT.history. The steps are grey, invert, swap, rotate90,
    rotate180, mirror, resize:WxH, crop:X:Y:W:H, blank:X:Y:W:H and blur:X:Y:W:H[:RADIUS].

    Example: rushmore darkroom process photo.jpg --via URL --chain grey,mirror -o out.png
    """
    from rushmore.darkroom import chain, pictures

    if not arguments.output and not arguments.keep:
        raise RushmoreError("give -o for the result, or --keep to leave it on the device")
    if arguments.output:
        pictures.format_of(arguments.output)
        files.check_output(arguments.output, arguments.input)
    if arguments.keep:
        _check_new_ticket(arguments.keep)
        if arguments.output and arguments.keep.resolve() == arguments.output.resolve():
            raise RushmoreError("-o and --keep name the same file; give each its own")
    device = _connect(arguments)
    chain.parse(arguments.chain, device.transforms())
    with ExitStack() as passing:
        made = device.apply(_on_device(device, arguments.input, passing), arguments.chain)
        if arguments.keep:
            made.save(arguments.keep)
            print(f"The result stays on {arguments.device}. {arguments.keep} is its only key.")
        else:
            passing.callback(device.discard, made)
        if arguments.output:
            device.download(made).save(arguments.output)
            width, height = made.size
            print(f"Wrote {arguments.output}, {width}x{height}, and {arguments.output}.history.")


def upload(arguments: Namespace) -> None:
    """Leave a picture on the device, to process or show later."""
    _check_new_ticket(arguments.output)
    _connect(arguments).upload(_read(arguments.input)).save(arguments.output)
    print(f"It stays on {arguments.device}. {arguments.output} is its only key.")


def show(arguments: Namespace) -> None:
    """Show a picture on the device's secure overlay, shrunk to fit.

    The request is signed with the deployment's key.
    """
    device = _connect(arguments)
    with ExitStack() as passing:
        device.show(_on_device(device, arguments.input, passing), arguments.seconds)
    print(f"Shown for {arguments.seconds} seconds.")


def delete(arguments: Namespace) -> None:
    """Remove an item from the device."""
    from rushmore.darkroom import Ticket

    _connect(arguments).delete(Ticket.load(arguments.input))
    print(f"Deleted. {arguments.input} still opens any copy that Linux has kept, so remove it too.")


def transforms(arguments: Namespace) -> None:
    """List the device's transforms, with their versions and hashes."""
    from rushmore.darkroom.chain import name_of

    for found in sorted(_connect(arguments).transforms(), key=name_of):
        print(f"{name_of(found):14}{found.manifest.module_version:<5}{found.hash.hex()}")


def load(arguments: Namespace) -> None:
    """Add a transform that `sign-module --callable --pinned` has signed."""
    module = _connect(arguments).load(arguments.module)
    print(f"Loaded {module.name}, {module.hash.hex()}.")


def unload(arguments: Namespace) -> None:
    """Remove a transform, by a request that the deployment signs."""
    _connect(arguments).unload(arguments.name)
    print(f"Unloaded {arguments.name}.")


def history(arguments: Namespace) -> None:
    """Check a result's history, offline, and print it.

    The status is 1 unless an enrolled device signed it, its chain is whole, and the
    picture is as it was saved.
    """
    from rushmore.darkroom import check_history
    from rushmore.darkroom.item import digest_of
    from rushmore.deployment import Deployment

    found = check_history(Deployment(arguments.deployment), arguments.result, arguments.device)
    told = found.history
    if arguments.input:
        pixels = _read(arguments.input)
        if (digest_of(pixels), pixels.shape[1]) != (told.head.pixels, told.head.width):
            raise RushmoreError(f"{arguments.result} was not made from {arguments.input}")
    print(f"{arguments.result}: signed by Darkroom {told.engine.version} on {found.device}")
    rows = [("input", told.head.width, told.head.height, told.head.pixels)]
    for number, (name, step) in enumerate(zip(found.chain, told.steps, strict=True), 1):
        rows.append((f"{number}. {name}", step.width, step.height, step.order[:32]))
    widest = max(len(row[0]) for row in rows)
    for what, width, height, digest in rows:
        print(f"  {what:{widest}}  {f'{width}x{height}':11}  {digest.hex()}")
