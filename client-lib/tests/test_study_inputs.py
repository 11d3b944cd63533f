"""What becomes a study, who gets one, and the inputs that only studies brought."""

import gzip
import io
import shutil
import subprocess
import warnings
import zipfile
from fractions import Fraction
from pathlib import Path

import av
import nibabel
import numpy as np
import pydicom
import pytest
from dicom_samples import AXIAL, RAMP, make, save
from PIL import Image, ImageDraw, ImageFont
from pydicom import encaps, uid
from server_support import assert_shows, noise, stretched
from study_support import MILLIMETRES, PIXELS, plain_study, waves

from rushmore.content.file import SealedFile
from rushmore.study import fonts, labels
from rushmore_board.showcase import report, studies

NIBABEL = Path(nibabel.__file__).parent
PHOTO = np.uint8(np.dstack([waves(120, 160), waves(160, 120).T, 1 - waves(120, 160)]) * 255)
COLOURS = [(200, 30, 30), (30, 200, 30), (30, 30, 200), (128, 128, 128)]


def kinds(path="sealed.rsm"):
    return [
        "study" if each.header.is_study else "frames" for each in SealedFile(Path(path)).contents
    ]


def two_series(folder="study"):
    for number in (2, 7):
        stated = {
            "SeriesInstanceUID": f"1.{number}",
            "SeriesNumber": number,
            "StudyDate": "20240229",
        }
        for depth in range(number):
            place = {"ImageOrientationPatient": AXIAL, "ImagePositionPatient": [0, 0, -depth]}
            dataset = make(
                RAMP + np.int16(depth), SeriesDescription=f"Thorax {number}", **stated, **place
            )
            save(dataset, f"{folder}/S{number}/IM{depth}")
    return folder


@pytest.mark.parametrize(
    ("source", "options", "wanted"),
    [
        ("small.png", [], ["frames"]),
        ("small.png", ["--caption", "Ada"], ["frames", "study"]),
        ("small.png", ["--app", "rushmore-view"], ["study"]),
        ("small.png", ["--for-service"], ["frames", "study"]),
        ("large.png", [], ["frames", "study"]),
        ("large.png", ["--fit", "99x99"], ["frames"]),
        ("scan", [], ["frames", "study"]),
        ("scan", ["--format", "grey16"], ["frames"]),
        ("scan", ["--format", "study", "--app", "other"], ["study"]),
        ("scan", ["--app", "other", "--caption", "Ada"], ["frames"]),
        ("scan", ["--app", "other", "--readable"], ["frames", "study"]),
    ],
)
def test_only_a_viewer_or_a_reader_gets_a_study(rushmore, source, options, wanted):
    Image.fromarray(PHOTO).save("small.png")
    Image.fromarray(PHOTO).resize((1400, 300)).save("large.png")
    save(make(RAMP))
    rushmore("seal", source, "-o", "sealed.rsm", *options)
    assert kinds() == wanted
    first = SealedFile(Path("sealed.rsm")).header
    assert first.readable == (wanted == ["study"] or "--readable" in options)
    assert ("study" in rushmore("inspect", "sealed.rsm")) == ("study" in wanted)


def test_a_large_picture_is_whole_in_its_study_and_fitted_in_its_frames(rushmore, study):
    source = noise(1100, 1500, dtype=np.uint16)
    path = save(make(source))
    sealed = rushmore.seal(path)
    assert_shows(rushmore.preview(path), sealed.on_panel())
    assert sealed.on_panel().shape == (800, 1091, 3)
    assert rushmore.preview(path, "--full-size").shape == (1100, 1500, 3)
    assert_shows(study(path).whole(), stretched(source), 1)
    assert "--fit 1280x800" in rushmore.refuses_to_seal(path, "--app", "other")


