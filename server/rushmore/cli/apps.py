"""`sign-app`."""

import sys
from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from uuid import UUID

from rushmore.abi import MAX_SURFACES
from rushmore.apps import environment
from rushmore.apps.manifest import DEFAULT_SECURE_SERVICE, WHOLE_PANEL, Area, Manifest, Rights
from rushmore.cli.command import Commands, add_command
from rushmore.errors import RushmoreError


def register(commands: Commands) -> None:
    """Adds this module's command to the parser."""
    option = add_command(commands, "sign-app", sign_app).add_argument
    option("program", metavar="PROGRAM", type=Path, help="a static 32-bit ARM executable")
    option("-o", "--output", metavar="OUT", type=Path, help="where to write (default: in place)")
    option("--name", metavar="N", help="the name that content is sealed for (default: PROGRAM's)")
    option("--app-version", metavar="V", type=int, default=1, help="a whole number (default: 1)")
    option(
        "--area",
        metavar="X,Y,W,H",
        type=_area,
        help="where it may draw (default: the whole panel)",
    )
    option(
        "--surfaces",
        metavar="N",
        type=int,
        help=f"how many pictures it may show at once, up to {MAX_SURFACES}"
        f" (default: {Rights.surfaces})",
    )
    option(
        "--service",
        metavar="S",
        type=_secure_service,
        action="append",
        help="a service that it may call: a UUID or `default`; repeat it for several"
        " (default: the default service alone)",
    )
    option("--draw", action="store_true", help="let it show pixels and text of its own")
    option(
        "--unshielded",
        action="store_true",
        help="run it in the normal world, where the kernel can read and change its data",
    )
    option(
        "--env",
        metavar="NAME[=VALUE]",
        action="append",
        default=[],
        help="set a variable for a shielded app, or with no value let Linux's through;"
        " repeat it for several",
    )


def sign_app(arguments: Namespace) -> None:
    """Embed a signed manifest in an app.

    The manifest holds the hash of each page, and the app's name, version and rights.
    The app is shielded, so that Linux can neither read nor change its memory, unless
    you pass --unshielded. Sign last: stripping or relinking undoes it. Signing again
    replaces the manifest, and is refused if an option that you leave out would widen
    the app's rights, or drop a variable that the manifest sets.

    Example: rushmore sign-app viewer --area 0,0,640,800 --surfaces 2
    """
    from rushmore.apps import sign
    from rushmore.deployment import Deployment

    if earlier := sign.signed_manifest(arguments.program):
        _refuse_widening(arguments, earlier)
    services = tuple(dict.fromkeys(arguments.service or [DEFAULT_SECURE_SERVICE]))
    surfaces = Rights.surfaces if arguments.surfaces is None else arguments.surfaces
    manifest = sign.sign_app(
        Deployment(arguments.deployment),
        arguments.program,
        arguments.output,
        name=arguments.name,
        version=arguments.app_version,
        rights=Rights(arguments.area or WHOLE_PANEL, surfaces, services, arguments.draw),
        shielded=not arguments.unshielded,
        environment=arguments.env,
    )
    print(
        f"Signed {arguments.output or arguments.program} as {manifest.name},"
        f" version {manifest.app_version} ({len(manifest.hashes)} pages),"
        f" {'shielded' if manifest.shielded else 'unshielded'}."
    )
    if earlier and (dropped := _dropped_variables(arguments, earlier)):
        print(
            f"rushmore: warning: dropped {' '.join(dropped)}, since Linux chooses an unshielded"
            " app's environment",
            file=sys.stderr,
        )


def _refuse_widening(arguments: Namespace, earlier: Manifest) -> None:
    """The earlier manifest may be anyone's, so its rights are not simply carried over."""
    dropped = _dropped_rights(arguments, earlier.rights)
    variables = [] if arguments.unshielded else _dropped_variables(arguments, earlier)
    if dropped or variables:
        raise RushmoreError(
            f"{arguments.program} was signed with {' '.join(dropped + variables)}, and the defaults"
            f" {'allow more' if dropped else 'leave that out'};"
            " give those options again, with the values that you want"
            + (", or sign a newly linked copy to drop a variable" if variables else "")
        )


def _dropped_variables(arguments: Namespace, earlier: Manifest) -> list[str]:
    named = {environment.name_of(entry) for entry in arguments.env}
    return [
        f"--env {environment.quoted(entry)}"
        for entry in earlier.environment
        if environment.is_pinned(entry) and environment.name_of(entry) not in named
    ]


def _dropped_rights(arguments: Namespace, earlier: Rights) -> list[str]:
    dropped = []
    if arguments.area is None and earlier.area != WHOLE_PANEL:
        dropped.append(f"--area {','.join(map(str, earlier.area))}")
    if arguments.surfaces is None and earlier.surfaces < Rights.surfaces:
        dropped.append(f"--surfaces {earlier.surfaces}")
    if arguments.service is None and DEFAULT_SECURE_SERVICE not in earlier.secure_services:
        dropped += [f"--service {service}" for service in earlier.secure_services]
    return dropped


def _area(text: str) -> Area:
    try:
        x, y, width, height = map(int, text.split(","))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not four whole numbers, as in 0,0,640,480") from None
    return Area(x, y, width, height)


def _secure_service(text: str) -> UUID:
    try:
        return DEFAULT_SECURE_SERVICE if text == "default" else UUID(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is neither a UUID nor `default`") from None
