"""Folders of DICOM files: order, series and patients."""

import random
import shutil
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pydicom
import pytest
from dicom_samples import AXIAL, PATIENT, add_palette, item, make, rendered, save
from server_support import assert_shows, noise

from rushmore.render.rendering import Options, Rendering
from rushmore.sources import open_source
from rushmore.sources.source import Selection


def add_slice(name, value, position, orientation=AXIAL, size=4, **attributes) -> Path:
    place = {"ImagePositionPatient": position, "ImageOrientationPatient": orientation}
    stored = np.full((size, size), value, np.uint16)
    return save(make(stored, **place, **attributes), f"study/{name}")


def values_of(sealed) -> list[int]:
    return [int(sealed.stored(n)[0, 0]) for n in range(sealed.header.frame_count)]


@pytest.mark.parametrize(
    ("orientation", "step"),
    [(AXIAL, [0, 0, 2.5]), ([0, 1, 0, 0, 0, -1], [-1, 0, 0]), ([1, 0, 0, 0, 0.6, -0.8], [0, 4, 3])],
    ids=["axial", "sagittal", "oblique"],
)
def test_slices_are_in_anatomical_order_whatever_their_names(rushmore, orientation, step):
    for name, depth in enumerate(random.Random(1).sample(range(12), 12)):
        position = [(depth - 5) * along for along in step]
        add_slice(f"{name % 2}/{name}", depth, position, orientation, InstanceNumber=name)
    Path("study/README.txt").write_text("Not an image")
    Path("study/._0.dcm").write_bytes(b"\0\5\x16\7")
    Path("study/viewer.dat").write_bytes(b"\2\0\0\0" + noise(999).tobytes())
    shutil.copy("study/0/0", "study/0/0 (copy)")
    sealed = rushmore.seal("study")
    assert values_of(sealed) == list(range(12)) and sealed.header.slice_count == 12
    assert "Warning" not in rushmore.said


def test_repeated_positions_are_a_series_of_volumes(rushmore):
    for number in range(6):
        depth, time = divmod(number, 2)
        add_slice(9 - number, 10 * time + depth, [0, 0, depth], InstanceNumber=number)
    sealed = rushmore.seal("study")
    assert values_of(sealed) == [0, 1, 2, 10, 11, 12] and sealed.header.slice_count == 3


def test_a_gap_is_reported(rushmore):
    for depth in (0, 1, 3):
        add_slice(depth, depth, [0, 0, depth])
    rushmore.seal("study")
    assert "1 to 2 mm apart" in rushmore.said


def test_several_series_are_listed_to_choose_from(rushmore):
    add_slice("a", 1, [0, 0, 0], SeriesNumber=7, SeriesDescription="Chest")
    add_slice("b", 2, [0, 0, 0], SeriesNumber=3, SeriesInstanceUID="1.2.4")
    said = rushmore.refuses_to_seal("study", "--app", "other", lines=3)
    assert "--series" in said and "Chest" in said and "Lovelace" not in said
    assert values_of(rushmore.seal("study", "--series", 7)) == [1]
    assert values_of(rushmore.seal("study", "--series", "1.2.4")) == [2]
    assert "has no series '5'" in rushmore.refuses_to_seal("study", "--series", 5, lines=3)


@pytest.mark.parametrize("other", [{"size": 6}, {"StudyInstanceUID": "1.9"}])
def test_what_cannot_be_one_picture_is_not_merged(rushmore, other):
    add_slice("a", 1, [0, 0, 0])
    add_slice("b", 2, [0, 0, 1], **other)
    assert "holds 2 series" in rushmore.refuses_to_seal("study", "--app", "other", lines=3)


@pytest.mark.parametrize("size", [0, 140, 400, -40, -2])
def test_a_damaged_slice_is_named_and_never_skipped(rushmore, size):
    paths = [add_slice(f"{depth}.dcm", depth, [0, 0, depth]) for depth in range(3)]
    paths[1].write_bytes(paths[1].read_bytes()[:size])
    assert "1.dcm" in rushmore.refuses_to_seal("study")


