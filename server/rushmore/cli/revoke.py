"""`revoke`."""

from argparse import Namespace

from rushmore.cli.command import Commands, add_command


def register(commands: Commands) -> None:
    parser = add_command(commands, "revoke", revoke)
    parser.add_argument("--app", metavar="N", required=True, help="the name in its manifest")
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument(
        "--below-version", metavar="V", type=int, help="revoke only the versions below V"
    )
    scope.add_argument("--undo", action="store_true", help="allow every version again")


def revoke(arguments: Namespace) -> None:
    """Revoke an app, or its old versions.

    Updates the deployment's signed list, revocations.rmr. A device obeys it once you
    copy it there and run `rushmore-device update revocations.rmr`.

    Example: rushmore revoke --app viewer --below-version 3
    """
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
