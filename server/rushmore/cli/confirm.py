"""`confirm` and `verify-confirmation`."""

import json
import sys
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

from rushmore import files
from rushmore.cli.admin import add_content_service_options, connect
from rushmore.cli.command import Commands, add_command
from rushmore.errors import RushmoreError, about

# 1 and 2 are errors, as for every command.
_STATUSES = {"approved": 0, "declined": 3, "timed out": 4}
_LARGEST_EVIDENCE = 1 << 20


def register(commands: Commands) -> None:
    """Adds this module's commands to the parser."""
    parser = add_command(commands, "confirm", confirm)
    add = parser.add_argument
    add("text", metavar="TEXT", help="the question, or - to read it from standard input")
    add("--device", metavar="ID", required=True, help="the enrolled device that is to show it")
    add("--timeout", metavar="SECONDS", type=int, default=120, help="to answer in (default: 120)")
    add("--nonce", metavar="HEX", help="64 digits that tie it to your record (default: random)")
    add("-o", "--output", metavar="FILE", type=Path, help="write the answer and its evidence here")
    add_content_service_options(parser)

    add = add_command(commands, "verify-confirmation", verify_confirmation).add_argument
    add("file", metavar="FILE", type=Path, help="from `confirm -o`, or an audit entry's detail")


def confirm(arguments: Namespace) -> int:
    """Ask the person at a device to approve something.

    Prints approved, declined or timed out, with the status 0, 3 or 4. The device must be
    running rushmore-confirm. The text goes into the audit log.

    Example: rushmore confirm "Give 5 mg of morphine to bed 12?" --device ward-3
    """
    from rushmore import keyfile

    nonce = None if arguments.nonce is None else keyfile.parse_key(arguments.nonce)
    if arguments.nonce is not None and not nonce:
        raise RushmoreError("--nonce must be 64 hex digits")
    text = sys.stdin.read(_LARGEST_EVIDENCE) if arguments.text == "-" else arguments.text
    # First, so that nobody answers a prompt whose evidence cannot be kept.
    with files.replacing(arguments.output) if arguments.output else nullcontext() as file:
        found = connect(arguments).confirm(
            text, arguments.device, timeout=arguments.timeout, nonce=nonce
        )
        if file:
            kept = found.evidence or {"text": found.text, "answer": found.answer}
            file.write(json.dumps(dict(kept), indent=2, ensure_ascii=False).encode() + b"\n")
    print(found.answer)
    return _STATUSES[found.answer]


def verify_confirmation(arguments: Namespace) -> int:
    """Check a confirmation's evidence, with no service and no device.

    It needs only the deployment's ca.crt. The status is 0 if the device signed that
    the text was approved, 3 if it signed that it was declined, and otherwise 1.
    """
    from rushmore.confirm import verify
    from rushmore.deployment import Deployment

    with about(arguments.file):
        try:
            kept = json.loads(files.read_limited(arguments.file, _LARGEST_EVIDENCE, "evidence"))
        except (ValueError, RecursionError):
            raise RushmoreError("is not JSON") from None
        if isinstance(kept, dict) and kept.get("answer") == "timed out":
            raise RushmoreError("is of a prompt that timed out, so nothing was signed")
        found = verify(Deployment(arguments.deployment), kept)
    print(f"{found.answer} on {found.device}, after {found.shown_ms / 1000:.1f} s in view")
    print(f"  text:         {json.dumps(found.text, ensure_ascii=False)}")
    print(f"  nonce:        {found.nonce.hex()}")
    print(f"  measurement:  {found.measurement.hex()}")
    return _STATUSES[found.answer]
