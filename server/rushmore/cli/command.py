"""What every command's declaration shares."""

import argparse
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], int | None]
) -> argparse.ArgumentParser:
    """Declares a command, whose help is the docstring of `run`."""
    text = inspect.getdoc(run) or ""
    parser = commands.add_parser(
        name,
        help=text.partition("\n")[0],
        description=text,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run)
    return parser


def add_deployment(
    parser: argparse.ArgumentParser, default: Path | str = argparse.SUPPRESS
) -> argparse.ArgumentParser:
    """Adds -d, which may come before a command's name or after it."""
    parser.add_argument(
        "-d",
        "--deployment",
        metavar="DIR",
        type=Path,
        default=default,
        help="the deployment's folder (default: $RUSHMORE_DEPLOYMENT, else ./deployment)",
    )
    return parser
