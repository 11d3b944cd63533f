"""/dev/fb0 and the touch screen, as an app that may draw sees them."""

import numpy as np
import pytest
from board_state import eventually
from linked_apps import Workshop
from PIL import Image
from test_drawing import picture, words

from rushmore_board import unpacked
from rushmore_board.showcase.person import linux_screen

AREA = (300, 100, 700, 400)


@pytest.fixture(scope="module")
def shop(boot_for_module, tmp_path_factory) -> Workshop:
    shop = Workshop(boot_for_module(), tmp_path_factory.mktemp("shop"))
    shop.sign("app", "--draw --area 300,100,400,300")
    eventually(lambda: not shop.board.run("ls /dev/input/event0").status)
    return shop


def await_panel(shop: Workshop, pixels: np.ndarray | None) -> None:
    expected = Image.new("RGB", (1280, 800))
    if pixels is not None:
        expected.paste(Image.fromarray(pixels), AREA)
    eventually(lambda: shop.board.screenshot() == expected)


def test_what_it_paints_is_on_the_panel_and_nowhere_in_linux(shop):
    with shop.start("app", "screen", "paint 1", "sleep 0", "paint 2", "wait") as job:
        job.wait_for("waiting")
        assert job.output == "400x300 32 1600\nwaiting\n"
        await_panel(shop, picture(400, 300, 2))
        assert not linux_screen(shop.board).getbbox()
        assert not shop.board.search_ram(words(400, 300, 2)[150, :16].tobytes())
    await_panel(shop, None)


def test_a_file_can_be_read_straight_into_its_pixels(shop):
    shop.board.write_file("splash", words(400, 300, 3).tobytes())
    with shop.start("app", "screen", "splash splash", "wait"):
        await_panel(shop, picture(400, 300, 3))


def test_debians_static_busybox_draws_a_sealed_picture(shop):
    """awk copies lines, so the picture has no NUL, and ends one."""
    pixels = words(400, 300, 4) | 0x10101010
    pixels[-1, -1] = 0x0A202020
    shop.seal("sealed", pixels.tobytes())
    options = "--draw --read --area 300,100,400,300"
    shop.sign("busybox", options, unpacked("busybox-static") / "bin/busybox")
    script = 'BEGIN { while ((getline row <"sealed") > 0) print row >"/dev/fb0"; fflush() } { n++ }'
    with shop.board.start(f"sleep 600 | ./busybox awk '{script}'"):
        await_panel(shop, pixels[..., None].view(np.uint8)[..., 2::-1].copy())
    await_panel(shop, None)


@pytest.mark.parametrize("polls", [0, 1])
def test_only_gestures_that_start_on_it_come_and_in_its_own_coordinates(shop, polls):
    pointer = shop.board.pointer
    with (
        shop.start("app", "screen", "paint 1", f"touches {polls}") as job,
        shop.board.start("cat /dev/input/event0") as linux,
    ):
        job.wait_for("range 399 299")
        await_panel(shop, picture(400, 300, 1))
        pointer.down(299, 200)
        pointer.move(400, 200)
        pointer.up()
        pointer.down(300, 399)
        job.wait_for("report")
        pointer.move(900, 50)
        job.wait_for("report", count=2)
        pointer.up()
        job.wait_for("up report")
        assert job.text.splitlines()[2:] == ["down 0 299 report", "399 0 report", "up report"]
        eventually(lambda: linux.stdout)
