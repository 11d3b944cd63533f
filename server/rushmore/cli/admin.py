"""How a command reaches the service that it administers."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rushmore.service.admin import Admin


def add_content_service_options(parser: ArgumentParser) -> None:
    """Adds --url and --token-file."""
    option = parser.add_argument_group("the service").add_argument
    option(
        "--url",
        default=os.environ.get("RUSHMORE_SERVICE") or None,
        help="reach it over HTTP (default: $RUSHMORE_SERVICE, else work in its folder)",
    )
    option(
        "--token-file",
        metavar="FILE",
        type=Path,
        help="the token for --url (default: the deployment's service/admin.token)",
    )


def connect(arguments: Namespace) -> "Admin":
    """The content service at --url, or else the one in the deployment's folder."""
    from rushmore import keyfile
    from rushmore.deployment import Deployment
    from rushmore.errors import RushmoreError
    from rushmore.service.admin import LocalAdmin, RemoteAdmin

    deployment = Deployment(arguments.deployment)
    if not arguments.url:
        if arguments.token_file:
            raise RushmoreError("--token-file needs --url")
        return LocalAdmin(deployment)
    token = keyfile.read_secret(arguments.token_file).hex() if arguments.token_file else None
    return RemoteAdmin(deployment, arguments.url, token)


def has_content_service(arguments: Namespace) -> bool:
    """Whether there is one to tell. A deployment that only seals files needs none."""
    from rushmore.deployment import Deployment
    from rushmore.service.folder import ServiceFolder

    folder = ServiceFolder(Deployment(arguments.deployment))
    return bool(arguments.url) or folder.database_path.exists()
