"""What signing remembers: the names of apps, and the rights of one that is signed again."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

from rushmore.apps.sign import signed_manifest

SERVICE = "c3f0a7d4-1e62-4b59-b8a1-7d0e94c5362f"


@pytest.mark.parametrize("words", ["seal in.png -o out.rsm", "grant scan", "revoke"])
def test_an_app_that_was_never_signed_draws_a_warning(rushmore, libc_app, words):
    Image.new("L", (8, 8)).save("in.png")
    rushmore("publish", "in.png", "--id", "scan")
    rushmore("sign-app", libc_app, "-o", "signed", "--name", "viewer")
    for app, advice in [
        ("veiwer", "did you mean viewer?"),
        ("VIEWER", "did you mean viewer?"),
        ("rushmore_show", "did you mean rushmore-show?"),
        ("xyz", "check the name"),
    ]:
        assert f"no record of an app named {app}; {advice}" in rushmore(
            *words.split(), "--app", app
        )
    assert "warning" not in rushmore(*words.split(), "--app", "viewer")


@pytest.mark.parametrize(
    "option", [("--area", "0,0,640,800"), ("--surfaces", "2"), ("--service", SERVICE)]
)
def test_signing_again_widens_no_right_by_default(rushmore, libc_app, option):
    app = Path(shutil.copy(libc_app, "viewer"))
    rushmore("sign-app", app, *option)
    narrow = signed_manifest(app)[0].rights
    assert " ".join(option) in rushmore.refuses("sign-app", app, "--app-version", 2)
    rushmore("sign-app", app, "--app-version", 2, *option)
    assert signed_manifest(app)[0].rights == narrow


@pytest.mark.parametrize("name", ["revocations.rmr", "challenges.key", "dev-boot.key", "link.rmsv"])
def test_no_output_replaces_a_deployments_own_file(rushmore, name):
    Image.new("L", (8, 8)).save("in.png")
    (rushmore.deployment.folder / name).write_text("kept")
    assert "give -o another" in rushmore.refuses("seal", "in.png", "-o", f"deployment/{name}")
