"""The content service under load, on loopback. These are the host's own times."""

import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from rushmore.deployment import Deployment
from rushmore.service import location
from rushmore.service.folder import ServiceFolder
from rushmore.service.installed import EXTENSIONS
from rushmore.service.running import Running, running
from rushmore_board.common.errors import ToolError
from rushmore_board.neighbours.daemon import LOOPBACK
from rushmore_board.neighbours.postgres import Postgres, children, postgres
from rushmore_doubles import crowd
from rushmore_doubles.device import SimulatedDevice

from .lab import Findings, Lab
from .results import Cell, Check, Table

DEVICES, RELEASES, CALLERS, ROUNDS = 1000, 300, 16, 100
ITEMS, ENTRIES = 100_000, 1_000_000


class _Site(NamedTuple):
    deployment: Deployment
    devices: list[SimulatedDevice]
    plain: bytes

    def rush(self, service: Running, devices: int, times: int = 1) -> float:
        start = time.perf_counter()
        if errors := crowd.rush(service.url, self.devices[:devices], self.plain, times):
            raise ToolError(f"{len(errors)} devices failed, the first with {errors[0]}")
        return time.perf_counter() - start


@contextmanager
def _site(server: Postgres | None, devices: int) -> Iterator[_Site]:
    with tempfile.TemporaryDirectory(prefix="rushmore-bench-") as folder:
        (deployment := Deployment(folder)).init()
        if server:
            location.move(ServiceFolder(deployment).prepare(), EXTENSIONS, server.new_database())
        yield _Site(deployment, *crowd.gather(deployment, devices))


def _serving(site: _Site, workers: int = 1) -> AbstractContextManager[Running]:
    """Every device here has the one address, so the limit on its rate is lifted."""
    return running(site.deployment, 0, LOOPBACK, "--workers", workers, "--rate", 1e9)


def _growth(name: str, server: Postgres | None) -> Check:
    """The two take turns, so that the machine's other work falls on both."""
    with ExitStack() as stack:
        times: list[tuple[_Site, Running, list[float]]] = []
        for items, entries in ((ITEMS, ENTRIES), (100, 100)):
            site = stack.enter_context(_site(server, 1))
            crowd.age(site.deployment, items, entries)
            times.append((site, stack.enter_context(_serving(site)), []))
        for _ in range(RELEASES):
            for site, service, found in times:
                found.append(site.rush(service, 1))
    large, small = (round(1e6 * statistics.median(found)) for *_, found in times)
    work = (
        f"A release on {name} with {ITEMS:,} items and {ENTRIES:,} log rows, against 100: host µs"
    )
    return Check(f"release_growth_{name.lower()}", work, large, small, 1.5)


def _cpu_seconds(pid: int) -> float:
    """Of a process and those below it, living or ended."""
    try:
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    except OSError:
        return 0
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(map(_cpu_seconds, children(pid)))


def _load(name: str, server: Postgres | None, site: _Site, workers: int) -> list[Cell]:
    with _serving(site, workers) as service:
        at_once = site.rush(service, DEVICES)

        def spent() -> list[float]:
            database = _cpu_seconds(server.process.pid) if server else 0
            return [_cpu_seconds(service.process.pid), database, time.process_time()]

        before, seconds, count = spent(), site.rush(service, CALLERS, ROUNDS), CALLERS * ROUNDS
        used = [after - earlier for earlier, after in zip(before, spent(), strict=True)]
    each = [round(1000 * cpu / count, 2) for cpu in used]
    return [
        name,
        workers,
        round(at_once, 1),
        round(count / seconds),
        *each,
        round(sum(used) / seconds, 2),
    ]


def service(lab: Lab) -> Findings:
    """Each device's fetch is the whole handshake, and an item of 4 KiB."""
    lab.power_off()
    with postgres() as shared:
        rows = []
        for name, server in (("SQLite", None), ("PostgreSQL", shared)):
            yield _growth(name, server)
            with _site(server, DEVICES) as site:
                rows += [_load(name, server, site, count) for count in (1, 2)[: 1 + bool(server)]]
    yield Table(
        "The content service under load",
        f"Times on this host's {len(os.sched_getaffinity(0))} cores, which also run the devices"
        f" and the database. No fetch failed. The rate is of {CALLERS} devices that never pause.",
        [
            *("Database", "Workers", f"{DEVICES:,} at once, s", "Releases a second"),
            *("Workers' CPU, ms each", "Database's", "Devices'", "Cores busy"),
        ],
        rows,
    )
