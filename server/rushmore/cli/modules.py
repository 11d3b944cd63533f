"""`sign-module` and `sign-unload`."""

from argparse import Namespace
from pathlib import Path

from rushmore import files
from rushmore.cli.command import Commands, add_command
from rushmore.errors import about

_RIGHTS = {
    "draw": "let it change what its caller's surfaces show",
    "read": "give it the bytes of data that is sealed for its caller",
    "callable": "let other modules call it",
    "pinned": "let only a request from sign-unload unload it",
}


def register(commands: Commands) -> None:
    """Adds this module's commands to the parser."""
    add = add_command(commands, "sign-module", sign_module).add_argument
    add("module", metavar="MODULE", type=Path, help="as linked with the rushmore-module package")
    add("-o", "--output", metavar="OUT", type=Path, help="where to write (default: MODULE.rmm)")
    add("--name", metavar="N", help="up to 16 characters (default: MODULE's)")
    add("--module-version", metavar="V", type=int, default=1, help="a whole number (default: 1)")
    add("--device", metavar="ID", help="encrypt it, so that only this device can load it")
    add("--entry", metavar="NAME", action="append", help="list only these (default: all)")
    add("--memory", metavar="MIB", type=int, default=8, help="for buffers and scratch (default: 8)")
    add("--time-limit", metavar="MS", type=int, default=10_000, help="of a call (default: 10000)")
    for name, meaning in _RIGHTS.items():
        add(f"--{name}", action="store_true", help=meaning)
    add("--lend", metavar="MIB", type=int, default=0, help="let it call modules, with this memory")
    add("--drives", choices=("bus1", "bus2", "touch"), help="give it that device's registers")

    add = add_command(commands, "sign-unload", sign_unload).add_argument
    add("module", metavar="MODULE", type=Path, help="the signed module that is to go")
    add("-o", "--output", metavar="OUT", type=Path, required=True, help="the request")


def sign_module(arguments: Namespace) -> None:
    """Sign a module for the secure world's sandbox.

    The manifest holds the hash of each page, and the module's name, version, entry
    points, memory, time limit and rights. Load the result on a device with
    `rushmore-device load`, and sign its apps with `sign-app --module NAME`.

    Example: rushmore sign-module vault --device ward-3
    """
    from rushmore.deployment import Deployment
    from rushmore.keyring import Role
    from rushmore.modules import image, signed

    deployment, source = Deployment(arguments.deployment), arguments.module
    output = arguments.output or source.with_suffix(signed.SUFFIX)
    terms = signed.Terms(
        name=source.stem if arguments.name is None else arguments.name,
        version=arguments.module_version,
        flags=sum(flag for name, flag in signed.FLAGS.items() if getattr(arguments, name)),
        scratch=arguments.memory * signed.MIB,
        lent=arguments.lend * signed.MIB,
        time_limit_ms=arguments.time_limit,
        device=signed.DEVICES.get(arguments.drives, 0),
        entries=arguments.entry,
    )
    signer = deployment.signer(Role.APPS)
    device = None if arguments.device is None else deployment.device_key(arguments.device)
    with about(source):
        linked = image.read(files.read_limited(source, image.MAX_FILE_SIZE, "a module"))
        module = signed.sign(linked, terms, signer, device)
    files.check_output(output, source)
    with files.replacing(output) as file:
        file.write(module.head + module.pages)
    deployment.note_signed(module.name)
    whom = f"encrypted for {arguments.device}" if device else "not encrypted"
    print(f"Signed {output} as {module.name}, version {terms.version}, {whom}.")
    print(f"Its hash is {module.hash.hex()}.")


def sign_unload(arguments: Namespace) -> None:
    """Sign a request to unload a pinned module.

    Give it to `rushmore-device unload --request`. Anyone who has the module can load it
    again; to stop that, revoke it.
    """
    from rushmore.deployment import Deployment
    from rushmore.keyring import Role
    from rushmore.modules import signed

    with about(arguments.module):
        module = signed.SignedModule.read(arguments.module)
    request = signed.unload_request(module, Deployment(arguments.deployment).signer(Role.APPS))
    files.check_output(arguments.output, arguments.module)
    with files.replacing(arguments.output) as file:
        file.write(request)
    print(f"Wrote {arguments.output}, which unloads {module.name} {module.hash.hex()[:16]}.")
