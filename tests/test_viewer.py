"""rushmore-view and rushmore-show on the board, with studies, judged by what the panel shows."""

import time

import numpy as np
import pytest
from board_state import counters, eventually
from dicom_samples import AXIAL, WINDOW, make, save
from PIL import Image
from server_support import assert_shows, noise, stretched
from service_support import is_lit
from study_support import in_ellipse, waves
from wiretap import wiretap

from rushmore import abi
from rushmore.cli import main
from rushmore.study import labels
from rushmore_board import paths
from rushmore_board.common.variant import Variant
from rushmore_board.runner import launch
from rushmore_board.showcase import person
from rushmore_board.showcase.clinician import WORKLIST_BUTTON, Clinician, find_text
from rushmore_board.showcase.stage import DEVICE, stage

NAME, PATIENT_ID = "\u0416\u0443\u043a\u043e\u0432", "MRN-5512093"
PATIENT = {
    "SpecificCharacterSet": "ISO_IR 192",
    "PatientName": f"{NAME}=\u6731\u53ef\u592b",
    "PatientID": PATIENT_ID,
}
CT = {
    "Modality": "CT",
    "RescaleSlope": 1,
    "RescaleIntercept": -1024,
    "FrameOfReferenceUID": "1.5",
    **WINDOW,
}
SLICES = [
    np.uint16(800 + 500 * waves(512, 512, 70 + 9 * n)) + noise(512, 512, seed=n) // 8
    for n in range(9)
]
HU = [each - 1024.0 for each in SLICES]
X_RAY = np.uint16(waves(2500, 3000, 300) * 60000) + noise(2500, 3000)
PHOTO = noise(900, 1500, 3)
# The middle of a pane with a scrollbar, and of one without.
STACK_MIDDLE, MIDDLE = (696, 400), (712, 400)
VIEWER = "rushmore-view"


def rushmore(*words):
    assert main(["-d", str(paths.DEFAULT_DEPLOYMENT), *map(str, words)]) == 0


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    launch.prepare(Variant())
    folder = tmp_path_factory.mktemp("studies")
    for number, depths in ((1, range(9)), (2, range(0, 9, 3))):
        for depth in depths:
            place = {"ImageOrientationPatient": AXIAL, "ImagePositionPatient": [0, 0, depth]}
            series = {
                "SeriesInstanceUID": f"1.{number}",
                "SeriesNumber": number,
                "PixelSpacing": [0.5, 0.5],
            }
            save(
                make(SLICES[depth], **CT, **PATIENT, **place, **series),
                folder / f"ct/{number}-{depth}",
            )
    save(make(X_RAY, LossyImageCompression="01", **PATIENT), folder / "x-ray")
    Image.fromarray(PHOTO).save(folder / "photo", "PNG", compress_level=0)
    (folder / "sealed").mkdir()
    for name in ("ct", "x-ray", "photo"):
        rushmore("seal", folder / name, "-o", folder / f"sealed/{name}.rsm", "--app", VIEWER)
    rushmore("seal", folder / "x-ray", "-o", folder / "sealed/x-ray-show.rsm")
    rushmore("seal", folder / "ct", "-o", folder / "sealed/ct-show.rsm", "--caption", "Ada King")
    return folder


@pytest.fixture(scope="module")
def board(boot_for_module, inputs):
    return boot_for_module(put=sorted((inputs / "sealed").iterdir()))


@pytest.fixture(scope="module")
def scene(inputs):
    with stage(launch.prepare(Variant())) as made:
        made.service.command("publish", inputs / "ct", "--id", "ct")
        made.service.command("publish", inputs / "ct/1-0", "--id", "old", "--format", "grey16")
        yield made


@pytest.fixture
def user(board):
    return Clinician(board)


def start(board, line):
    return board.start(f"exec {line}").wait_for("shown")


