"""The `rushmore` command. Each command imports its libraries only when it runs."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from rushmore.cli import (
    access,
    app_names,
    apps,
    audit,
    confirm,
    darkroom,
    faces,
    fleet,
    inspect,
    keys,
    modules,
    pacs,
    revoke,
    seal,
    serve,
    service,
    users,
)
from rushmore.cli.command import add_deployment
from rushmore.errors import RushmoreError

_EXTRAS = {
    **dict.fromkeys(("alembic", "fastapi", "jinja2", "jwt", "prometheus_client"), "service"),
    **dict.fromkeys(("python_multipart", "sqlalchemy", "starlette", "uvicorn"), "service"),
    "pkcs11": "token",
    **dict.fromkeys(("psycopg", "pynetdicom"), "hospital"),
}


def build_parser() -> argparse.ArgumentParser:
    """The parser, with every command."""
    parser = argparse.ArgumentParser(
        prog="rushmore",
        description="Signs apps, and seals and serves pictures, for Rushmore's secure display.",
        epilog="`rushmore COMMAND --help` describes a command.",
    )
    add_deployment(parser, Path(os.environ.get("RUSHMORE_DEPLOYMENT") or "deployment"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    offline = (keys, fleet, apps, modules, seal, faces, inspect, revoke)
    for module in (*offline, serve, service, access, pacs, audit, users, confirm, darkroom):
        module.register(commands)
    for command in commands.choices.values():
        add_deployment(command)
        command.set_defaults(default_app=command.get_default("app"))
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status. A refusal is printed, not raised."""
    arguments = build_parser().parse_args(argv)
    # Unwinding removes unfinished output.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        status = int(arguments.run(arguments) or 0)
        app_names.warn_if_unknown(arguments)
        return status
    except RushmoreError as error:
        return _fail(str(error))
    except ModuleNotFoundError as error:
        if not (extra := _EXTRAS.get((error.name or "").partition(".")[0])):
            raise
        return _fail(f"this needs {error.name}; install rushmore again as 'rushmore[{extra}]'")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return _fail("out of memory; crop or shrink the input first")
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    finally:
        signal.signal(signal.SIGTERM, previous)


def _fail(message: str) -> int:
    print(f"rushmore: {message}", file=sys.stderr)
    return 1
