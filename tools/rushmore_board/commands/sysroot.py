"""Prints the folder that holds a copy of a board's files, for `sign-app --sysroot`."""

import argparse

from ..builder import build, sysroot
from ..common import cli
from ..common.deployment import Deployment
from ..runner.options import Options
from ..upstream import debian


def main() -> int:
    """Fetches the packages if need be, and returns the exit status."""
    parser = argparse.ArgumentParser(prog="board/sysroot", description=__doc__)
    parser.add_argument(
        "debian",
        nargs="?",
        default=(),
        metavar="PACKAGE[,PACKAGE]",
        help="those that `board/run --debian` is given (default: the board's own files)",
    )
    if packages := Options(debian=parser.parse_args().debian).debian:
        print(debian.root(packages) / debian.TREE)
    else:
        build.build_programs(Deployment())
        print(sysroot.FOLDER)
    return 0


if __name__ == "__main__":
    cli.exit_with(main)
