"""Links one of Linux's drivers against the shim, for `rushmore sign-module --drives`."""

import argparse
from pathlib import Path

from ..builder import build, driver
from ..common import cli
from ..common.deployment import Deployment


def main() -> int:
    """Builds the shim if need be, and returns the exit status."""
    parser = argparse.ArgumentParser(prog="board/build-driver", description=__doc__)
    add = parser.add_argument
    add("own", nargs="+", type=Path, metavar="FILE", help="your C, which lists the devices")
    add("--linux", action="append", required=True, metavar="PATH", help="such as hwmon/tmp421.c")
    add("--kind", choices=driver.KINDS, default="sensors", help="(default: sensors)")
    add("-o", "--output", type=Path, required=True, metavar="OUT")
    arguments = parser.parse_args()
    build.build_programs(Deployment())
    driver.link(arguments.output, arguments.own, arguments.linux, arguments.kind)
    return 0


if __name__ == "__main__":
    cli.exit_with(main)
