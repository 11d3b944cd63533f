"""Who is signed in to the console, and whether a form came from its own pages."""

import hmac
import json
import secrets
from collections.abc import Mapping
from http import HTTPStatus
from typing import NamedTuple

from fastapi import Request, Response

from rushmore.service import audit
from rushmore.service.access import Caller
from rushmore.service.console.oidc import Attempt
from rushmore.service.core import ContentService
from rushmore.service.errors import Refused
from rushmore.service.transient import transient

SESSION_SECONDS = 8 * 3600
_ATTEMPT_SECONDS = 600
_MOST = 10_000


class Session(NamedTuple):
    """Each of its forms carries `proof`, which no other site can read."""

    caller: Caller
    proof: str


def check_origin(request: Request) -> None:
    """Refuses a form that the browser says is from another site."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    is_foreign = origin and origin.partition("://")[2] != request.headers.get("host")
    if site != "same-origin" and (site or is_foreign):
        raise Refused("that form came from another site, so nothing was done")


class Sessions:
    """A session names a token or a person, whose role is looked up anew at each request."""

    def __init__(self, service: ContentService) -> None:
        self._service = service
        self._open = transient(service.folder, service.database, "session", _MOST)
        self._attempts = transient(service.folder, service.database, "sign-in", _MOST)

    def start(self, request: Request, response: Response, kind: str, name: str) -> None:
        """`name` is a person's, or for the kind `token` its digest in hex."""
        self._log(self._caller(kind, name), "signed-in")
        value = json.dumps([kind, name, secrets.token_urlsafe(32)]).encode()
        self._open.add(_set_cookie(request, response, "session"), value, SESSION_SECONDS)

    def current(self, request: Request) -> Session:
        """Refuses with 401 if nobody is signed in."""
        if not (found := self._open.get(_cookie(request, "session"))):
            raise Refused("", HTTPStatus.UNAUTHORIZED)
        kind, name, proof = json.loads(found)
        return Session(self._caller(kind, name), proof)

    def posting(self, request: Request, form: Mapping[str, object]) -> Session:
        """The session, if the form is one that it was given."""
        check_origin(request)
        session = self.current(request)
        if not hmac.compare_digest(str(form.get("proof")).encode(), session.proof.encode()):
            raise Refused("that form is not from this session; reload the page")
        return session

    def end(self, request: Request, session: Session) -> None:
        """Signs out."""
        self._open.take(_cookie(request, "session"))
        self._log(session.caller, "signed-out")

    def remember(self, request: Request, response: Response, attempt: Attempt) -> None:
        """Binds a sign-in to this browser."""
        name = _set_cookie(request, response, "sign-in")
        self._attempts.add(name, json.dumps(attempt).encode(), _ATTEMPT_SECONDS)

    def recall(self, request: Request, state: str) -> Attempt:
        """The sign-in that this browser began. It serves once."""
        found = self._attempts.take(_cookie(request, "sign-in"))
        attempt = Attempt(*json.loads(found)) if found else None
        if not attempt or not hmac.compare_digest(attempt.state.encode(), state.encode()):
            raise Refused("this browser did not begin that sign-in, or took too long; try again")
        return attempt

    def _caller(self, kind: str, name: str) -> Caller:
        access = self._service.access
        return access.by_token(bytes.fromhex(name)) if kind == "token" else access.by_person(name)

    def _log(self, caller: Caller, event: str) -> None:
        with self._service.database.transaction() as db, audit.acting(caller.name):
            audit.record(db, event, role=caller.role.value)


def _cookie_name(request: Request, use: str) -> str:
    """The prefix stops a sibling host from setting it."""
    return f"{'__Host-' * (request.url.scheme == 'https')}rushmore-{use}"


def _cookie(request: Request, use: str) -> bytes:
    return request.cookies.get(_cookie_name(request, use), "").encode()


def _set_cookie(request: Request, response: Response, use: str) -> bytes:
    value, is_secure = secrets.token_urlsafe(32), request.url.scheme == "https"
    name = _cookie_name(request, use)
    response.set_cookie(name, value, secure=is_secure, httponly=True, samesite="lax")
    return value.encode()
