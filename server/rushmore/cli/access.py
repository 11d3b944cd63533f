"""`token`, `person` and `group`."""

from argparse import Namespace
from pathlib import Path

from rushmore import files, keyfile
from rushmore.cli.admin import add_content_service_options, connect, duration
from rushmore.cli.command import Commands, add_command
from rushmore.errors import RushmoreError

_ROLES = ["administrator", "publisher", "auditor"]


def register(commands: Commands) -> None:
    """Adds this module's commands to the parser."""
    parser = add_command(commands, "token", token)
    parser.add_argument("name", metavar="NAME", help="what the audit log calls its holder")
    job = parser.add_mutually_exclusive_group(required=True).add_argument
    job("--role", choices=_ROLES, help="make one with this role")
    job("--revoke", action="store_true", help="end it now")
    parser.add_argument("--expires", metavar="TIME", type=duration, help="after (default: 90d)")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="write it to a new file")
    add_content_service_options(parser)

    parser = add_command(commands, "person", person)
    parser.add_argument("name", metavar="NAME", help="a verified e-mail address, or sub:SUBJECT")
    job = parser.add_mutually_exclusive_group(required=True).add_argument
    job("--role", choices=_ROLES, help="give them this role")
    job("--remove", action="store_true", help="take their role away")
    add_content_service_options(parser)

    parser = add_command(commands, "group", group)
    parser.add_argument("name", metavar="NAME", help="such as a ward's")
    job = parser.add_mutually_exclusive_group(required=True).add_argument
    job("--add", metavar="ID", nargs="+", default=[], help="devices; this makes a new group")
    job("--remove", metavar="ID", nargs="+", default=[], help="devices")
    job("--delete", action="store_true", help="delete it, and withdraw its grants")
    add_content_service_options(parser)


def token(arguments: Namespace) -> None:
    """Make or revoke a named token for the service.

    A publisher publishes, grants and deletes items, and asks for confirmations. An
    auditor reads the log and the lists. An administrator does everything.

    Example: rushmore token grace --role auditor --expires 30d -o grace.token
    """
    admin, name, output = connect(arguments), arguments.name, arguments.output
    if arguments.revoke:
        admin.call("revoke-token", {"name": name})
        print(f"The token {name} is revoked.")
        return
    wanted = {"name": name, "role": arguments.role, "seconds": arguments.expires}
    if output is None:
        print(admin.call("create-token", wanted)["token"])
        return
    if output.exists():
        raise RushmoreError(f"{output} exists; give -o another name")
    with files.replacing(output, 0o600) as file:
        made = admin.call("create-token", wanted)
        file.write(keyfile.format_public(bytes.fromhex(made["token"])))
    print(f"Wrote {output}: {name} is {arguments.role} for {made['seconds'] / 86_400:g} days.")


def person(arguments: Namespace) -> None:
    """Give a role to someone who signs in to the console by OpenID Connect.

    Example: rushmore person ada@example.org --role publisher
    """
    connect(arguments).call("person", {"name": arguments.name, "role": arguments.role})
    print(
        f"{arguments.name} now has {f'the role {arguments.role}' if arguments.role else 'no role'}."
    )


def group(arguments: Namespace) -> None:
    """Put devices in a group, which `grant --group` then takes as one.

    Example: rushmore group cardiology --add ward-3 ward-4
    """
    admin, name = connect(arguments), arguments.name
    if arguments.delete:
        count = admin.call("delete-group", {"name": name})["withdrawn"]
        print(f"Deleted {name}, and withdrew {count:,} grant{'s' * (count != 1)}.")
        return
    change = {"add": list(map(admin.introduce, arguments.add)), "remove": arguments.remove}
    members = admin.call("group", {"name": name, **change})["members"]
    print(f"{name} has {', '.join(members) or 'no devices'}.")
