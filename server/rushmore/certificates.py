"""The deployment's X.509 authority, and the certificates of its devices and its service."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePublicKey
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from rushmore import files, keystore
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError, about
from rushmore.names import check_device_name

_RECEIPT_KEY = "urn:rushmore:receipt-key:"
# RFC 5280's date for a certificate that lasts as long as its device.
_FOR_EVER = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)
_DEVELOPMENT = x509.NameAttribute(NameOID.ORGANIZATIONAL_UNIT_NAME, "development")
_CLOCK_SKEW = timedelta(days=1)


class Device(NamedTuple):
    """What a device's certificate says of it."""

    name: str
    key: bytes
    receipt_key: bytes | None
    is_for_development: bool = False
    """The service releases to it even from a dev image, or on an open part."""


def make_authority(deployment: Deployment) -> None:
    """Makes whatever is missing and replaces nothing."""
    if deployment.authority_path.exists():
        return
    name = _name(f"Rushmore deployment {deployment.public_key().hex()[:16]}")
    if not deployment.authority_key_path.exists():
        pem = Ed25519PrivateKey.generate().private_bytes(
            Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        files.create(deployment.authority_key_path, pem, 0o600)
    key = _authority_key(deployment)
    builder = _draft(name, key.public_key(), name, _FOR_EVER).add_extension(
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False
    )
    files.create(deployment.authority_path, builder.sign(key, None).public_bytes(Encoding.PEM))


def certify(
    deployment: Deployment,
    name: str,
    receipt_key: bytes | None = None,
    *,
    development: bool | None = None,
) -> bytes:
    """An enrolled device's certificate, as PEM. It is issued unless a fitting one is there.

    What is None stays as that one has it.
    """
    wanted = Device(name, deployment.device_key(name), receipt_key, bool(development))
    path = deployment.devices_path / f"{check_device_name(name)}.crt"
    make_authority(deployment)
    with suppress(RushmoreError, FileNotFoundError):
        found = check(deployment, pem := path.read_bytes())
        if found[:2] == wanted[:2]:
            is_for_development = found.is_for_development if development is None else development
            wanted = Device(name, wanted.key, receipt_key or found.receipt_key, is_for_development)
        if found == wanted:
            return pem
    pem = _issue(deployment, wanted)
    with files.replacing(path) as file:
        file.write(pem)
    return pem


def check(deployment: Deployment, pem: bytes) -> Device:
    """Refuses all but a current device certificate from this deployment's authority."""
    authority = _authority(deployment)
    try:
        certificate = x509.load_pem_x509_certificate(pem)
        certificate.verify_directly_issued_by(authority)
        key = certificate.public_key()
        [name] = certificate.subject.get_attributes_for_oid(NameOID.COMMON_NAME)
        receipt_key = _receipt_key(certificate)
    except (ValueError, TypeError, InvalidSignature, UnsupportedAlgorithm, x509.InvalidVersion):
        raise RushmoreError(
            "the device's certificate is not from this deployment's CA; enrol the device again"
        ) from None
    if not isinstance(key, X25519PublicKey):
        raise RushmoreError("that certificate is not a device's")
    if not certificate.not_valid_before_utc <= datetime.now(UTC) <= certificate.not_valid_after_utc:
        raise RushmoreError("the device's certificate is not valid today; check the clock")
    is_for_development = _DEVELOPMENT in certificate.subject
    return Device(
        check_device_name(str(name.value)), key.public_bytes_raw(), receipt_key, is_for_development
    )


def receipt_key_in(pem: bytes) -> bytes | None:
    """Of a certificate that has been checked."""
    return _receipt_key(x509.load_pem_x509_certificate(pem))


def is_for_development(pem: bytes) -> bool:
    """Of a certificate that has been checked."""
    return _DEVELOPMENT in x509.load_pem_x509_certificate(pem).subject


def _receipt_key(certificate: x509.Certificate) -> bytes | None:
    try:
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except x509.ExtensionNotFound:
        return None
    for uri in names.get_values_for_type(x509.UniformResourceIdentifier):
        if uri.startswith(_RECEIPT_KEY):
            return bytes.fromhex(uri.removeprefix(_RECEIPT_KEY))
    return None


def certify_server(
    deployment: Deployment,
    public: EllipticCurvePublicKey,
    names: list[x509.GeneralName],
    lifetime: timedelta,
) -> bytes:
    """A certificate for TLS, as PEM. No device has a key of that kind, so it enrols none."""
    subject, end = _name("Rushmore content service"), datetime.now(UTC) + lifetime
    purpose = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH])
    return _certificate(
        deployment, subject, public, [x509.SubjectAlternativeName(names), purpose], end
    )