def test_no_damage_to_a_header_drops_its_slice_in_silence(rushmore):
    paths = [
        add_slice(depth, depth, [0, 0, depth], SOPInstanceUID=f"1.{depth}") for depth in (0, 1)
    ]
    whole = paths[1].read_bytes()
    for at in range(132, whole.index(b"\x10\0\x10\0PN"), 3):
        for damaged in (whole[:at], whole[:at] + whole[at + 1 :]):
            paths[1].write_bytes(damaged)
            status = rushmore.status("seal", "study", "-o", "out")
            assert status == 1 or "2 frames" in rushmore.said, at


@pytest.mark.parametrize("kind", [pydicom.uid.BasicTextSRStorage, "1.3.12.2.1107.5.9.1"])
def test_a_report_or_a_makers_own_object_is_passed_over(rushmore, kind):
    other = item(SOPClassUID=kind, SOPInstanceUID="1.5", SeriesInstanceUID="1.2.3", **PATIENT)
    other.file_meta = pydicom.dcmread(add_slice("a", 1, [0, 0, 0])).file_meta
    save(other, "study/b.dcm")
    assert values_of(rushmore.seal("study")) == [1]


def test_the_shipped_study_folder(rushmore):
    folder = Path(pydicom.__file__).parent / "data/test_files/dicomdirtests"
    assert "mixes two patients" in rushmore.refuses_to_seal(folder)
    folder /= "98892001"
    assert "holds 2 series" in rushmore.refuses_to_seal(folder, "--app", "other", lines=3)
    slices = sorted(
        map(pydicom.dcmread, (folder / "CT5N").iterdir()),
        key=lambda dataset: dataset.ImagePositionPatient[2],
    )
    sealed = rushmore.seal(folder, "--series", slices[0].SeriesInstanceUID)
    for number, dataset in enumerate(slices):
        assert_shows(sealed.on_panel(number), rendered(dataset)[0], 1)


@pytest.mark.parametrize("series", ["1.2.3", "1.2.4"], ids=["one series", "two"])
@pytest.mark.parametrize(
    ("keyword", "value"),
    [
        ("PatientID", "MRN-17911226"),
        ("PatientID", ""),
        ("PatientName", "Babbage^Charles"),
        ("PatientBirthDate", "17911226"),
        ("IssuerOfPatientID", "Guy's"),
    ],
)
def test_two_patients_are_refused_as_such(rushmore, series, keyword, value):
    ada = {"PatientBirthDate": "18151210", "IssuerOfPatientID": "Barts", "SeriesNumber": 1}
    add_slice("a", 1, [0, 0, 0], **ada)
    add_slice("b", 2, [0, 0, 1], **ada | {keyword: value, "SeriesInstanceUID": series})
    for options in ([], ["--series", "1.2.3"]):
        said = rushmore.refuses_to_seal("study", *options)
        assert f"mixes two patients: a and b differ in {keyword}" in said
        assert not any(field in said for field in ("MRN", "Lovelace", "Babbage", "1791"))


@pytest.mark.parametrize("name", ["LOVELACE^AUGUSTA^^^", "Lovelace, Augusta", ""])
def test_one_patient_may_be_spelt_in_several_ways(rushmore, name):
    add_slice("a", 1, [0, 0, 0])
    add_slice("b", 2, [0, 0, 1], PatientName=name)
    assert values_of(rushmore.seal("study")) == [1, 2]


def test_a_warning_is_given_once_and_names_a_file(rushmore):
    for depth in range(3):
        add_slice(depth, depth, [0, 0, depth], **({"WindowCenter": 1} if depth else {}))
    rushmore.seal("study")
    assert rushmore.said.count("WindowWidth cannot be read") == 1
    assert "(first in 1)" in rushmore.said


@pytest.mark.parametrize("tinted", [False, True])
def test_the_sealed_size_is_known_from_headers_alone(rushmore, monkeypatch, tinted):
    for depth in range(3):
        path = add_slice(depth, 300 * depth, [0, 0, depth], PixelSpacing=[2, 1])
        if tinted:
            dataset = add_palette(pydicom.dcmread(path), noise(4, 3, dtype=np.uint16), first=500)
            dataset.PixelPresentation = "COLOR"
            save(dataset, path)
    header = rushmore.seal("study").header
    monkeypatch.delattr("rushmore.sources.dicom.file.DicomFile.read")
    rendering = Rendering(open_source(Path("study"), Selection(), ExitStack()), Options())
    assert rendering.largest_format is header.format
    assert rendering.layout.size == (header.width, header.height) == (4, 8)
    assert len(rendering.numbers) == header.frame_count == 3
