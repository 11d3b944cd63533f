"""A confirmation's evidence, which anyone with the deployment's ca.crt can check."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from rushmore import abi, certificates, signature
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.names import unpack_app_name

APP, ITEM = abi.CONFIRM_APP.decode(), abi.CONFIRM_ITEM.decode()
APPROVED, DECLINED, TIMED_OUT = "approved", "declined", "timed out"
CHOICES: dict[int, str] = {
    abi.ConfirmChoice.APPROVED: APPROVED,
    abi.ConfirmChoice.DECLINED: DECLINED,
}


@dataclass(frozen=True)
class Confirmation:
    """How a prompt ended. Only one that timed out has no evidence."""

    answer: str
    text: str
    nonce: bytes
    device: str
    measurement: bytes = b""
    """Of the build of rushmore-confirm that showed it."""
    shown_ms: int = 0
    """For how long the whole prompt had been uncovered before the touch, up to a minute."""
    evidence: Mapping[str, str] | None = field(default=None, repr=False)
    """What `verify` takes. Keep it as JSON."""

    @property
    def is_approved(self) -> bool:
        """Whether the person touched Approve."""
        return self.answer == APPROVED

    def __bool__(self) -> bool:
        """So that `if admin.confirm(...)` cannot take a refusal for an approval."""
        return self.is_approved


def verify(deployment: Deployment, evidence: Mapping[str, Any]) -> Confirmation:
    """All that it returns was signed by the device, or by the deployment's CA.

    The caller checks that the text, the nonce and the device are those that it expects.
    """
    try:
        kept = {name: evidence[name] for name in ("text", "statement", "certificate")}
        text, pem = kept["text"].encode(), kept["certificate"].encode()
        signed = bytes.fromhex(kept["statement"])
    except (KeyError, TypeError, ValueError, AttributeError):
        raise RushmoreError("that is not a confirmation's evidence") from None
    device = certificates.check(deployment, pem)
    is_whole = len(signed) == abi.Statement.SIZE and device.receipt_key
    if not is_whole or not signature.is_valid(signed, device.receipt_key or b""):
        raise RushmoreError(f"the answer is not signed by {device.name}")
    said = abi.Statement.unpack(signed)
    claims, answer = abi.Claims.unpack(said.claims), abi.ConfirmAnswer.unpack(said.message)
    if (said.magic, said.version, said.device, answer.magic, answer.version) != (
        *(abi.STATEMENT_MAGIC, abi.STATEMENT_VERSION, device.key),
        *(abi.CONFIRM_MAGIC, abi.CONFIRM_VERSION),
    ) or answer.choice not in CHOICES:
        raise RushmoreError("what the device signed is not an answer to a prompt")
    if unpack_app_name(claims.app) != APP or not claims.flags & abi.CLAIM_SHIELDED:
        raise RushmoreError(f"the answer is not from a shielded {APP}")
    if answer.text_hash != sha256(text).digest():
        raise RushmoreError("the text is not the one that the device showed")
    choice, shown = CHOICES[answer.choice], answer.shown_ms
    return Confirmation(
        choice, kept["text"], answer.nonce, device.name, claims.measurement, shown, kept
    )