def test_nothing_of_the_patient_is_in_the_clear_or_printed(rushmore):
    secrets = [b"Lovelace", b"MRN-18151210", b"Thorax", b"2024-02-29", b"20240229"]
    said = rushmore("seal", two_series(), "-o", "sealed.rsm") + rushmore("inspect", "sealed.rsm")
    assert not [each for each in secrets if each in Path("sealed.rsm").read_bytes() + said.encode()]
    assert all(each in plain_study() for each in secrets[:4])


def test_a_study_that_is_cut_or_another_apps_is_seen_to_be(rushmore):
    rushmore("seal", save(make(RAMP)), "-o", "sealed.rsm")
    rushmore("seal", "scan", "-o", "other.rsm", "--app", "rushmore-view")
    whole, start = Path("sealed.rsm").read_bytes(), SealedFile(Path("sealed.rsm")).contents[1].start
    Path("cut.rsm").write_bytes(whole[:-1])
    Path("mixed.rsm").write_bytes(whole[:start] + Path("other.rsm").read_bytes())
    assert "truncated" in rushmore.refuses("inspect", "cut.rsm")
    assert "NOT granted to the same" in rushmore.refuses("inspect", "mixed.rsm", lines=None)


@pytest.mark.parametrize("form", ["folder", "zip", "index"])
def test_a_study_is_one_item_however_it_comes(study, form):
    path = two_series()
    Path("study/README.TXT").write_text("A viewer is on this disc.")
    if form == "zip":
        path = shutil.make_archive("study", "zip", ".", "study")
    if form == "index":
        command = ["dcmmkdir", "+I", "+r", "-Nxc", "-Nec", "--no-backup", "S2", "S7"]
        for file in Path("study").glob("S*/*"):
            dataset = pydicom.dcmread(file)
            dataset.update({"StudyInstanceUID": "1.1", "StudyTime": "12", "Modality": "CT"})
            dataset.save_as(file)
        subprocess.run(command, cwd="study", check=True)
        path = "study/DICOMDIR"
    opened = study(path)
    said = [opened.ask("describe", series=number) for number in range(2)]
    assert [(each.description, each.slices) for each in said] == [("Thorax 2", 2), ("Thorax 7", 7)]
    assert (said[0].series, said[0].name, said[0].date) == (2, "Lovelace, Augusta", "2024-02-29")
    assert_shows(opened.whole(series=1, window=(0, 255)), stretched(RAMP + 6, 0, 255))


def test_a_dicomdir_tells_of_files_that_are_missing(rushmore):
    shutil.copytree(studies.PYDICOM / "test_files/dicomdirtests/77654033", "disc/77654033")
    shutil.copy(studies.PYDICOM / "test_files/dicomdirtests/DICOMDIR", "disc")
    assert "24 of the files that the DICOMDIR lists are missing" in rushmore(
        "seal", "disc/DICOMDIR", "-o", "out"
    )


def test_a_series_that_cannot_be_read_is_named_and_counted_and_a_damaged_one_refused(
    rushmore, study
):
    save(
        make(RAMP, SeriesInstanceUID="1.9", PhotometricInterpretation="HSV"), two_series() + "/odd"
    )
    assert study("study").ask("describe").left_out == 1
    assert "a series is left out, since odd: has the colour model HSV" in rushmore.said
    Path("study/S7/IM3").write_bytes(Path("study/S7/IM3").read_bytes()[:-100])
    assert "S7/IM3: is truncated" in rushmore.refuses_to_seal("study")


def test_a_zip_cannot_write_outside_or_lose_a_member_and_leaves_nothing(
    rushmore, study, monkeypatch
):
    Path("scratch/inner").mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(Path("scratch/inner").absolute()))
    files = sorted(Path(two_series()).glob("S7/*"))
    with zipfile.ZipFile("odd.zip", "w") as archive, warnings.catch_warnings(action="ignore"):
        for name, file in zip(["../../out", "/abs", "same", "same", "./same"], files, strict=False):
            archive.writestr(zipfile.ZipInfo(name), file.read_bytes())
    assert study("odd.zip").ask("describe").frames == 5
    assert [path.name for path in Path("scratch").rglob("*")] == ["inner"]
    monkeypatch.setattr("rushmore.sources.archive.MAX_EXPANDED_SIZE", 1000)
    assert "give one study" in rushmore.refuses_to_seal("odd.zip")
    Path("cut.zip").write_bytes(Path("odd.zip").read_bytes()[:-50])
    assert "is damaged" in rushmore.refuses_to_seal("cut.zip")


