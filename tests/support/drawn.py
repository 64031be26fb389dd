"""Reading a figure's curves back from the artists that draw them."""

import re

import numpy as np
from pytest import approx

from slt_helpers.figures.style import INK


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


def cursor_at(ax, data=None):
    """The x of the dotted cursor. Under rulers, give the transform that the curves are drawn by."""
    (cursor,) = (line for line in lines(ax, INK, linestyle=":") if len(line.get_xdata()) == 2)
    ends = cursor.get_transform().transform(cursor.get_xydata())
    (x, bottom), (x_again, top) = (data or ax.transData).inverted().transform(ends)
    assert x == approx(x_again) and bottom < top
    return approx(x)


def texts(ax):
    """The visible pieces of text, in and around the axes."""
    return [text for text in ax.texts if text.get_visible() and text.get_text().strip()]


_NUMBER = r"(∞|[−-]?[\d,]+(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)"
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


def number(written):
    """A written number, such as 1,200 or 3.1×10⁻⁵ or 10⁶, and the unit of its last digit."""
    if written == "∞":
        return np.inf, 0
    written = re.sub("^10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "1×10", written)
    digits, _, power = written.translate(_PLAIN).partition("×10")
    scale = 10.0 ** int(power or 0)
    return float(digits) * scale, 0.1 ** len(digits.partition(".")[2]) * scale


def assert_says(ax, colour, words, *values, slack=1e-9):
    """One text of this colour has these words, with each {} a value correctly rounded.

    `slack` is how far the values themselves may be out. Returns that text.
    """
    pattern = _NUMBER.join(re.escape(part) for part in words.split("{}"))
    shown = [text for text in texts(ax) if text.get_color() == colour]
    found = [text for text in shown if re.fullmatch(pattern, text.get_text().strip())]
    assert len(found) == 1, f"{words!r} is not once in {[text.get_text() for text in shown]}"
    numbers = re.fullmatch(pattern, found[0].get_text().strip()).groups()
    for written, value in zip(numbers, values, strict=True):
        read, unit = number(written)
        assert read == approx(value, abs=unit / 2 + slack), found[0].get_text()
    return found[0]


def ticks(axis):
    """The places of an axis's labelled ticks, and the numbers written at them."""
    return axis.get_ticklocs(), np.array([number(t.get_text())[0] for t in axis.get_ticklabels()])


def assert_logarithmic(*axes):
    """Each axis, such as `ax.xaxis`, is logarithmic, and its ticks say where they are."""
    for axis in axes:
        places, written = ticks(axis)
        assert axis.get_scale() == "log" and len(places) >= 2 and written == approx(places)


def ruled_view(ax, data):
    """The limits of x and of y under rulers, whose numbers must be true to the transform `data`."""
    to_data = ax.transAxes + data.inverted()
    counts = [0, 0]
    for text in texts(ax):
        if re.fullmatch(_NUMBER, text.get_text()):
            axis = 0 if text.get_horizontalalignment() == "center" else 1
            place = to_data.transform(text.get_position())[axis]
            assert number(text.get_text())[0] == approx(place, abs=1e-9)
            counts[axis] += 1
    assert counts[0] >= 2 and (counts[1] >= 2 or not ax.get_ylabel())
    return to_data.transform([[0, 0], [1, 1]]).T
