from itertools import permutations, product
from pathlib import Path

import nibabel
import numpy as np
import pytest
from server_support import assert_shows, noise, stretched

# Indexed by right, front, head and time.
RAS = noise(4, 5, 6, 2, dtype=np.uint16)


def save(data, name="brain.nii", affine=None, kind=nibabel.Nifti1Image, **fields) -> Path:
    image = kind(data, np.eye(4) if affine is None else affine)
    for field, value in fields.items():
        image.header[field] = value
    image.to_filename(name)
    return Path(name)


def frames_of(sealed) -> np.ndarray:
    return np.stack([sealed.stored(n) for n in range(sealed.header.frame_count)])


@pytest.mark.parametrize("axes", list(permutations(range(3))))
def test_every_way_of_storing_a_volume_gives_the_same_frames(rushmore, monkeypatch, axes):
    monkeypatch.setattr("rushmore.sources.nifti._SLAB_VOXELS", 80)
    for signs in product([1, -1], repeat=3):
        stored = nibabel.Nifti1Image(RAS, np.eye(4)).as_reoriented(np.array([axes, signs]).T)
        stored.to_filename("brain.nii.gz")
        sealed = rushmore.seal("brain.nii.gz")
        assert (frames_of(sealed) == RAS[::-1, ::-1].T.reshape(12, 5, 4)).all()
        assert sealed.header.slice_count == 6


@pytest.mark.parametrize(
    ("options", "frame", "corner", "statement"),
    [
        ([], 5, (0, 0), "right on the left (radiological)"),
        (["--orientation", "neurological"], 5, (0, 3), "right on the right (neurological)"),
        (["--plane", "coronal"], 4, (0, 0), "head at the top"),
        (["--plane", "sagittal"], 3, (0, 0), "front on the left"),
    ],
)
def test_a_mark_at_the_right_front_and_top_is_where_it_says(
    rushmore, options, frame, corner, statement
):
    volume = np.zeros((4, 5, 6), np.uint8)
    volume[-1, -1, -1] = 9
    frames = frames_of(rushmore.seal(save(volume), *options))
    assert np.argwhere(frames).tolist() == [[frame, *corner]]
    assert statement in rushmore.said


def test_doubt_about_left_and_right_is_said(rushmore):
    nibabel.Nifti1Image(RAS, None).to_filename("bare.nii")
    rushmore.seal("bare.nii")
    assert "may be mirrored" in rushmore.said and "radiological" not in rushmore.said
    image = nibabel.Nifti1Image(RAS, np.eye(4))
    image.set_qform(np.diag([-1, 1, 1, 1]), code=1)
    image.to_filename("both.nii")
    rushmore.seal("both.nii")
    assert "mirror each other" in rushmore.said


@pytest.mark.parametrize(
    ("kind", "saved", "given"),
    [
        (nibabel.Nifti2Image, "a.nii", "a.nii"),
        (nibabel.Nifti1Image, "a.nii.bz2", "a.nii.bz2"),
        (nibabel.Nifti1Image, "a.nii.gz", "renamed.jpg"),
        (nibabel.Nifti1Pair, "a.hdr", "a.hdr"),
        (nibabel.Nifti2Pair, "a.img.gz", "a.img.gz"),
    ],
)
def test_containers(rushmore, kind, saved, given):
    save(RAS, saved, kind=kind).rename(given)
    assert (rushmore.seal(given, "--frame", 7).stored() == RAS[::-1, ::-1, 1, 1].T).all()


def test_scaling_window_and_missing_values(rushmore):
    values = np.linspace(-2, 3, 20, dtype="f4").reshape(4, 5, 1)
    upright = values[::-1, ::-1, 0].T
    values[1, 1] = np.nan
    assert_shows(rushmore.preview(save(values)), stretched(upright), 0.51)
    values[2, 2] = 1e30
    assert_shows(rushmore.preview(save(values, cal_max=2)), stretched(upright, 0, 2), 0.7)
    nibabel.Nifti1Image(RAS / -7, np.eye(4), dtype=np.int16).to_filename("scaled.nii")
    expected = stretched(nibabel.load("scaled.nii").get_fdata())[::-1, ::-1, 0, 0].T
    assert_shows(rushmore.preview("scaled.nii"), expected, 0.51)


def test_colour_and_complex(rushmore):
    rgb = noise(4, 5, 1, 3)
    packed = rgb.view([(channel, "u1") for channel in "RGB"])[..., 0]
    assert_shows(rushmore.preview(save(packed)), rgb[::-1, ::-1, 0].transpose(1, 0, 2))
    values = (rgb[..., 0] + 1j * rgb[..., 1]).astype("c8")
    assert_shows(rushmore.preview(save(values)), stretched(abs(values))[::-1, ::-1, 0].T, 0.51)


def test_a_single_slice_is_shown_face_on_with_square_pixels(rushmore):
    path = save(noise(1, 10, 6), affine=np.diag([1, 1, 3, 1]))
    assert rushmore.preview(path).shape == (18, 10, 3)
    assert "Sagittal" in rushmore.said


def test_refusals(rushmore):
    assert "four dimensions" in rushmore.refuses_to_seal(save(noise(2, 2, 2, 2, 2)))
    path = save(RAS)
    path.write_bytes(path.read_bytes()[:-1])
    assert "truncated" in rushmore.refuses_to_seal(path)
    path = save(noise(40, 40, 40), "changed.nii.gz")
    changed = bytearray(path.read_bytes())
    changed[-1000] ^= 1
    path.write_bytes(changed)
    assert "CRC" in rushmore.refuses_to_seal(path)
