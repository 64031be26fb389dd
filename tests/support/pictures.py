"""Reading the pixels of the frame that a live figure shows."""

import io

import numpy as np
from PIL import Image


def pixels(image_bytes):
    return np.asarray(Image.open(io.BytesIO(image_bytes)).convert("RGB"), dtype=np.int16)


def assert_frame_is_a_full_redraw(live):
    """Up to JPEG's noise, the frame shown is what Matplotlib draws from scratch."""
    saved = io.BytesIO()
    live.figure.savefig(saved, format="rgba", dpi="figure")
    shown = pixels(live.frame)
    whole = np.frombuffer(saved.getvalue(), np.uint8).reshape(*shown.shape[:2], 4)[..., :3]
    brightness = (shown - whole) @ np.float32([0.299, 0.587, 0.114])
    assert np.abs(brightness).max() < 60


def assert_map_shows(live, ax, says_1):
    """The background of the map is orange where `says_1` is true, and blue elsewhere."""
    (x0, x1), (y0, y1) = ax.get_xlim(), ax.get_ylim()
    points = np.random.default_rng(0).uniform([x0, y0], [x1, y1], (1500, 2))
    shown = pixels(live.frame)
    column, height = ax.transData.transform(points).astype(int).T
    red, green, blue = shown[len(shown) - 1 - height, column].T
    background = (green > 225) & (np.abs(red - blue) > 15)  # not a marker, a line or its edge
    assert background.mean() > 0.6
    assert np.mean(((red > blue) == says_1(points))[background]) > 0.99
