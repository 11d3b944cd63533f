"""What the service knows of its devices, and what it gives them when they sync."""

import dataclasses
import hashlib
import json
import os
import struct
import time
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from rushmore import abi, revocations
from rushmore.errors import RushmoreError
from rushmore.keyring import Role
from rushmore.service import noise, syncing
from rushmore.service.errors import Refused
from rushmore_doubles.device import SimulatedDevice


def news(site):
    body, objects = site.web.get("/v1/trust").content, []
    at = abi.CHALLENGE_SIZE
    while at < len(body):
        size = int.from_bytes(body[at : at + 4], "little")
        objects.append(body[at + 4 : (at := at + 4 + size)])
    return body[: abi.CHALLENGE_SIZE], objects


def sync(site, device, nonce=None):
    return site.web.post("/v1/report", content=device.key + device.report(nonce or news(site)[0]))


def listed(rushmore):
    return {
        row["name"]: row
        for row in map(json.loads, rushmore("devices", "--format", "json").splitlines())
    }


@pytest.fixture(scope="module")
def boot_key():
    return rsa.generate_private_key(65537, 3072)


@pytest.fixture
def image(rushmore, boot_key):
    form = (serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    Path("deployment/boot.pub").write_bytes(boot_key.public_key().public_bytes(*form))

    def make(version):
        body = struct.pack(">II20xI", 0xD00DFEED, 4096, version) + os.urandom(4064)
        Path(f"{version}.fit").write_bytes(
            body + boot_key.sign(body, padding.PKCS1v15(), hashes.SHA256())
        )
        return Path(f"{version}.fit")

    return make


def test_a_sync_gives_the_keyring_the_time_and_the_list(rushmore, site):
    rushmore("revoke", "--app", "other")
    deployment, before = rushmore.deployment, int(time.time())
    ring, now, revoked = news(site)[1]
    assert (ring, revoked) == (
        deployment.keyring_path.read_bytes(),
        deployment.revocations_path.read_bytes(),
    )
    assert deployment.keyring().signer_of(now, Role.SERVICE)
    assert before <= abi.Time.unpack(now).seconds <= time.time()


def test_devices_shows_each_ones_version_and_last_contact(rushmore, site):
    assert [row["seen"] for row in listed(rushmore).values() if "bed" in row["name"]] == [
        None,
        None,
    ]
    site.devices[0].image_version = 7
    site.fetch()
    assert sync(site, dataclasses.replace(site.devices[1], flags=abi.BOOT_ON_TRIAL)).is_success
    rushmore("revoke", "--app", "other")
    first, second = (
        line.split() for line in rushmore("devices", "--search", "bed").splitlines()[1:]
    )
    assert first[:7] == ["bed-0", "7", "-", "release", "closed", "stale", "no"]
    assert second[:7] == ["bed-1", "1", "on", "trial", "dev", "open", "stale"]
    assert first[-1] == second[-1] == "UTC"
    assert '"image_version": 7' in rushmore("audit", "--format", "json")


def test_a_report_is_only_its_own_devices_and_only_for_a_while(site, monkeypatch):
    device, nonce = site.devices[0], news(site)[0]
    assert "not enrolled" in sync(site, SimulatedDevice(device.deployment)).text
    assert sync(site, dataclasses.replace(site.devices[1], secret=device.secret)).status_code == 403
    assert sync(site, device, nonce[:-1] + bytes([nonce[-1] ^ 1])).status_code == 403
    assert site.web.post("/v1/report", content=b"short").status_code == 400
    assert sync(site, device, nonce).is_success
    later = time.time() + syncing.CHALLENGE_SECONDS + 2
    monkeypatch.setattr(time, "time", lambda: later)
    assert "too old" in sync(site, device, nonce).text


def test_evidence_takes_no_report_of_another_handshake(site):
    device = site.devices[0]
    link, hello = device.hello(site.service.link.certificate, "scan")
    evidence = device.evidence(link, site.service.link.hello(hello))
    with pytest.raises(Refused, match="another request"):
        site.service.link.grant(evidence[: -abi.Report.SIZE] + device.report(bytes(32)))


def test_an_app_that_sends_no_report_goes_by_the_devices_last_sync(rushmore, site):
    def fetch():
        link, hello = site.devices[0].hello(site.service.link.certificate, "scan")
        evidence = site.devices[0].evidence(link, site.service.link.hello(hello))
        return site.web.post("/v1/grant", content=evidence[: -abi.Report.SIZE]).status_code

    assert fetch() == 200
    rushmore("keys", "rotate", "content")
    assert fetch() == 200
    rushmore("revoke", "--app", "other")
    assert fetch() == 428
    sync(site, site.devices[0])
    assert fetch() == 200


@pytest.mark.parametrize(
    ("flags", "cause"), [(abi.BOOT_CLOSED, "dev image"), (abi.BOOT_RELEASE, "open part")]
)
def test_only_a_device_for_development_may_be_unsafe(rushmore, site, flags, cause):
    site.devices[0].flags = flags
    with pytest.raises(Refused, match=cause):
        site.fetch()
    rushmore("enrol", "deployment/devices/bed-0.pub", "--development")
    rushmore("enrol", "deployment/devices/bed-0.pub")
    assert site.fetch().plain() == site.plain
    rushmore("enrol", "deployment/devices/bed-0.pub", "--no-development")
    with pytest.raises(Refused, match=cause):
        site.fetch()


def test_a_running_service_takes_up_a_new_key_and_after_a_leak_a_new_link_key(rushmore, site):
    folder, ring = site.service.folder, rushmore.deployment.keyring
    first = folder.link_key()
    assert "It lacks" not in rushmore("keys", "rotate", "service")
    assert ring().signer_of(site.web.get("/v1/certificate").content, Role.SERVICE).generation == 2
    assert folder.link_key() == first
    stolen = site.service.link.certificate
    rushmore("keys", "revoke", "service")
    assert noise.public_key(first) not in site.service.link.certificate
    assert site.fetch().plain() == site.plain
    with pytest.raises(RushmoreError, match="not in keys"):
        site.devices[0].hello(stolen, "scan")


def test_revoked_content_is_not_released(rushmore, site):
    rushmore("revoke", "--content", site.fetch().header.digest.hex())
    with pytest.raises(Refused, match="has been revoked"):
        site.fetch()
    [digest] = revocations.current(rushmore.deployment).contents
    assert digest.hex() in rushmore("audit", "--format", "json")


def test_an_image_is_offered_to_its_group_until_each_has_it(rushmore, site, image):
    inside, outside = site.devices
    rushmore("group", "ward", "--add", "bed-0")
    assert "version 5 to ward, which has 1 device." in rushmore(
        "release", fit := image(5), "--group", "ward"
    )
    signed = sync(site, inside, nonce := news(site)[0] + os.urandom(16)).content
    offer = abi.Offer.unpack(signed)
    assert rushmore.deployment.keyring().signer_of(signed, Role.SERVICE)
    assert (offer.nonce, offer.image_version, offer.size) == (nonce, 5, fit.stat().st_size)
    assert offer.image_hash == hashlib.sha256(fit.read_bytes()).digest()
    assert site.web.get(url := f"/v1/images/{offer.image_hash.hex()}").content == fit.read_bytes()
    assert listed(rushmore)["bed-0"]["update"] == "5 is offered"
    assert sync(site, outside).content == b""
    assert sync(site, dataclasses.replace(inside, image_version=5)).content == b""

    assert rushmore.status("release", image(4), "--group", "ward") == 1
    assert "IMAGE_VERSION" in rushmore.said
    rushmore("release", "--undo", "--group", "ward")
    assert (sync(site, inside).content, site.web.get(url).status_code) == (b"", 404)
    assert list(site.service.folder.images_path.iterdir()) == []


def test_only_an_administrator_offers_an_image_and_only_a_whole_one(rushmore, site, image):
    def put(role, content, group="everyone"):
        token = site.token(os.urandom(4).hex(), role)
        return site.web.put(
            "/v1/admin/images", params={"group": group}, content=content, headers=token
        )

    whole = image(2).read_bytes()
    assert put("publisher", whole).status_code == 403
    assert "not a whole" in put("administrator", whole[:-1]).text
    assert "no group" in put("administrator", whole, "nobody").text
    assert put("administrator", whole).json()["version"] == 2
    Path("changed.fit").write_bytes(whole[:99] + bytes([whole[99] ^ 1]) + whole[100:])
    assert "no device would boot it" in rushmore.refuses(
        "release", "changed.fit", "--group", "everyone"
    )


def test_a_thousand_devices_are_enrolled_from_one_file(rushmore, site):
    devices = [SimulatedDevice(rushmore.deployment) for _ in range(1000)]
    rows = [
        f"d{n},{d.key.hex()},{bytes(d.receipt_key.verify_key).hex()},everyone"
        for n, d in enumerate(devices)
    ]
    Path("fleet.csv").write_text("\n".join(["name,key,receipt_key,group", *rows]))
    assert rushmore("enrol", "fleet.csv") == "Enrolled 1,000 devices.\n"
    assert len([name for name in listed(rushmore) if name.startswith("d")]) == 1000
    site.devices.append(devices[-1])
    assert site.fetch(device=-1).plain() == site.plain


KEY, OTHER = (noise.public_key(bytes([n]) * 32).hex() for n in (8, 16))


@pytest.mark.parametrize(
    "text",
    [
        f"name,key\nbed,{KEY}",
        f"\ufeffName;Key;Receipt key\r\nbed;{KEY.upper()};\r\n;;\r\n",
        f'key\tward\tname\n"{KEY}"\t3\t bed \n\n{KEY}\t3\tbed\n',
    ],
)
def test_a_table_as_a_spreadsheet_saves_it(rushmore, text):
    Path("fleet.csv").write_text(text, newline="")
    assert rushmore("enrol", "fleet.csv") == "Enrolled 1 device.\n"
    assert rushmore.deployment.device_key("bed").hex() == KEY


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (f"b,{OTHER[:-1]}", "line 3: has a key that is not"),
        (f"a,{OTHER}", "line 3: lists a again"),
        (f"b,{KEY}", "line 3: gives b the key of a"),
        (f"../b,{OTHER}", "line 3"),
        (f"emulated,{OTHER}", "already enrolled"),
        (f"b,{'0' * 64}", "low-order"),
    ],
)
def test_one_bad_row_enrols_nobody(rushmore, rest, cause):
    Path("fleet.csv").write_text(f"name,key\na,{KEY}\n{rest}\n")
    assert cause in rushmore.refuses("enrol", "fleet.csv")
