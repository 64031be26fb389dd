"""Moving a figure's controls, and reading its lines and patches back from their artists."""

import numpy as np
from matplotlib.colors import same_color
from matplotlib.path import Path
from pytest import approx

from slt_helpers.figures.style import BLUE, INK, ORANGE, PALE_BLUE, PALE_ORANGE


def move(live, **values):
    """Move the controls one after another, as a hand does. Each must reach its value."""
    for name, value in values.items():
        live.set(**{name: value})
    assert {name: live.controls[name].value for name in values} == approx(values)


def drag_stops(live, x, y):
    """For each axes in which the point (x, y) is dragged, its lowest and highest places."""
    found = {}
    for index, handle in zip(live.frames.drag, live.frames.handles(), strict=True):
        assert handle["sliders"] == [x, y]
        ends = [[handle["xs"][end], handle["ys"][end]] for end in (0, -1)]
        to_data = live.figure.axes[index].transData.inverted()
        found[index] = to_data.transform(
            [live.frames._drawing.recorder.pixels(end) for end in ends]
        )
    return found


def lines(ax, colour, **properties):
    """The visible lines of this colour whose other properties, such as `marker`, are as given."""
    wanted = properties | {"color": colour, "visible": True}
    return [
        line
        for line in ax.lines
        if all(getattr(line, f"get_{name}")() == value for name, value in wanted.items())
    ]


def drawn(ax, colour, **properties):
    """The points of the one such line, as rows of (x, y). A NaN row is a gap in the line."""
    found = lines(ax, colour, **properties)
    assert len(found) == 1, f"{len(found)} lines are {colour} with {properties}"
    return found[0].get_xydata()


def pieces(points):
    """The parts of a line between its gaps, such as the separate bars of a bar chart."""
    parts = np.split(points, np.flatnonzero(np.isnan(points).any(axis=1)))
    return [kept for part in parts if len(kept := part[~np.isnan(part).any(axis=1)])]


def table(*columns):
    """Rows like those of `drawn`, from columns of which any may be a single number."""
    return np.column_stack(np.broadcast_arrays(*columns)).astype(float)


def spanning(points, low, high):
    """The x and y of a curve that runs from low to high in many steps."""
    x, y = points.T
    assert len(x) >= 25 and (np.diff(x) > 0).all() and [x[0], x[-1]] == approx([low, high])
    return x, y


def upright_bars(points):
    """A line of separate upright segments, as rows of (x, bottom, top)."""
    bars = []
    for (x, bottom), (x_again, top) in pieces(points):
        assert x == x_again
        bars.append([x, bottom, top])
    return np.array(bars)


def level(ax, colour, **properties):
    """The height of a horizontal line."""
    (left, y), (right, y_again) = drawn(ax, colour, **properties)
    assert y == y_again and left < right
    return y


def upright(ax, colour, **properties):
    """The x of a vertical line."""
    (x, bottom), (x_again, top) = drawn(ax, colour, **properties)
    assert x == x_again and bottom < top
    return x


def cursor_at(ax, data=None, besides=None):
    """The x of the cursor, which is the one dotted black line, or the one `besides` a curve.

    Under rulers, `data` is the transform that the curves are drawn by.
    """
    (cursor,) = (line for line in lines(ax, INK, linestyle=":") if line is not besides)
    (x, bottom), (x_again, top) = ends = cursor.get_xydata()
    assert x == x_again and bottom < top
    on_screen = cursor.get_transform().transform(ends)
    (shown, bottom), (shown_again, top) = (data or ax.transData).inverted().transform(on_screen)
    assert shown == approx(shown_again) and bottom < top
    if data:
        return shown
    assert shown == approx(x)
    return x


def assert_in_view(ax, *curves):
    (x0, x1), (y0, y1) = ax.get_xlim(), ax.get_ylim()
    for x, y in np.vstack(curves):
        assert x0 <= x <= x1 and y0 <= y <= y1, f"({x}, {y}) is out of view"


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


def assert_sample_is(ax, X, y, layers=1):
    """Each point is drawn once: class 0 as a blue circle, and class 1 as an orange triangle.

    In a crowd, the points of each class are dealt out among several `layers`.
    """
    for g, (colour, marker) in enumerate([(BLUE, "o"), (ORANGE, "^")]):
        shown = [line.get_xydata().tolist() for line in lines(ax, colour, marker=marker)]
        assert shown == [X[y == g][layer::layers].tolist() for layer in range(layers)]
