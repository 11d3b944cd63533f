"""`init` and `keys`."""

import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from rushmore.cli.admin import add_content_service_options, connect, duration, has_content_service
from rushmore.cli.command import Commands, add_command, add_deployment
from rushmore.cli.table import print_table
from rushmore.errors import RushmoreError

if TYPE_CHECKING:
    from rushmore.deployment import Deployment
    from rushmore.keystore import Protection

ROLES = ("apps", "content", "revocations", "service")
_SOON = 60 * 86_400


def register(commands: Commands) -> None:
    """Adds this module's commands to the parser."""
    _add_protection(add_command(commands, "init", init), "the root key")

    actions = add_command(commands, "keys", list_keys).add_subparsers(metavar="ACTION")
    parsers = {
        run: add_deployment(add_command(actions, run.__name__, run))
        for run in (migrate, rotate, revoke, renew, export, protect)
    }
    parsers[rotate].add_argument("role", choices=(*ROLES, "root"))
    parsers[revoke].add_argument("role", choices=ROLES)
    parsers[revoke].add_argument(
        "--generation", metavar="N", type=int, help="(default: the newest)"
    )
    for run in (migrate, rotate, revoke, renew):
        parsers[run].add_argument(
            "--lifetime", metavar="TIME", type=duration, default="2y", help="(default: %(default)s)"
        )
        add_content_service_options(parsers[run])
    for run in (rotate, revoke):
        _add_protection(parsers[run], "the new key")
    parsers[export].add_argument("roles", metavar="ROLE", nargs="+", choices=ROLES)
    parsers[export].add_argument("-o", dest="output", metavar="DIR", type=Path, required=True)
    parsers[protect].add_argument("names", metavar="KEY", nargs="+", help="as `keys` lists it")
    _add_protection(parsers[protect], "each")


def _add_protection(parser: ArgumentParser, what: str) -> None:
    option = parser.add_mutually_exclusive_group().add_argument
    option("--passphrase", action="store_true", help=f"keep {what} under a passphrase")
    option("--token", metavar="URI", help=f"keep {what} in pkcs11:token=NAME?module-path=FILE")


def _protection(arguments: Namespace) -> "Protection":
    from rushmore.keystore import Protection

    return Protection(arguments.passphrase, arguments.token)


def _deployment(arguments: Namespace) -> "Deployment":
    from rushmore.deployment import Deployment

    return Deployment(arguments.deployment)


def init(arguments: Namespace) -> None:
    """Make a deployment's keys.

    Writes signer.key (the root: keep it offline, and back it up), signer.pub (which
    the firmware is built to trust), a key for each role, keys.rmk, which lists those,
    and devices/. A key that exists is kept, so this is safe to repeat.
    """
    deployment = _deployment(arguments)
    if deployment.init(_protection(arguments)):
        print(f"Made {deployment.secret_path}. Keep it secret, and back it up.")
    else:
        print(f"{deployment.secret_path} already exists, and is unchanged.")
    print(f"Public key: {deployment.public_key().hex()}")


def list_keys(arguments: Namespace) -> None:
    """List the deployment's keys, or rotate, revoke, export or protect one.

    The root certifies a key for each role: apps (and modules), content, revocations
    and service. An action that changes them needs the root: signer.key, or the file
    that $RUSHMORE_ROOT_KEY names. A passphrase comes from the terminal,
    $RUSHMORE_PASSPHRASE_FILE or $RUSHMORE_PASSPHRASE, and a token's PIN likewise
    from $RUSHMORE_PIN_FILE or $RUSHMORE_PIN.
    """
    from rushmore import keystore, protecting

    deployment = _deployment(arguments)
    ring = deployment.keyring()
    print_table(
        [
            {"role": key.role, "generation": key.generation, "expires": key.expiry}
            for key in ring.keys
        ]
    )
    if here := protecting.key_files(deployment).items():
        print()
        print_table(
            [{"key": n, "file": path, "kept": keystore.protection_of(path)} for n, path in here]
        )
    if not ring.serial:
        print("\nThe root signs for every role. Run `rushmore keys migrate`.")
    elif any(ring.of(key.role)[0].expires < time.time() + _SOON for key in ring.keys):
        print("\nA key expires within 60 days, or has expired. Run `rushmore keys renew`.")


