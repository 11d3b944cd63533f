"""Checks who made a result, and from what."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from rushmore import abi, certificates, revocations, signature
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.keyring import Role
from rushmore.modules.signed import SignedModule


def receipt_key(deployment: Deployment, device: str) -> bytes:
    """The key with which that enrolled device vouches for its modules."""
    deployment.device_key(device)
    name = deployment.name_of(device)
    path = deployment.devices_path / f"{name}.crt"
    found = certificates.check(deployment, path.read_bytes()) if path.exists() else None
    if not found or not found.receipt_key or found.key != deployment.device_key(name):
        raise RushmoreError(
            f"{name} is enrolled without its receipt key;"
            " enrol it again with the output of `rushmore-device identity --full`"
        )
    return found.receipt_key


def check_identity(deployment: Deployment, device: str, packed: bytes) -> abi.DarkroomIdentity:
    """Refuses all but the keys of the module darkroom on that device."""
    key = receipt_key(deployment, device)
    if len(packed) == abi.DarkroomIdentity.SIZE:
        identity = abi.DarkroomIdentity.unpack(packed)
        word = abi.Attestation.unpack(identity.attestation)
        module = abi.ModuleIdentity.unpack(word.module)
        if (
            (word.magic, word.version) == (abi.ATTESTATION_MAGIC, abi.MODULE_VERSION)
            and signature.is_valid(identity.attestation, key)
            and module.name.rstrip(b"\0") == abi.DARKROOM_MODULE
            and word.data == sha256(identity.box_key + identity.signing_key).digest()
        ):
            return identity
    raise RushmoreError(f"that is not Darkroom on {device}; check --device and --via")


def is_revoked(deployment: Deployment, name: str, version: int) -> bool:
    """By the deployment's own list, which the device may not have yet."""
    rule = revocations.current(deployment).rules.get(name)
    return bool(rule and rule.refuses(version))


def genuine(deployment: Deployment, heads: Iterable[SignedModule]) -> list[SignedModule]:
    """Those that the deployment has signed, and whose names therefore go with their hashes."""
    ring = deployment.keyring()
    return [head for head in heads if ring.signer_of(head.head, Role.APPS)]


@dataclass(frozen=True)
class History:
    """What the device did to an upload. Only `check` makes one."""

    identity: abi.DarkroomIdentity
    signed: bytes
    head: abi.DarkroomHistory
    steps: list[abi.DarkroomStep]

    @classmethod
    def check(cls, identity: abi.DarkroomIdentity, data: bytes) -> "History":
        """Refuses one that the module has not signed, or whose chain is broken."""
        size = abi.DarkroomHistory.SIZE
        head = abi.DarkroomHistory.unpack(data.ljust(size, b"\0"))
        end = size + head.step_count * abi.DarkroomStep.SIZE
        signed = data[: end + signature.SIZE]
        is_whole = head.magic == abi.DARKROOM_HISTORY_MAGIC and len(signed) == end + signature.SIZE
        if not is_whole or not signature.is_valid(signed, identity.signing_key):
            raise RushmoreError("the history is not the one that the device signed")
        if head.version != abi.DARKROOM_VERSION:
            raise RushmoreError(f"the history is of version {head.version}; upgrade rushmore")
        steps, link = abi.DarkroomStep.unpack_array(signed[size:end]), head.upload
        for number, step in enumerate(steps, 1):
            link = sha256(link + step.pack_before("link")).digest()
            if link != step.link:
                raise RushmoreError(f"the history's chain is broken at step {number}")
        return cls(identity, signed, head, steps)

    @property
    def orders(self) -> list[abi.DarkroomOrder]:
        """Each transform's hash and arguments, from the first."""
        return [abi.DarkroomOrder.unpack(step.order) for step in self.steps]

    @property
    def engine(self) -> abi.ModuleIdentity:
        """The module darkroom, as the device has described it."""
        return engine_of(self.identity)


def engine_of(identity: abi.DarkroomIdentity) -> abi.ModuleIdentity:
    """Its name, hash and version."""
    return abi.ModuleIdentity.unpack(abi.Attestation.unpack(identity.attestation).module)
