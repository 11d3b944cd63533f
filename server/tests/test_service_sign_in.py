"""What an identity provider's token must be. tests/test_console.py signs in at a whole one."""

import ssl
import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from rushmore.service.console.oidc import Attempt, Provider
from rushmore.service.errors import Refused

ISSUER = "https://provider.invalid"
KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))
ATTEMPT = Attempt.new("https://service.invalid/console/callback")


@pytest.fixture
def person(monkeypatch):
    def sign_in(key=KEY, algorithm="RS256", **changes) -> str:
        now = int(time.time())
        claims = {"iss": ISSUER, "aud": "console", "sub": "u1", "iat": now, "exp": now + 60}
        claims |= {"nonce": ATTEMPT.nonce, "email": "Ada@Example.org", "email_verified": True}
        claims = {name: value for name, value in (claims | changes).items() if value is not None}
        answer = {"issuer": ISSUER, "id_token": jwt.encode(claims, key, algorithm, {"kid": "k"})}
        answer["keys"] = [RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True) | {"kid": "k"}]
        monkeypatch.setattr(Provider, "_ask", lambda *_, **__: answer)
        return Provider(ISSUER, "console", "s", ssl.create_default_context()).person(ATTEMPT, "c")

    return sign_in


def test_only_a_verified_address_names_a_person(person):
    assert person() == "ada@example.org"
    assert person(email_verified=False) == person(email_verified="false") == "sub:u1"
    assert person(email=None, sub="ada@example.org") == "sub:ada@example.org"


@pytest.mark.parametrize(
    "change",
    [
        {"key": OTHER_KEY},
        {"key": None, "algorithm": "none"},
        {"key": "k" * 32, "algorithm": "HS256"},
        {"iss": "https://other.invalid"},
        {"aud": "other"},
        {"aud": ["console", "other"], "azp": "other"},
        {"exp": 1},
        {"exp": None},
        {"nonce": "other"},
        {"nonce": None},
    ],
)
def test_a_wrong_id_token_signs_nobody_in(person, change):
    with pytest.raises(Refused, match="token was refused"):
        person(**change)
