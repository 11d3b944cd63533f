"""Administers a service: over HTTP with its token, or in its folder, running or not."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from rushmore import certificates
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.service import wire
from rushmore.service.core import Service
from rushmore.service.errors import Refused
from rushmore.service.folder import ServiceFolder
from rushmore.service.operations import Json

_TIMEOUT_SECONDS = 120


class Admin(ABC):
    def __init__(self, deployment: Deployment) -> None:
        self.deployment = deployment

    @abstractmethod
    def call(self, operation: str, fields: Json) -> Json: ...

    @abstractmethod
    def _upload(self, item: str, sealed: Path) -> Json: ...

    def publish(self, item: str, sealed: Path) -> Json:
        """The file is sealed for `ServiceFolder(deployment).prepare().recipient()`."""
        if (size := sealed.stat().st_size) > wire.MAX_ITEM_SIZE:
            raise RushmoreError(
                f"sealed, {item} is {size:,} bytes, over the limit of {wire.MAX_ITEM_SIZE >> 20}"
                " MiB for an item; use --fit, or a smaller --format"
            )
        return self._upload(wire.check_item_id(item), sealed)

    def enrol(self, device: str) -> None:
        """Tells the service of a device that the deployment has enrolled."""
        self.call("enrol", {"certificate": certificates.certify(self.deployment, device).decode()})

    def grant(
        self, item: str, app: str, device: str, ttl: int, measurement: str | None = None
    ) -> None:
        self.enrol(device)
        who = {"item": item, "app": app, "device": device}
        self.call("grant", {**who, "ttl": ttl, "measurement": measurement})

    def withdraw(self, item: str, app: str, device: str) -> None:
        self.call("withdraw", {"item": item, "app": app, "device": device})

    def revoke_device(self, device: str, *, revoked: bool = True) -> None:
        key = self.deployment.device_key(device).hex()
        self.call("revoke-device", {"device": device, "key": key, "revoked": revoked})

    def send_revocations(self, changed_app: str) -> None:
        signed = self.deployment.revocations_path.read_bytes()
        self.call("revocations", {"list": signed.hex(), "app": changed_app})

    def audit(self, after: int = 0) -> Iterator[Json]:
        while entries := self.call("audit", {"after": after})["entries"]:
            yield from entries
            after = entries[-1]["number"]


class LocalAdmin(Admin):
    """Whoever can open the service's folder can read its token too, so none is asked for."""

    def call(self, operation: str, fields: Json) -> Json:
        with closing(Service(self.deployment)) as service:
            return service.call(operation, fields)

    def _upload(self, item: str, sealed: Path) -> Json:
        with closing(Service(self.deployment)) as service, sealed.open("rb") as source:
            service.check_publishable(item)
            with service.store.receiving() as file:
                shutil.copyfileobj(source, file)
                return service.store.keep(item, file)


class RemoteAdmin(Admin):
    def __init__(self, deployment: Deployment, url: str, token: str | None = None) -> None:
        import httpx

        super().__init__(deployment)
        self._url = url.rstrip("/")
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {token or ServiceFolder(deployment).token()}"},
            timeout=_TIMEOUT_SECONDS,
            # A proxy from the environment would see the token, unless TLS hides it.
            trust_env=url.startswith("https:"),
        )

    def call(self, operation: str, fields: Json) -> Json:
        return self._request("POST", operation, json=fields)

    def _upload(self, item: str, sealed: Path) -> Json:
        with sealed.open("rb") as file:
            return self._request("PUT", "items", params={"id": item}, content=file)

    def _request(self, method: str, name: str, **options: Any) -> Json:
        import httpx

        try:
            reply = self._client.request(method, f"{self._url}/v1/admin/{name}", **options)
            if not reply.is_success:
                line = "".join(c if c.isprintable() else " " for c in reply.text[:400])
                raise Refused(line or f"HTTP status {reply.status_code}", reply.status_code)
            return dict(reply.json())
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise RushmoreError(f"no answer from {self._url}: {error}") from None
        except (ValueError, TypeError):
            raise RushmoreError(f"{self._url} is not a Rushmore service") from None
