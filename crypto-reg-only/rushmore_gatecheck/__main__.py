"""python -m rushmore_gatecheck PROGRAM..."""

import argparse
import sys

from rushmore_gatecheck import check_executable


def report(program: str) -> int:
    """Prints one program's findings, and returns its exit status."""
    try:
        findings = check_executable(program)
    except OSError as error:
        print(f"{program}: {error.strerror}", file=sys.stderr)
        return 2
    for finding in findings:
        print(f"{program}: {finding}")
    if not findings:
        print(f"{program}: only the declared output leaves the gate")
    return 1 if findings else 0


def main() -> int:
    """Checks each program that is named, and returns the worst status."""
    parser = argparse.ArgumentParser(
        prog="python -m rushmore_gatecheck",
        description="Checks that the gate of a linked ARM program cannot spill its key.",
        epilog="Exits with 1 if there is a finding, and with 2 if a file cannot be read.",
    )
    parser.add_argument("programs", metavar="PROGRAM", nargs="+")
    return max(report(program) for program in parser.parse_args().programs)


if __name__ == "__main__":
    sys.exit(main())
