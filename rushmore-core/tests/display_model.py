"""What the panel should show, worked out with NumPy and nothing of the firmware or the sealer."""

from dataclasses import dataclass

import numpy as np

WIDTH, HEIGHT = 1280, 800
FORMATS = ["rgb565", "rgb888", "grey8", "grey16"]


@dataclass(frozen=True)
class View:
    x: int = 0
    y: int = 0
    z: int = 0
    zoom: int = 1
    turns: int = 0
    mirror: bool = False
    invert: bool = False
    grey: bool = False
    window: tuple[int, int] = (0, 0)


def noise(form: str, width: int, height: int, seed: int = 1) -> np.ndarray:
    """A picture that the format holds without loss."""
    random = np.random.default_rng([seed, width, height])
    if form == "grey16":
        return random.integers(0, 1 << 16, (height, width), np.uint16)
    if form == "grey8":
        return random.integers(0, 256, (height, width), np.uint8)
    colour = random.integers(0, 256, (height, width, 3), np.uint8)
    return at_rgb565_depth(colour) if form == "rgb565" else colour


def at_rgb565_depth(colour: np.ndarray) -> np.ndarray:
    bits = np.array([5, 6, 5], np.uint8)
    return colour >> (8 - bits) << (8 - bits) | colour >> bits


def shown(picture: np.ndarray, view: View) -> np.ndarray:
    """The picture under a view, in RGB."""
    values = picture.astype(np.int64)
    if view.grey and values.ndim == 3:
        values = (values @ [77, 150, 29] + 128) // 256
    low, high = view.window if any(view.window) else (0, np.iinfo(picture.dtype).max)
    values = ((values.clip(low, high) - low) * 255 + (high - low) // 2) // (high - low)
    values = 255 - values if view.invert else values
    values = values if values.ndim == 3 else np.dstack([values] * 3)
    values = np.rot90(np.fliplr(values) if view.mirror else values, -view.turns)
    return values.astype(np.uint8).repeat(view.zoom, 0).repeat(view.zoom, 1)


def paste(panel: np.ndarray, pixels: np.ndarray, x: int, y: int) -> None:
    pixels = pixels[max(-y, 0) : HEIGHT - y, max(-x, 0) : WIDTH - x]
    top, left = max(y, 0), max(x, 0)
    panel[top : top + pixels.shape[0], left : left + pixels.shape[1]] = pixels


def composed(*layers: tuple[np.ndarray, View], over: np.ndarray) -> np.ndarray:
    """The layers, bottom first, on RGB or RGBA."""
    panel = over.copy()
    for picture, view in layers:
        pixels = shown(picture, view)
        if over.shape[2] == 4:
            pixels = np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)])
        paste(panel, pixels, view.x, view.y)
    return panel


def assert_same(actual: np.ndarray, expected: np.ndarray) -> None:
    if not np.array_equal(actual, expected):
        wrong = np.argwhere((actual != expected).any(axis=2))
        y, x = wrong[0]
        raise AssertionError(
            f"{len(wrong)} pixels differ; at {x},{y} {actual[y, x]} should be {expected[y, x]}"
        )
