"""`make demo`, and the SDK that a build leaves."""

import os
import random
import subprocess

import pytest
from PIL import Image, ImageChops

from rushmore_board import paths
from rushmore_board.builder import sdk
from rushmore_board.common.variant import Variant
from rushmore_board.runner import launch

E_BAD_SIGNATURE = 4
PROGRAM = (
    "#include <rushmore.h>\nint main(void) { struct rushmore *r; return rushmore_connect(&r); }\n"
)
COMPILE = (
    "arm-linux-gnueabihf-gcc viewer.c -o viewer -static"
    " $(pkg-config --static --cflags --libs rushmore)"
)


def make(*words):
    command = ["make", "-C", paths.ROOT, *words]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_demo_shows_the_users_picture_and_tells_of_five_refusals(tmp_path):
    picture = Image.frombytes("RGB", (64, 48), random.Random(1).randbytes(64 * 48 * 3))
    picture.save(tmp_path / "Ada's $5 picture.png")
    result = make("demo", f"IMAGE={tmp_path}/Ada's $5 picture.png")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("Refused") == 5
    panel, linux = (Image.open(paths.OUT / f"demo/{name}.png") for name in ("panel", "linux"))
    box = ImageChops.difference(panel, linux).getbbox()
    assert panel.crop(box).tobytes() == picture.tobytes()


def test_the_demo_explains_a_file_that_is_not_a_picture(tmp_path):
    (tmp_path / "notes.png").write_text("not a picture")
    result = make("demo", f"IMAGE={tmp_path}/notes.png")
    assert result.returncode != 0
    assert "notes.png" in result.stderr
    assert "Traceback" not in result.stderr


def compile_and_sign(folder, prefix, rushmore):
    (folder / "viewer.c").write_text(PROGRAM)
    variables = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    variables.pop("PYTHONPATH", None)
    subprocess.run(COMPILE, shell=True, cwd=folder, env=variables, check=True)
    subprocess.run([rushmore, "-d", "keys", "init"], cwd=folder, env=variables, check=True)
    subprocess.run(
        [rushmore, "-d", "keys", "sign-app", "viewer"], cwd=folder, env=variables, check=True
    )


def test_an_app_built_with_the_sdk_runs_only_under_its_own_deployment(tmp_path, boot):
    launch.prepare(Variant())
    compile_and_sign(tmp_path, sdk.SDK, paths.RUSHMORE)
    viewer = [tmp_path / "viewer"]
    assert boot(deployment=tmp_path / "keys", put=viewer).run("./viewer").status == 0
    assert (tmp_path / "keys/devices/emulated.pub").exists()
    assert boot(put=viewer).run("./viewer").status == E_BAD_SIGNATURE


@pytest.mark.long
def test_an_installed_sdk_and_command_work(tmp_path):
    result = make("install", f"PREFIX={tmp_path}/prefix")
    assert result.returncode == 0, result.stderr
    compile_and_sign(tmp_path, tmp_path / "prefix", tmp_path / "prefix/bin/rushmore")
