"""Reading what a live figure shows."""

import io
import re

import numpy as np
from matplotlib.colors import same_color
from matplotlib.path import Path
from PIL import Image
from pytest import approx

from slt_helpers.figures.style import BLUE, INK, ORANGE, PALE_BLUE, PALE_ORANGE

from .drawn import drawn, lines, pieces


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


def move(live, **values):
    """Move the controls one after another, as a hand does. Each must reach its value."""
    for name, value in values.items():
        live.set(**{name: value})
    assert {name: live.controls[name].value for name in values} == approx(values)


def xy(x, y, **tolerance):
    """Equal to the points of a line through these values. Either may be a single number."""
    points = np.column_stack(np.broadcast_arrays(x, y)).astype(float)
    return approx(points, **({"rel": 1e-6, "abs": 1e-9} | tolerance))


def uprights(points):
    """A line made of separate upright segments, as rows of (x, first y, second y)."""
    ends = np.array(pieces(points))
    assert ends.shape[1] == 2 and ends[:, 0, 0] == approx(ends[:, 1, 0])
    return np.column_stack([ends[:, 0], ends[:, 1, 1]])


def cursor_at(ax):
    """The x of the dotted upright line."""
    (x, bottom), (same, top) = drawn(ax, INK, linestyle=":")
    assert x == same and top > bottom
    return x


def texts(ax):
    """The colour of each text that is shown in or above the axes."""
    return {t.get_text(): t.get_color() for t in ax.texts if t.get_visible() and t.get_text()}


def place_of(ax, text):
    (found,) = (t for t in ax.texts if t.get_visible() and t.get_text() == text)
    return np.array(found.get_position())


def written(ax, template, colour=INK):
    """The numbers at each {} of the one text of this colour that reads like the template."""
    pattern = re.escape(template).replace(r"\{\}", r"(−?[\d,.]+(?:×10⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)")
    found = [re.fullmatch(pattern, text) for text, c in texts(ax).items() if c == colour]
    found = [match for match in found if match]
    assert len(found) == 1, f"{len(found)} of {texts(ax)} are {colour} and like {template!r}"
    plain = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
    numbers = [float(number.replace("×10", "e").translate(plain)) for number in found[0].groups()]
    return numbers[0] if len(numbers) == 1 else numbers


def axis_names(ax):
    return ax.get_xlabel(), ax.get_ylabel()


def assert_in_view(ax, *curves):
    (x0, x1), (y0, y1) = ax.get_xlim(), ax.get_ylim()
    for x, y in np.vstack(curves):
        assert x0 <= x <= x1 and y0 <= y <= y1, f"({x}, {y}) is out of view"


def assert_ticks_are_true(axis):
    """Labels that were set by hand name the values at which they stand."""
    labels = [float(label.get_text().replace(",", "")) for label in axis.get_ticklabels()]
    assert len(labels) > 1 and labels == approx(list(axis.get_ticklocs()))


def patch(ax, **colours):
    """The one visible patch with this `facecolor` or `edgecolor`."""
    found = [
        each
        for each in ax.patches
        if each.get_visible()
        and all(same_color(getattr(each, f"get_{name}")()[:3], c) for name, c in colours.items())
    ]
    assert len(found) == 1, f"{len(found)} patches have {colours}"
    return found[0]


def shapes(patch):
    """The separate closed shapes of a patch, each as its corners."""
    path = patch.get_path()
    parts = np.split(path.vertices, np.flatnonzero(path.codes == Path.MOVETO)[1:])
    return [part[:-1] for part in parts]


def boundary(patch):
    """The corners of a patch that are in view."""
    corners, view = np.vstack(shapes(patch)), patch.axes.viewLim
    shown = corners[((corners > view.min) & (corners < view.max)).all(axis=1)]
    assert len(shown) > 20
    return shown


def assert_covers(patch, rule, agreement=0.99):
    """Within the view, the patch is where the rule is true. A shape within a shape is a hole."""
    view = patch.axes.viewLim
    points = np.random.default_rng(0).uniform(view.min, view.max, (4000, 2))
    inside = np.zeros(len(points), bool)
    for corners in shapes(patch):
        inside ^= Path(corners).contains_points(points)
    assert np.mean(inside == rule(points)) > agreement


def assert_regions_are(ax, says_1, edge=INK):
    """The map is orange where `says_1` is true, and blue elsewhere, with a line between them."""
    region = patch(ax, facecolor=PALE_ORANGE, edgecolor=edge)
    assert same_color(ax.get_facecolor(), PALE_BLUE) and region.get_linewidth() > 0
    assert_covers(region, says_1)


def assert_sample_is(ax, X, y):
    """Each point is drawn once: class 0 as a blue circle, and class 1 as an orange triangle."""
    for g, (colour, marker) in enumerate([(BLUE, "o"), (ORANGE, "^")]):
        shown = np.vstack([line.get_xydata() for line in lines(ax, colour, marker=marker)])
        assert sorted(shown.tolist()) == sorted(X[y == g].tolist())


def class_names(live):
    """The name that the legend gives to each colour of marker."""
    legends = live.figure.legends
    return {each.legend_handles[0].get_color(): each.get_texts()[0].get_text() for each in legends}
