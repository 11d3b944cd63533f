from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

from Crypto.Signature import eddsa

from rushmore import revocations

LIST = Path("deployment/revocations.rmr")


def test_the_firmware_reads_each_change_with_a_higher_serial(rushmore, firmware_view):
    signer = eddsa.new(eddsa.import_public_key(rushmore.public_key("revocations")), "rfc8032")
    last = 0
    for options, rules in [
        ("--app viewer --below-version 3", ["viewer,3,0"]),
        ("--app keypad", ["keypad,0,1", "viewer,3,0"]),
        ("--app viewer --below-version 5", ["keypad,0,1", "viewer,5,0"]),
        ("--app keypad --undo", ["viewer,5,0"]),
        ("--app viewer --undo", []),
    ]:
        rushmore("revoke", *options.split())
        signed = LIST.read_bytes()
        signer.verify(sha256(signed[:-64]).digest(), signed[-64:])
        well_formed, serial, *seen = firmware_view("policy", signed)
        assert (well_formed, seen) == ("1", rules)
        assert int(serial) > last
        last = int(serial)


def test_a_lost_list_does_not_restart_the_serial(rushmore, monkeypatch):
    first = revocations.revoke(rushmore.deployment, "a").serial
    LIST.unlink()
    monkeypatch.setattr("time.time", lambda: first + 60)
    assert revocations.revoke(rushmore.deployment, "a").serial > first


def test_revoking_never_allows_more(rushmore):
    rushmore("revoke", "--app", "a")
    rushmore("revoke", "--app", "b", "--below-version", 5)
    assert "--undo" in rushmore.refuses("revoke", "--app", "a", "--below-version", 9)
    assert "--undo" in rushmore.refuses("revoke", "--app", "b", "--below-version", 4)
    said = rushmore("inspect", LIST)
    assert "a: every version is revoked" in said and "b: versions below 5" in said


def test_concurrent_edits_lose_nothing(rushmore):
    names = [f"app{n}" for n in range(16)]
    with ThreadPoolExecutor(8) as pool:
        lists = list(pool.map(lambda name: revocations.revoke(rushmore.deployment, name), names))
    assert len({edited.serial for edited in lists}) == len(names)
    assert set(revocations.current(rushmore.deployment).rules) == set(names)


def test_refusals(rushmore, monkeypatch):
    assert "is not revoked" in rushmore.refuses("revoke", "--app", "a", "--undo")
    assert "cannot name an app" in rushmore.refuses("revoke", "--app", "a b")
    assert "from 1" in rushmore.refuses("revoke", "--app", "a", "--below-version", 0)
    rushmore("revoke", "--app", "a")
    monkeypatch.setattr(revocations, "MAX_RULES", 1)
    assert "a list holds" in rushmore.refuses("revoke", "--app", "b")


def test_a_changed_list_is_not_signed_again(rushmore):
    rushmore("revoke", "--app", "viewer")
    LIST.write_bytes(LIST.read_bytes().replace(b"viewer", b"viewed"))
    assert "not signed by this deployment" in rushmore.refuses("revoke", "--app", "b")
    assert "NOT this deployment's" in rushmore.refuses("inspect", LIST, lines=None)
    LIST.write_bytes(LIST.read_bytes()[:-1])
    assert "damaged" in rushmore.refuses("inspect", LIST)
