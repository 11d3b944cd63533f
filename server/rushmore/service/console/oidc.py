"""Sign-in by OpenID Connect: the authorisation code flow, with PKCE."""

import base64
import secrets
import ssl
from dataclasses import dataclass, field
from hashlib import sha256
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx
import jwt

from rushmore.names import person_name
from rushmore.service import tls
from rushmore.service.errors import Refused

_ALGORITHMS = ["RS256", "PS256", "ES256", "ES384", "EdDSA"]
_CLOCK_SKEW_SECONDS = 60
_TIMEOUT_SECONDS = 15


class Attempt(NamedTuple):
    """The secrets of one sign-in."""

    state: str
    nonce: str
    verifier: str
    return_to: str

    @classmethod
    def new(cls, return_to: str) -> "Attempt":
        """The provider sends the browser back to that URL."""
        state, nonce, verifier = (secrets.token_urlsafe(32) for _ in range(3))
        return cls(state, nonce, verifier, return_to)


@dataclass(frozen=True)
class Provider:
    """An identity provider, and this service's registration with it."""

    issuer: str
    client: str
    secret: str = field(repr=False)
    trust: ssl.SSLContext

    def sign_in_url(self, attempt: Attempt) -> str:
        """Where to send the browser."""
        challenge = base64.urlsafe_b64encode(sha256(attempt.verifier.encode()).digest())
        query = {
            "response_type": "code",
            "scope": "openid email",
            "client_id": self.client,
            "redirect_uri": attempt.return_to,
            "state": attempt.state,
            "nonce": attempt.nonce,
            "code_challenge": challenge.decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        endpoint = tls.check_url(str(self._discover().get("authorization_endpoint")))
        return str(httpx.URL(endpoint).copy_merge_params(query))

    def person(self, attempt: Attempt, code: str) -> str:
        """Their e-mail address if the provider has verified it, or else their subject."""
        known = self._discover()
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": attempt.return_to,
            "code_verifier": attempt.verifier,
        }
        login = (quote(self.client, safe=""), quote(self.secret, safe=""))
        tokens = self._ask("POST", known.get("token_endpoint"), data=form, auth=login)
        keys = self._ask("GET", known.get("jwks_uri"))
        claims = self.claims(str(tokens.get("id_token")), keys, known["issuer"], attempt.nonce)
        email = person_name(str(claims.get("email")))
        if claims.get("email_verified") is True and "@" in email and not email.startswith("sub:"):
            return email
        # Marked, or a subject could be chosen to look like someone's address.
        return f"sub:{claims['sub']}"

    def claims(self, token: str, keys: dict[str, Any], issuer: str, nonce: str) -> dict[str, Any]:
        """Those of an ID token that the provider signed, for this client and this sign-in."""
        try:
            named, usable = (
                jwt.get_unverified_header(token).get("kid"),
                jwt.PyJWKSet.from_dict(keys),
            )
            claims: dict[str, Any] = jwt.decode(
                token,
                usable[named] if named else usable.keys[0],
                _ALGORITHMS,
                audience=self.client,
                issuer=issuer,
                leeway=_CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "iat", "sub", "nonce"]},
            )
        except (jwt.PyJWTError, KeyError) as error:
            raise Refused(f"the provider's token was refused: {error}") from None
        if claims["nonce"] != nonce or claims.get("azp", self.client) != self.client:
            raise Refused("the provider's token was refused: it is for another sign-in")
        return claims

    def _discover(self) -> dict[str, Any]:
        known = self._ask("GET", f"{self.issuer}/.well-known/openid-configuration")
        if str(known.get("issuer")).rstrip("/") != self.issuer:
            raise Refused(f"{self.issuer} calls itself by another name", HTTPStatus.BAD_GATEWAY)
        return known

    def _ask(self, method: str, url: object, **options: Any) -> dict[str, Any]:
        tls.check_url(url := str(url))
        try:
            with httpx.Client(
                verify=self.trust, timeout=_TIMEOUT_SECONDS, trust_env=url.startswith("https:")
            ) as client:
                return dict(client.request(method, url, **options).raise_for_status().json())
        except (httpx.HTTPError, ValueError, TypeError):
            raise Refused(
                f"the identity provider refused, or did not answer, at {url}",
                HTTPStatus.BAD_GATEWAY,
            ) from None
