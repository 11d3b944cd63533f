"""`sign-app`."""

import sys
from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from uuid import UUID

from rushmore import files
from rushmore.abi import MAX_SURFACES
from rushmore.apps import environment
from rushmore.apps.file_list import STREAMS, FileList
from rushmore.apps.manifest import DEFAULT_SECURE_SERVICE, WHOLE_PANEL, Area, Manifest, Rights
from rushmore.cli.command import Commands, add_command
from rushmore.errors import RushmoreError, about

_LONGEST_LIST = 16 << 20


def register(commands: Commands) -> None:
    """Adds this module's command to the parser."""
    option = add_command(commands, "sign-app", sign_app).add_argument
    option("program", metavar="PROGRAM", type=Path, help="a 32-bit ARM executable")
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
    option(
        "--module",
        metavar="NAME",
        action="append",
        default=[],
        help="a module that it may call as well; repeat it for several",
    )
    option("--draw", action="store_true", help="let it show pixels and text of its own")
    option("--read", action="store_true", help="give it the plain bytes of readable content")
    option("--in-front", action="store_true", help="let it cover other apps, as a prompt must")
    option(
        "--write",
        metavar="PATH",
        action="append",
        default=[],
        help=f"let an app with --read write there, or to one of {', '.join(STREAMS)};"
        " repeat it for several",
    )
    option(
        "--sysroot",
        metavar="DIR",
        type=Path,
        help="a copy of the device's files, in which to find libraries (default: the board's own)",
    )
    option(
        "--with",
        dest="with_files",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="list a plug-in, a font, or any file or folder, by its path in the sysroot or here;"
        " repeat it for several",
    )
    option(
        "--with-list",
        metavar="LIST",
        type=Path,
        action="append",
        default=[],
        help="the same for each line of LIST, which rushmore-files writes on the board",
    )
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

    The manifest holds the hash of each page of the app and of its libraries, and the
    app's name, version and rights.
    The app is shielded, so that Linux can neither read nor change its memory, unless
    you pass --unshielded. Sign last: stripping or relinking undoes it. Signing again
    replaces the manifest, and is refused if an option that you leave out would widen
    the app's rights, or drop a variable or a file that the manifest has.

    Example: rushmore sign-app viewer --area 0,0,640,800 --surfaces 2
    """
    from rushmore.apps import sign
    from rushmore.deployment import Deployment
    from rushmore.modules.names import service_of

    with_files = [*arguments.with_files, *(p for f in arguments.with_list for p in _read_list(f))]
    earlier, listed = sign.signed_manifest(arguments.program) or (None, FileList())
    if earlier:
        _refuse_widening(arguments, earlier, listed)
    modules = [UUID(bytes=service_of(name)) for name in arguments.module]
    services = tuple(dict.fromkeys([*(arguments.service or [DEFAULT_SECURE_SERVICE]), *modules]))
    surfaces = Rights.surfaces if arguments.surfaces is None else arguments.surfaces
    manifest = sign.sign_app(
        Deployment(arguments.deployment),
        arguments.program,
        arguments.output,
        name=arguments.name,
        version=arguments.app_version,
        rights=Rights(
            arguments.area or WHOLE_PANEL,
            surfaces,
            services,
            arguments.draw,
            arguments.read,
            arguments.in_front,
        ),
        shielded=not arguments.unshielded,
        environment=arguments.env,
        sysroot=arguments.sysroot,
        with_files=with_files,
        writes=arguments.write,
    )
    _, listed = sign.signed_manifest(arguments.output or arguments.program) or (None, FileList())
    megabytes = sum(content.size for content in listed.contents) / (1 << 20)
    besides = f", and {len(listed.contents)} files of {megabytes:.1f} MiB" if listed.files else ""
    print(
        f"Signed {arguments.output or arguments.program} as {manifest.name},"
        f" version {manifest.app_version} ({len(manifest.hashes)} pages{besides}),"
        f" {'shielded' if manifest.shielded else 'unshielded'}."
    )
    if earlier and (dropped := _dropped_variables(arguments, earlier)):
        print(
            f"rushmore: warning: dropped {' '.join(dropped)}, since Linux chooses an unshielded"
            " app's environment",
            file=sys.stderr,
        )


def _read_list(path: Path) -> list[Path]:
    """A path in it that is not a whole one starts at the list's own folder."""
    with about(path):
        try:
            text = files.read_limited(path, _LONGEST_LIST, "a list of files").decode("utf-8-sig")
        except UnicodeDecodeError:
            raise RushmoreError("is not UTF-8; save it so") from None
        if "\0" in text:
            raise RushmoreError("is not UTF-8 text; save it so")
    lines = (line.strip() for line in text.splitlines())
    return [path.parent / line for line in lines if line and not line.startswith("#")]


def _refuse_widening(arguments: Namespace, earlier: Manifest, listed: FileList) -> None:
    """The earlier manifest may be anyone's, so its rights are not simply carried over."""
    dropped = _dropped_rights(arguments, earlier.rights)
    if listed.named and not (arguments.with_files or arguments.with_list):
        dropped.append("--with")
    # Its /dev/fb0 would then be Linux's.
    if earlier.rights.draw and not earlier.gate and not arguments.draw:
        dropped.append("--draw")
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
