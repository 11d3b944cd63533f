"""The chained log, its checkpoints and exports, and backups."""

import hashlib
import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from fhir.resources.R4B.auditevent import AuditEvent

from rushmore.deployment import Deployment
from rushmore.service import backup, chain
from rushmore.service.running import running
from rushmore_doubles import crowd

DAMAGE = {
    **{
        f"changed {column}": f"UPDATE audit SET {column} = {column} || ' ' WHERE number = 3"
        for column in chain.COLUMNS[1:]
    },
    "removed": "DELETE FROM audit WHERE number = 3",
    "first removed": "DELETE FROM audit WHERE number = 1",
    "last removed": "DELETE FROM audit WHERE number > 4",
    "all removed": "DELETE FROM audit",
    "reordered": "UPDATE audit SET number = -number WHERE number IN (2, 3);"
    "UPDATE audit SET number = 5 + number WHERE number < 0",
    "put before": "INSERT INTO audit VALUES (0, 't', 'e', '', '', '', '{}', '', '')",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_verify_finds_it(site, rushmore, damage):
    assert "6 entries are whole" in rushmore("audit", "--verify")
    for statement in DAMAGE[damage].split(";"):
        site.sql(statement)
    assert rushmore.status("audit", "--verify") == 1
    assert "the log" in rushmore.said


def rewrite(site):
    site.sql("UPDATE audit SET actor = 'person:ada@example.org' WHERE number = 2")
    link = chain.START
    for entry in site.log():
        link = chain.link(link, entry)
        site.sql("UPDATE audit SET hash = ? WHERE number = ?", link, entry["number"])


def test_a_chain_that_is_made_anew_is_found_and_never_signed(site, rushmore):
    rushmore("audit", "--checkpoint", "-o", "kept.json")
    rewrite(site)
    assert "rewritten" in rushmore.refuses("audit", "--verify")
    site.fetch()
    assert "has been changed" in rushmore.refuses("audit", "--checkpoint")
    site.service.folder.checkpoint_path.unlink()
    assert "are whole" in rushmore("audit", "--verify"), "whoever has the folder can sign anew"
    assert "rewritten at or before entry 6" in rushmore.refuses("audit", "--verify", "kept.json")


def test_the_formats_are_as_the_manual_gives_them(site, rushmore):
    site.call("confirm", text="Zo\u00eb?", device="bed-0")
    previous = "0" * 64
    for entry in map(json.loads, rushmore("audit", "--format", "json").splitlines()):
        names = ["number", "time", "event", "device", "app", "item", "detail", "actor"]
        text = json.dumps([previous, *map(entry.get, names)], separators=(",", ":"))
        previous = hashlib.sha256(text.encode()).hexdigest()
        assert entry["hash"] == previous
    signed = json.loads(rushmore("audit", "--checkpoint"))
    message = f"rushmore-audit-checkpoint 1\n{entry['number']}\n{previous}\n{signed['time']}\n"
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signed["key"]))
    key.verify(bytes.fromhex(signed["signature"]), message.encode())
    Path("kept.json").write_text(json.dumps(signed, indent=2), "utf-8-sig", newline="\r\n")
    assert "It has what you kept" in rushmore("audit", "--verify", "kept.json")
    Path("kept.json").write_text(json.dumps(signed | {"number": 1}))
    assert "has been changed" in rushmore.refuses("audit", "--verify", "kept.json")


def test_filters(site, rushmore):
    site.fetch(device=1)
    moment = site.log()[-1]["time"]

    def events(*options):
        return [line.split()[2] for line in rushmore("audit", *options).splitlines()]

    assert events("--device", "bed-1") == ["enrolled", "joined", "released"]
    assert events("--item", "scan", "--until", moment) == ["published", "granted"]
    assert events("--since", moment) == events("--person", "device:bed-1") == ["released"]
    assert events("--since", "2999-01-01") == events("--person", "nobody") == []
    assert "is not a time" in rushmore.refuses("audit", "--since", "3/4/26")


def test_fhir_is_valid_by_another_library(site, rushmore):
    site.web.post("/v1/receipt", content=site.devices[0].receipt(site.fetch()))
    assert site.refuses("other")
    site.call("delete", item="scan")
    lines = rushmore("audit", "--format", "fhir").splitlines()
    events = [AuditEvent.model_validate_json(line) for line in lines]
    assert [(each.type.code, each.action, each.outcome) for each in events[6:]] == [
        *(("110106", "R", "0"), ("110103", "R", "0"), ("110106", "R", "4")),
        *(("110113", "U", "0"), ("110105", "D", "0")),
    ]
    assert events[6].agent[0].who.identifier.value == "device:bed-0"
    assert events[6].entity[0].what.identifier.value == "scan"


def test_a_backup_of_a_busy_service_restores_whole(rushmore):
    devices, plain = crowd.gather(rushmore.deployment, 1)
    crowd.seal_noise(rushmore.deployment, Path("other.rsm"))
    stop, began = threading.Event(), threading.Event()

    def churn():
        while not stop.is_set():
            service.admin.publish("other", Path("other.rsm"), replace=True)
            devices[0].fetch(service.url, "scan")
            began.set()

    with running(rushmore.deployment) as service, ThreadPoolExecutor() as pool:
        work = pool.submit(churn)
        try:
            assert began.wait(60)
            assert "2 items" in rushmore("backup", "-o", "saved")
        finally:
            stop.set()
        work.result()
    subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS"], cwd="saved", check=True)
    assert "exists" in rushmore.refuses("restore", "saved")
    rushmore("-d", "new", "restore", "saved")
    assert "are whole" in rushmore("-d", "new", "audit", "--verify")
    with running(Deployment("new")) as restored:
        assert devices[0].fetch(restored.url, "scan").plain() == plain
        restored.admin.grant("other", "rushmore-show", "bed-0", 5)
        assert devices[0].fetch(restored.url, "other").plain()


def test_an_item_deleted_during_a_backup_is_whole_in_it(site, rushmore, monkeypatch):
    copy, answers = backup._copy, []

    def delete_first(path, folder):
        if path.suffix == ".rsm":
            answers.append(site.call("delete", item="scan"))
        copy(path, folder)

    monkeypatch.setattr(backup, "_copy", delete_first)
    rushmore("backup", "-o", "saved")
    assert answers == [{"destroyed": False}]
    assert not list(site.service.folder.items_path.glob("?*.*"))
    [kept] = Path("saved/service/items").glob("?*.*")
    assert kept.read_bytes() == Path("deployment/scan.rsm").read_bytes()


@pytest.mark.parametrize("name", ["service/service.db", "service/store.key", "SHA256SUMS"])
def test_a_damaged_backup_restores_nothing(site, rushmore, name):
    rushmore("backup", "-o", "saved")
    Path("saved", name).write_bytes(Path("saved", name).read_bytes()[:40])
    assert "missing or damaged" in rushmore.refuses("-d", "new", "restore", "saved")
