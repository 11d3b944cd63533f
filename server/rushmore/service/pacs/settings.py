"""The senders that are listed, and the rules that say who is granted their studies."""

import ipaddress
import re
from http import HTTPStatus
from urllib.parse import urlsplit

from rushmore.errors import RushmoreError
from rushmore.service import audit, fields, grants, tls
from rushmore.service.database import Database, Row, Transaction
from rushmore.service.errors import Refused
from rushmore.service.fields import Json
from rushmore.service.items import Operation
from rushmore.service.pacs.keys import PacsKeys

OUR_TITLE = "RUSHMORE"


def find_sender(db: Transaction, name: str) -> Row:
    """The row of a sender, by its AE title or the name of its token."""
    if not (row := db.execute("SELECT * FROM senders WHERE name = ?", (name,)).fetchone()):
        raise Refused(f"{name!a} is not a listed sender; use `rushmore sender`")
    return row


def senders_at(database: Database, address: str) -> list[Row]:
    """Those that may open an association from that IP address."""
    peer = tls.ip_address(address)
    listed = database.at_once("SELECT * FROM senders WHERE address IS NOT NULL")
    return [row for row in listed if peer and peer in ipaddress.ip_network(row["address"])]


def matching_rules(db: Transaction, sender: str, modality: str, wards: list[str]) -> list[str]:
    """The names of the rules whose every condition holds."""
    places = {ward.casefold() for ward in wards}
    return [
        rule["name"]
        for rule in db.execute("SELECT * FROM rules")
        if rule["sender"] in (None, sender)
        and rule["modality"] in (None, modality.upper())
        and (rule["ward"] is None or rule["ward"].casefold() in places)
    ]


def _set_sender(database: Database, given: Json) -> Json:
    name, plain, url = (
        _title(given, "name"),
        fields.flag(given, "plain"),
        fields.words(given, "dicomweb", 2000),
    )
    row: Json = {
        "name": name,
        "called": _title(given, "called") if given.get("called") else OUR_TITLE,
        "address": _network(given),
        "port": fields.number(given, "port", 1, 65535),
        "keep": fields.number(given, "keep", 1, fields.MAX_SECONDS),
        "plain": plain,
    }
    if row["port"] and "/" in (row["address"] or "/"):
        raise RushmoreError("to pull from a port, give the sender's one address too")
    if url:
        tls.check_url(url, allow_plain=plain)
    # The URL may hold a password.
    vault = PacsKeys.of(database).vault
    sealed = vault.encrypt(url.encode(), "url", name) if url else None
    logged = {key: value for key, value in row.items() if value is not None}
    with database.transaction() as db:
        db.put("senders", "name", **row, dicomweb=sealed)
        audit.record(db, "sender-listed", **logged, dicomweb=urlsplit(url or "").hostname or "none")
    return {}


def _remove_sender(database: Database, given: Json) -> Json:
    name = _title(given, "name")
    with database.transaction() as db:
        find_sender(db, name)
        db.execute("DELETE FROM senders WHERE name = ?", (name,))
        audit.record(db, "sender-removed", name=name)
    return {}


def _set_rule(database: Database, given: Json) -> Json:
    name, (app, holder) = fields.label(given, "rule"), grants.recipient(given)
    modality, ttl = fields.words(given, "modality", 16), grants.ttl_in(given) or grants.DEFAULT_TTL
    tests: Json = {
        "sender": fields.words(given, "sender"),
        "modality": modality and modality.upper(),
        "ward": fields.words(given, "ward", 64),
    }
    # A blank condition, as from an unset variable, must not come to mean every study.
    for key in tests:
        if given.get(key) is not None and not tests[key]:
            raise RushmoreError(f"the {key} is blank; leave it out to match any")
    with database.transaction() as db:
        grants.check_holder(db, holder)
        if tests["sender"]:
            find_sender(db, tests["sender"])
        _forget_matches(db, name)
        db.put("rules", "name", name=name, **tests, app=app, device=holder, ttl=ttl)
        logged: Json = {key: value or "any" for key, value in tests.items()}
        audit.record(db, "rule-set", device=holder, app=app, name=name, ttl=ttl, **logged)
    return {}


def _remove_rule(database: Database, given: Json) -> Json:
    name = fields.label(given, "rule")
    with database.transaction() as db:
        if not db.execute("DELETE FROM rules WHERE name = ?", (name,)).rowcount:
            raise Refused(f"there is no rule {name}", HTTPStatus.NOT_FOUND)
        _forget_matches(db, name)
        audit.record(db, "rule-removed", name=name)
    return {}


def _forget_matches(db: Transaction, rule: str) -> None:
    """A study that met the old conditions must not go to the new holder."""
    db.execute("DELETE FROM matches WHERE rule = ? AND applied = 0", (rule,))


def _title(given: Json, name: str) -> str:
    title = fields.field(given, name, str).strip()
    if not re.fullmatch(r"[ -\[\]-~]{1,16}", title):
        raise RushmoreError(f"{title[:30]!a} is not an AE title; use 1 to 16 characters of ASCII")
    return title


def _network(given: Json) -> str | None:
    if not (text := fields.words(given, "address")):
        return None
    try:
        network = ipaddress.ip_network(text)
    except ValueError:
        raise RushmoreError(
            f"{text!a} is not an IP address, or a range such as 10.1.0.0/24"
        ) from None
    return str(network.network_address if network.num_addresses == 1 else network)


OPERATIONS: dict[str, Operation] = {
    "sender": _set_sender,
    "remove-sender": _remove_sender,
    "rule": _set_rule,
    "remove-rule": _remove_rule,
}
