"""Keys under a passphrase, and in Debian's SoftHSM."""

import base64
import os
import subprocess
import sys
from pathlib import Path

import pytest
from nacl.pwhash import argon2id
from nacl.secret import SecretBox
from PIL import Image
from server_support import DEVICE_SECRET, fresh_command

from rushmore import api, certificates, keyfile
from rushmore.keyring import Role
from rushmore.service.running import running
from rushmore_board import paths
from rushmore_board.neighbours import softhsm
from rushmore_doubles.device import SimulatedDevice

WORDS = "corr\N{LATIN SMALL LETTER E WITH ACUTE}ct horse battery"


@pytest.fixture
def rushmore(tmp_path, monkeypatch, capsys):
    return fresh_command(tmp_path, monkeypatch, capsys)


@pytest.fixture
def fresh(rushmore):
    """Runs the command in a process of its own, which has unlocked nothing yet."""
    Image.new("RGB", (8, 8), "red").save("red.png")

    def run(*arguments, status=0, **variables):
        command = [sys.executable, "-P", "-m", "rushmore", *map(str, arguments)]
        done = subprocess.run(
            command,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return run


def on_disk(secret: bytes) -> list[Path]:
    forms = (secret, secret.hex().encode())
    files = filter(Path.is_file, Path().rglob("*"))
    return [path for path in files if any(form in path.read_bytes() for form in forms)]


def test_a_key_under_a_passphrase(rushmore, fresh):
    path = rushmore.deployment.role_path(Role.CONTENT)
    clear, seed = path.read_bytes(), keyfile.read_signer(path)
    protect, seal = (
        ("keys", "protect", "content", "--passphrase"),
        ("seal", "red.png", "-o", "a.rsm"),
    )
    assert "at least 10" in fresh(*protect, status=1, RUSHMORE_PASSPHRASE="short")
    fresh(*protect, RUSHMORE_PASSPHRASE=WORDS)
    assert on_disk(seed) == []
    assert path.stat().st_mode & 0o777 == 0o600

    # As docs/keys.md gives the format.
    locked = base64.b64decode(path.read_bytes().partition(b"\n")[2])
    box = SecretBox(argon2id.kdf(32, WORDS.encode(), locked[:16], 3, 256 << 20))
    assert box.decrypt(locked[16:]) == clear

    assert "RUSHMORE_PASSPHRASE_FILE" in fresh(*seal, status=1)
    assert "content.key: does not open" in fresh(*seal, status=1, RUSHMORE_PASSPHRASE=WORDS + "!")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    Path("words").write_text("\ufeffcorre\N{COMBINING ACUTE ACCENT}ct horse battery\r\n")
    fresh(*seal, RUSHMORE_PASSPHRASE_FILE="words")
    api.open_sealed("a.rsm", DEVICE_SECRET, rushmore.deployment)

    fresh("keys", "rotate", "content", RUSHMORE_PASSPHRASE=WORDS)
    assert fresh("keys").count("under a passphrase") == 1


def test_a_root_can_be_locked_from_the_start(fresh):
    assert "RUSHMORE_PASSPHRASE" in fresh("-d", "new", "init", "--passphrase", status=1)
    assert list(Path("new").glob("*.*")) == []
    fresh("-d", "new", "init", "--passphrase", RUSHMORE_PASSPHRASE=WORDS)
    assert Path("new/signer.key").read_text().startswith("rushmore-locked-key 1\n")


def test_every_key_works_from_a_token(rushmore, fresh, tmp_path, monkeypatch):
    uri, variables = softhsm.new_token(tmp_path / "hsm")
    deployment = rushmore.deployment
    device = SimulatedDevice.enrolled(deployment, "bed")
    rushmore("publish", "red.png", "--id", "scan")
    signers = [deployment.secret_path, *map(deployment.role_path, Role)]
    secrets = [
        *map(keyfile.read_signer, signers),
        *map(keyfile.read_secret, Path().glob("*/service/*.key")),
    ]
    names = ("root", *map(str, Role), "ca", "link", "store", "audit")
    assert "token and a module" in fresh("keys", "protect", "apps", "--token", "x", status=1)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    fresh("keys", "protect", *names, "--token", uri)
    assert "unprotected" not in fresh("keys")
    assert [path for secret in secrets for path in on_disk(secret)] == []
    assert "already in a token" in fresh("keys", "protect", "apps", "--passphrase", status=1)
    assert "PinIncorrect" in fresh("seal", "red.png", "-o", "a.rsm", status=1, RUSHMORE_PIN="0000")

    # Each signature is checked by libsodium or OpenSSL, against the key as it was before.
    fresh("seal", "red.png", "-o", "a.rsm")
    fresh("sign-app", paths.GUEST / "unsigned/rushmore-show", "-o", "app")
    fresh("revoke", "--app", "other")
    fresh("keys", "rotate", "content")
    fresh("seal", "red.png", "-o", "b.rsm")
    for made in ("a.rsm", "b.rsm", "app", "deployment/revocations.rmr", "deployment/keys.rmk"):
        rushmore("inspect", made)
    assert "unprotected" not in fresh("keys")
    Path("new.pub").write_text(SimulatedDevice(deployment).key.hex())
    fresh("enrol", "new.pub")
    assert (
        certificates.check(deployment, Path("deployment/devices/new.crt").read_bytes()).name
        == "new"
    )
    with running(deployment) as service:
        service.admin.grant("scan", "rushmore-show", "bed", 60)
        assert device.fetch(service.url, "scan").plain()