def test_a_long_series_is_the_same_on_several_cores_and_a_workers_refusal_comes_back(
    rushmore, monkeypatch
):
    volume = noise(300, 16, 16, dtype=np.uint16)
    for number, stored in enumerate(volume):
        save(make(stored, InstanceNumber=number), f"study/{number}")
    results = []
    for cores in (1, 3):
        monkeypatch.setattr("os.sched_getaffinity", lambda _, cores=cores: range(cores))
        monkeypatch.setattr("threading.active_count", lambda: 1)
        sealed = rushmore.seal("study")
        assert all((sealed.stored(number) == volume[number]).all() for number in range(300))
        results.append(plain_study())
    assert results[0] == results[1]
    save(make(volume[0], InstanceNumber=200, RescaleSlope=[1, 2]), "study/200")
    assert "200: is damaged: its RescaleSlope" in rushmore.refuses_to_seal("study")


def test_a_siemens_mosaic_is_cut_and_placed_as_nibabel_has_it(rushmore, study):
    with warnings.catch_warnings(action="ignore"):
        from nibabel.nicom import dicomwrappers
    for time, name in enumerate(["siemens_dwi_0", "siemens_dwi_1000"]):
        with gzip.open(NIBABEL / f"nicom/tests/data/{name}.dcm.gz") as file:
            dataset = pydicom.dcmread(file)
        dataset.PixelData = (noise(896, 896, dtype=np.uint16, seed=time) >> 4).tobytes()
        save(dataset, f"study/{time}")
    opened, theirs = study("study"), dicomwrappers.wrapper_from_file("study/1")
    volume, said = theirs.get_data(), opened.ask("describe")
    assert (said.size, said.slices, said.frames) == ([128, 128], 48, 96)
    for index in (0, 20, 47):
        assert_shows(
            opened.whole(frame=48 + index, window=(0, 4095)),
            stretched(volume[..., index], 0, 4095),
            1,
        )
        depth = (theirs.affine @ (0, 0, index, 1))[:3] @ theirs.slice_normal
        assert opened.ask("describe", frame=index).depth == pytest.approx(depth, abs=1e-2)

    del dataset[0x00291010]
    assert rushmore.seal(save(dataset)).header.frame_count == 48
    del dataset[0x0019100A]
    assert rushmore.seal(save(dataset)).header.frame_count == 1
    assert "it stays whole" in rushmore.said


@pytest.mark.parametrize("kind", ["heic", "avif"])
def test_heic_and_avif_are_what_libheifs_own_tools_made(rushmore, study, kind):
    Image.fromarray(PHOTO).save("photo.png")
    made = f"photo.{kind}"
    command = ["heif-enc", "-q", "95", *["--avif"] * (kind == "avif"), "photo.png", "-o", made]
    subprocess.run(command, check=True)
    assert np.abs(rushmore.preview(made).astype(int) - PHOTO).mean() < 2
    assert study(made).ask("describe").lossy
    Path("cut").write_bytes(Path(made).read_bytes()[:-200])
    assert "damaged" in rushmore.refuses_to_seal("cut")


def test_an_avif_is_turned_as_it_says(rushmore):
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(PHOTO).save("photo.avif", quality=95, exif=exif)
    assert np.abs(rushmore.preview("photo.avif").astype(int) - np.rot90(PHOTO, -1)).mean() < 2


@pytest.mark.parametrize(("name", "options", "lossy"), [
    ("a.jpg", {}, 1), ("a.png", {}, 0), ("a.webp", {}, 1), ("a.webp", {"lossless": True}, 0),
    ("a.tif", {"compression": "jpeg"}, 1), ("a.tif", {}, 0),
])  # fmt: skip
def test_a_lossy_source_is_marked(study, name, options, lossy):
    Image.fromarray(PHOTO).save(name, **options)
    assert study(name).ask("describe").lossy == lossy


