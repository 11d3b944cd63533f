"""`audit`."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from rushmore import files
from rushmore.cli.admin import add_content_service_options, connect
from rushmore.cli.command import Commands, add_command
from rushmore.errors import RushmoreError, about

if TYPE_CHECKING:
    from rushmore.service.admin import Admin

_FILTERS = {
    "item": ("ITEM", "of this item"),
    "study": ("UID", "of the item that has this study from a PACS"),
    "device": ("ID", "of this device"),
    "person": ("NAME", "by this person, token, user or sender"),
    "event": ("NAME", "of this kind, such as released"),
    "since": ("TIME", "from this time, such as 2026-03-14 (in UTC, unless it has an offset)"),
    "until": ("TIME", "before this time"),
}


def register(commands: Commands) -> None:
    """Adds this module's command to the parser."""
    parser = add_command(commands, "audit", audit)
    option = parser.add_argument
    forms = ["text", "csv", "json", "fhir"]
    option("--format", choices=forms, default="text", help="json and fhir are one a line")
    option("-o", "--output", metavar="FILE", type=Path, help="write it here, not to the terminal")
    job = parser.add_mutually_exclusive_group().add_argument
    job("--checkpoint", action="store_true", help="give a signed checkpoint, to keep elsewhere")
    job(
        "--verify",
        metavar="CHECKPOINT",
        nargs="*",
        type=Path,
        help="check the whole log, also against checkpoints that you have kept",
    )
    option = parser.add_argument_group("only the entries").add_argument
    option("--after", metavar="N", type=int, default=0, help="after number N")
    for name, (metavar, text) in _FILTERS.items():
        option(f"--{name}", metavar=metavar, help=text)
    add_content_service_options(parser)


def audit(arguments: Namespace) -> None:
    """Print, export or verify the service's audit log.

    It has each change and who made it, each grant released or refused, and each
    receipt, which every format but text gives whole, with its signature.

    Example: rushmore audit --item scan --since 2026-03-01 --format csv -o audit.csv
    """
    from rushmore.service import export

    admin, wanted = connect(arguments), {name: getattr(arguments, name) for name in _FILTERS}
    if arguments.verify is None and not arguments.checkpoint:
        lines = export.FORMATS[arguments.format](admin.audit(arguments.after, **wanted))
        _write(lines, arguments.output)
    elif arguments.after or any(wanted.values()):
        raise RushmoreError("--verify and --checkpoint take the whole log; leave out the filters")
    elif arguments.verify is not None:
        _write([_verify(admin, arguments.verify)], arguments.output)
    elif signed := admin.checkpoint():
        _write([signed.dump()], arguments.output)
    else:
        raise RushmoreError("the log is empty, so it has no checkpoint")


def _verify(admin: "Admin", paths: list[Path]) -> str:
    from rushmore.service import chain

    kept = []
    for path in paths:
        with about(path):
            kept.append(chain.Checkpoint.parse(files.read_limited(path, 1 << 16, "a checkpoint")))
    # Before the entries, which may grow meanwhile.
    own = admin.checkpoint()
    count = chain.verify(admin.audit(), [*kept, *filter(None, [own])])
    if not own:
        return "The log is empty.\n"
    yours = f" It has what you kept, up to entry {max(c.number for c in kept):,}." if kept else ""
    return f"The log's {count:,} entries are whole, and signed by {own.key[:16]}.{yours}\n"


def _write(lines: Iterable[str], output: Path | None) -> None:
    if output is None:
        sys.stdout.writelines(lines)
        return
    files.check_output(output)
    with files.replacing(output) as file:
        file.writelines(line.encode() for line in lines)
