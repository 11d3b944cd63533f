"""Who a caller is: named tokens, and people who sign in. Only a token's digest is stored."""

import hmac
import os
import pwd
import time
from enum import StrEnum
from hashlib import sha256
from http import HTTPStatus
from typing import NamedTuple

from rushmore.errors import RushmoreError
from rushmore.names import person_name
from rushmore.service import audit, fields
from rushmore.service.database import Database
from rushmore.service.errors import Refused
from rushmore.service.fields import Json

DEFAULT_TOKEN_SECONDS = 90 * 24 * 3600
# The name of the token in the service's folder.
FIRST = "admin"


class Role(StrEnum):
    """An administrator may do all that the others may."""

    ADMINISTRATOR = "administrator"
    PUBLISHER = "publisher"
    AUDITOR = "auditor"


class Caller(NamedTuple):
    """The name is the one that the audit log gives."""

    name: str
    role: Role

    @classmethod
    def local(cls) -> "Caller":
        """Whoever can open the service's folder holds its keys, and so may do anything."""
        try:
            user = pwd.getpwuid(os.getuid()).pw_name
        except KeyError:
            user = str(os.getuid())
        return cls(f"local:{user}", Role.ADMINISTRATOR)


def digest_of(token: str) -> bytes:
    """What is stored of a token."""
    return sha256(token.encode(errors="replace")).digest()


class Access:
    """Each caller is looked up at each request, so a revocation holds at once, on every worker."""

    def __init__(self, database: Database, first_token: str) -> None:
        self._database = database
        self._first = digest_of(first_token)

    def by_token(self, digest: bytes) -> Caller:
        """The holder of the token with that digest."""
        row = self._database.at_once("SELECT * FROM tokens WHERE digest = ?", (digest,)).fetchone()
        if not row and hmac.compare_digest(digest, self._first):
            return Caller(f"token:{FIRST}", Role.ADMINISTRATOR)
        if not row:
            raise Refused("the admin token is missing or wrong", HTTPStatus.UNAUTHORIZED)
        if row["revoked"] or row["expires"] <= time.time():
            fate = "been revoked" if row["revoked"] else "expired"
            raise Refused(f"the token {row['name']} has {fate}", HTTPStatus.UNAUTHORIZED)
        return Caller(f"token:{row['name']}", Role(row["role"]))

    def by_person(self, name: str) -> Caller:
        """Someone whom the identity provider has vouched for."""
        row = self._database.at_once("SELECT * FROM people WHERE name = ?", (name,)).fetchone()
        if not row:
            raise Refused(f"{name} has no role here; ask an administrator for one")
        return Caller(f"person:{name}", Role(row["role"]))

    def create_token(self, database: Database, given: Json) -> Json:
        """The token is in the answer, and nowhere else."""
        name, role, token = fields.label(given, "token"), _role(given), os.urandom(32).hex()
        seconds = fields.number(given, "seconds", 1, fields.MAX_SECONDS) or DEFAULT_TOKEN_SECONDS
        with database.transaction() as db:
            live = "SELECT 1 FROM tokens WHERE name = ? AND revoked = 0 AND expires > ?"
            if name == FIRST or db.execute(live, (name, time.time())):
                raise Refused(
                    f"there is a token {name}; revoke it, or choose another name",
                    HTTPStatus.CONFLICT,
                )
            row = (digest_of(token), name, role.value, time.time() + seconds)
            db.execute("INSERT INTO tokens VALUES (?, ?, ?, ?, 0)", row)
            audit.record(db, "token-created", name=name, role=role.value, seconds=seconds)
        return {"token": token, "seconds": seconds}

    def revoke_token(self, database: Database, given: Json) -> Json:
        """Its sessions in the console end with it."""
        name = fields.label(given, "token")
        with database.transaction() as db:
            if name == FIRST:
                row = (self._first, name, Role.ADMINISTRATOR.value, time.time())
                db.execute("INSERT INTO tokens VALUES (?, ?, ?, ?, 0) ON CONFLICT DO NOTHING", row)
            revoke = "UPDATE tokens SET revoked = 1 WHERE name = ? AND revoked = 0"
            if not db.execute(revoke, (name,)).rowcount:
                raise Refused(f"there is no token {name} to revoke", HTTPStatus.NOT_FOUND)
            audit.record(db, "token-revoked", name=name)
        return {}


def set_person(database: Database, given: Json) -> Json:
    """Gives a person a role, or with none takes theirs away."""
    name = fields.words(given, "name") or ""
    if "@" not in name and not name.startswith("sub:"):
        raise RushmoreError("give the person's e-mail address, or sub: and their subject")
    name = person_name(name)
    with database.transaction() as db:
        if given.get("role") is not None:
            db.put("people", "name", name=name, role=_role(given).value)
        elif not db.execute("DELETE FROM people WHERE name = ?", (name,)).rowcount:
            raise Refused(f"{name} has no role", HTTPStatus.NOT_FOUND)
        audit.record(db, "role-set", name=name, role=given.get("role") or "none")
    return {}


def _role(given: Json) -> Role:
    try:
        return Role(fields.field(given, "role", str))
    except ValueError:
        raise RushmoreError(f"a role is one of {', '.join(Role)}") from None
