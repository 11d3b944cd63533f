"""The service on Debian's PostgreSQL: several workers, the move from SQLite, load and faults."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPException
from pathlib import Path

import httpx
import pytest
from hospital_support import new_deployment, sealed_studies, serving

from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.service import backup, location
from rushmore.service.admin import RemoteAdmin
from rushmore.service.core import ContentService
from rushmore.service.errors import Refused
from rushmore.service.folder import ServiceFolder
from rushmore.service.installed import EXTENSIONS
from rushmore_board import paths
from rushmore_board.neighbours.daemon import wait_until
from rushmore_board.neighbours.postgres import children, postgres
from rushmore_doubles import crowd, scanner
from rushmore_doubles.device import send

FAILURES = (RushmoreError, OSError, HTTPException, httpx.HTTPError)


@pytest.fixture(scope="module")
def server():
    with postgres() as started:
        yield started


@pytest.fixture
def deployment(tmp_path):
    return new_deployment(tmp_path / "deployment")


def test_any_worker_takes_any_step(server, deployment):
    [device], plain = crowd.gather(deployment, 1)
    options = ("--database", server.new_database())
    with serving(deployment, *options) as one, serving(deployment, *options) as two:
        link, evidence = device.attest(one.url, crowd.ITEM)
        fetched = device.accept(link, send(two.url, "/v1/grant", evidence))
        assert fetched.plain() == plain
        with pytest.raises(Refused, match="already used"):
            send(one.url, "/v1/grant", evidence)
        assert send(one.url, "/v1/receipt", device.receipt(fetched)) == b"logged"

        one.admin.call("enrol-pin", {"user": "ada", "pin": "2719"})
        one.admin.grant("keypad/ada", "rushmore-show", "bed-0", 60)
        message = device.message(device.fetch(one.url, "keypad/ada"), b"\1\0")
        with ThreadPoolExecutor(8) as pool:
            replies = set(pool.map(lambda s: send(s.url, "/v1/tell", message), [one, two] * 4))
        assert len(replies) == len(list(two.admin.audit(event="answer"))) == 1
        assert "are whole" in two.command("audit", "--verify")


def test_version_1_moves_whole_and_comes_back_from_a_backup(server, deployment, tmp_path):
    folder = ServiceFolder(deployment).prepare()
    with closing(sqlite3.connect(folder.database_path)) as db, db:
        db.executescript((paths.ROOT / "server/tests/samples/service-1/database.sql").read_text())
        db.row_factory = sqlite3.Row
        names = ["audit", "devices", "items", "permissions", "releases"]
        before = {name: list(map(dict, db.execute(f"SELECT * FROM {name}"))) for name in names}
    (folder.items_path / before["items"][0]["file"]).write_bytes(b"sealed")

    def assert_whole(there: Deployment, is_shared: bool):
        with closing(ContentService(there)) as service:
            assert service.database.is_shared == is_shared
            for name, rows in before.items():
                found = service.database.at_once(f"SELECT * FROM {name} ORDER BY 1")
                assert rows and [{key: row[key] for key in rows[0]} for row in found] == rows
            assert service.call("checkpoint", {})["checkpoint"]["number"] == len(before["audit"])

    url = server.new_database()
    with closing(ContentService(deployment)), pytest.raises(RushmoreError, match="stop it first"):
        location.move(folder, EXTENSIONS, url)
    location.move(folder, EXTENSIONS, url)
    assert_whole(deployment, is_shared=True)
    assert not folder.database_path.exists()
    backup.back_up(deployment, tmp_path / "saved")
    backup.restore(tmp_path / "saved", restored := Deployment(tmp_path / "restored"))
    assert_whole(restored, is_shared=False)
    with pytest.raises(RushmoreError, match="give an empty one"):
        location.move(ServiceFolder(restored), EXTENSIONS, url)
    with pytest.raises(RushmoreError, match="another service's"):
        location.move(ServiceFolder(new_deployment(tmp_path / "x")).prepare(), EXTENSIONS, url)


@pytest.mark.long
def test_the_services_own_tests_pass_on_postgres():
    kinds = ("service", "publish", "confirmations", "service_studies", "service_access")
    files = [f"server/tests/test_{kind}.py" for kind in (*kinds, "service_audit", "service_pacs")]
    # These open SQLite's file, or kill a service that they take to be one process.
    left_out = "not (damaged_database or lost_database or secrets_are_private or a_kill_during)"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "on_postgres", "-k", left_out, *files]
    path = os.pathsep.join([os.environ["PYTHONPATH"], str(paths.ROOT / "tests")])
    subprocess.run(command, cwd=paths.ROOT, env=os.environ | {"PYTHONPATH": path}, check=True)


@pytest.mark.long
@pytest.mark.parametrize("workers", [1, 2], ids=["sqlite", "postgres"])
def test_a_thousand_devices_at_once(server, deployment, workers):
    devices, plain = crowd.gather(deployment, 1000)
    options = ("--database", server.new_database(), "--workers", 2) * (workers - 1)
    with serving(deployment, *options) as service:
        assert crowd.rush(service.url, devices, plain) == []
        assert len({each["device"] for each in service.admin.audit(event="released")}) == 1000


class Traffic:
    """Uploads, instances and releases, with a record of each that was acknowledged."""

    def __init__(self, service, device, folder: Path) -> None:
        self.service, self.device, self.folder = service, device, folder
        self.items, self.instances, self.grants, self.failures = {}, set(), set(), []
        self.images = scanner.slices(300)
        service.admin.call("sender", {"name": "CT1"})
        service.admin.call("rule", {"name": "all", "app": "rushmore-show", "device": "bed-0"})
        token = service.admin.call("create-token", {"name": "CT1", "role": "publisher"})["token"]
        self.headers = scanner.STOW_TYPE | {"Authorization": f"Bearer {token}"}

    def upload(self) -> None:
        name, admin = os.urandom(8).hex(), RemoteAdmin(self.service.deployment, self.service.url)
        plain = crowd.seal_noise(self.service.deployment, self.folder / "upload", 256)
        admin.publish(name, self.folder / "upload")
        self.items[name] = plain

    def store(self) -> None:
        image, url = random.choice(self.images), f"{self.service.url}/dicom-web/studies"
        body = scanner.stow_body([image])
        httpx.post(
            url, content=body, headers=self.headers, trust_env=False, timeout=120
        ).raise_for_status()
        self.instances.add(image.PixelData)

    def release(self) -> None:
        self.grants.add(self.device.fetch(self.service.url, crowd.ITEM).grant.hex())

    @contextmanager
    def flowing(self):
        stop = threading.Event()

        def repeat(step):
            while not stop.is_set():
                try:
                    step()
                except FAILURES as error:
                    self.failures.append(str(error))
                    time.sleep(0.02)

        with ThreadPoolExecutor(4) as pool:
            steps = (self.upload, self.store, self.release, self.release)
            flows = [pool.submit(repeat, step) for step in steps]
            try:
                yield
            finally:
                stop.set()
        for each in flows:
            each.result()

    def wait_for_more(self) -> None:
        items, grants = len(self.items), len(self.grants)
        wait_until(lambda: len(self.items) > items and len(self.grants) > grants, "more traffic")

    def assert_nothing_is_lost(self) -> None:
        admin, url = self.service.admin, self.service.url
        print(
            len(self.items), "items,", len(self.instances), "instances,", len(self.grants), "keys"
        )
        assert self.failures and self.instances
        assert self.grants <= {each["detail"]["grant"] for each in admin.audit(event="released")}
        for name, plain in self.items.items():
            admin.call("grant", {"item": name, "app": "rushmore-show", "device": "bed-0"})
            assert self.device.fetch(url, name).plain() == plain
        [study] = sealed_studies(self.service)
        fetched = self.device.fetch(url, study["item"])
        assert self.instances <= set(map(fetched.plain, range(fetched.header.frame_count)))
        assert "are whole" in self.service.command("audit", "--verify")
        shelf, count = ServiceFolder(admin.deployment).items_path, len(list(admin.listed("items")))
        wait_until(
            lambda: len(list(shelf.rglob("?*.*"))) == count + study["instances"],
            "the remains to go",
        )


@pytest.mark.long
@pytest.mark.parametrize("victim", ["worker", "postgres"])
def test_a_hundred_kills_lose_nothing_and_no_key_leaves_unlogged(deployment, tmp_path, victim):
    [device], _ = crowd.gather(deployment, 1)
    chance = random.Random(1)
    with (
        postgres() as own,
        serving(deployment, "--database", own.new_database(), "--workers", 2) as service,
    ):
        traffic = Traffic(service, device, tmp_path)
        with traffic.flowing():
            for _ in range(100):
                traffic.wait_for_more()
                time.sleep(chance.random() / 10)
                if victim == "postgres":
                    own.kill()
                    own.start()
                else:
                    both = wait_until(lambda: living_workers(service), "two workers")
                    os.kill(chance.choice(both), signal.SIGKILL)
            traffic.wait_for_more()
        traffic.assert_nothing_is_lost()


def living_workers(service) -> list[int]:
    pids = children(service.process.pid)
    with suppress(OSError):
        living = [pid for pid in pids if Path(f"/proc/{pid}/cmdline").read_bytes()]
        return living if len(living) == 2 else []
    return []


@pytest.mark.long
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_full_disk_loses_nothing(tmp_path, database):
    with ExitStack() as stack:
        disk = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rushmore-disk-")))
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=300m", "disk", disk]).returncode:
            pytest.skip("mounting a small disk needs root")
        stack.callback(subprocess.run, ["umount", "--lazy", disk], check=True)
        deployment, options = new_deployment(disk / "deployment"), ()
        [device], _ = crowd.gather(deployment, 1)
        if database == "postgres":
            own = stack.enter_context(postgres(disk / "data"))
            options = ("--database", own.new_database(), "--workers", 2)
        service = stack.enter_context(serving(deployment, *options))
        traffic = Traffic(service, device, tmp_path)
        with traffic.flowing():
            for _ in range(3):
                traffic.wait_for_more()
                failed = len(traffic.failures)
                with (disk / "filler").open("wb", buffering=0) as filler:
                    while len(traffic.failures) < failed + 200:
                        with suppress(OSError):
                            filler.write(bytes(1 << 20))
                    assert httpx.get(f"{service.url}/health", trust_env=False).status_code > 500
                (disk / "filler").unlink()
                if database == "postgres" and own.process.poll() is not None:
                    own.start()
            traffic.wait_for_more()
        assert any("disk" in each for each in traffic.failures)
        assert not [each for each in traffic.failures if "Internal Server Error" in each]
        traffic.assert_nothing_is_lost()
