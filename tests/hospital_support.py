"""What the tests of the service among other people's programs share."""

from pathlib import Path

from rushmore.deployment import Deployment
from rushmore.service.running import running
from rushmore_board.neighbours.daemon import LOOPBACK, wait_until


def new_deployment(folder: Path) -> Deployment:
    deployment = Deployment(folder)
    deployment.init()
    return deployment


def serving(deployment: Deployment, *options, **more):
    return running(deployment, 0, LOOPBACK, *options, **more)


def sealed_studies(service) -> list[dict]:
    def settled():
        rows = list(service.admin.listed("studies"))
        return all(row["state"] != "arriving" for row in rows) and rows

    return wait_until(settled, "the studies to be sealed")
