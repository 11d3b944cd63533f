"""`serve`, `publish`, `grant` and `audit`."""

import sys
from argparse import BooleanOptionalAction, Namespace
from pathlib import Path

from rushmore.cli import seal
from rushmore.cli.admin import add_content_service_options, connect
from rushmore.cli.command import Commands, add_command
from rushmore.names import DEFAULT_APP, DEFAULT_DEVICE

DEFAULT_PORT = 8700


def register(commands: Commands) -> None:
    """Adds this module's commands to the parser."""
    option = add_command(commands, "serve", serve).add_argument
    option("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    option("--port", type=int, default=DEFAULT_PORT, help="0 picks one (default: %(default)s)")

    parser = add_command(commands, "publish", publish)
    option = parser.add_argument
    option("input", metavar="FILE", type=Path, help="what `seal` takes, or made with --for-service")
    option("--id", metavar="ITEM", required=True, help="1 to 63 of A-Z a-z 0-9 . _ + - /")
    option("--replace", action="store_true", help="replace that item, and withdraw its grants")
    seal.add_sealing_options(parser)
    add_content_service_options(parser)

    parser = add_command(commands, "grant", grant)
    option = parser.add_argument
    option("item", metavar="ITEM", help="its id")
    option("--app", metavar="N", default=DEFAULT_APP, help="who may show it (default: %(default)s)")
    option("--device", metavar="ID", default=DEFAULT_DEVICE, help="where (default: %(default)s)")
    option("--ttl", metavar="S", type=int, help="seconds (default: as before, else 300)")
    option("--measurement", metavar="HEX", help="only this build, as `inspect` prints it")
    option(
        "--allow-unshielded",
        action=BooleanOptionalAction,
        help="also to an app whose data the kernel owns (default: as before, else not)",
    )
    option("--undo", action="store_true", help="allow no more fetches")
    add_content_service_options(parser)

    parser = add_command(commands, "audit", audit)
    option = parser.add_argument
    option("--format", choices=["text", "csv", "json"], default="text", help="json is one a line")
    option("--after", metavar="N", type=int, default=0, help="only the entries after number N")
    option("-o", "--output", metavar="FILE", type=Path, help="write it here, not to the terminal")
    add_content_service_options(parser)


def serve(arguments: Namespace) -> None:
    """Run the content service.

    It releases an item only to an attested app on an enrolled device, and for a
    time. Its keys, admin token and data are in the deployment's service/ folder,
    which is made on first use. The emulated board reaches it at 10.0.2.2.
    """
    from rushmore.deployment import Deployment
    from rushmore.service import server

    server.serve(Deployment(arguments.deployment), arguments.host, arguments.port)


def publish(arguments: Namespace) -> None:
    """Seal an item once, and give it to the service.

    It may be up to 16 GiB when sealed. No device gets it until you `grant` it,
    even if it replaces an item that was granted.

    Example: rushmore publish brain.nii.gz --id scan --caption "Ada King"
    """
    import tempfile

    from rushmore.service.folder import ServiceFolder

    admin, item, replace = connect(arguments), arguments.id, arguments.replace
    admin.check_publishable(item, replace=replace)
    if seal.is_sealed(arguments):
        summary, notes = "already sealed", list[str]()
        kept = admin.publish(item, arguments.input, replace=replace)
    else:
        to = ServiceFolder(admin.deployment).prepare().recipient()
        with tempfile.TemporaryDirectory(prefix="rushmore-") as scratch:
            arguments.output = Path(scratch, "item.rsm")
            summary, notes = seal.seal_for(arguments, to)
            kept = admin.publish(item, arguments.output, replace=replace)
    # A service that does not report this takes no readable item.
    if kept.get("readable"):
        notes.append(seal.READABLE_NOTE)
    print(f"Published {item}: {summary}, {kept['bytes']:,} bytes.", *notes, sep="\n")
    for holder in kept["withdrawn"]:
        print(f"Withdrew the old item's grant to {holder['app']} on {holder['device']}.")


def grant(arguments: Namespace) -> None:
    """Let one app on one device fetch an item.

    Each fetch then lasts --ttl seconds on the device's secure timer, after which the
    picture goes. The app may fetch again until you --undo this, or revoke.
    The app must be shielded, unless you pass --allow-unshielded.
    Granting it again changes only the terms that you give.

    Example: rushmore grant scan --app fmri --device ward-3 --ttl 600
    """
    admin = connect(arguments)
    item, app, device = arguments.item, arguments.app, admin.deployment.name_of(arguments.device)
    if arguments.undo:
        admin.withdraw(item, app, device)
        print(f"{app} on {device} may no longer fetch {item}. What it has runs out its time.")
    else:
        terms = admin.grant(
            item,
            app,
            device,
            arguments.ttl,
            arguments.measurement,
            allow_unshielded=arguments.allow_unshielded,
        )
        print(f"Granted {item} to {app} on {device}, for {terms['ttl']:,} s from each fetch.")
        if terms["measurement"]:
            print(f"It is only for the build {terms['measurement']}.")
        # A service that does not report this term does not enforce it.
        if terms.get("allow_unshielded", True):
            print("The app may be unshielded, and the kernel can then drive it.")


def audit(arguments: Namespace) -> None:
    """Print or export the service's audit log.

    It has each change by an administrator, each grant released or refused, and each
    receipt, which the json and csv formats give whole, with its signature.

    Example: rushmore audit --format csv -o audit.csv
    """
    from rushmore import files
    from rushmore.service import export

    lines = export.FORMATS[arguments.format](connect(arguments).audit(arguments.after))
    if arguments.output is None:
        sys.stdout.writelines(lines)
        return
    files.check_output(arguments.output)
    with files.replacing(arguments.output) as file:
        file.writelines(line.encode() for line in lines)