def test_dicom_is_lossy_by_its_syntax_or_its_history(study):
    assert study(studies.ECHO).ask("describe").lossy
    assert study(save(make(RAMP, LossyImageCompression="01"))).ask("describe").lossy
    assert not study(studies.HEAD).ask("describe").lossy


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_a_pdfs_pages_are_popplers(rushmore, study, is_wrapped):
    Path("report.pdf").write_bytes(report.pdf(3))
    subprocess.run(["pdftoppm", "-r", "144", "-png", "report.pdf", "page"], check=True)
    if is_wrapped:
        subprocess.run(["pdf2dcm", "+pn", "King^Ada", "report.pdf", "report.dcm"], check=True)
    opened = study("report.dcm" if is_wrapped else "report.pdf")
    said = opened.ask("describe")
    assert (said.frames, said.name) == (3, "King, Ada" * is_wrapped)
    theirs = [np.asarray(Image.open(f"page-{n + 1}.png").reduce(8), int) for n in range(3)]
    for number in range(3):
        ours = np.asarray(Image.fromarray(opened.whole(frame=number)).reduce(8))
        errors = [np.abs(ours - page).mean() for page in theirs]
        assert errors[number] == min(errors) < 1.5
    Path("cut.pdf").write_bytes(report.pdf(3)[:300])
    assert "is damaged" in rushmore.refuses_to_seal("cut.pdf")


def film(path, times_ms, *, container=None, codec="libx264", rotation=0):
    options = {"movflags": "faststart"} if container is None else {}
    with av.open(path, "w", container, options) as output:
        stream = output.add_stream(codec, 25)
        stream.width, stream.height = 96, 64
        stream.codec_context.colorspace = 1
        if container is None:
            stream.time_base = stream.codec_context.time_base = Fraction(1, 1000)
            stream.set_display_rotation(rotation)
        for colour, time in zip(COLOURS, times_ms, strict=True):
            picture = np.full((64, 96, 3), colour, np.uint8)
            picture[:16, :16] = 255
            frame = av.VideoFrame.from_ndarray(picture).reformat(
                format="yuv420p", dst_colorspace="itu709"
            )
            frame.pts, frame.time_base = time, Fraction(1, 1000)
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path


def test_an_mp4_keeps_its_colours_its_uneven_timing_and_its_way_up(rushmore, study):
    path = film("film.mp4", [0, 40, 300, 400])
    opened = study(path)
    for number, (colour, milliseconds) in enumerate(zip(COLOURS, [40, 260, 100, 100], strict=True)):
        assert np.abs(opened.whole(frame=number)[40, 60].astype(int) - colour).max() < 6
        assert opened.ask("describe", frame=number).duration_us == 1000 * milliseconds
    sealed = rushmore.seal(path)
    assert [sealed.duration_us(number) for number in range(2)] == [40_000, 260_000]
    upright = rushmore.preview(film("turned.mp4", [0, 40, 80, 120], rotation=90))
    assert upright.shape == (96, 64, 3) and upright[-5, 5].min() > 240
    Path("cut.mp4").write_bytes(Path(path).read_bytes()[:-20])
    assert "damaged" in rushmore.refuses_to_seal("cut.mp4")


