"""The command as a process of its own: start-up, memory, interruption and installation."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import nibabel
import numpy as np
import pytest
from dicom_samples import AXIAL, make, save
from PIL import Image
from server_support import DEVICE_SECRET, ROOT, assert_shows, noise, stretched

from rushmore import api
from rushmore.cli import build_parser

COMMANDS = ["init", "enrol", "sign-app", "seal", "preview", "inspect", "revoke"]
COMMANDS += ["serve", "publish", "grant", "audit"]


def run_then(report: str, *arguments) -> str:
    """Runs the command, then prints an expression."""
    script = f"import sys, rushmore.cli; assert not rushmore.cli.main(); print({report})"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.check_output(command, text=True).splitlines()[-1]


def peak_mib(*arguments) -> float:
    status = run_then("open('/proc/self/status').read().split('VmHWM:')[1].split()[0]", *arguments)
    return int(status) / 1024


@pytest.mark.parametrize("command", COMMANDS)
def test_help_describes_every_option(rushmore, command):
    assert command in rushmore("--help")
    assert "--deployment DIR" in rushmore(command, "--help")
    parser = build_parser()._subparsers._group_actions[0].choices[command]
    assert parser.description.count("\n") > 2
    assert all(action.help for action in parser._actions)


def test_signing_loads_no_imaging_library(rushmore, libc_app):
    loaded = run_then("*sys.modules", "sign-app", libc_app, "-o", "signed").split()
    assert "rushmore_gatecheck" in loaded
    assert not {"numpy", "PIL", "pydicom", "nibabel", "cryptography"} & set(loaded)


def test_a_decoders_own_complaint_is_not_printed(rushmore):
    Image.fromarray(noise(64, 64)).save("in.tif", compression="tiff_deflate")
    whole = Path("in.tif").read_bytes()
    Path("in.tif").write_bytes(whole[:8] + bytes(9) + whole[17:])
    command = [sys.executable, "-m", "rushmore", "seal", "in.tif", "-o", "out"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "is damaged" in done.stderr


def test_long_work_shows_progress(rushmore, monkeypatch):
    monkeypatch.setattr("rushmore.progress.QUIET_SECONDS", 0)
    rushmore.seal(save(make(noise(4, 2, 2))))
    assert "Measuring values: 1 of 4" in rushmore.said and "Sealing: 1 of 4" in rushmore.said


def test_an_interrupted_seal_leaves_nothing(rushmore):
    frames = [Image.new("P", (1280, 800), (n, 0, 0)) for n in range(50)]
    frames[0].save("in.gif", save_all=True, append_images=frames[1:])
    with subprocess.Popen([sys.executable, "-m", "rushmore", "seal", "in.gif", "-o", "out"]) as job:
        while job.poll() is None and not list(Path().glob(".*.tmp")):
            time.sleep(0.005)
        job.terminate()
    assert job.returncode == 128 + signal.SIGTERM
    assert sorted(os.listdir()) == ["deployment", "in.gif"]


def write_frames(kind: str, frames: np.ndarray) -> Path:
    path = Path(f"{len(frames)}.{kind}")
    if kind == "dcm":
        save(make(frames), path)
    elif kind == "series":
        for depth, frame in enumerate(frames):
            place = {"ImagePositionPatient": [0, 0, depth], "ImageOrientationPatient": AXIAL}
            save(make(frame, **place), path / f"{depth * 7919 % 10007}")
    elif kind.startswith("nii"):
        nibabel.Nifti1Image(frames.T, np.eye(4)).to_filename(path)
    else:
        first, *rest = map(Image.fromarray, frames if kind == "tiff" else frames.astype("u1"))
        first.save(path, save_all=True, append_images=rest)
    return path


@pytest.mark.parametrize(
    "kind",
    [
        "dcm",
        *(
            pytest.param(k, marks=pytest.mark.long)
            for k in ("series", "nii", "nii.gz", "tiff", "gif")
        ),
    ],
)
def test_a_thousand_frames_take_about_the_memory_of_a_hundred(rushmore, kind):
    frames = noise(1000, 1, 256, dtype=np.uint16).repeat(256, axis=1)
    few, many = (peak_mib("seal", write_frames(kind, frames[:n]), "-o", "out") for n in (100, 1000))
    print(f"{kind}: {few:.0f} MiB for 100 frames, {many:.0f} MiB for 1,000")
    assert api.open_sealed("out", DEVICE_SECRET).header.frame_count == 1000
    assert many < 1.1 * few


@pytest.mark.long
@pytest.mark.parametrize("kind", ["dcm", "series"])
def test_a_ct_of_three_thousand_slices_is_never_held_whole(rushmore, kind):
    volume = np.broadcast_to(noise(512, 512, dtype=np.uint16) >> 4, (3000, 512, 512))
    path, start = write_frames(kind, volume), time.monotonic()
    peak = peak_mib("seal", path, "-o", "out")
    print(f"{kind}: {peak:.0f} MiB, {time.monotonic() - start:.0f} s")
    assert Path("out").stat().st_size > volume.nbytes > 10 * peak * 2**20
    shutil.rmtree(rushmore.folder)


def family_mib(pid: int) -> float:
    """Its own and its children's, with shared pages counted once."""
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    except (OSError, IndexError):
        return 0
    return own / 1024 + sum(map(family_mib, children))


