"""Key roles, from the command line. The attacks of on_fleet.py try them on the board."""

import shutil
import time
from pathlib import Path

import pytest
from nacl.signing import SigningKey
from PIL import Image
from server_support import DEVICE_SECRET

from rushmore import abi, api, keyfile, revocations, roles, signature
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.keyring import Role


@pytest.fixture
def picture(rushmore):
    Image.new("RGB", (8, 8), "red").save("red.png")
    return "red.png"


def generations(deployment, role):
    return [key.generation for key in deployment.keyring().of(role)]


def as_release_1(deployment):
    for path in (deployment.keyring_path, *map(deployment.role_path, Role)):
        path.unlink()


def test_a_sealing_machine_can_seal_and_do_nothing_else(rushmore, picture, libc_app):
    rushmore("keys", "export", "content", "-o", "sealer")
    assert sorted(path.name for path in Path("sealer").rglob("*.key")) == ["content.key"]
    rushmore("-d", "sealer", "seal", picture, "-o", "a.rsm")
    api.open_sealed("a.rsm", DEVICE_SECRET, rushmore.deployment)
    assert "no apps.key" in rushmore.refuses("-d", "sealer", "sign-app", libc_app, "-o", "app")
    assert "no revocations.key" in rushmore.refuses("-d", "sealer", "revoke", "--app", "viewer")
    assert "needs the root" in rushmore.refuses("-d", "sealer", "keys", "rotate", "apps")
    shutil.copy("sealer/content.key", "sealer/apps.key")
    assert "is revoked, or is not in" in rushmore.refuses(
        "-d", "sealer", "sign-app", libc_app, "-o", "app"
    )


def test_the_root_can_be_kept_elsewhere(rushmore, picture, monkeypatch):
    rushmore.deployment.secret_path.rename("offline.key")
    rushmore.seal(picture)
    rushmore("revoke", "--app", "viewer")
    monkeypatch.setenv("RUSHMORE_ROOT_KEY", "offline.key")
    rushmore("keys", "rotate", "apps")
    assert generations(rushmore.deployment, Role.APPS) == [2, 1]


def test_content_outlives_a_rotation_and_not_a_revocation(rushmore, picture):
    rushmore("seal", picture, "-o", "first.rsm")
    rushmore("keys", "rotate", "content")
    rushmore("seal", picture, "-o", "second.rsm")
    assert "generation 1 of the content key" in rushmore("inspect", "first.rsm")
    assert "generation 2 of the content key" in rushmore("inspect", "second.rsm")
    assert rushmore.deployment.keyring().revoking_serial == 0

    rushmore("keys", "revoke", "content")
    ring = rushmore.deployment.keyring()
    assert (generations(rushmore.deployment, Role.CONTENT), ring.revoking_serial) == (
        [3, 1],
        ring.serial,
    )
    rushmore("inspect", "first.rsm")
    assert "revoked key" in rushmore.refuses("inspect", "second.rsm", lines=None)
    assert "has no generation 2" in rushmore.refuses("keys", "revoke", "content", "--generation", 2)


def test_a_new_revocation_key_signs_the_list_again(rushmore):
    rushmore("revoke", "--app", "viewer")
    rushmore("keys", "revoke", "revocations")
    listed = revocations.current(rushmore.deployment)
    assert (listed.generation, list(listed.rules)) == (2, ["viewer"])


def test_a_rotation_from_a_stale_copy_cannot_undo_a_revocation(rushmore):
    rushmore("revoke", "--app", "first")
    rushmore("keys", "export", "revocations", "-o", "desk")
    rushmore("-d", "desk", "revoke", "--app", "second")
    rushmore("keys", "rotate", "revocations")
    assert rushmore.status("keys", "export", "revocations", "-o", "desk") == 1
    assert "stale" in rushmore.said
    assert sorted(revocations.current(Deployment("desk")).rules) == ["first", "second"]


def test_an_expired_key_signs_nothing_until_it_is_renewed(rushmore, picture, monkeypatch):
    rushmore("seal", picture, "-o", "old.rsm")
    later = time.time() + 3 * 365 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert "keys renew" in rushmore.refuses_to_seal(picture)
    assert "keys renew" in rushmore("keys")
    assert rushmore.status("inspect", "old.rsm") == 1
    rushmore("keys", "renew")
    rushmore.seal(picture)
    rushmore("inspect", "old.rsm")


