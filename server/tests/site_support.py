"""A service in this process, reached through its whole web application."""

from contextlib import closing, contextmanager
from dataclasses import dataclass

import pytest
from starlette.testclient import TestClient

from rushmore.service.core import ContentService
from rushmore.service.errors import Refused
from rushmore.service.routes import make_app
from rushmore_doubles import crowd
from rushmore_doubles.device import Fetched, SimulatedDevice


@dataclass
class Site:
    """Its devices bed-0 and bed-1 are in the group `everyone`, which is granted `scan`."""

    service: ContentService
    web: TestClient
    devices: list[SimulatedDevice]
    plain: bytes

    def call(self, operation: str, **fields):
        return self.service.call(operation, fields)

    def token(self, name: str, role: str, **fields) -> dict[str, str]:
        made = self.call("create-token", name=name, role=role, **fields)
        return {"Authorization": f"Bearer {made['token']}"}

    def fetch(self, item=crowd.ITEM, device=0, part="frames") -> Fetched:
        link, hello = self.devices[device].hello(self.service.link.certificate, item)
        evidence = self.devices[device].evidence(
            link, self.web.post("/v1/hello", content=hello).content
        )
        reply = self.web.post("/v1/grant", params={"part": part}, content=evidence)
        if not reply.is_success:
            raise Refused(reply.text, reply.status_code)
        return self.devices[device].accept(link, reply.content)

    def refuses(self, item=crowd.ITEM, device=0) -> bool:
        with pytest.raises(Refused) as caught:
            self.fetch(item, device)
        return "no such item" in str(caught.value)

    def log(self, **wanted) -> list[dict]:
        return self.call("audit", after=0, **wanted)["entries"]

    def sql(self, statement: str, *values):
        with self.service.database.transaction() as db:
            return db.execute(statement, values)


@contextmanager
def opened_site(deployment, rate=1000):
    devices, plain = crowd.gather(deployment, 2)
    with closing(ContentService(deployment)) as service:
        web = TestClient(make_app(service, rate), "http://127.0.0.1", follow_redirects=False)
        yield Site(service, web, devices, plain)
