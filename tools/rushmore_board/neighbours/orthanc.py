"""Debian's Orthanc, a PACS, with its DICOMweb plug-in."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from ..common.steps import output_of
from ..upstream import host
from .daemon import LOOPBACK, free_port, listening

TITLE = "ORTHANC"


@dataclass(frozen=True)
class Orthanc:
    """`api` is its REST interface."""

    api: httpx.Client
    dicom_port: int

    @property
    def dicomweb(self) -> str:
        """The root of its QIDO-RS and WADO-RS."""
        return str(self.api.base_url.join("/dicom-web"))

    def upload(self, *instances: Path) -> str:
        """Returns Orthanc's id for their study."""
        stored = [self.ask("POST", "/instances", content=path.read_bytes()) for path in instances]
        return str(stored[0]["ParentStudy"])

    def know(self, port: int) -> None:
        """Lists the service, which has that DICOM port."""
        self.ask("PUT", "/modalities/rushmore", json=["RUSHMORE", LOOPBACK, port])

    def send(self, study: str) -> None:
        """Pushes a study to the service by C-STORE."""
        self.ask("POST", "/modalities/rushmore/store", json=[study])

    def ask(self, method: str, path: str, **options: Any) -> Any:
        """The JSON that it answers with."""
        reply = self.api.request(method, path, **options).raise_for_status()
        return reply.json() if reply.content else None


@contextmanager
def orthanc(folder: Path) -> Iterator[Orthanc]:
    """An empty one, which keeps its files in that new folder."""
    root, http_port, dicom_port = (
        host.unpacked("orthanc", "orthanc-dicomweb"),
        free_port(),
        free_port(),
    )
    folder.mkdir()
    shim, source = folder / "loopback_only.so", Path(__file__).with_name("loopback_only.c")
    output_of("cc", "-shared", "-fPIC", "-o", shim, source)
    settings = {
        "StorageDirectory": str(folder / "storage"),
        "HttpPort": http_port,
        "DicomPort": dicom_port,
        "DicomAet": TITLE,
        "Plugins": [str(next(root.glob("usr/lib/**/libOrthancDicomWeb.so.*")))],
        "DicomWeb": {"Enable": True},
    }
    (folder / "orthanc.json").write_text(json.dumps(settings))
    command = [root / "usr/sbin/Orthanc", folder / "orthanc.json"]
    environment = host.environment(root) | {"LD_PRELOAD": str(shim), "no_proxy": "*", "LC_ALL": "C"}
    with (
        listening(command, http_port, folder / "log", env=environment),
        httpx.Client(
            base_url=f"http://{LOOPBACK}:{http_port}", trust_env=False, timeout=120
        ) as api,
    ):
        yield Orthanc(api, dicom_port)
