"""The service without HTTP: its limits, its extensions, and what an earlier release left."""

import json
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from rushmore import certificates
from rushmore.content.header import Cipher, Format, Header
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.service import handshakes, items, wire
from rushmore.service.core import ContentService
from rushmore.service.errors import Refused
from rushmore.service.folder import ServiceFolder
from rushmore.service.receipt import Receipt
from rushmore_doubles.device import Fetched, SimulatedDevice

SAMPLES = Path(__file__).parent / "samples/service-1"


def attest(service: ContentService, device: SimulatedDevice, item: str):
    link, hello = device.hello(service.link.certificate, item)
    return link, device.evidence(link, service.link.hello(hello))


def fetch(service: ContentService, device: SimulatedDevice, item: str) -> Fetched:
    link, evidence = attest(service, device, item)
    size, chunks = service.link.grant(evidence)
    answer = b"".join(chunks)
    assert len(answer) == size
    return device.accept(link, answer)


def echo(_, request: items.Request) -> items.Sealed:
    if request.item == "echo/busy":
        raise Refused("not now")
    text = f"{request.device} {request.app} {request.item} {request.grant.hex()}".encode()
    return items.seal(Header(Cipher.CHACHA20_POLY1305, Format.DATA, len(text), 1), [text])


@pytest.fixture
def service(rushmore):
    extension = items.Extension("echo", items={"echo/": echo})
    with closing(ContentService(rushmore.deployment, [extension])) as made:
        yield made


@pytest.fixture
def device(rushmore, service):
    made = SimulatedDevice.enrolled(rushmore.deployment, "ward", "viewer")
    pem = certificates.certify(rushmore.deployment, "ward")
    service.call("enrol", {"certificate": pem.decode()})
    return made


def grant(service: ContentService, item: str, ttl: int = 60) -> None:
    service.call("grant", {"item": item, "app": "viewer", "device": "ward", "ttl": ttl})


def test_a_dynamic_item_is_made_after_the_check_and_for_each_request(service, device):
    grant(service, "echo/ada", 5)
    with pytest.raises(Refused, match="not granted"):
        fetch(service, device, "echo/bob")
    grant(service, "echo/", 9)
    first, again, other = (fetch(service, device, f"echo/{n}") for n in ("ada", "ada", "bob"))
    assert first.plain() == f"ward viewer echo/ada {first.grant.hex()}".encode()
    assert first.key != again.key
    assert (first.lifetime_ms, other.lifetime_ms) == (5000, 9000)
    with pytest.raises(Refused, match="not now"):
        fetch(service, device, "echo/busy")
    refused = service.call("audit", {"after": 0})["entries"][-1]
    assert refused["detail"] == {"cause": "not now", "shielded": True}
    with pytest.raises(RushmoreError, match="makes the items"):
        service.check_publishable("echo/ada", 0, replace=False)


@pytest.fixture
def room_for_two(monkeypatch):
    monkeypatch.setattr(handshakes, "MAX_PENDING", 2)


def test_waiting_handshakes_are_few_and_brief(room_for_two, service, device, monkeypatch):
    grant(service, "echo/")
    dropped, kept, late = (attest(service, device, "echo/a")[1] for _ in range(3))
    with pytest.raises(Refused, match="unknown"):
        service.link.grant(dropped)
    assert service.link.grant(kept).size
    later = time.monotonic() + handshakes.LIFETIME_SECONDS
    monkeypatch.setattr("time.monotonic", lambda: later)
    with pytest.raises(Refused, match="too old"):
        service.link.grant(late)


def test_it_fails_closed_when_its_files_change(rushmore, service, device):
    grant(service, "echo/")
    deployment = rushmore.deployment
    deployment.revocations_path.write_bytes(b"RMPL")
    with pytest.raises(Refused, match="list is damaged"):
        fetch(service, device, "echo/a")
    deployment.revocations_path.unlink()
    deployment.authority_path.unlink()
    deployment.authority_key_path.unlink()
    certificates.make_authority(deployment)
    with pytest.raises(Refused, match="certificate"):
        fetch(service, device, "echo/a")


@pytest.mark.parametrize(
    "operation", ["enrol", "grant", "withdraw", "revoke-device", "revocations", "audit", "other"]
)
@pytest.mark.parametrize("value", [None, True, -1, 1 << 70, 0.5, "\ud800", "zz", [], {}])
def test_any_field_may_be_wrong(service, operation, value):
    names = ["certificate", "item", "app", "device", "ttl", "key", "revoked", "list", "after"]
    with pytest.raises(RushmoreError):
        service.call(operation, dict.fromkeys(names, value))


