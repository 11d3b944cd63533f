"""Decides whether an app on a device may have an item.

A refusal crosses the network in the clear, and an id may name a patient, so none gives the id.
"""

import time
from http import HTTPStatus
from typing import NamedTuple

from rushmore import certificates, revocations
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.service import grants
from rushmore.service.database import Transaction, places
from rushmore.service.errors import Refused
from rushmore.service.store import IS_KEPT
from rushmore.service.wire import Claims


class Permission(NamedTuple):
    """Who may have the item, and for how many seconds."""

    device: str
    app: str
    ttl: int


def device_name(db: Transaction, key: bytes) -> str:
    """The name under which a key is enrolled. An unknown key is refused."""
    row = db.execute("SELECT name FROM devices WHERE key = ? ORDER BY name", (key,)).fetchone()
    if not row:
        raise Refused("this device is not enrolled; use `rushmore enrol` and `rushmore grant`")
    return str(row["name"])


def decide(
    db: Transaction,
    deployment: Deployment,
    key: bytes,
    claims: Claims,
    item: str,
    prefix: str | None,
) -> Permission:
    """`prefix` is the dynamic item's, if it is one.

    A grant of the whole id comes first, and then one to the device before one to its groups.
    """
    app, holders = _sound_caller(db, deployment, key, claims), grants.holders(db, key)
    names = list(holders) or [""]
    # One id at a time: given a list, PostgreSQL with no statistics reads all of a group's grants.
    query = f"SELECT * FROM permissions WHERE item = ? AND app = ? AND device IN ({places(names)})"
    found = [row for id_ in {item, prefix or item} for row in db.execute(query, (id_, app, *names))]
    exists = prefix or db.execute(
        f"SELECT 1 FROM items WHERE id = ? AND {IS_KEPT}", (item, time.time())
    )
    if not found or not exists:
        raise _no_such_item(item, app, exists=bool(exists))
    row = min(found, key=lambda each: (-len(each["item"]), names.index(each["device"])))
    row |= holders[row["device"]]
    if row["measurement"] not in (None, claims.measurement):
        raise Refused(f"it is granted to another build of {app}")
    _check_certificate(deployment, row["certificate"], key, claims)
    if not claims.shielded and not row["allow_unshielded"]:
        raise Refused(
            f"{prefix if row['item'] == prefix else 'it'} is granted only to a shielded app, and"
            f" {app} is unshielded; sign it without --unshielded and run it on current firmware,"
            " or grant it again with --allow-unshielded"
        )
    return Permission(row["name"], app, row["ttl"])


def admit_to_worklist(
    db: Transaction, deployment: Deployment, key: bytes, claims: Claims, ttl: int
) -> Permission:
    """It needs no grant of its own, since it tells only of what is granted."""
    app, name = _sound_caller(db, deployment, key, claims), device_name(db, key)
    [row] = db.execute("SELECT certificate FROM devices WHERE name = ?", (name,))
    _check_certificate(deployment, row["certificate"], key, claims)
    if not claims.shielded:
        raise Refused(f"only a shielded app has a worklist, and {app} is unshielded")
    return Permission(name, app, ttl)


def _no_such_item(item: str, app: str, *, exists: bool) -> Refused:
    """An id may name a patient, so only the log tells a missing item from another's."""
    ungranted = f"is not granted to {app} on this device"
    return Refused(
        f"no such item: it is not published, or {ungranted}; `rushmore audit` says which",
        HTTPStatus.NOT_FOUND,
        cause=f"{item} {ungranted}" if exists else f"no item is published as {item}",
    )


def _sound_caller(db: Transaction, deployment: Deployment, key: bytes, claims: Claims) -> str:
    if db.execute("SELECT 1 FROM revoked_devices WHERE key = ?", (key,)).fetchone():
        raise Refused("this device has been revoked")
    if claims.app is None:
        raise Refused("the app is not attested: this device runs the unauthenticated firmware")
    try:
        rule = revocations.current(deployment).rules.get(claims.app)
    except RushmoreError:
        raise Refused("the service's revocation list is damaged, so it grants nothing") from None
    if rule and rule.refuses(claims.version):
        raise Refused(f"for {claims.app}, {rule}")
    return claims.app


def _check_certificate(deployment: Deployment, pem: bytes, key: bytes, claims: Claims) -> None:
    try:
        device = certificates.check(deployment, pem)
    except RushmoreError:
        raise Refused("this device's certificate does not check out; enrol it again") from None
    if device.key != key or device.receipt_key not in (None, claims.receipt_key):
        raise Refused("this device's keys are not those in its certificate")
    if not device.is_for_development and not (claims.is_release and claims.is_closed):
        fault = (
            "is an open part" if claims.is_release else "runs a dev image, or one of release 0.1"
        )
        raise Refused(
            f"this device {fault}; if it is only for development, enrol it again with --development"
        )
