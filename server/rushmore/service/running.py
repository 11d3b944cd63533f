"""A service on a free loopback port, for tests and demos.

with running(scratch_copy(Deployment("out/deployment"), tmp_path)) as service:
    service.command("publish", "scan.nii", "--id", "scan")
    service.admin.grant("scan", "rushmore-show", "emulated", 60)
    board.start(f"rushmore-show --from {service.board_url} scan")
"""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from rushmore import certificates
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.keyring import Role
from rushmore.service.admin import RemoteAdmin

_LOOPBACK_FROM_BOARD = {"127.0.0.1": "10.0.2.2", "[::1]": "[fec0::2]"}
_STOP_SECONDS = 20


@dataclass(frozen=True)
class Running:
    """A content service in a child process."""

    deployment: Deployment
    process: "subprocess.Popen[str]"
    url: str
    admin: RemoteAdmin
    ports: dict[str, int]
    """By scheme: http, and any of https, dicom and dicom-tls."""

    @property
    def board_url(self) -> str:
        """Its address, as the emulated board sees it."""
        host, _, port = self.url.removeprefix("http://").rpartition(":")
        return f"http://{_LOOPBACK_FROM_BOARD[host]}:{port}"

    def command(self, *arguments: object) -> str:
        """Runs `rushmore ARGUMENTS --url URL`, and returns what it printed."""
        command = _rushmore(self.deployment, *arguments, "--url", self.url)
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RushmoreError(done.stderr.strip())
        return done.stdout


def scratch_copy(deployment: Deployment, folder: Path) -> Deployment:
    """The same keys, devices and apps, with no service data and no revocations."""
    copy = Deployment(folder)
    copy.devices_path.mkdir(parents=True, exist_ok=True)
    keys = (deployment.secret_path, deployment.keyring_path, *map(deployment.role_path, Role))
    for path in (deployment.public_path, *filter(Path.exists, keys)):
        shutil.copy(path, copy.folder)
    for path in deployment.devices_path.glob("*.pub"):
        shutil.copy(path, copy.devices_path)
    for path in deployment.devices_path.glob("*.crt"):
        receipt_key = certificates.receipt_key_in(pem := path.read_bytes())
        development = certificates.is_for_development(pem)
        certificates.certify(copy, path.stem, receipt_key, development=development)
    for app in deployment.signed_apps():
        copy.note_signed(app)
    return copy


@contextmanager
def running(
    deployment: Deployment,
    port: int = 0,
    host: str = "127.0.0.1",
    *options: object,
    log: IO[bytes] | None = None,
) -> Iterator[Running]:
    """Runs `rushmore serve OPTIONS` for the length of a `with` block."""
    options = ("--log-level", "info" if log else "warning", *options)
    command = _rushmore(deployment, "serve", "--host", host, "--port", port, *options)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
        try:
            assert process.stdout
            count = 1 + ("--dicom-port" in options)
            count += "--tls-port" in options or "--certificate" in options
            urls = [process.stdout.readline().split()[-1:] for _ in range(count)]
            if not all(urls):
                raise RushmoreError("the service did not start; it has printed why")
            ports = {url.partition(":")[0]: int(url.rpartition(":")[2]) for [url] in urls}
            yield Running(
                deployment, process, urls[0][0], RemoteAdmin(deployment, urls[0][0]), ports
            )
        finally:
            process.terminate()
            try:
                process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


def _rushmore(deployment: Deployment, *arguments: object) -> list[str]:
    return [sys.executable, "-P", "-m", "rushmore", "-d", str(deployment.folder)] + [
        str(argument) for argument in arguments
    ]
