"""A request that Linux holds while session ids go round."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_a_request_runs_only_under_the_session_that_checked_it(tmp_path):
    includes = [f"-I{path}" for path in (*ROOT.glob("*/include"), ROOT / "board/hal/include")]
    sources = [ROOT / f"secret-channel/{name}.c" for name in ("request", "session", "window")]
    sources += [ROOT / "crypto-reg-only/siphash_host.c", Path(__file__).with_name("held_request.c")]
    sources += [ROOT / f"board/hal/host/{name}.c" for name in ("crypto", "machine")]
    options = ["-O1", "-DRM_HOST", "-DCFG_RM_GUARD", "-Wl,--wrap=rm_siphash128"]
    program = tmp_path / "held"
    subprocess.run(["cc", *options, *includes, *sources, "-lsodium", "-o", program], check=True)
    keys = dict.fromkeys(("DEVICE_SECRET", "DEPLOYMENT_KEY"), "00" * 32)
    ran_as = subprocess.check_output([program], env=keys, text=True)
    assert ran_as.splitlines() == ["the sender", "refused"]
