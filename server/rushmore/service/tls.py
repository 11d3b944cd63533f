"""TLS for administration and DICOM. A device's link needs none, since Noise protects it."""

import ipaddress
import socket
import ssl
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from rushmore import certificates, files
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.service.folder import ServiceFolder

LIFETIME = timedelta(days=397)
_RENEWAL = timedelta(days=30)


def ip_address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """None for a name. An IPv4 address that came through an IPv6 socket is given as itself."""
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(host: str) -> bool:
    """Whether what is sent there stays on this machine."""
    address = ip_address(host)
    return address.is_loopback if address else host == "localhost"


def check_url(url: str, *, allow_plain: bool = False) -> str:
    """Returns the URL, unless a secret sent to it would cross a network in the clear."""
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise RushmoreError("a URL begins with https:// and a host")
    if parts.scheme == "http" and not allow_plain and not is_loopback(parts.hostname):
        raise RushmoreError(f"{parts.hostname} is another machine, so reach it by https://")
    return url.rstrip("/")


def client_context(deployment: Deployment) -> ssl.SSLContext:
    """Believes the system's authorities and the deployment's."""
    context = ssl.create_default_context()
    if deployment.authority_path.exists():
        try:
            context.load_verify_locations(deployment.authority_path)
        except ssl.SSLError:
            raise RushmoreError(f"{deployment.authority_path} is damaged; restore it") from None
    return context


def server_context(certificate: Path, key: Path | None) -> ssl.SSLContext:
    """With no `key`, that is in the certificate's file."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise RushmoreError(
            f"cannot use {certificate}: {error.strerror}; give a PEM chain and its unencrypted key"
        ) from None
    return context


def own_certificate(folder: ServiceFolder, host: str) -> Path:
    """The one from the deployment's CA. Where ca.key is at hand, it is made or renewed."""
    path, can_issue = folder.tls_path, folder.deployment.authority_key_path.exists()
    names = [host] * (host not in ("", "0.0.0.0", "::")) + [socket.gethostname(), socket.getfqdn()]
    if path.exists():
        found = x509.load_pem_x509_certificate(path.read_bytes())
        left = found.not_valid_after_utc - datetime.now(UTC)
        if left > (_RENEWAL if can_issue else timedelta()):
            return path
        listed = found.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        names = [str(name.value) for name in listed]
    if not can_issue:
        raise RushmoreError(
            f"{path} is missing or has expired; run `rushmore certify NAME` where ca.key is and"
            " copy it here, or pass --certificate"
        )
    return certify(folder, names)


def certify(folder: ServiceFolder, names: Sequence[str]) -> Path:
    """Writes a new key, and its certificate for those names or addresses and for loopback."""
    try:
        listed: list[x509.GeneralName] = [
            x509.IPAddress(address) if (address := ip_address(name)) else x509.DNSName(name)
            for name in dict.fromkeys([*names, "localhost", "127.0.0.1", "::1"])
        ]
    except ValueError:
        raise RushmoreError("give each host's name in ASCII, as DNS has it") from None
    key = ec.generate_private_key(ec.SECP256R1())
    pem = certificates.certify_server(folder.deployment, key.public_key(), listed, LIFETIME)
    with files.replacing(folder.tls_path, 0o600) as file:
        file.write(pem + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    return folder.tls_path
