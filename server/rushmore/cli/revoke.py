"""`revoke`."""

from argparse import Namespace

from rushmore.cli.admin import add_content_service_options, connect, has_content_service
from rushmore.cli.command import Commands, add_command
from rushmore.errors import RushmoreError


def register(commands: Commands) -> None:
    """Adds this module's command to the parser."""
    parser = add_command(commands, "revoke", revoke)
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--app", "--module", metavar="N", help="the name in its manifest")
    who.add_argument("--device", metavar="ID", help="an enrolled device's name or key")
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument(
        "--below-version", metavar="V", type=int, help="revoke only the versions below V"
    )
    scope.add_argument("--undo", action="store_true", help="allow it again, in every version")
    add_content_service_options(parser)


def revoke(arguments: Namespace) -> None:
    """Revoke an app or a module, its old versions, or a device.

    The service stops new grants at once. For an app this also updates the
    deployment's signed list, revocations.rmr. A device obeys that once you copy it
    there and run `rushmore-device update revocations.rmr`.

    Example: rushmore revoke --app viewer --below-version 3
    """
    if arguments.app is None:
        _revoke_device(arguments)
    else:
        _revoke_app(arguments)


def _revoke_device(arguments: Namespace) -> None:
    if arguments.below_version is not None:
        raise RushmoreError("--below-version goes with --app")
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
    print(
        f"Wrote {deployment.revocations_path}, serial {edited.serial}."
        " Apply it on each device with `rushmore-device update`."
    )
    if has_content_service(arguments):
        connect(arguments).send_revocations(arguments.app)
        print("The service has the list.")
