"""Reading the pixels of the frame that a live figure shows."""

import io

import numpy as np
from matplotlib import rc_context
from PIL import Image


def pixels(image_bytes):
    return np.asarray(Image.open(io.BytesIO(image_bytes)).convert("RGB"), dtype=np.int16)


def matplotlibs_own(live):
    """The figure as `savefig` draws it, but with no straight line moved to whole pixels."""
    saved = io.BytesIO()
    with live.frames._drawing._styled(), rc_context({"path.snap": False}):
        live.figure.savefig(saved, format="rgba", dpi="figure")
    live.frames._drawing._mark_clean()  # or the next frame would be recorded from scratch
    return np.frombuffer(saved.getvalue(), np.uint8).reshape(
        *live.figure.canvas.get_width_height()[::-1], 4
    )[..., :3]


def assert_frame_is_a_full_redraw(live):
    """The layers that were kept from earlier frames are those that would be recorded now."""
    drawing = live.frames._drawing
    with drawing._styled():
        anew = [drawing._record(artist) for _, stack in drawing._stacks() for artist in stack]
    drawing._mark_clean()
    assert [layer.name for layer in anew if layer] == live._view.shown["frame"]["layers"]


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
