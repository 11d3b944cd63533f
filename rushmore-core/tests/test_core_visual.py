"""Visual cryptography: the overlay's key image and Linux's share."""

import numpy as np
import pytest
from display_model import HEIGHT, WIDTH, View, paste

from rushmore.api import Cipher

SIDE = 200


def card(seed: int) -> np.ndarray:
    """Black and white blocks."""
    blocks = np.random.default_rng(seed).integers(0, 2, (SIDE // 20, SIDE // 20), np.uint8)
    return (255 * blocks).repeat(20, 0).repeat(20, 1)


def share(sealed, frame: int = 0) -> np.ndarray:
    """True where Linux draws black."""
    packed = np.frombuffer(sealed.frame(frame)[16:-16], np.uint8).reshape(SIDE // 2, -1)
    upper = np.unpackbits(packed, axis=1, bitorder="little").astype(bool)
    return np.stack([upper, ~upper], axis=1).reshape(SIDE, SIDE)


def placed(pixels: np.ndarray, view: View) -> np.ndarray:
    panel = np.zeros((HEIGHT, WIDTH), bool)
    paste(panel, pixels, view.x, view.y)
    return panel


@pytest.mark.parametrize("view", [View(33, 21), View(-8, -3), View(-5, 700), View(1201, 0)])
def test_the_two_shares_make_the_picture(core, app, seal, view):
    picture = card(1)
    sealed = seal(picture, cipher=Cipher.VISUAL)
    app.put(sealed, view)
    overlay = core.overlay()
    key = overlay[..., 3] == 255
    assert not overlay[..., :3].any() and not overlay[~key].any()
    # Where the picture is black the shares differ, so between them they cover both pixels.
    assert np.array_equal(key ^ placed(share(sealed), view), placed(picture == 0, view))
    plain_row = np.packbits(picture[0] == 0, bitorder="little").tobytes()
    assert not core.holds(plain_row * 2)


def test_linuxs_share_is_independent_of_the_picture(seal):
    picture = card(2)
    black = picture[::2] == 0
    upper = share(seal(picture, cipher=Cipher.VISUAL))[::2]
    edges = black[1:] ^ black[:-1], black[:, 1:] ^ black[:, :-1]
    changes = upper[1:] ^ upper[:-1], upper[:, 1:] ^ upper[:, :-1]
    for secret, seen in [(black, upper), *zip(edges, changes, strict=True)]:
        for sample in seen[secret], seen[~secret]:
            # Six standard deviations of a fair coin. A leak would give 0 or 1.
            assert abs(sample.mean() - 0.5) < 3 / np.sqrt(sample.size) < 0.25


def test_no_key_image_serves_two_pictures(core, app, seal):
    film = seal([card(3), card(3)], cipher=Cipher.VISUAL)
    again = seal(card(3), cipher=Cipher.VISUAL)
    keys = []
    for sealed, frame in [(film, 0), (film, 1), (again, 0)]:
        assert app.open(sealed) == app.show(sealed, View(), frame=frame) == "OK"
        keys.append(core.overlay()[:SIDE, :SIDE, 3])
    for first, second in [(0, 1), (0, 2), (1, 2)]:
        assert 0.47 < (keys[first] == keys[second]).mean() < 0.53


def test_a_key_image_takes_no_transform(app, seal):
    app.put(seal(card(4), cipher=Cipher.VISUAL), View())
    for view in [View(zoom=2), View(turns=1), View(invert=True), View(window=(0, 9))]:
        assert app.arrange(view) == "E_BAD_VIEW"