def test_what_version_1_wrote_still_opens(rushmore):
    """The samples are never regenerated: a new format gets a folder of its own."""
    sample = {
        name: bytes.fromhex(text)
        for name, text in json.loads((SAMPLES / "messages.json").read_text()).items()
    }
    assert wire.certified_key(sample["certificate"], sample["signer"]) == sample["service_key"]

    folder = ServiceFolder(rushmore.deployment).prepare()
    with closing(sqlite3.connect(folder.database_path)) as db:
        db.executescript((SAMPLES / "database.sql").read_text())
        [(pem,)] = db.execute("SELECT certificate FROM devices")
    old = Deployment("old")
    old.folder.mkdir()
    old.authority_path.write_bytes(sample["authority"])
    assert certificates.check(old, pem).name == "ward-3"

    with closing(ContentService(rushmore.deployment)) as service:
        assert service.link.receipt(sample["receipt"])
        service.call("withdraw", {"item": "scan", "app": "fmri", "device": "ward-3"})
        log = service.call("audit", {"after": 0})["entries"]
    assert [entry["event"] for entry in log] == [
        *("published", "enrolled", "granted", "released", "shown", "withdrawn")
    ]
    assert (log[4]["app"], log[4]["detail"]["frames"]) == ("fmri", 12)
    assert log[4]["detail"]["shielded"] is False


def tables(path: Path) -> dict[str, list[tuple]]:
    with closing(sqlite3.connect(path)) as db:
        names = [
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in names}


def test_grants_from_version_1_need_a_shielded_app_and_nothing_else_changes(rushmore):
    device = SimulatedDevice.enrolled(rushmore.deployment, "ward", "viewer")
    pem = certificates.certify(rushmore.deployment, "ward")
    path = ServiceFolder(rushmore.deployment).prepare().database_path
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript((SAMPLES / "database.sql").read_text())
        db.execute("INSERT INTO devices VALUES ('ward', ?, ?)", (device.key, pem))
        db.execute("INSERT INTO permissions VALUES ('echo/', 'viewer', 'ward', 7, zeroblob(32))")
        db.execute("INSERT INTO revoked_devices VALUES (zeroblob(32))")
    before = tables(path)
    assert all(before.values())
    for _ in range(2):
        ContentService(rushmore.deployment, []).close()
        after = tables(path)
        for name in before.keys() - {"versions"}:
            width = len(before[name][0])
            assert [row[:width] for row in after[name]] == before[name]
        assert {row[5] for row in after["permissions"]} == {0}

    extension = items.Extension("echo", items={"echo/": echo})
    with closing(ContentService(rushmore.deployment, [extension])) as service:
        assert fetch(service, device, "echo/a").lifetime_ms == 7000
        unshielded = replace(device, shielded=False)
        with pytest.raises(Refused, match="only to a shielded app"):
            fetch(service, unshielded, "echo/a")
        who = {"item": "echo/", "app": "viewer", "device": "ward"}
        terms = service.call("grant", {**who, "allow_unshielded": True})
        assert terms == {"ttl": 7, "measurement": "00" * 32, "allow_unshielded": True}
        assert fetch(service, unshielded, "echo/a").lifetime_ms == 7000


@pytest.mark.parametrize(("version", "shielded"), [(2, False), (3, True)])
def test_what_a_firmware_signed_is_still_logged_whole(service, version, shielded):
    """Each sample is from the firmware's own source, as it was for that version."""
    sample = json.loads((SAMPLES.parent / f"receipt-{version}.json").read_text())
    claims = wire.Claims.unpack(bytes.fromhex(sample["claims"]))
    signed = bytes.fromhex(sample["receipt"])
    assert (claims.app, claims.shielded) == ("viewer", shielded)
    assert Receipt.unpack(signed).version == version
    with service.database.transaction() as db:
        release = (signed[8:40], signed[40:72], claims.receipt_key)
        db.execute("INSERT INTO releases VALUES (?, 'ward', 'viewer', 'scan', ?, ?, 0)", release)
    for index in range(len(signed)):
        with pytest.raises(RushmoreError):
            service.link.receipt(signed[:index] + bytes([signed[index] ^ 1]) + signed[index + 1 :])
    assert service.link.receipt(signed)
    [entry] = service.call("audit", {"after": 0})["entries"]
    view = {"ms": 500, "at": [5, 6], "zoom": 2, "rotate": 90, "window": [10, 200], "invert": True}
    assert entry["detail"] == {
        "grant": signed[8:40].hex(),
        "shielded": shielded,
        "frames": 2,
        "pixels": 2400,
        "frame_range": [1, 2],
        "shown_ms": 500,
        "still_up": True,
        "views": 1,
        "view": view,
        "age_ms": 500,
        "receipt": signed.hex(),
        "receipt_key": claims.receipt_key.hex(),
    }


def test_only_a_receipt_of_version_3_can_say_shielded(service, device):
    grant(service, "echo/")
    fetched = fetch(service, device, "echo/a")
    assert Receipt.unpack(device.receipt(fetched)).is_shielded
    assert not Receipt.unpack(device.receipt(fetched, version=2)).is_shielded
    for version in (0, 4):
        with pytest.raises(RushmoreError, match="version 1 to 3"):
            service.link.receipt(device.receipt(fetched, version=version))


def test_only_an_attested_app_can_be_shielded():
    def claims(flags: int) -> wire.Claims:
        return wire.Claims.unpack(b"viewer".ljust(100, b"\0") + flags.to_bytes(4, "little"))

    assert [(claims(flags).app, claims(flags).shielded) for flags in range(4)] == [
        *((None, False), ("viewer", False), (None, False), ("viewer", True))
    ]
    with pytest.raises(RushmoreError, match="does not know"):
        claims(19)