def _issue(deployment: Deployment, device: Device) -> bytes:
    extensions: list[x509.ExtensionType] = []
    if device.receipt_key:
        uri = x509.UniformResourceIdentifier(_RECEIPT_KEY + device.receipt_key.hex())
        extensions.append(x509.SubjectAlternativeName([uri]))
    public = X25519PublicKey.from_public_bytes(device.key)
    subject = x509.Name([*[_DEVELOPMENT] * device.is_for_development, *_name(device.name)])
    return _certificate(deployment, subject, public, extensions, _FOR_EVER)


def _certificate(
    deployment: Deployment,
    subject: x509.Name,
    public: X25519PublicKey | EllipticCurvePublicKey,
    extensions: list[x509.ExtensionType],
    end: datetime,
) -> bytes:
    key, authority = _authority_key(deployment), _authority(deployment)
    if key.public_key() != authority.public_key():
        raise RushmoreError(
            f"{deployment.authority_key_path} is not the key of {deployment.authority_path};"
            " restore the one that changed"
        )
    builder = _draft(subject, public, authority.subject, end)
    issuer = x509.AuthorityKeyIdentifier.from_issuer_public_key(key.public_key())
    for extension in (issuer, *extensions):
        builder = builder.add_extension(extension, critical=False)
    return builder.sign(key, None).public_bytes(Encoding.PEM)


def _draft(
    subject: x509.Name,
    key: Ed25519PublicKey | X25519PublicKey | EllipticCurvePublicKey,
    issuer: x509.Name,
    end: datetime,
) -> x509.CertificateBuilder:
    """Each kind of key has one use: the authority, a device, or the service's TLS."""
    is_authority = isinstance(key, Ed25519PublicKey)
    usage = x509.KeyUsage(
        digital_signature=isinstance(key, EllipticCurvePublicKey),
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=isinstance(key, X25519PublicKey),
        key_cert_sign=is_authority,
        crl_sign=False,
        encipher_only=False,
        decipher_only=False,
    )
    constraints = x509.BasicConstraints(is_authority, 0 if is_authority else None)
    start = datetime.now(UTC) - _CLOCK_SKEW
    return (
        x509.CertificateBuilder(issuer, subject, key, x509.random_serial_number(), start, end)
        .add_extension(constraints, critical=True)
        .add_extension(usage, critical=True)
    )


def _name(text: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, text)])


def _authority(deployment: Deployment) -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificate(deployment.authority_path.read_bytes())
    except (ValueError, FileNotFoundError):
        raise RushmoreError(
            f"{deployment.authority_path} is missing or damaged; restore it from your backup"
        ) from None


class _TokenAuthority:
    """As much of an Ed25519PrivateKey as signing a certificate takes."""

    def __init__(self, key: keystore.TokenKey) -> None:
        self.sign, self.public_key = key.sign, lambda: key.public


Ed25519PrivateKey.register(_TokenAuthority)


def _authority_key(deployment: Deployment) -> Ed25519PrivateKey:
    path = deployment.authority_key_path
    with about(path), suppress(ValueError, TypeError, FileNotFoundError):
        key: object
        if in_token := keystore.key_in_token(path):
            key = _TokenAuthority(in_token)
        else:
            key = serialization.load_pem_private_key(keystore.read(path), None)
        if isinstance(key, Ed25519PrivateKey):
            return key
    raise RushmoreError(f"{path} is missing or damaged; restore it from your backup")
