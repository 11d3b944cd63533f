"""`revoke`."""

from argparse import Namespace
from pathlib import Path

from rushmore.cli.admin import add_content_service_options, connect, has_content_service
from rushmore.cli.command import Commands, add_command
from rushmore.errors import RushmoreError, about


def register(commands: Commands) -> None:
    """Adds this module's command to the parser."""
    parser = add_command(commands, "revoke", revoke)
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--app", "--module", metavar="N", help="the name in its manifest")
    who.add_argument("--device", metavar="ID", help="an enrolled device's name or key")
    who.add_argument("--content", metavar="FILE", help="a sealed file, or its digest in hex")
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument(
        "--below-version", metavar="V", type=int, help="revoke only the versions below V"
    )
    scope.add_argument("--undo", action="store_true", help="allow it again, in every version")
    add_content_service_options(parser)


def revoke(arguments: Namespace) -> None:
    """Revoke an app or a module, its old versions, some content, or a device.

    The service stops new grants at once. For an app or content this also updates the
    deployment's signed list, revocations.rmr. A device obeys that once it syncs, or
    you copy it there and run `rushmore-device update revocations.rmr`.

    Example: rushmore revoke --app viewer --below-version 3
    """
    if arguments.app is not None:
        _revoke_app(arguments)
    elif arguments.below_version is not None:
        raise RushmoreError("--below-version goes with --app")
    elif arguments.content is not None:
        _revoke_content(arguments)
    else:
        _revoke_device(arguments)


def _revoke_device(arguments: Namespace) -> None:
    admin = connect(arguments)
    device = admin.deployment.name_of(arguments.device)
    admin.revoke_device(device, revoked=not arguments.undo)
    if arguments.undo:
        print(f"{device} may fetch again.")
    else:
        print(f"{device} gets no more grants. It can still open the files sealed for it.")


def _revoke_app(arguments: Namespace) -> None:
    from rushmore import revocations
    from rushmore.deployment import Deployment

    deployment = Deployment(arguments.deployment)
    if arguments.undo:
        edited = revocations.undo(deployment, arguments.app)
    else:
        edited = revocations.revoke(deployment, arguments.app, arguments.below_version)
    print(f"{arguments.app}: {edited.rules.get(arguments.app, 'no version is revoked')}.")
    _publish(arguments, edited.serial, arguments.app)


def _revoke_content(arguments: Namespace) -> None:
    from rushmore import keyfile, revocations
    from rushmore.content.file import SealedFile
    from rushmore.deployment import Deployment

    if digest := keyfile.parse_key(arguments.content):
        digests = {digest}
    else:
        with about(path := Path(arguments.content)):
            digests = {content.header.digest for content in SealedFile(path).contents}
    deployment = Deployment(arguments.deployment)
    edited = revocations.revoke_content(deployment, digests, undo=arguments.undo)
    for each in sorted(digests):
        print(f"{each.hex()} {'may open again' if arguments.undo else 'is revoked'}.")
    _publish(arguments, edited.serial, "")


def _publish(arguments: Namespace, serial: int, app: str) -> None:
    from rushmore.deployment import Deployment

    print(
        f"Wrote {Deployment(arguments.deployment).revocations_path}, serial {serial}."
        " A device takes it when it syncs, or from `rushmore-device update`."
    )
    if has_content_service(arguments):
        connect(arguments).send_revocations(app)
        print("The service has the list.")
