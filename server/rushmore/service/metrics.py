"""Figures for Prometheus. With several workers, import it after SHARED is set."""

import os
import shutil

from prometheus_client import CollectorRegistry, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily

from rushmore.service import checkpoints
from rushmore.service.core import ContentService

SHARED = "PROMETHEUS_MULTIPROC_DIR"
_OURS = CollectorRegistry()
REQUESTS = Histogram(
    "rushmore_request_seconds", "Time to answer a request", ["route", "status"], registry=_OURS
)
_COUNTS = {
    "items": ("Published items", "SELECT count(*) AS n FROM items"),
    "devices": ("Enrolled devices", "SELECT count(*) AS n FROM devices"),
    "log_entries": ("Entries in the audit log", "SELECT coalesce(max(number), 0) AS n FROM audit"),
    **{
        f"studies_{state}": (text, f"SELECT count(*) AS n FROM studies WHERE state = '{state}'")
        for state, text in (("arriving", "Studies to seal"), ("failed", "Studies that failed"))
    },
}


def report(service: ContentService) -> bytes:
    """In Prometheus's text format, summed over this machine's workers."""
    with service.database.reading() as db:
        figures = {name: (text, db.execute(sql)[0]["n"]) for name, (text, sql) in _COUNTS.items()}
    signed, free = checkpoints.latest(service.folder), shutil.disk_usage(service.folder.path).free
    figures["log_signed"] = ("The last entry with a checkpoint", signed.number if signed else 0)
    figures["disk_free_bytes"] = ("Room for items", free)
    state = _State(GaugeMetricFamily(f"rushmore_{name}", *each) for name, each in figures.items())
    requests = _OURS
    if SHARED in os.environ:
        requests = CollectorRegistry()
        multiprocess.MultiProcessCollector(requests)  # type: ignore[no-untyped-call]
    return generate_latest(requests) + generate_latest(state)


class _State(list[GaugeMetricFamily]):
    def collect(self) -> list[GaugeMetricFamily]:
        return self
