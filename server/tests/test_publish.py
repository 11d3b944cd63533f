"""`publish`: an id that is taken, an item that is readable, and one that is large."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import httpx
import pytest
from PIL import Image
from server_support import blank_volume, noise

from rushmore import api
from rushmore.content import file
from rushmore.content.header import Cipher, Format, Header
from rushmore.content.stripes import FrameCipher
from rushmore.deployment import Deployment
from rushmore.service.admin import LocalAdmin
from rushmore.service.core import ContentService
from rushmore.service.errors import Refused
from rushmore.service.folder import ServiceFolder
from rushmore.service.running import running
from rushmore_doubles.device import SimulatedDevice

ADA, BOB = noise(30, 40, 3, seed=1), noise(30, 40, 3, seed=2)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    deployment = Deployment(tmp_path_factory.mktemp("deployment"))
    deployment.init()
    with running(deployment) as started:
        yield started


@pytest.fixture(params=["folder", "url"])
def admin(request, service):
    return service.admin if request.param == "url" else LocalAdmin(service.deployment)


@pytest.fixture
def command(rushmore, service, admin, monkeypatch):
    monkeypatch.setenv("RUSHMORE_DEPLOYMENT", str(service.deployment.folder))
    monkeypatch.setenv("RUSHMORE_SERVICE", service.url if admin is service.admin else "")
    Image.fromarray(BOB).save("bob.png")
    return rushmore


@pytest.fixture
def item() -> str:
    return f"scan-{os.urandom(4).hex()}"


@pytest.fixture
def device(service, item, tmp_path) -> SimulatedDevice:
    """It has the item's name, and is granted Ada's picture under that id."""
    made = SimulatedDevice.enrolled(service.deployment, item)
    service.admin.publish(item, sealed(service, tmp_path / "ada.rsm", ADA))
    service.admin.grant(item, made.app, item, 60)
    return made


@pytest.fixture
def no_sealing(monkeypatch):
    monkeypatch.setattr(FrameCipher, "seal", lambda *_: pytest.fail("it sealed a frame"))


def sealed(service, path: Path, picture) -> Path:
    api.seal_array(picture, path, ServiceFolder(service.deployment).recipient())
    return path


def test_a_taken_id_is_refused_before_any_sealing(command, service, device, item, no_sealing):
    assert "already published" in command.refuses("publish", "bob.png", "--id", item)
    assert device.fetch(service.url, item).plain() == ADA.tobytes()


def test_a_bare_upload_to_a_taken_id_is_refused(service, device, item, tmp_path):
    reply = httpx.put(
        f"{service.url}/v1/admin/items?id={item}",
        content=sealed(service, tmp_path / "bob.rsm", BOB).read_bytes(),
        headers={"Authorization": f"Bearer {ServiceFolder(service.deployment).token()}"},
        trust_env=False,
    )
    assert reply.status_code == 409
    assert device.fetch(service.url, item).plain() == ADA.tobytes()


def test_a_replacement_inherits_no_grant(command, service, device, item):
    said = command("publish", "bob.png", "--id", item, "--replace")
    assert f"grant to {device.app} on {item}" in said
    with pytest.raises(Refused, match="no such item"):
        device.fetch(service.url, item)
    events = [entry["event"] for entry in service.admin.audit() if entry["item"] == item]
    assert events == ["published", "granted", "withdrawn", "published", "refused"]
    command("grant", item, "--device", item)
    assert device.fetch(service.url, item).plain() == BOB.tobytes()


def published(service, item: str) -> list[dict]:
    ours = (entry for entry in service.admin.audit() if entry["item"] == item)
    return [entry["detail"] for entry in ours if entry["event"] == "published"]


def test_an_earlier_grant_gives_nothing_of_a_readable_replacement(command, service, device, item):
    earlier = device.fetch(service.url, item)
    Image.fromarray(ADA).save("ada.png")
    assert "It is readable" in command(
        "publish", "ada.png", "--id", item, "--replace", "--readable"
    )
    with pytest.raises(Refused, match="no such item"):
        device.fetch(service.url, item)
    assert [detail["readable"] for detail in published(service, item)] == [False, True]

    command("grant", item, "--device", item)
    later = device.fetch(service.url, item)
    assert (earlier.header.readable, later.header.readable) == (False, True)
    assert later.plain() == ADA.tobytes()
    with pytest.raises(api.RushmoreError, match="was changed"):
        replace(later, key=earlier.key).plain()


@pytest.mark.parametrize("start", [b"", b"RMSC"], ids=["any", "like sealed content"])
def test_a_file_reaches_a_device(command, service, item, start):
    data = start + noise(70_000).tobytes()
    Path("plain").write_bytes(data)
    said = command("publish", "plain", "--id", item, "--format", "file", "--readable")
    assert ("looks sealed already" in said) == bool(start)
    device = SimulatedDevice.enrolled(service.deployment, item)
    command("grant", item, "--device", item)
    fetched = device.fetch(service.url, item)
    assert (fetched.header.file_size, fetched.header.readable) == (len(data), True)
    assert b"".join(map(fetched.plain, range(3))) == data.ljust(3 * 32768, b"\0")


def test_only_sealing_makes_an_item_readable(command, service, item):
    command("seal", "bob.png", "-o", "shut.rsm", "--for-service")
    assert "--readable cannot" in command.refuses("publish", "shut.rsm", "--id", item, "--readable")
    assert "readable" not in command("publish", "shut.rsm", "--id", item)
    command("seal", "bob.png", "-o", "open.rsm", "--for-service", "--readable")
    assert "It is readable" in command("publish", "open.rsm", "--id", item, "--replace")
    assert [detail["readable"] for detail in published(service, item)] == [False, True]


def test_of_racing_publishers_one_wins(service, admin, item, tmp_path, monkeypatch):
    pictures = [noise(300, 400, 3, seed=seed) for seed in range(6)]
    paths = [sealed(service, tmp_path / f"{n}.rsm", each) for n, each in enumerate(pictures)]
    all_admitted, check = threading.Barrier(len(paths), timeout=120), admin.check_publishable
    monkeypatch.setattr(
        admin, "check_publishable", lambda *a, **k: (check(*a, **k), all_admitted.wait())
    )
    with ThreadPoolExecutor(len(paths)) as pool:
        errors = [f.exception() for f in [pool.submit(admin.publish, item, p) for p in paths]]
    assert [error.status for error in errors if error] == [409] * 5
    device = SimulatedDevice.enrolled(service.deployment, item)
    admin.grant(item, device.app, item, 60)
    assert device.fetch(service.url, item).plain() == pictures[errors.index(None)].tobytes()


@pytest.mark.parametrize("moment", range(2))
def test_a_replacement_during_a_fetch_is_not_released(
    service, device, item, tmp_path, monkeypatch, moment
):
    """It comes just before the fetch's one transaction, or just after it."""
    bob, ended = sealed(service, tmp_path / "bob.rsm", BOB), []
    with closing(ContentService(service.deployment)) as ours:
        transaction = ours.database.transaction

        @contextmanager
        def then_replace():
            if moment == 0 and not ended:
                service.admin.publish(item, bob, replace=True)
            ended.append(moment)
            with transaction() as db:
                yield db
            if moment == 1:
                service.admin.publish(item, bob, replace=True)

        answers = {"/v1/certificate": lambda _: ours.link.certificate, "/v1/hello": ours.link.hello}
        answers["/v1/grant"] = lambda body: b"".join(ours.link.grant(body).chunks)
        monkeypatch.setattr(
            "rushmore_doubles.device.send", lambda _, path, body=None: answers[path](body)
        )
        monkeypatch.setattr(ours.database, "transaction", then_replace)
        try:
            assert device.fetch("", item).plain() == ADA.tobytes()
        except Refused as refusal:
            assert (moment, refusal.status) == (0, 404)
    assert len(ended) == 2 - moment, "one for the fetch, and one to log a refusal"


def test_an_oversized_item_is_refused_before_any_decoding(command, item, no_sealing, monkeypatch):
    monkeypatch.setattr("rushmore.render.tone.survey", lambda *_: pytest.fail("it read the frames"))
    blank_volume("huge.nii", 33_000)
    assert "over the limit of 16 GiB" in command.refuses("publish", "huge.nii", "--id", item)


def test_the_limit_is_above_a_ct_of_3000_fine_slices(service):
    header = Header(Cipher.CHACHA20_POLY1305, Format.GREY16, 1024, 1024, 3000, (0, 4095))
    assert file.file_size(header) > 5 << 30
    ServiceFolder(service.deployment).recipient().check(file.file_size(header))


def test_the_limit_is_above_the_largest_file(service):
    header = Header.of_file(Cipher.CHACHA20_POLY1305, 2 << 30, readable=True)
    assert file.file_size(header) > 2 << 30
    ServiceFolder(service.deployment).recipient().check(file.file_size(header))


def test_an_item_with_no_room_is_refused_before_it_is_sent(service, admin, item):
    size = 2 * shutil.disk_usage(service.deployment.folder).total
    with pytest.raises(Refused, match="the service's disk has"):
        admin.call("check-publish", {"item": item, "bytes": size})