def migrate(arguments: Namespace) -> None:
    """Give each role its own key, in a deployment of release 0.1.

    signer.key becomes the root. All that it has signed and sealed keeps working.
    A device takes what the new keys sign once it runs an image of this release.
    """
    from rushmore import roles

    roles.migrate(deployment := _deployment(arguments), arguments.lifetime)
    print(
        f"Made a key for each role. Keep {deployment.secret_path} offline, and remove its copies."
    )
    _publish(arguments, with_list=True)


def rotate(arguments: Namespace) -> None:
    """Give a role a new key. What its old keys signed keeps working.

    Rotating the root is for when it has leaked: what it signed before `keys migrate`
    stops working, and devices need a new image.
    """
    from rushmore import roles
    from rushmore.keyring import Role

    deployment = _deployment(arguments)
    if arguments.role == "root":
        roles.replace_root(deployment, _protection(arguments))
        print(
            f"Made a new {deployment.secret_path}. Make an image, and release it to every device."
        )
        return
    role = Role[arguments.role.upper()]
    roles.rotate(deployment, role, arguments.lifetime, _protection(arguments))
    print(f"Made {deployment.role_path(role)}, {deployment.keyring().of(role)[0]}.")
    _publish(arguments, with_list=role is Role.REVOCATIONS)


def revoke(arguments: Namespace) -> None:
    """Disown a key that may have leaked. Devices then refuse all that it signed.

    If it is the role's newest, the role gets a new one.
    """
    from rushmore import roles
    from rushmore.keyring import Role

    deployment, role = _deployment(arguments), Role[arguments.role.upper()]
    gone = roles.revoke(
        deployment, role, arguments.generation, arguments.lifetime, _protection(arguments)
    )
    print(f"Revoked {gone}.")
    if (newest := deployment.keyring().of(role)[0]).generation > gone.generation:
        print(f"{deployment.role_path(role)} is {newest}.")
    again = {Role.APPS: "Sign the apps and modules", Role.CONTENT: "Seal the files"}
    if role in again:
        print(f"{again[role]} that it signed again.")
    _publish(arguments, with_list=role is Role.REVOCATIONS)


def renew(arguments: Namespace) -> None:
    """Put off the keys' expiry. What an expired key signed then works again."""
    from rushmore import keyring, roles

    roles.renew(_deployment(arguments), arguments.lifetime)
    print(f"The keys expire at {keyring.moment(time.time() + arguments.lifetime)}.")
    _publish(arguments, with_list=False)


def export(arguments: Namespace) -> None:
    """Make or refresh a folder that has only some roles' keys, for another machine.

    Example: rushmore keys export content -o /media/stick/ward
    """
    from rushmore import roles
    from rushmore.keyring import Role

    chosen = [Role[name.upper()] for name in arguments.roles]
    roles.export(_deployment(arguments), chosen, arguments.output)
    print(f"{arguments.output} can sign for: {', '.join(arguments.roles)}.")


def protect(arguments: Namespace) -> None:
    """Put keys under a passphrase, or move them into a PKCS #11 token.

    A token never gives a signing key back, so make a backup first.

    Example: rushmore keys protect root boot --passphrase
    """
    from rushmore import protecting

    if not (protection := _protection(arguments)):
        raise RushmoreError("pass --passphrase, or --token with a URI")
    for name in arguments.names:
        print(f"{protecting.protect(_deployment(arguments), name, protection)} is {protection}.")


def _publish(arguments: Namespace, *, with_list: bool) -> None:
    path = _deployment(arguments).keyring_path
    print(f"Wrote {path}. A device takes it when it syncs, or from `rushmore-device update`.")
    if has_content_service(arguments):
        has_key = connect(arguments).send_keyring(with_list=with_list)["has_key"]
        print("The service has the keyring." + " It lacks the newest service.key." * (not has_key))
