import codecs
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest
from Crypto.Signature import eddsa
from nacl.bindings import crypto_scalarmult_base

from rushmore.deployment import Deployment

KEY = crypto_scalarmult_base(b"k" * 32)
HEX = KEY.hex()


def test_init_makes_a_private_versioned_key_and_its_public_half(rushmore):
    rushmore("-d", "a/b", "init")
    tag, version, seed = Path("a/b/signer.key").read_text().split()
    public = eddsa.import_private_key(bytes.fromhex(seed)).public_key().export_key(format="raw")
    assert (tag, version) == ("rushmore-signer-key", "1")
    assert Path("a/b/signer.key").stat().st_mode & 0o777 == 0o600
    assert Path("a/b/signer.pub").read_text() == public.hex() + "\n"
    assert {path.name for path in Path("a/b").iterdir()} == {
        *("signer.key", "signer.pub", "keys.rmk", "devices"),
        *("apps.key", "content.key", "revocations.key", "service.key"),
    }
    assert public != rushmore.deployment.public_key()


def test_the_folder_is_the_option_then_the_variable(rushmore, monkeypatch):
    monkeypatch.setenv("RUSHMORE_DEPLOYMENT", "variable")
    assert "variable/signer.key" in rushmore("init")
    assert "before/signer.key" in rushmore("-d", "before", "init")
    assert "after/signer.key" in rushmore("init", "-d", "after")


def test_init_keeps_a_key_and_restores_its_public_half(rushmore):
    secret, public = rushmore.deployment.secret_path, rushmore.deployment.public_path
    before = secret.read_bytes(), public.read_bytes()
    public.unlink()
    assert "unchanged" in rushmore("init")
    assert (secret.read_bytes(), public.read_bytes()) == before


def test_racing_inits_agree_on_one_key(tmp_path):
    start = Barrier(8)

    def init(deployment):
        start.wait()
        return deployment.init(), bytes(deployment.root().verify_key)

    for attempt in range(10):
        deployment = Deployment(tmp_path / str(attempt))
        with ThreadPoolExecutor(8) as pool:
            made, keys = zip(*pool.map(init, [deployment] * 8), strict=True)
        assert sum(made) == 1
        assert set(keys) == {deployment.public_key()}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("signer.key", None, "no signer.key"),
        ("signer.key", "", "is damaged"),
        ("signer.key", f"rushmore-signer-key 1\n{HEX[:-1]}", "is damaged"),
        ("signer.key", f"rushmore-signer-key 2\n{HEX}", "upgrade"),
        ("signer.pub", HEX, "not the public half"),
    ],
)
def test_init_replaces_nothing_in_a_broken_deployment(rushmore, name, text, cause):
    path = Path("deployment", name)
    path.unlink()
    if text is not None:
        path.write_text(text)
    assert cause in rushmore.refuses("init")


@pytest.mark.parametrize(
    "saved",
    [
        HEX.encode(),
        f"\r\n  {HEX.upper()} \r\n\r\n".encode(),
        codecs.BOM_UTF8 + f"# Ward 3\n0x{HEX}\n".encode(),
        f"# Zoë's ward\n{HEX}\n".encode("cp1252"),
        f"{HEX[:40]}\n{HEX[40:]}\n".encode(),
        KEY.hex(":").encode(),
    ],
)
def test_enrol_reads_a_key_however_it_was_copied(rushmore, saved):
    Path("ward-3.txt").write_bytes(saved)
    rushmore("enrol", "ward-3.txt")
    assert Path("deployment/devices/ward-3.pub").read_text() == HEX + "\n"


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (HEX[:-2], [], "64 hex digits"),
        (f"{HEX}\n{HEX}", [], "64 hex digits"),
        ("00" * 32, [], "low-order"),
        ("01" + "00" * 31, [], "low-order"),
        (HEX, ["--name", "../up"], "cannot name a device"),
        (HEX, ["--name", "emulated"], "already enrolled"),
    ],
)
def test_enrol_refuses(rushmore, text, options, cause):
    Path("key").write_text(text)
    assert cause in rushmore.refuses("enrol", "key", *options)


def test_enrol_refuses_the_deployments_keys_and_never_prints_the_secret(rushmore):
    assert "own key" in rushmore.refuses("enrol", "deployment/signer.pub")
    said = rushmore.refuses("enrol", "deployment/signer.key")
    assert "secret key" in said and not re.search("[0-9a-f]{16}", said)


def test_enrol_repeats_and_replaces_on_request(rushmore):
    Path("key").write_text(HEX)
    rushmore("enrol", "key", "--name", "emulated", "--replace")
    rushmore("enrol", "key", "--name", "emulated")
    assert rushmore.deployment.device_key("emulated") == KEY
