"""What the tests of the `rushmore` command share."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import nibabel
import numpy as np
import pytest
from nacl.bindings import crypto_scalarmult_base
from nacl.signing import SigningKey
from PIL import Image

from rushmore import api, keyfile
from rushmore.cli import main

TESTS = Path(__file__).parent
ROOT = TESTS.parent.parent
INCLUDES = [f"-I{folder}" for folder in sorted(ROOT.glob("*/include"))]
DEVICE_SECRET = bytes(range(32))


@dataclass
class Command:
    """Runs `rushmore` in this process, in a folder with a deployment and an enrolled device."""

    folder: Path
    capture: pytest.CaptureFixture[str]
    said: str = ""

    @property
    def deployment(self) -> api.Deployment:
        return api.Deployment(self.folder / "deployment")

    def public_key(self, role: str) -> bytes:
        """Straight from that role's file."""
        return bytes(
            SigningKey(keyfile.read_signer(self.deployment.folder / f"{role}.key")).verify_key
        )

    def status(self, *arguments) -> int:
        self.capture.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        self.said = "".join(self.capture.readouterr())
        return status

    def __call__(self, *arguments) -> str:
        assert self.status(*arguments) == 0, self.said
        return self.said

    def refuses(self, *arguments, lines: int | None = 1) -> str:
        """Also checks that the refusal changed no file."""
        before = self._files()
        assert self.status(*arguments) == 1, self.said
        assert self._files() == before
        assert lines in (None, len(self.said.splitlines())), self.said
        return self.said

    def refuses_to_seal(self, source, *options, lines: int | None = 1) -> str:
        return self.refuses("seal", source, "-o", "refused.rsm", *options, lines=lines)

    def preview(self, source, *options) -> np.ndarray:
        self("preview", source, "-o", "preview.png", *options)
        with Image.open("preview.png") as image:
            return np.asarray(image)

    def seal(self, source, *options):
        self("seal", source, "-o", "sealed.rsm", *options)
        return api.open_sealed("sealed.rsm", DEVICE_SECRET, self.deployment)

    def _files(self):
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in paths}


def noise(*shape: int, dtype=np.uint8, seed: int = 1) -> np.ndarray:
    limits = np.iinfo(dtype)
    return np.random.default_rng(seed).integers(limits.min, limits.max, shape, dtype, True)


def stretched(values, low=None, high=None) -> np.ndarray:
    """Linear from black to white, over the data's range unless told."""
    values = np.asarray(values, float)
    low = np.nanmin(values) if low is None else low
    high = np.nanmax(values) if high is None else high
    return np.nan_to_num((values - low) / ((high - low) or 1)).clip(0, 1) * 255


def assert_shows(shown: np.ndarray, expected, tolerance: float = 0) -> None:
    expected = np.asarray(expected, float)
    expected = expected if expected.ndim == 3 else np.dstack([expected] * 3)
    assert shown.shape == expected.shape
    assert np.abs(shown - expected).max() <= tolerance


def cross_compile(output: Path, *arguments) -> Path:
    subprocess.run(["arm-linux-gnueabihf-gcc", *INCLUDES, *arguments, "-o", output], check=True)
    return output


def blank_volume(path: str | Path, slices: int) -> None:
    """512x512 at 16 bits, in a sparse file."""
    header = nibabel.Nifti1Header()
    header.set_data_shape((512, 512, slices // 1000, 1000))
    header.set_data_dtype(np.uint16)
    header.set_sform(np.eye(4), "scanner")
    header["vox_offset"], header["cal_max"] = 352, 4095
    Path(path).write_bytes(header.binaryblock)
    os.truncate(path, 352 + 512 * 512 * 2 * slices)


def fresh_command(tmp_path, monkeypatch, capsys) -> Command:
    """The command, in a new deployment that has one device."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RUSHMORE_DEPLOYMENT", raising=False)
    monkeypatch.setattr("rushmore.progress.QUIET_SECONDS", float("inf"))
    command = Command(tmp_path, capsys)
    command.deployment.init()
    command.deployment.enrol("emulated", crypto_scalarmult_base(DEVICE_SECRET))
    return command
