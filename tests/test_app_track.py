"""What `faces` makes of a detector's output. `--check` needs no board."""

import subprocess

import pytest

from rushmore_board.common.variant import Variant
from rushmore_board.runner import launch

ONE_FACE = "0.000 s: id '17' at 10,20 size 30x40\n"
GOOD = '{"faces": [{"id": 17, "box": [10, 20, 30, 40]}]}\n'


def faces(track: str | bytes, *options: str) -> subprocess.CompletedProcess[str]:
    program = launch.prepare(Variant()).deployment.programs / "faces"
    data = track.encode() if isinstance(track, str) else track
    done = subprocess.run(["qemu-arm", program, *options], input=data, capture_output=True)
    out, errors = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
    return subprocess.CompletedProcess(done.args, done.returncode, out, errors)


@pytest.mark.parametrize(
    "track",
    [
        GOOD,
        "\ufeff" + GOOD.replace("\n", "\r\n") + " \r\n\n",
        GOOD.strip(),
        '[{"id": "017", "bbox": [1e1, 20.0, "30", 40], "score": 0.9, "marks": [[1, 2]]}]',
        '{"time": 1.7e9, "detections": [{"track_id": 17.0, "xyxy": [10, 20, 40, 60]}]}',
        '{"ID": "1\\u0037", "box": {"x": 10, "y": 20, "w": 30, "h": 40}}',
        '{"id": 17, "boundingBox": {"left": 10, "top": 20, "right": 40, "bottom": 60}}',
        '{"a": "\\"", "b": [NaN, -Infinity, Infinity], "id": 17, "box": [10, 20, 30, 40]}',
        '{"frame": 9, "id": 17, "x": 10, "y": 20, "width": 30, "height": 40}',
    ],
)
def test_detectors_forms_mean_the_same(track):
    done = faces(track, "--check")
    assert (done.returncode, done.stdout, done.stderr) == (0, ONE_FACE, "")


def test_an_id_that_spells_a_non_number_stays_text():
    assert faces(GOOD.replace("17", '"NaN"'), "--check").stdout == ONE_FACE.replace("17", "NaN")


def test_bare_numbers_can_be_corners():
    assert faces(GOOD.replace("30, 40", "40, 60"), "--check", "--corners").stdout == ONE_FACE


def test_time_comes_from_stamps_or_frames_or_lines_and_skips_gaps():
    def times(*stamps: str) -> list[float]:
        track = "".join(GOOD.replace("{", "{" + stamp, 1) for stamp in stamps)
        return [float(line[:5]) for line in faces(track, "--check", "--fps=10").stdout.splitlines()]

    assert times('"t": 100,', '"t": 100.5,', '"t": 3,', '"t": 900,') == [0, 0.5, 0.5, 2.5]
    assert times('"frame": 4,', '"frame": 4,', '"frame": 7,') == [0, 0, 0.3]
    assert times("", "", "") == [0, 0.1, 0.2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Loading the model", "expected"),
        ('{"faces": [{"id": 1, "box": [1, 2, 3', "expected"),
        ('{"id": 1, "box": [1, 2, 3]}', "no box"),
        ('{"id": 1, "box": [1, 2, -3, 4]}', "no box"),
        ('{"id": 1, "box": [1e300, 2, 3, 4]}', "no box"),
        ('{"id": 1, "box": [NaN, 2, 3, 4]}', "no box"),
        ("[", "one whole JSON value"),
        ('{"faces": [7]}', "no box"),
        ('{"id": 1.5, "box": [1, 2, 3, 4]}', "neither text nor a whole number"),
        (f'{{"id": "{"x" * 64}", "box": [1, 2, 3, 4]}}', "longer than 63 bytes"),
        pytest.param("[" + "{}," * 256 + "{}]", "more than 256 faces", id="crowd"),
        pytest.param("[" * 100_000, "depth", id="deep"),
        pytest.param(" " * (3 << 20) + GOOD.strip(), "over 1 MiB", id="long"),
    ],
)
def test_a_bad_line_is_named_and_skipped(line, cause):
    done = faces(f"\n{line}\n{GOOD}", "--check")
    assert (done.returncode, done.stdout) == (1, ONE_FACE)
    assert "line 2 is skipped" in done.stderr
    assert cause in done.stderr


def test_mistakes_in_the_command_are_explained():
    assert "save it as UTF-8" in faces(GOOD.encode("utf-16"), "--check").stderr
    assert "No such file" in faces("", "--check", "missing.jsonl").stderr
    for options in ([], ["--camera=640"], ["--fps=0"], ["--what"], ["a", "b", "c"]):
        assert faces("", *options).returncode == 2
