"""`sender`, `rule` and `pull`."""

from argparse import Namespace

from rushmore.cli.admin import add_content_service_options, connect, duration, holder_of
from rushmore.cli.command import Commands, add_command
from rushmore.names import VIEWER


def register(commands: Commands) -> None:
    """Adds this module's commands to the parser."""
    parser = add_command(commands, "sender", sender)
    option = parser.add_argument
    option("name", metavar="AE", help="its AE title, and for STOW-RS the name of its token")
    option("--address", metavar="IP", help="where its C-STOREs come from; also as 10.1.0.0/24")
    option("--called", metavar="AE", help="its title for this service (default: RUSHMORE)")
    option("--port", metavar="N", type=int, help="its port, to pull by C-FIND and C-MOVE")
    option("--dicomweb", metavar="URL", help="its root, to pull by QIDO-RS and WADO-RS")
    option("--plain", action="store_true", help="pull without TLS, even from another machine")
    option("--keep", metavar="TIME", type=duration, help="delete its studies after this")
    option("--remove", action="store_true", help="take no more from it")
    add_content_service_options(parser)

    parser = add_command(commands, "rule", rule)
    option = parser.add_argument
    option("name", metavar="NAME", help="what the audit log calls it")
    job = parser.add_mutually_exclusive_group(required=True).add_argument
    job("--group", metavar="NAME", help="grant to this group")
    job("--device", metavar="ID", help="grant to this device")
    job("--remove", action="store_true", help="grant no more; what it has granted stays")
    option("--app", metavar="N", default=VIEWER, help="who may show it (default: %(default)s)")
    option("--ttl", metavar="S", type=int, help="seconds from each fetch (default: 300)")
    option = parser.add_argument_group("only a study with an instance").add_argument
    option("--sender", metavar="AE", help="from this sender")
    option("--modality", metavar="M", help="of this modality, such as CT")
    option("--ward", metavar="W", help="with this patient location, or this department")
    add_content_service_options(parser)

    parser = add_command(commands, "pull", pull)
    parser.add_argument("name", metavar="AE", help="a listed sender")
    which = parser.add_mutually_exclusive_group(required=True).add_argument
    which("--accession", metavar="NUMBER", help="the study's accession number")
    which("--study", metavar="UID", help="its Study Instance UID")
    add_content_service_options(parser)


def sender(arguments: Namespace) -> None:
    """List a PACS or a scanner whose studies the service takes.

    Listing it again replaces all that was said of it.

    Example: rushmore sender ORTHANC --address 10.1.0.5 --port 4242 --keep 30d
    """
    admin, name = connect(arguments), arguments.name
    if arguments.remove:
        admin.call("remove-sender", {"name": name})
        print(f"The service takes no more from {name}.")
        return
    admin.call("sender", _given(arguments, "name address called port dicomweb plain keep"))
    ways = [f"by C-STORE from {arguments.address}"] * bool(arguments.address)
    ways.append(f"by STOW-RS with a publisher's token named {name}")
    print(f"{name} may send {', and '.join(ways)}.")


def rule(arguments: Namespace) -> None:
    """Say who is granted the studies that arrive from now on.

    Example: rushmore rule hearts --modality US --ward Cardiology --group cardiology
    """
    admin, name = connect(arguments), arguments.name
    if arguments.remove:
        admin.call("remove-rule", {"name": name})
        print(f"Removed the rule {name}.")
        return
    holder, tests = admin.introduce(holder_of(arguments)), _given(arguments, "sender modality ward")
    admin.call("rule", {**_given(arguments, "name app ttl"), **tests, "device": holder})
    which = " and ".join(f"{key} {value}" for key, value in tests.items() if value)
    studies = f"Each study with {which}" if which else "Every study"
    print(f"{studies} will be granted to {arguments.app} on {holder}.")


def pull(arguments: Namespace) -> None:
    """Fetch a study from a listed PACS.

    Example: rushmore pull ORTHANC --accession A20260314
    """
    for item in connect(arguments).call("pull", _given(arguments, "name accession study"))["items"]:
        print(f"Received {item}. The running service seals it; see `rushmore list studies`.")


def _given(arguments: Namespace, names: str) -> dict[str, object]:
    return {name: getattr(arguments, name) for name in names.split()}