def test_a_deployment_of_release_1_works_before_and_after_it_migrates(rushmore, picture, libc_app):
    as_release_1(rushmore.deployment)
    rushmore("seal", picture, "-o", "old.rsm")
    rushmore("sign-app", libc_app, "-o", "old")
    rushmore("revoke", "--app", "other")
    assert signature.is_valid(
        Path("deployment/revocations.rmr").read_bytes(), rushmore.deployment.public_key()
    )
    assert "keys migrate" in rushmore.refuses("keys", "rotate", "apps")

    rushmore("keys", "migrate")
    assert "already has" in rushmore.refuses("keys", "migrate")
    rushmore.deployment.secret_path.unlink()
    for name, role in (("old.rsm", "content"), ("old", "apps")):
        assert f"generation 0 of the {role} key; expiry: never" in rushmore("inspect", name)
    assert revocations.current(rushmore.deployment).rules.keys() == {"other"}
    rushmore.seal(picture)
    assert "generation 1" in rushmore("inspect", "sealed.rsm")


def test_a_new_root_keeps_the_roles_keys_and_disowns_the_old_root(rushmore, picture):
    as_release_1(rushmore.deployment)
    rushmore("seal", picture, "-o", "by-root.rsm")
    rushmore("keys", "migrate")
    rushmore("seal", picture, "-o", "by-role.rsm")
    before = rushmore.deployment.public_key()
    rushmore("keys", "rotate", "root")
    assert (
        rushmore.deployment.public_key() == bytes(rushmore.deployment.root().verify_key) != before
    )
    assert [rushmore.status("inspect", name) for name in ("by-role.rsm", "by-root.rsm")] == [0, 1]


def test_a_lost_or_foreign_keyring_is_refused(rushmore, picture):
    deployment = rushmore.deployment
    older = deployment.keyring_path.read_bytes()
    rushmore("keys", "renew")
    with pytest.raises(RushmoreError, match="newer keyring"):
        roles.adopt(deployment, older)
    deployment.write_keyring(signature.append(older[: -signature.SIZE], SigningKey.generate()))
    assert "not signed by this deployment's root" in rushmore.refuses_to_seal(picture)
    deployment.keyring_path.unlink()
    assert "keys.rmk is missing" in rushmore.refuses_to_seal(picture)


def test_a_full_keyring_refuses_another_key_and_loses_nothing(rushmore):
    for _ in range(abi.MAX_KEYS - len(Role)):
        roles.rotate(rushmore.deployment, Role.CONTENT)
    assert "--generation" in rushmore.refuses("keys", "rotate", "content")


def test_a_grant_can_expire(rushmore, picture):
    before = int(time.time())
    assert "expires at" in rushmore("seal", picture, "-o", "a.rsm", "--expires", "2h")
    grant = abi.Grant.unpack(Path("a.rsm").read_bytes(), abi.ContentHeader.SIZE)
    assert before <= grant.expires - 7200 <= time.time()
    assert "expires at" in rushmore("inspect", "a.rsm")
    assert "2106" in rushmore.refuses_to_seal(picture, "--expires", "99y")
    assert "--keep" in rushmore.refuses_to_seal(picture, "--expires", "1d", "--for-service")


def test_content_is_revoked_by_its_file_or_its_digest(rushmore, picture):
    digest = rushmore.seal(picture).header.digest
    rushmore("revoke", "--content", "sealed.rsm")
    assert "REVOKED" in rushmore.refuses("inspect", "sealed.rsm", lines=None)
    assert digest.hex() in rushmore("inspect", "deployment/revocations.rmr")
    rushmore("revoke", "--content", digest.hex(), "--undo")
    rushmore("inspect", "sealed.rsm")
    assert "not revoked" in rushmore.refuses("revoke", "--content", digest.hex(), "--undo")


def test_each_roles_key_is_its_own(rushmore):
    seeds = {
        keyfile.read_signer(path)
        for path in rushmore.deployment.folder.glob("*.key")
        if path.stem != "ca"
    }
    assert len(seeds) == 1 + len(Role)
