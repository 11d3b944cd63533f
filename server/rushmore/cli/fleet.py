"""`enrol`, `devices` and `release`."""

import json
import sys
from argparse import BooleanOptionalAction, Namespace
from pathlib import Path

from rushmore.cli.admin import add_content_service_options, connect, has_content_service
from rushmore.cli.command import Commands, add_command
from rushmore.cli.table import print_table
from rushmore.errors import RushmoreError, about

# So many certificates fit in one request.
_BATCH = 500
_COLUMNS = ("name", "version", "update", "build", "part", "revocations", "revoked")


def register(commands: Commands) -> None:
    """Adds this module's commands to the parser."""
    parser = add_command(commands, "enrol", enrol)
    option = parser.add_argument
    option("file", metavar="FILE", type=Path, help="the device's key, in hex; or a .csv of many")
    option("--name", metavar="ID", help="its name (default: FILE's, less the suffix)")
    option("--replace", action="store_true", help="take over a name and its grants")
    option(
        "--development",
        action=BooleanOptionalAction,
        help="release to it from a dev image or an open part too (default: as before, else not)",
    )
    add_content_service_options(parser)

    parser = add_command(commands, "devices", devices)
    parser.add_argument("--search", metavar="TEXT", default="", help="only names with this in them")
    parser.add_argument(
        "--format", choices=["text", "json"], default="text", help="json: one a line"
    )
    add_content_service_options(parser)

    parser = add_command(commands, "release", release)
    what = parser.add_mutually_exclusive_group(required=True).add_argument
    what("image", metavar="IMAGE", type=Path, nargs="?", help="a boot.fit, or its folder")
    what("--undo", action="store_true", help="stop offering the group its image")
    parser.add_argument("--group", metavar="NAME", required=True, help="whose devices install it")
    add_content_service_options(parser)


def enrol(arguments: Namespace) -> None:
    """Record a device's public key under a name, and issue its certificate.

    FILE holds what `rushmore-device identity` prints on the board, with or without
    --full. Afterwards, `seal` and `grant` take the name as --device ID.

    A FILE that ends in .csv or .tsv lists many devices, under the headings name, key,
    receipt_key and group. The last two may be left out.
    """
    from rushmore import enrolment, keyfile
    from rushmore.deployment import Deployment

    path, replace = arguments.file, arguments.replace
    if is_table := path.suffix.lower() in (".csv", ".tsv"):
        if arguments.name is not None:
            raise RushmoreError("a table names its own devices; leave out --name")
        listed = enrolment.read(path)
    else:
        name = path.stem if arguments.name is None else arguments.name
        listed = [enrolment.Listed(name, *keyfile.read_identity(path), "")]
    deployment, groups = Deployment(arguments.deployment), {each.group for each in listed} - {""}
    issued = enrolment.enrol(deployment, listed, replace=replace, development=arguments.development)
    if groups or has_content_service(arguments):
        admin = connect(arguments)
        for start in range(0, len(issued), _BATCH):
            pems = [pem.decode() for pem in issued[start : start + _BATCH]]
            admin.call("enrol-many", {"certificates": pems, "replace": replace})
        for group in sorted(groups):
            names = [each.name for each in listed if each.group == group]
            for start in range(0, len(names), _BATCH):
                admin.call("group", {"name": group, "add": names[start : start + _BATCH]})
    if is_table:
        print(f"Enrolled {len(listed):,} device{'s' * (len(listed) != 1)}.")
    else:
        print(f"Enrolled {listed[0].name}: {listed[0].key.hex()}")


def devices(arguments: Namespace) -> None:
    """Show each device's image, its revocations and its last contact with the service."""
    rows = connect(arguments).listed("devices", arguments.search)
    if arguments.format == "json":
        sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)
    elif found := list(rows):
        seen = (f"{r['seen'][:19].replace('T', ' ')} UTC" if r["seen"] else "never" for r in found)
        print_table(
            [
                {name: row[name] for name in _COLUMNS} | {"last contact": when}
                for row, when in zip(found, seen, strict=True)
            ]
        )
    else:
        print(f"No devices{' match' * bool(arguments.search)}.", file=sys.stderr)


def release(arguments: Namespace) -> None:
    """Offer an image from `make image` to a group of devices.

    Each installs it at its next sync and restarts. One on which it does not come up
    goes back to the image that it had. `rushmore devices` shows how far they are.

    Example: rushmore release out/image/release --group cardiology
    """
    from rushmore import files, fit

    admin, group = connect(arguments), arguments.group
    if arguments.undo:
        version = admin.call("withdraw-image", {"name": group})["version"]
        print(f"{group} is no longer offered version {version}. A device that has it keeps it.")
        return
    path = arguments.image / "boot.fit" if arguments.image.is_dir() else arguments.image
    keys = [admin.deployment.folder / f"{name}.pub" for name in ("boot", "dev-boot")]
    with about(path):
        image = files.read_limited(path, fit.MAX_SIZE, "an image")
        fit.version_of(image, len(image))
        if not any(key.exists() and fit.is_signed(image, key.read_bytes()) for key in keys):
            raise RushmoreError(
                f"is not signed by the key of {keys[0]}, so no device would boot it"
            )
    done = admin.offer_image(group, path)
    count = f"{done['devices']:,} device{'s' * (done['devices'] != 1)}"
    print(f"Offered version {done['version']} to {group}, which has {count}.")
