"""`inspect`."""

from argparse import Namespace
from pathlib import Path

from rushmore.cli.command import Commands, add_command


def register(commands: Commands) -> None:
    """Adds this module's command to the parser."""
    parser = add_command(commands, "inspect", inspect)
    parser.add_argument("file", metavar="FILE", type=Path, help="its type is told by its content")


def inspect(arguments: Namespace) -> int:
    """Explain a signed app or module, a sealed file or a revocation list.

    Also says whether the signature is this deployment's. The status is 1 if it is
    not, if the file is damaged, or if an app has changed, is revoked, or is to be
    shielded and cannot be.
    """
    from rushmore import inspection
    from rushmore.deployment import Deployment

    report = inspection.inspect(arguments.file, Deployment(arguments.deployment))
    print(f"{arguments.file}: {report.title}")
    for label, text in report.rows:
        print(f"  {label + ':':<13}{text}")
    return 0 if report.sound else 1
