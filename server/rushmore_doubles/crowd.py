"""Many simulated devices, and a service that has been in use for years."""

import json
import os
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from rushmore import api, certificates
from rushmore.deployment import Deployment
from rushmore.names import DEFAULT_APP
from rushmore.service import audit, chain
from rushmore.service.admin import LocalAdmin
from rushmore.service.core import ContentService
from rushmore.service.database import Transaction
from rushmore.service.folder import ServiceFolder
from rushmore_doubles.device import SimulatedDevice

ITEM, GROUP = "scan", "everyone"
_BATCH = 20_000


def seal_noise(deployment: Deployment, path: Path, side: int = 64) -> bytes:
    """Seals a picture for the service, and returns its plain bytes."""
    pixels = np.frombuffer(os.urandom(side * side), np.uint8).reshape(side, side)
    api.seal_array(pixels, path, ServiceFolder(deployment).prepare().recipient())
    return pixels.tobytes()


def gather(deployment: Deployment, count: int) -> tuple[list[SimulatedDevice], bytes]:
    """That many new devices, in a GROUP that is granted a new ITEM, and its plain bytes."""
    plain = seal_noise(deployment, sealed := deployment.folder / "scan.rsm")
    LocalAdmin(deployment).publish(ITEM, sealed)
    names = [f"bed-{number}" for number in range(count)]
    devices = [SimulatedDevice.enrolled(deployment, name) for name in names]
    with closing(ContentService(deployment)) as service:
        for name in names:
            service.call("enrol", {"certificate": certificates.certify(deployment, name).decode()})
        service.call("group", {"name": GROUP, "add": names})
        service.call("grant", {"item": ITEM, "app": DEFAULT_APP, "device": f"@{GROUP}"})
    return devices, plain


def rush(url: str, devices: Sequence[SimulatedDevice], plain: bytes, times: int = 1) -> list[str]:
    """All fetch the item at the same moment, each that many times. Returns what went wrong."""
    start = threading.Barrier(len(devices))

    def fetch(device: SimulatedDevice) -> None:
        start.wait()
        for _ in range(times):
            if device.fetch(url, ITEM).plain() != plain:
                raise ValueError("the wrong pixels")

    with ThreadPoolExecutor(len(devices)) as pool:
        fetches = [pool.submit(fetch, device) for device in devices]
    return [repr(error) for each in fetches if (error := each.exception())]


def age(deployment: Deployment, items: int, entries: int) -> None:
    """Adds granted items, whose files are empty, and chained entries, each with its release."""
    with closing(ContentService(deployment)) as service, service.database.transaction() as db:
        names = [f"old/{number}" for number in range(items)]
        files = [f"{number:032x}.rsm" for number in range(items)]
        for name in files:
            (service.folder.items_path / name).touch()
        _insert(db, "items", [{"id": i, "file": f} for i, f in zip(names, files, strict=True)])
        terms = {"app": DEFAULT_APP, "device": f"@{GROUP}", "ttl": 60}
        _insert(db, "permissions", [{"item": name, **terms} for name in names])
        [last] = db.execute("SELECT * FROM audit ORDER BY number DESC LIMIT 1")
        link, first = last["hash"], last["number"] + 1
        for start in range(0, entries, _BATCH):
            log, releases = [], []
            for number in range(start, min(start + _BATCH, entries)):
                who = {"device": "bed-0", "app": DEFAULT_APP, "item": names[number % items]}
                entry = {"number": first + number, "time": audit.timestamp(), "event": "released"}
                entry |= {**who, "detail": {"grant": (grant := os.urandom(32)).hex()}, "actor": ""}
                link = chain.link(link, entry)
                log.append(entry | {"hash": link, "detail": json.dumps(entry["detail"])})
                keys = dict.fromkeys(("id", "content", "receipt_key"), grant)
                releases.append({**who, **keys, "receipted": 0})
            _insert(db, "audit", log)
            _insert(db, "releases", releases)


def _insert(db: Transaction, table: str, rows: Sequence[Mapping[str, object]]) -> None:
    into = sa.table(table, *map(sa.column, rows[0]))
    db.connection.execute(into.insert(), rows)