def around(board, middle, size):
    (x, y), (width, height) = middle, size
    return np.asarray(board.screenshot())[y - height // 2 :, x - width // 2 :][:height, :width]


def sees(board, middle, wanted, tolerance=1):
    wanted = wanted if wanted.ndim == 3 else wanted[..., None]
    size = wanted.shape[1::-1]
    eventually(
        lambda: np.abs(around(board, middle, size) - wanted.astype(float)).max() <= tolerance
    )


def has_banner(board):
    ink = labels.set_label(PATIENT["PatientName"].split("="), 22, 640).ink
    seen = np.asarray(board.screenshot())[2:, 152:, 0][: ink.shape[0], : ink.shape[1]]
    return bool((seen[ink == 255] == 255).all() and (seen[ink == 0] < 60).all())


def test_windows_are_in_hounsfield_units_by_default_by_preset_and_by_drag(board, user):
    with start(board, f"{VIEWER} ct.rsm"):
        user.read("W 400  L 40 HU")
        user.press("Actual")
        sees(board, STACK_MIDDLE, stretched(HU[4], -160, 239))
        user.choose_preset("Lung")
        user.read("W 1500  L -600 HU")
        sees(board, STACK_MIDDLE, stretched(HU[4], -1350, 149))
        user.choose_preset("Soft tissue")
        user.press("Window", "Invert")
        user.drag((600, 300), (500, 330), (392, 360))
        user.read("W 200  L 120 HU")
        sees(board, STACK_MIDDLE, 255 - stretched(HU[4], 20, 219))
        user.press("Reset")
        user.read("W 400  L 40 HU")


def test_the_letters_follow_each_turn_and_the_banner_stays(board, user):
    edges = [(144, 380, 200, 420), (660, 64, 730, 100)]
    with start(board, f"{VIEWER} ct.rsm"):
        picture = stretched(HU[4], -160, 239)
        user.press("Actual")
        for button, change, letters in [
            ("Rotate", lambda p: np.rot90(p, -1), "PR"),
            ("Flip", np.fliplr, "AR"),
            ("Rotate", lambda p: np.rot90(p, -1), "LA"),
            ("Flip", np.fliplr, "RA"),
        ]:
            user.press(button)
            sees(board, STACK_MIDDLE, picture := change(picture))
            for letter, edge in zip(letters, edges, strict=True):
                user.read(letter, "font_strong", edge)
            assert has_banner(board) and is_lit(board)


def test_measurements_are_the_sources_and_linux_has_none_of_it(board, user):
    def at(x, y):
        return (STACK_MIDDLE[0] - 256 + x, STACK_MIDDLE[1] - 256 + y)

    with start(board, f"{VIEWER} ct.rsm") as app, board.start("cat /dev/input/event0") as spy:
        user.press("Actual", "Ruler")
        user.drag(at(20, 20), at(100, 100), at(140, 180))
        user.read("100.0 mm", "font_body")
        user.drag(at(140, 180), at(320, 20))
        user.read("150.0 mm", "font_body")
        user.press("Angle")
        user.drag(at(300, 300), at(100, 300))
        board.pointer.tap(*at(200, 400))
        user.read("45.0\u00b0", "font_body")
        user.press("Region")
        user.drag(at(300, 100), at(401, 181))
        values = HU[4][in_ellipse((512, 512), (300.5, 100.5), (401.5, 181.5))]
        result = f"Mean {values.mean():.1f}  SD {values.std():.1f} HU  ({values.size} px)"
        user.read(result, "font_body")
        board.screenshot().save(paths.OUT / "test/viewer-marks.png")

        shown = around(board, STACK_MIDDLE, (32, 1))[0, :, :1].repeat(4, axis=1).tobytes()
        secrets = [NAME.encode(), PATIENT_ID.encode(), result[:18].encode(), shown]
        assert not board.search_ram(*secrets) and not spy.stdout and app.output == "shown\n"
        board.write_file("/tmp/control", secrets[1])
        assert board.search_ram(secrets[1])
        board.run("rm /tmp/control")
        user.press("Clear")
        sees(board, STACK_MIDDLE, stretched(HU[4], -160, 239))


def test_two_series_scroll_together_until_they_are_unlinked_and_cine_plays(board, user):
    right = (714, 64, 1280, 736)
    with start(board, f"{VIEWER} ct.rsm"):
        user.press("Compare")
        user.read("Image 2 of 3", within=right)
        user.drag((400, 300), (400, 340), (400, 372))
        user.read("Image 8 of 9")
        user.read("At 6.0 mm", within=right)
        user.press("Link")
        board.pointer.tap(695, 80)
        user.read("Image 1 of 9")
        assert find_text(board.screenshot(), "At 6.0 mm", within=right)
        user.press("Compare", "Actual")
        sees(board, STACK_MIDDLE, stretched(HU[0], -160, 239))
        user.press("Cine")
        person.watch(board, lambda panel: not find_text(panel, "Image 1 of 9"), "the cine")
        user.choose_series(1)
        user.read("Image 2 of 3")


def test_an_x_ray_is_pinched_and_dragged_to_its_own_pixels(board, user):
    with start(board, f"{VIEWER} x-ray.rsm"):
        for note in ("Zoom 27%", "Lossy compression"):
            user.read(note)
        user.pinch(((662, 399), (761, 400)), ((563, 398), (860, 401)))
        user.read("Zoom 81%")
        user.press("Actual")
        user.drag((600, 300), (700, 400), (900, 500))
        sees(board, MIDDLE, stretched(X_RAY)[1050 - 290 : 1050 + 290, 1200 - 400 : 1200 + 400])
        user.press("Ruler")
        user.drag((400, 300), (700, 700))
        user.read("500.0 pixels", "font_body")


def test_a_photograph_has_its_own_pixels_in_any_turn(board, user):
    with start(board, f"{VIEWER} photo.rsm"):
        user.press("Actual", "Rotate")
        sees(board, MIDDLE, np.rot90(PHOTO[50:850, 460:1040], -1), 0)


def test_the_screen_clears_when_left_alone_and_stays_clear_when_dismissed(board, user):
    blank = board.screenshot()
    with start(board, f"{VIEWER} --idle 4 ct.rsm") as app:
        for _ in range(6):
            user.press("Pan")
            time.sleep(0.6)
        assert "cleared" not in app.text
        app.wait_for("cleared")
        assert (
            not has_banner(board)
            and len(board.screenshot().crop((144, 64, 500, 736)).getcolors()) == 1
        )
        board.pointer.tap(640, 100)
        app.wait_for("shown", count=2)
        assert has_banner(board)
        board.pointer.dismiss()
        assert "E_DISMISSED" in app.wait().output
    assert board.screenshot() == blank


def test_a_changed_tile_is_never_shown(board, user, inputs):
    sealed = bytearray((inputs / "sealed/ct.rsm").read_bytes())
    sealed[abi.ContentPreamble.SIZE + abi.SEALED_STRIPE_SIZE + 100] ^= 1
    board.write_file("/tmp/changed.rsm", bytes(sealed))
    with start(board, f"{VIEWER} /tmp/changed.rsm") as app:
        board.pointer.tap(1264, 80)
        user.read("That could not be shown", "font_heading")
        assert "E_BAD_TAG" in app.output and not has_banner(board)
    assert "E_WRONG_APP" in board.run(f"{VIEWER} ct-show.rsm").output


def test_a_worklist_leads_to_a_study_that_lasts_while_it_is_granted(board, user, scene):
    admin = scene.service.admin
    for item, ttl in (("old", 600), ("ct", 8)):
        admin.grant(item, VIEWER, DEVICE, ttl)

    def count(event):
        return sum((entry["event"], entry["item"]) == (event, "ct") for entry in admin.audit())

    with (
        wiretap(scene.service.url) as wire,
        board.start(f"exec {VIEWER} --from {wire.board_url}") as app,
    ):
        app.wait_for("listed")
        user.read("1 to 2 of 2", "font_body")
        board.pointer.tap(640, 200)
        app.wait_for("shown")
        sees(board, (640, 400), stretched(HU[0], -160, 239))
        board.pointer.tap(*WORKLIST_BUTTON)
        app.wait_for("listed", count=2)
        board.pointer.tap(640, 115)
        app.wait_for("shown", count=2)
        user.press("Actual")
        sees(board, STACK_MIDDLE, stretched(HU[4], -160, 239))
        assert not wire.holds(NAME.encode()) and not wire.holds(PATIENT_ID.encode())
        eventually(lambda: count("released") >= 4)
        assert has_banner(board) and count("viewed") == 1
        admin.withdraw("ct", VIEWER, DEVICE)
        user.read("Access has ended", "font_heading")
        board.pointer.tap(640, 115)
        user.read("1 to 1 of 1", "font_body")


def test_the_network_does_not_learn_a_studys_id(board, inputs, scene):
    item = "jane-doe"
    scene.service.command("publish", inputs / "ct/1-0", "--id", item)
    scene.service.admin.grant(item, VIEWER, DEVICE, 600)
    with wiretap(scene.service.url) as wire:
        with start(board, f"{VIEWER} --from {wire.board_url} {item}"):
            scene.service.admin.withdraw(item, VIEWER, DEVICE)
        assert wire.to("/v1/stripes")
        assert not wire.holds(item.encode())


def preview(inputs, name, *options):
    rushmore("preview", inputs / name, "-o", inputs / "preview.png", *options)
    return np.asarray(Image.open(inputs / "preview.png"))


def test_rushmore_show_fits_a_large_picture_as_the_preview_does(board, inputs):
    with start(board, "rushmore-show x-ray-show.rsm"):
        assert_shows(around(board, (640, 400), (960, 800)), preview(inputs, "x-ray"))
    with start(board, "rushmore-show x-ray-show.rsm --window 10000,40000"):
        assert_shows(
            around(board, (640, 400), (960, 800)),
            preview(inputs, "x-ray", "--window", "10000,40000"),
            2,
        )


def test_rushmore_show_takes_real_units_and_keeps_a_caption_upright(board, inputs):
    wanted = preview(inputs, "ct", "--caption", "Ada King", "--window", "0,80", "--frame", "3")
    line = "rushmore-show ct-show.rsm --at 0,0 --frame 3"
    with start(board, f"{line} --window 0,80"):
        assert_shows(np.asarray(board.screenshot())[: len(wanted), :512][:512], wanted[:512])
        band = np.asarray(board.screenshot())[512 : len(wanted), :512]
        assert np.abs(band.astype(int) - wanted[512:]).max() <= 3
    with start(board, f"{line} --mirror --rotate 90 --invert"):
        shown = np.asarray(board.screenshot())[: len(wanted), :512]
        assert_shows(shown[:512], 255 - np.rot90(np.fliplr(stretched(HU[3], -160, 239)), -1), 0.5)
        assert (shown[512:] == band).all()
    with start(board, f"{line} --zoom 2"):
        assert (np.asarray(board.screenshot())[-len(band) :, 256:768] == band).all()
    played = board.run(
        "rushmore-show ct-show.rsm --mirror --once --fps 20 --hold 2 --stats"
    ).text.split()
    assert int(played[2]) + int(played[4]) == 8


def test_rushmore_show_paints_a_services_study_until_its_grant_ends(board, scene):
    scene.service.admin.grant("ct", "rushmore-show", DEVICE, 8)
    with start(
        board, f"rushmore-show --from {scene.service.board_url} ct --window -100,100 --frame 2"
    ) as app:
        sees(board, (640, 400), stretched(HU[2], -100, 100))
        assert (app.wait().status, app.text) == (0, "shown\nexpired\n")


@pytest.mark.long
def test_the_viewers_memory_does_not_grow_with_a_study_of_3000_slices(board, user, scene, tmp_path):
    """The study is larger than all of the board's memory."""

    def pages_after(places):
        for y in places:
            board.pointer.tap(1264, y)
        user.read(f"Image {(y - 76) * 3000 // 648 + 1} of 3000")
        return counters(board)["shield_pages"]

    path = save(make(np.broadcast_to(SLICES[0], (3000, 512, 512))), tmp_path / "long")
    scene.service.command("publish", path, "--id", "long", "--format", "study")
    scene.service.admin.grant("long", VIEWER, DEVICE, 3600)
    with start(board, f"{VIEWER} --from {scene.service.board_url} long"):
        early, late = pages_after(range(80, 280, 4)), pages_after(range(280, 724, 4))
    print(f"{early / 256:.1f} MiB after 50 slices, and {late / 256:.1f} after 161")
    assert late <= 1.01 * early < 40 * 256
    scene.service.admin.withdraw("long", VIEWER, DEVICE)
