"""`init` and `enrol`."""

from argparse import Namespace
from pathlib import Path

from rushmore.cli.admin import add_content_service_options, connect, has_content_service
from rushmore.cli.command import Commands, add_command


def register(commands: Commands) -> None:
    """Adds this module's commands to the parser."""
    add_command(commands, "init", init)

    parser = add_command(commands, "enrol", enrol)
    parser.add_argument("file", metavar="FILE", type=Path, help="the device's key, in hex")
    parser.add_argument("--name", metavar="ID", help="its name (default: FILE's, less the suffix)")
    parser.add_argument("--replace", action="store_true", help="take over a name and its grants")
    add_content_service_options(parser)


def init(arguments: Namespace) -> None:
    """Make a deployment's signing key.

    Writes signer.key (secret: back it up), signer.pub (which the firmware is built
    to trust) and devices/. A key that exists is kept, so this is safe to repeat.
    """
    from rushmore.deployment import Deployment

    deployment = Deployment(arguments.deployment)
    if deployment.init():
        print(f"Made {deployment.secret_path}. Keep it secret, and back it up.")
    else:
        print(f"{deployment.secret_path} already exists, and is unchanged.")
    print(f"Public key: {deployment.public_key().hex()}")


def enrol(arguments: Namespace) -> None:
    """Record a device's public key under a name, and issue its certificate.

    FILE holds what `rushmore-device identity` prints on the board, with or without
    --full. Afterwards, `seal` and `grant` take the name as --device ID.
    """
    from rushmore import certificates, keyfile
    from rushmore.deployment import Deployment

    name = arguments.file.stem if arguments.name is None else arguments.name
    key, receipt_key = keyfile.read_identity(arguments.file)
    deployment = Deployment(arguments.deployment)
    deployment.enrol(name, key, replace=arguments.replace)
    certificates.certify(deployment, name, receipt_key)
    if has_content_service(arguments):
        connect(arguments).enrol(name, replace=arguments.replace)
    print(f"Enrolled {name}: {key.hex()}")