@pytest.mark.parametrize(
    ("syntax", "container", "codec"),
    [
        (uid.MPEG4HP41, "mp4", "libx264"),
        (uid.MPEG2MPML, "mpegts", "mpeg2video"),
        (uid.HEVCMP51, "mp4", "libx265"),
    ],
)
def test_dicom_video_takes_its_headers_timing_and_patient(study, syntax, container, codec):
    stream = film(io.BytesIO(), [0, 40, 80, 120], container=container, codec=codec).getvalue()
    dataset = make(np.zeros((64, 96, 3), np.uint8), "RGB", NumberOfFrames=4, FrameTime=50)
    dataset.file_meta.TransferSyntaxUID = syntax
    dataset.PixelData = encaps.encapsulate([stream], 2, has_bot=False)
    opened = study(save(dataset))
    said = opened.ask("describe", frame=2)
    assert (said.frames, said.duration_us, said.lossy, said.id) == (4, 50_000, 1, "MRN-18151210")
    assert np.abs(opened.whole(frame=2)[40, 60].astype(int) - COLOURS[2]).max() < 8


def test_a_nifti_volume_has_its_sides_and_its_spacing_only_if_it_states_them(study):
    voxels = noise(8, 9, 10, dtype=np.int16)
    nibabel.Nifti1Image(voxels, np.diag([2, 3, 4, 1])).to_filename("brain.nii")
    places = ((0, 0), (1, 1), (0, 0))
    for options, sides, sizes in [
        ([], "RA", (2, 3)),
        (["--orientation", "neurological"], "LA", (2, 3)),
        (["--plane", "sagittal"], "AH", (3, 4)),
    ]:
        opened = study("brain.nii", *options)
        said, ruler = opened.ask("describe"), opened.ask("measure", places=places)
        assert (said.left + said.top, ruler.unit, ruler.length) == (
            sides,
            MILLIMETRES,
            pytest.approx(np.hypot(*sizes)),
        )
    nibabel.Nifti1Image(voxels, None).to_filename("bare.nii")
    opened = study("bare.nii")
    assert (opened.ask("describe").left, opened.ask("measure", places=places).unit) == ("", PIXELS)


def test_presets_and_a_mammograms_view_travel_with_it(study):
    windows = {
        "WindowCenter": [40, -600],
        "WindowWidth": [400, 1500],
        "WindowCenterWidthExplanation": ["SOFT", "LUNG"],
    }
    said = study(save(make(RAMP, ImageLaterality="L", ViewPosition="MLO", **windows))).ask(
        "describe"
    )
    assert (said.preset, said.view) == ("LUNG", "L MLO")


@pytest.mark.parametrize(
    "path", sorted((studies.PYDICOM / "charset_files").glob("chr[!S]*.dcm")), ids=lambda p: p.stem
)
def test_every_name_among_pydicoms_character_sets_is_set_whole(rushmore, study, path):
    dataset = pydicom.dcmread(path)
    dataset.set_pixel_data(RAMP, "MONOCHROME2", 16)
    name = study(save(dataset)).ask("describe").name
    assert "no font" not in rushmore.said
    assert [c for c in name if c.isalpha()] == [
        c for c in str(pydicom.dcmread(path).PatientName) if c.isalpha()
    ]


@pytest.mark.parametrize(
    "text", ["محمد عبد الله", "שרון דבורה", "प्रिया शर्मा", "สมชาย ใจดี", "김희중"]
)
def test_a_name_is_shaped_and_ordered_as_pillow_sets_it_in_one_piece(text):
    label, face = labels.set_label([text], 22, 600), fonts.face_for(text[0], text)
    whole = Image.new("L", label.ink.shape[::-1])
    ImageDraw.Draw(whole).text(
        (1, 25), text, 255, ImageFont.truetype(face.path, 22, face.index), "ls"
    )
    assert label.is_whole and label.ink.any() and (label.ink == np.asarray(whole)).all()


def test_a_label_hides_nothing(rushmore, monkeypatch):
    def ink(text):
        return labels.set_label([text], 22, 300).ink.tobytes()

    assert ink("A\u202eBC\n") == ink("ABC")
    assert ink("W" * 63 + "a") != ink("W" * 63 + "b") and len(ink("W" * 64)) == 35 * 300
    monkeypatch.setattr(fonts, "_installed", list)
    assert ink("山") == ink("<U+5C71>")
    assert "install fontconfig" in rushmore("seal", studies.OTHERS["japanese"], "-o", "out")
