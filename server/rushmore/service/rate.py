"""A limit on each address's requests, in one worker."""

import ipaddress
import threading
import time
from collections import OrderedDict
from http import HTTPStatus

from rushmore.service import tls
from rushmore.service.errors import Refused

BURST_SECONDS = 10
_MOST_ADDRESSES = 100_000


class RateLimit:
    """A bucket for each IPv4 address or IPv6 /64, which holds BURST_SECONDS of requests."""

    def __init__(self, per_second: float) -> None:
        self._rate = per_second
        self._lock = threading.Lock()
        self._full_at: OrderedDict[str, float] = OrderedDict()

    def spend(self, host: str) -> None:
        """Refuses a request that is over the limit."""
        if (address := tls.ip_address(host)) and address.version == 6:
            host = str(ipaddress.IPv6Network((int(address), 64), strict=False))
        now = time.monotonic()
        with self._lock:
            full_at = max(self._full_at.pop(host, now), now)
            is_over = full_at - now > BURST_SECONDS
            self._full_at[host] = full_at + (not is_over) / self._rate
            if len(self._full_at) > _MOST_ADDRESSES:
                self._full_at.popitem(last=False)
        if is_over:
            raise Refused(
                f"this address is over the limit of {self._rate:g} requests a second",
                HTTPStatus.TOO_MANY_REQUESTS,
            )
