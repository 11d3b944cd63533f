"""`serve`, `certify`, `backup` and `restore`."""

import os
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from rushmore.cli.command import Commands, add_command
from rushmore.errors import RushmoreError

if TYPE_CHECKING:
    from rushmore.deployment import Deployment
    from rushmore.service.console.oidc import Provider

DEFAULT_PORT = 8700


def register(commands: Commands) -> None:
    """Adds this module's commands to the parser."""
    parser = add_command(commands, "serve", serve)
    option = parser.add_argument
    option("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    option("--port", type=int, default=DEFAULT_PORT, help="0 picks one (default: %(default)s)")
    option(
        "--database",
        metavar="URL",
        default=os.environ.get("RUSHMORE_DATABASE") or None,
        help="move to postgresql://USER@HOST/NAME, for good (default: $RUSHMORE_DATABASE)",
    )
    option("--workers", metavar="N", type=int, default=1, help="processes, on PostgreSQL")
    option("--rate", metavar="N", type=float, default=1000, help="an address's requests a second")
    option("--log-level", choices=["info", "warning"], default="info", help="info has each request")

    option = parser.add_argument_group("TLS").add_argument
    option("--tls-port", metavar="N", type=int, help="default: 8743, unless on loopback")
    option("--certificate", metavar="FILE", type=Path, help="your own chain, as PEM")
    option("--key", metavar="FILE", type=Path, help="its key, if that is in another file")

    option = parser.add_argument_group("DICOM").add_argument
    option("--dicom-port", metavar="N", type=int, help="receive by C-STORE there, such as 11112")
    option("--dicom-plain", action="store_true", help="without TLS, for senders that have none")

    option = parser.add_argument_group("sign-in by OpenID Connect").add_argument
    option("--oidc-issuer", metavar="URL", help="the identity provider")
    option("--oidc-client", metavar="ID", help="this service's client id there")
    option("--oidc-secret-file", metavar="FILE", type=Path, help="holds its client secret")

    option = add_command(commands, "certify", certify).add_argument
    option("names", metavar="NAME", nargs="+", help="a host name or an address of the service")

    option = add_command(commands, "backup", backup).add_argument
    option("-o", "--output", metavar="DIR", type=Path, required=True, help="a new folder")

    option = add_command(commands, "restore", restore).add_argument
    option("backup", metavar="DIR", type=Path, help="what `backup` wrote")


def serve(arguments: Namespace) -> None:
    """Run the content service.

    It releases an item only to an attested app on an enrolled device, and for a
    time. Its keys, admin token and data are in the deployment's service/ folder,
    which is made on first use. The emulated board reaches it at 10.0.2.2, and a
    browser finds its console at /console.
    """
    from dataclasses import fields

    from rushmore.deployment import Deployment
    from rushmore.service import server

    deployment = Deployment(arguments.deployment)
    arguments.provider = _provider(deployment, arguments)
    given = {each.name: getattr(arguments, each.name) for each in fields(server.Settings)}
    server.serve(deployment, server.Settings(**given))


def _provider(deployment: "Deployment", arguments: Namespace) -> "Provider | None":
    from rushmore.service import tls
    from rushmore.service.console.oidc import Provider

    issuer, client, file = given = (
        arguments.oidc_issuer,
        arguments.oidc_client,
        arguments.oidc_secret_file,
    )
    if not any(given):
        return None
    if not all(given):
        raise RushmoreError("--oidc-issuer, --oidc-client and --oidc-secret-file go together")
    try:
        secret = file.read_text("utf-8-sig").strip()
    except UnicodeError:
        raise RushmoreError(f"{file} is not UTF-8 text; save it as UTF-8") from None
    return Provider(tls.check_url(issuer), client, secret, tls.client_context(deployment))


def certify(arguments: Namespace) -> None:
    """Issue the service's TLS certificate, from the deployment's CA.

    `serve` does this by itself, for its own names, on a machine that has ca.key.

    Example: rushmore certify pictures.example.org 10.1.0.7
    """
    from rushmore.deployment import Deployment
    from rushmore.service import tls
    from rushmore.service.folder import ServiceFolder

    path = tls.certify(ServiceFolder(Deployment(arguments.deployment)).prepare(), arguments.names)
    print(f"Wrote {path}, with its key, for {tls.LIFETIME.days} days. Restart the service.")


def backup(arguments: Namespace) -> None:
    """Copy the service's keys, items and records, while it runs.

    The copy opens every item, so guard it as you do service/. It does not have the
    deployment's other keys, but for service.key.
    """
    from rushmore.deployment import Deployment
    from rushmore.service.backup import back_up

    count = back_up(Deployment(arguments.deployment), arguments.output)
    print(f"Wrote {arguments.output}, with {count:,} item{'s' * (count != 1)} and their keys.")


def restore(arguments: Namespace) -> None:
    """Make the deployment's service/ folder from a backup.

    It is then on SQLite, and `serve --database` moves it to an empty PostgreSQL.
    """
    from rushmore.deployment import Deployment
    from rushmore.service import backup

    backup.restore(arguments.backup, Deployment(arguments.deployment))
    print(
        f"Restored {arguments.deployment / 'service'}. Repeat any deletion, withdrawal or"
        " revocation that came after the backup."
    )
