"""What a release wrote opens in every later one, on the server and in the firmware's own source.

Never change a file under samples/. A new version of a format adds a sample beside the old. The
keys are those of core_driver, which come from fixed seeds.
"""

import subprocess
from pathlib import Path

import core_driver
import numpy as np
import pytest
from display_model import View

from rushmore import api, revocations, signature
from rushmore.apps.manifest import Area, Manifest
from rushmore.keyring import Keyring
from rushmore_board import paths
from rushmore_board.builder import host_build

TESTS = Path(__file__).parent
SAMPLES = TESTS / "samples/formats-1"
PUBLIC_KEY = bytes(core_driver.SIGNER.verify_key)
RAMP = np.arange(0, 240, 5, np.uint8).reshape(6, 8)
GREY = np.dstack([RAMP] * 3)
COLOUR = np.dstack([RAMP, RAMP[::-1], 255 - RAMP])
PRIMARIES = np.where(COLOUR > 127, 255, 0).astype(np.uint8)
PICTURES = {
    "chacha20-rgb565": PRIMARIES,
    "chacha20-grey16": GREY,
    "gcm-rgb888": COLOUR,
    "ccm-grey8": GREY,
}


@pytest.fixture(scope="module")
def core_program():
    return core_driver.build_driver()


@pytest.mark.parametrize("name", PICTURES)
def test_sealed_content_and_its_grant(core_program, name):
    path = SAMPLES / f"{name}.rsm"
    opened = api.OpenedFile.as_device(path, core_driver.DEVICE_SECRET, Keyring.of_root(PUBLIC_KEY))
    assert (opened.on_panel() == PICTURES[name]).all()

    core = core_driver.Core(core_program)
    core_driver.App(core).put(core_driver.Sealed(path.read_bytes(), opened.key), View(0, 0))
    assert (core.overlay()[:6, :8, :3] == PICTURES[name]).all()
    core.end()


def test_the_server_reads_the_manifest_and_the_revocation_list():
    signed, listed = ((SAMPLES / name).read_bytes() for name in ("manifest", "revocations.rmr"))
    assert signature.is_valid(signed, PUBLIC_KEY)
    assert signature.is_valid(listed, PUBLIC_KEY)
    manifest = Manifest.unpack(signed)
    assert (manifest.name, manifest.app_version) == ("viewer", 2)
    assert manifest.rights.area == Area(10, 20, 300, 400)
    assert (manifest.shielded, manifest.environment) == (True, ())
    assert manifest.pack() == signed[: -signature.SIZE]
    rules = {"viewer": revocations.Rule(3), "withdrawn": revocations.Rule(revoked=True)}
    assert revocations.RevocationList.unpack(listed) == revocations.RevocationList(7, rules)


def test_the_firmware_launches_the_manifest_and_obeys_the_revocation_list():
    program = host_build.program(
        TESTS / "firmware_launches.c",
        *(
            "platform/host",
            f"platform/{paths.SOC}/linux_devices.c",
            "crypto-reg-only/siphash_host.c",
        ),
        *("trust", "integrity-monitor", "monitor", "secret-channel", "rushmore-core"),
        *("sandbox/privileged/errands.c", "sandbox/keeper", "rushmore-core/tests/no_sandbox.c"),
        *host_build.in_place(),
    )
    command = [program, SAMPLES / "manifest", SAMPLES / "revocations.rmr"]
    said = subprocess.check_output(command, env=core_driver.KEYS, text=True)
    assert said == "viewer 2 10,20,300,400 4 0x10001 0x10100 shielded\ntoo old\n"
