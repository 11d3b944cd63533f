"""`seal-faces`."""

import sys
from argparse import Namespace
from pathlib import Path

from rushmore.cli.command import Commands, add_command
from rushmore.names import DEFAULT_DEVICE

_NOTES_SHOWN = 20


def register(commands: Commands) -> None:
    """Adds this module's command to the parser."""
    add = add_command(commands, "seal-faces", seal_faces).add_argument
    add("table", metavar="CSV", type=Path, help="ids and names, under a header")
    add("-o", "--output", metavar="OUT", type=Path, required=True, help="the sealed table")
    add("--id", metavar="COLUMN", default="id", help="the detector's ids (default: id)")
    add("--name", metavar="COLUMN", default="name", help="a label's first line (default: name)")
    add("--detail", metavar="COLUMN", help="its second line (default: detail, if there is one)")
    add("--width", metavar="N", type=int, help="of every label, in characters (default: to fit)")
    add("--encoding", metavar="NAME", default="UTF-8", help="such as cp1252 (default: UTF-8)")
    add("--app", metavar="N", default="faces", help="the app to grant it to (default: faces)")
    add("--device", metavar="ID", default=DEFAULT_DEVICE, help=f"(default: {DEFAULT_DEVICE})")


def seal_faces(arguments: Namespace) -> None:
    """Seal a table of names for the faces app.

    The grant is for one app on one device, and never expires.

    Example: rushmore seal-faces people.csv --detail passport -o people.rsm
    """
    from rushmore import api, files
    from rushmore.errors import about
    from rushmore.faces import people, table

    files.check_output(arguments.output, arguments.table)
    deployment = api.Deployment(arguments.deployment)
    to = api.recipient(deployment, app=arguments.app, device=arguments.device)
    columns = people.Columns(arguments.id, arguments.name, arguments.detail)
    notes: list[str] = []
    with about(arguments.table):
        listed = people.read(arguments.table, columns, arguments.encoding, notes)
        packed = table.pack(listed, arguments.width, notes)
    api.seal_data(packed.data, arguments.output, to)
    if len(notes) > _NOTES_SHOWN:
        notes[_NOTES_SHOWN:] = [f"and {len(notes) - _NOTES_SHOWN:,} more like these"]
    for note in notes:
        print(f"rushmore: {arguments.table}: {note}", file=sys.stderr)
    print(
        f"Sealed {len(listed):,} labels of {packed.columns} characters in {arguments.output},"
        f" for {arguments.app} on {arguments.device}. The grant never expires."
    )
