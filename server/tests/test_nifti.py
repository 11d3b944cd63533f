import subprocess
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


def with_fields(path: Path, **fields) -> Path:
    """Changes the header as it is stored, since nibabel would mend it when saving."""
    data = path.read_bytes()
    header = nibabel.Nifti1Header(data[:348], check=False)
    for field, value in fields.items():
        header[field] = value
    path.write_bytes(header.binaryblock + data[348:])
    return path


def by_reference_reader(path: Path) -> np.ndarray:
    """The axial slices, from the voxels, scaling and matrix that nifti_tool prints."""

    def ask(*question) -> np.ndarray:
        command = ["nifti_tool", "-quiet", *map(str, question), "-infiles", path]
        return np.array(subprocess.check_output(command).split(), float)

    def field(name: str) -> np.ndarray:
        return ask("-disp_nim", "-field", name)

    voxels = ask("-disp_ci", *[-1] * 7).reshape(field("dim")[3:0:-1].astype(int)).T
    values = voxels * (field("scl_slope") or 1) + field("scl_inter")
    affine = field("sto_xyz" if field("sform_code") else "qto_xyz").reshape(4, 4)
    upright = nibabel.apply_orientation(values, nibabel.io_orientation(affine))
    return upright[::-1, ::-1].T


QFORM = {"sform_code": 0, "qform_code": 1}


@pytest.mark.parametrize(
    ("fields", "note"),
    [
        ({**QFORM, "quatern_b": 0.70711, "quatern_c": 0.70711}, None),
        ({**QFORM, "quatern_d": 1.001}, None),
        ({**QFORM, "quatern_b": np.nan}, "quatern_b is nan"),
        ({**QFORM, "pixdim": [0, 1, 1, 1, 0, 0, 0, 0]}, None),
        ({**QFORM, "pixdim": [-1, 1, 1, 1, 0, 0, 0, 0]}, None),
        ({**QFORM, "pixdim": [1, 0, np.nan, 1, 0, 0, 0, 0]}, "voxel size"),
        ({"scl_slope": 2, "scl_inter": np.nan}, "scl_inter is nan"),
        ({"scl_slope": np.inf, "scl_inter": 0}, "scl_slope is inf"),
        ({"scl_slope": -1, "scl_inter": 300}, None),
        ({"cal_min": 9, "cal_max": 1}, "cal_min is above"),
        ({"srow_x": [1e6, 0, 0, 0]}, "voxel size is damaged"),
        ({"bitpix": 0}, None),
        ({"sform_code": 77}, None),
        ({"dim": [4, 4, 5, 6, 0, 0, 0, 0]}, "below 1 is read as 1"),
    ],
)
def test_a_header_that_the_reference_reader_accepts(rushmore, fields, note):
    path = with_fields(save(noise(4, 5, 6)), **fields)
    expected, sealed = stretched(by_reference_reader(path)), rushmore.seal(path)
    assert sealed.header.frame_count == len(expected)
    for number, frame in enumerate(expected):
        assert_shows(sealed.on_panel(number), frame, 0.51)
    assert note in rushmore.said if note else "Warning" not in rushmore.said


@pytest.mark.parametrize("offset", [0, 348, np.nan])
def test_voxels_never_begin_inside_the_header(rushmore, offset):
    path = with_fields(save(RAS), vox_offset=offset)
    assert (rushmore.seal(path).stored() == RAS[::-1, ::-1, 0, 0].T).all()


def test_a_single_slice_needs_no_thickness(rushmore):
    path = with_fields(save(RAS[:, :, :1, 0]), srow_z=0)
    assert (rushmore.seal(path).stored() == RAS[::-1, ::-1, 0, 0].T).all()
    assert "Warning" not in rushmore.said


def test_a_damaged_sform_gives_way_to_the_qform_and_is_said(rushmore):
    path = with_fields(save(RAS), srow_x=np.nan, qform_code=1, quatern_d=1)
    assert (rushmore.seal(path).stored() == RAS[:, :, 0, 0].T).all()
    assert "sform is damaged" in rushmore.said
    rushmore.seal(with_fields(path, qform_code=0))
    assert "sform is damaged" in rushmore.said and "may be mirrored" in rushmore.said


def test_colour_is_never_scaled(rushmore):
    rgb = noise(4, 5, 1, 3)
    path = save(rgb.view([(channel, "u1") for channel in "RGB"])[..., 0])
    shown = rushmore.preview(with_fields(path, scl_slope=2, scl_inter=5))
    assert_shows(shown, rgb[::-1, ::-1, 0].transpose(1, 0, 2))