@pytest.mark.long
@pytest.mark.parametrize("app", ["rushmore-view", "rushmore-show"])
def test_a_study_of_three_thousand_slices_is_sealed_in_little_memory(rushmore, app):
    volume = np.broadcast_to(noise(512, 512, dtype=np.uint16) >> 4, (3000, 512, 512))
    command = [sys.executable, "-m", "rushmore", "seal", write_frames("series", volume)]
    before, peak = os.times(), 0
    with subprocess.Popen([*command, "-o", "out", "--app", app]) as job:
        while job.poll() is None:
            peak = max(peak, family_mib(job.pid))
            time.sleep(0.05)
    _, _, user, system, elapsed = np.subtract(os.times(), before)
    print(f"{app}: {peak:.0f} MiB, {elapsed:.0f} s, {(user + system) / elapsed:.2f} cores")
    assert job.returncode == 0 and 0 < peak < 500
    shutil.rmtree(rushmore.folder)


@pytest.mark.long
def test_a_whole_ct_series(rushmore):
    volume = noise(300, 512, 512, dtype=np.uint16) >> 4
    sealed = rushmore.seal(write_frames("series", volume))
    assert sealed.header.frame_count == sealed.header.slice_count == 300
    for number, expected in enumerate(volume):
        assert (sealed.stored(number) == expected).all()
    assert_shows(sealed.on_panel(150), stretched(volume[150], 0, 4095), 0.5)


@pytest.mark.long
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_package_signs_and_seals(rushmore, libc_app, monkeypatch, origin):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    for folder in ("server", "crypto-reg-only"):
        shutil.copytree(
            ROOT / folder, f"copy/{folder}", ignore=shutil.ignore_patterns("__pycache__")
        )
    shutil.copy(ROOT / "pyproject.toml", "copy")
    subprocess.run([sys.executable, "-m", "venv", "venv"], check=True)
    if origin == "wheel":
        subprocess.run(["venv/bin/pip", "-q", "wheel", "--no-deps", "./copy"], check=True)
        [package] = Path().glob("rushmore-*.whl")
    else:
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        for step in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Copy"]):
            subprocess.run(["git", "-C", "copy", *step], check=True)
        package = f"git+{Path('copy').resolve().as_uri()}"
    subprocess.run(["venv/bin/pip", "-q", "install", "--no-compile", package], check=True)
    shutil.rmtree("copy")
    stored = noise(8, 400, dtype=np.uint16)
    subprocess.run(["venv/bin/rushmore", "sign-app", libc_app, "-o", "signed"], check=True)
    seal = ["seal", save(make(stored)), "-o", "out", "--caption", "Zoë"]
    subprocess.run(["venv/bin/rushmore", *seal], check=True)
    assert "valid, by this deployment" in rushmore("inspect", "signed")
    assert (api.open_sealed("out", DEVICE_SECRET).stored()[:8] == stored).all()
    assert list(Path("venv").glob("lib/*/site-packages/rushmore/py.typed"))
    refused = subprocess.run(["venv/bin/rushmore", "audit"], capture_output=True, text=True)
    assert "'rushmore[service]'" in refused.stderr
    assert list(Path("venv").glob("lib/*/site-packages/rushmore/service/console/templates/*.css"))
